-- The steps and waits of tasks, their results, and the signals that they wait for.

-- A row for each step and wait that a task has reached. The row with an empty name has what counts once the task succeeds.
CREATE TABLE cordon.step (
    task_id     bigint      NOT NULL,
    started_at  timestamptz NOT NULL,
    ended_at    timestamptz,
    due_at      timestamptz,           -- the end of a sleep, or the timeout of a wait for signals
    child_id    bigint,                -- the child that ended a wait for any
    number      integer     NOT NULL,  -- its place among the task's steps
    name        text        COLLATE "C" NOT NULL,
    type        text        NOT NULL,  -- a StepStatus.Type, in lower case
    state       text        NOT NULL,  -- a StepStatus.State. A task has at most one row that is waiting.
    signals     text[],                -- the names that it waits for
    signal      text,                  -- the one that came, whose value it has
    children_of text        COLLATE "C",  -- the step whose children it waits for
    counts      jsonb,                 -- what it adds to the counts of the task's batch
    value       bytea,
    PRIMARY KEY (task_id, name)
);

-- The signals that tasks have not read yet.
CREATE TABLE cordon.signal (
    task_id bigint NOT NULL,
    id      bigint GENERATED ALWAYS AS IDENTITY,
    sent_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    name    text   NOT NULL,
    value   bytea  NOT NULL,
    PRIMARY KEY (task_id, id)
);

-- The tasks whose waits may be over. Whoever sends a signal or ends a child adds a row, because the task may begin to wait before
-- that commits. Rows are never updated, so that no writer waits for another.
CREATE TABLE cordon.wakeup (
    task_id bigint NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.wakeup REPLICA IDENTITY FULL;
CREATE INDEX wakeup_by_task ON cordon.wakeup (task_id);

-- Returns a task's steps, without its result. As a function it keeps its plan on any connection.
CREATE FUNCTION cordon.steps_of(task bigint) RETURNS SETOF cordon.step LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$ BEGIN
    RETURN QUERY SELECT * FROM cordon.step WHERE task_id = task AND name <> '';
END $$;

-- Saves steps of a worker's runs, each of a different task, and returns the tasks whose runs passed the fence. With `may_wait`
-- there is one step, and it fails as `fence` does. Without, it leaves out the runs that lock_runs does.
CREATE FUNCTION cordon.save_steps(
    worker bigint, ids bigint[], claims bigint[], names text[], numbers integer[], states text[], took_micros bigint[],
    step_values bytea[], step_counts text[], may_wait boolean
) RETURNS bigint[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    owned bigint[] := ids;
    saved timestamptz := clock_timestamp();
    counted integer;
BEGIN
    IF may_wait THEN
        PERFORM cordon.fence(worker, ids[1], claims[1]);
    ELSE
        owned := cordon.lock_runs(worker, ids, claims);
    END IF;
    WITH written AS (
        INSERT INTO cordon.step AS old (task_id, name, number, type, state, started_at, ended_at, counts, value)
        SELECT id, names[n], numbers[n], 'work', states[n], saved - took_micros[n] * interval '1 microsecond',
               CASE WHEN states[n] <> 'running' THEN saved END, step_counts[n]::jsonb, step_values[n]
        FROM unnest(owned) id, array_position(ids, id) n
        ON CONFLICT (task_id, name) DO UPDATE
        SET (type, state, started_at, ended_at, counts, value) =
            (excluded.type, excluded.state, excluded.started_at, excluded.ended_at, excluded.counts, excluded.value)
        WHERE old.state <> 'done' OR old.name = ''
        RETURNING task_id, name, counts
    )
    SELECT count(cordon.add_counts(task_id, counts)::text) INTO counted FROM written WHERE counts IS NOT NULL AND name <> '';
    RETURN owned;
END $$;

-- Saves the results of runs whose successes their worker records next. 
CREATE FUNCTION cordon.save_results(worker bigint, ids bigint[], claims bigint[], results bytea[], result_counts text[]) RETURNS void
LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO cordon.step (task_id, name, number, type, state, started_at, ended_at, counts, value)
    SELECT id, '', 2147483647, 'work', 'done', now(), now(), counts::jsonb, result
    FROM unnest(ids, claims, results, result_counts) AS ended (id, claim_number, result, counts)
    WHERE EXISTS (SELECT FROM cordon.running WHERE task_id = id AND worker_id = worker AND claim = claim_number FOR KEY SHARE)
    ON CONFLICT (task_id, name) DO UPDATE SET counts = excluded.counts, value = excluded.value;
END $$;

-- Returns what ends a wait before its time: the id of a signal or a child, or 0 for all children. It is null if nothing does.
CREATE FUNCTION cordon.awaited(wait cordon.step) RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN
    CASE wait.type
    WHEN 'signal' THEN
        RETURN (SELECT id FROM cordon.signal WHERE task_id = wait.task_id AND name = ANY (wait.signals) AND sent_at <= wait.due_at
                ORDER BY id LIMIT 1);
    WHEN 'all_children' THEN
        -- The newest child is the likeliest to be unfinished, so this seldom reads more than one.
        RETURN CASE WHEN NOT EXISTS (
            SELECT FROM (SELECT task_id FROM cordon.child WHERE parent_id = wait.task_id AND step = wait.children_of
                         ORDER BY task_id + 0 DESC OFFSET 0) c
            WHERE EXISTS (SELECT FROM cordon.place WHERE task_id = c.task_id AND NOT finished OFFSET 0)) THEN 0 END;
    WHEN 'any_child' THEN
        IF wait.child_id IS NOT NULL THEN
            RETURN (SELECT task_id FROM cordon.child_status WHERE task_id = wait.child_id AND finished);
        END IF;
        RETURN (SELECT task_id FROM cordon.child_status
                WHERE parent_id = wait.task_id AND step = wait.children_of AND finished AND task_id NOT IN (
                    SELECT child_id FROM cordon.step WHERE task_id = wait.task_id AND children_of = wait.children_of AND child_id > 0)
                ORDER BY ended_at NULLS FIRST, task_id LIMIT 1);
    ELSE
        RETURN NULL;
    END CASE;
END $$;

-- Ends a run's wait if it is over, and otherwise stores it as what the task waits for. It returns the step, and fails as `fence` does.
-- A wait for children that is done begins again if one of those children has been retried.
CREATE FUNCTION cordon.await(
    worker bigint, task bigint, claim bigint, wait_name text, wait_number integer, wait_type text, timeout interval,
    wanted text[], of_step text
) RETURNS cordon.step LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    wait    cordon.step;
    reached timestamptz := clock_timestamp();
    ended_by bigint;
BEGIN
    PERFORM cordon.fence(worker, task, claim);
    SELECT * INTO wait FROM cordon.step WHERE task_id = task AND name = wait_name AND type = wait_type;
    IF wait.state = 'done' AND (of_step IS NULL OR cordon.awaited(wait) IS NOT NULL) THEN
        RETURN wait;
    END IF;
    wait := ROW(task, coalesce(wait.started_at, reached), NULL, coalesce(wait.due_at, reached + timeout), wait.child_id, wait_number,
                wait_name, wait_type, 'waiting', wanted, NULL, of_step, NULL, NULL);
    ended_by := cordon.awaited(wait);
    IF ended_by IS NOT NULL OR wait.due_at <= reached THEN
        wait.state := 'done';
        wait.ended_at := reached;
        IF wait_type = 'signal' THEN
            DELETE FROM cordon.signal WHERE task_id = task AND id = ended_by RETURNING name, value INTO wait.signal, wait.value;
        ELSIF wait_type = 'any_child' THEN
            wait.child_id := ended_by;
        END IF;
    ELSE
        UPDATE cordon.step SET state = 'interrupted' WHERE task_id = task AND state = 'waiting' AND name <> wait_name;
    END IF;
    DELETE FROM cordon.step WHERE task_id = task AND name = wait_name;
    INSERT INTO cordon.step SELECT wait.*;
    RETURN wait;
END $$;

-- Makes those of the given tasks ready whose waits are over, and returns how many. It skips a task that is locked or does not wait
-- yet, and does nothing in a transaction with an old snapshot. Their rows in `wakeup` then stay for settle_wakeups.
CREATE FUNCTION cordon.resume(ids bigint[]) RETURNS integer LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    locked bigint[];
BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RETURN 0;
    END IF;
    locked := ARRAY(SELECT task_id FROM cordon.waiting WHERE task_id = ANY (ids) AND reason = 'wait' FOR UPDATE SKIP LOCKED);
    IF locked = '{}' THEN
        RETURN 0;
    END IF;
    -- The wakeups go first, so that the next statement sees the cause of each.
    DELETE FROM cordon.wakeup WHERE ctid = ANY (ARRAY(SELECT ctid FROM cordon.wakeup WHERE task_id = ANY (locked) FOR UPDATE SKIP LOCKED));
    WITH resumed AS (
        UPDATE cordon.waiting w SET run_at = least(run_at, now()), reason = 'delay' WHERE task_id = ANY (locked) AND NOT EXISTS (
            SELECT FROM cordon.step s WHERE task_id = w.task_id AND CASE WHEN state = 'waiting' THEN cordon.awaited(s) IS NULL END OFFSET 0)
        RETURNING task_id, parked
    )
    SELECT ARRAY(SELECT task_id FROM resumed WHERE NOT parked) INTO locked;
    RETURN cordon.make_ready(locked);
END $$;

-- Resumes the tasks of up to `most` wakeups, and returns how many it resumed and how many wakeups it is done with. A task that
-- neither waits nor runs needs none, since its next run looks for itself.
CREATE FUNCTION cordon.settle_wakeups(most integer, OUT resumed integer, OUT settled integer) LANGUAGE plpgsql AS $$
DECLARE
    ids bigint[] := ARRAY(SELECT DISTINCT task_id FROM (
        SELECT task_id FROM cordon.wakeup w
        WHERE task_id > 0 AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = w.task_id OFFSET 0) LIMIT most) page);
BEGIN
    resumed := cordon.resume(ids);
    DELETE FROM cordon.wakeup WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM cordon.wakeup w WHERE task_id = ANY (ids)
        AND NOT EXISTS (SELECT FROM cordon.place WHERE task_id = w.task_id AND NOT finished AND (state = 'running' OR reason = 'wait') OFFSET 0)
        FOR UPDATE SKIP LOCKED));
    -- A task may have been deleted before a signal or a child's result for it committed.
    PERFORM cordon.forget_work(ARRAY(SELECT gone FROM unnest(ids) gone WHERE NOT EXISTS (SELECT FROM cordon.task WHERE id = gone OFFSET 0)));
    settled := (SELECT count(*) FROM unnest(ids) id WHERE NOT EXISTS (SELECT FROM cordon.wakeup WHERE task_id = id OFFSET 0));
END $$;

-- Stores a signal, and ends the task's wait for it. It returns false if the task is gone, has succeeded or was cancelled, and null
-- if the task has too many unread signals, since an error would abort the caller's transaction.
CREATE FUNCTION cordon.put_signal(task bigint, signal_name text, signal_value bytea, wake boolean) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$ BEGIN
    IF NOT EXISTS (SELECT FROM cordon.place WHERE task_id = task AND state NOT IN ('succeeded', 'cancelled')) THEN
        RETURN false;
    ELSIF (SELECT count(*) FROM cordon.signal WHERE task_id = task) >= 1000 THEN
        RETURN NULL;
    END IF;
    INSERT INTO cordon.signal (task_id, name, value) VALUES (task, signal_name, signal_value);
    INSERT INTO cordon.wakeup (task_id) VALUES (task);
    IF cordon.resume(ARRAY[task]) > 0 AND wake THEN
        PERFORM cordon.wake();
    END IF;
    RETURN true;
END $$;

-- Deletes a task's step and all later ones or, for null, all its steps. What they counted is taken back, and a checkpoint that was
-- saved since that step began is deleted.
-- It marks the children of those steps as cancelled, and returns what cancel_trees does. The caller has locked the task.
CREATE FUNCTION cordon.forget_steps(task bigint, from_step text) RETURNS bigint[]
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    first record;
    names text[];
    roots bigint[];
BEGIN
    SELECT number, started_at INTO first FROM cordon.step WHERE task_id = task AND name = from_step;
    IF from_step IS NOT NULL AND NOT FOUND THEN
        RETURN '{}';
    END IF;
    DELETE FROM cordon.checkpoint WHERE task_id = task AND changed_at >= first.started_at;
    PERFORM cordon.add_counts(task, cordon.sum_counts(array_agg(jsonb_build_object(key, 0 - amount::numeric))))
    FROM cordon.step, jsonb_each(counts) AS counted (key, amount) WHERE task_id = task AND number >= coalesce(first.number, 0) AND name <> '';
    WITH forgotten AS (DELETE FROM cordon.step WHERE task_id = task AND number >= coalesce(first.number, 0) RETURNING name)
    SELECT array_agg(name) INTO names FROM forgotten;
    WITH unlinked AS (DELETE FROM cordon.child WHERE parent_id = task AND step = ANY (names) RETURNING task_id)
    SELECT array_agg(task_id) INTO roots FROM unlinked;
    DELETE FROM cordon.child_result WHERE parent_id = task AND task_id = ANY (roots);
    RETURN cordon.cancel_trees(roots);
END $$;
