-- Batches, their tasks and their counts.

-- A transaction that adds tasks takes a share lock on the batch's row. New share locks are granted ahead of a waiting writer,
-- so a writer first sets `closing`, which stops further transactions from adding tasks.
CREATE TABLE cordon.batch (
    id                 bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name               text        COLLATE "C" NOT NULL,
    created_at         timestamptz NOT NULL DEFAULT statement_timestamp(),
    closing            boolean     NOT NULL DEFAULT false,
    cancelled_at       timestamptz,
    ended_at           timestamptz,
    expires_at         timestamptz,
    retained_for       interval    NOT NULL,
    -- Its counts, without the changes that are still in `tally`.
    total              bigint      NOT NULL DEFAULT 0,
    succeeded          bigint      NOT NULL DEFAULT 0,
    failed             bigint      NOT NULL DEFAULT 0,
    cancelled          bigint      NOT NULL DEFAULT 0,
    -- The task to enqueue when it ends, if any. follow_up is that task's id, once it is enqueued.
    follow_up_queue    text        COLLATE "C",
    follow_up_kind     text        COLLATE "C",
    follow_up_priority smallint,
    follow_up_flow_key text,
    follow_up_payload  bytea,
    follow_up          bigint,
    earlier_follow_ups bigint[],  -- those of the ends before it was reopened
    counts             jsonb,  -- the sums of what its tasks have counted, by name
    CONSTRAINT batch_by_name UNIQUE (name),
    -- This makes the two times key columns, so that setting either waits for the share locks.
    CONSTRAINT batch_end_fence UNIQUE (id, cancelled_at, ended_at)
);
-- Finds the open batches whose counts show no unfinished task.
CREATE INDEX batch_spent ON cordon.batch (id) WHERE ended_at IS NULL AND total = succeeded + failed + cancelled;
-- Finds the batches whose retention has passed.
CREATE INDEX batch_by_expiry ON cordon.batch (expires_at) WHERE expires_at IS NOT NULL;
-- Finds the batch of a follow-up.
CREATE INDEX batch_by_follow_up ON cordon.batch (follow_up) WHERE follow_up IS NOT NULL;
CREATE INDEX batch_by_earlier_follow_up ON cordon.batch USING gin (earlier_follow_ups) WHERE earlier_follow_ups IS NOT NULL;

-- The batch of each task that is in one. It is not a column of `task`, so that it costs other tasks nothing.
CREATE TABLE cordon.member (
    task_id  bigint PRIMARY KEY,
    batch_id bigint NOT NULL
);
-- Lists and cancels a batch's tasks.
CREATE INDEX member_by_batch ON cordon.member (batch_id, task_id);

-- Changes to a batch's counts that workers have yet to add to its row. They are inserted and never updated, so that the tasks
-- of a batch never wait for each other.
CREATE TABLE cordon.tally (
    batch_id  bigint NOT NULL,
    total     bigint NOT NULL,
    succeeded bigint NOT NULL,
    failed    bigint NOT NULL,
    cancelled bigint NOT NULL,
    counts    jsonb
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.tally REPLICA IDENTITY FULL;
-- Finds the changes of one batch.
CREATE INDEX tally_by_batch ON cordon.tally (batch_id);

-- Batches that were cancelled by a transaction whose snapshot may have lacked their newest tasks. A worker cancels those tasks.
CREATE TABLE cordon.batch_cancellation (
    batch_id    bigint PRIMARY KEY,
    before_task bigint NOT NULL DEFAULT 9223372036854775807  -- workers have checked its tasks from this id upwards
) WITH (vacuum_truncate = false);

-- Checks up to `most` tasks of the batches in batch_cancellation, newest first, and marks the unfinished ones as cancelled.
-- Returns how many it checked, counting the end of a batch as one. It skips a batch that another worker is checking.
CREATE FUNCTION cordon.cancel_late_members(most integer) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    pending record;
    page    bigint[];
    checked integer := 0;
BEGIN
    WHILE checked < most LOOP
        SELECT batch_id, before_task INTO pending FROM cordon.batch_cancellation WHERE batch_id > 0 LIMIT 1 FOR UPDATE SKIP LOCKED;
        EXIT WHEN NOT FOUND;
        -- The row comparison and the order fit only member_by_batch.
        page := ARRAY(
            SELECT task_id FROM cordon.member
            WHERE batch_id >= pending.batch_id AND (batch_id, task_id) < (pending.batch_id, pending.before_task)
            ORDER BY batch_id DESC, task_id DESC LIMIT most - checked);
        INSERT INTO cordon.cancellation (task_id)
        SELECT member_id FROM unnest(page) member_id
        WHERE (SELECT NOT finished AND NOT cancelled FROM cordon.place WHERE task_id = member_id)
          AND NOT (SELECT shared FROM cordon.task WHERE id = member_id);
        checked := checked + cardinality(page);
        IF checked < most THEN
            DELETE FROM cordon.batch_cancellation WHERE batch_id = pending.batch_id;
            checked := checked + 1;
        ELSE
            UPDATE cordon.batch_cancellation SET before_task = page[cardinality(page)] WHERE batch_id = pending.batch_id;
        END IF;
    END LOOP;
    RETURN checked;
END $$;

-- Creates a batch, and tells whether it is new. It first checks for the name, since under REPEATABLE READ a conflict with a
-- row that was just updated is an error.
CREATE FUNCTION cordon.create_batch(
    new_name text, retention interval, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea
) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO cordon.batch
        (name, retained_for, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload)
    SELECT new_name, retention, new_queue, new_kind, new_priority, new_flow_key, new_payload
    WHERE NOT EXISTS (SELECT FROM cordon.batch WHERE name = new_name) ON CONFLICT (name) DO NOTHING;
    RETURN FOUND;
END $$;

-- Takes a share lock on a batch if tasks may be added to it, and tells whether it did. The batch then cannot end or be
-- cancelled until this transaction has ended.
CREATE FUNCTION cordon.hold_batch(wanted text) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM FROM cordon.batch WHERE name = wanted AND ended_at IS NULL AND cancelled_at IS NULL AND NOT closing FOR KEY SHARE;
    RETURN FOUND;
END $$;

-- Adds tasks to the batch named `held`, which this transaction has locked with hold_batch.
CREATE FUNCTION cordon.join_batch(held text, ids bigint[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch bigint := (SELECT id FROM cordon.batch WHERE name = held);
BEGIN
    INSERT INTO cordon.member (task_id, batch_id) SELECT unnest(ids), batch;
    INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled) VALUES (batch, cardinality(ids), 0, 0, 0);
END $$;

-- Decides the batch of a task that has replaced a payload. Call it after put_task, with its outcome, and after an added task
-- has joined `new_batch`, the batch named by the enqueue.
--   * A rewritten task (outcome 2) stays in its batch. If it has none, or that has ended, it joins new_batch.
--   * An added task (outcome 0) stays in new_batch. If that is null, it joins the batch of the run that it replaces.
-- The task is marked as shared if the old and the new batch differ, or if the task that it replaces was shared.
CREATE FUNCTION cordon.share_replacement(new_task bigint, outcome integer, new_batch text) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    old_task  bigint := new_task;
    old_batch text;
BEGIN
    IF outcome = 0 THEN
        -- A cancelled or deleted task does not count. Once it has ended, upkeep may delete its row in `cancellation` at any time.
        SELECT max(replaced_id) INTO old_task FROM cordon.replacement r
        WHERE task_id = new_task AND NOT EXISTS (SELECT FROM cordon.cancellation WHERE task_id = r.replaced_id)
          AND (SELECT state <> 'cancelled' FROM cordon.place WHERE task_id = r.replaced_id);
    END IF;
    SELECT name INTO old_batch FROM cordon.batch
    WHERE id = (SELECT batch_id FROM cordon.member WHERE task_id = old_task) AND ended_at IS NULL;
    IF old_task IS NULL OR old_batch IS NULL AND new_batch IS NULL THEN
        RETURN;
    END IF;
    UPDATE cordon.task SET shared = true
    WHERE id = new_task AND NOT shared AND (old_batch IS DISTINCT FROM new_batch OR (SELECT shared FROM cordon.task WHERE id = old_task));
    IF outcome = 2 AND old_batch IS NULL THEN
        DELETE FROM cordon.member WHERE task_id = new_task;
        PERFORM cordon.join_batch(new_batch, ARRAY[new_task]);
    ELSIF outcome = 0 AND new_batch IS NULL
        -- Only the first replacement joins, or enqueues from outside could keep the batch open for ever.
        AND NOT (SELECT shared FROM cordon.task WHERE id = old_task) AND cordon.hold_batch(old_batch)
    THEN
        PERFORM cordon.join_batch(old_batch, ARRAY[new_task]);
    END IF;
END $$;

-- Adds the given amounts to the counts of a batch, once for each of the given tasks that is in it.
CREATE FUNCTION cordon.count_in_batches(ids bigint[], succeeded integer, failed integer, cancelled integer)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled)
    SELECT batch_id, 0, count(*) * succeeded, count(*) * failed, count(*) * cancelled
    FROM cordon.member WHERE task_id = ANY (ids) GROUP BY batch_id;
END $$;

-- Adds up JSON objects of numbers, name by name. Returns null if there is nothing to add.
CREATE FUNCTION cordon.sum_counts(parts jsonb[]) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
    RETURN (SELECT jsonb_object_agg(key, total) FROM (
        SELECT key, greatest(least(sum(value::numeric), 9223372036854775807), -9223372036854775807) AS total
        FROM unnest(parts) part, jsonb_each(part) GROUP BY key) by_name);
END $$;

-- Adds to the named counts of a task's batch, if it has one.
CREATE FUNCTION cordon.add_counts(task bigint, amounts jsonb) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled, counts)
    SELECT batch_id, 0, 0, 0, 0, amounts FROM cordon.member WHERE task_id = task AND amounts IS NOT NULL;
END $$;

-- Keeps the batches of the given tasks open, which had failed and are retried. It reopens those that have ended, unless they were
-- cancelled. The share lock stops one from ending now. Updating first spares two callers a deadlock over that lock.
CREATE FUNCTION cordon.reopen_batches(ids bigint[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batches bigint[] := ARRAY(SELECT DISTINCT batch_id FROM cordon.member WHERE task_id = ANY (ids));
BEGIN
    FOR pass IN 1 .. 2 LOOP
        UPDATE cordon.batch SET ended_at = NULL, expires_at = NULL WHERE id = ANY (batches) AND ended_at IS NOT NULL AND cancelled_at IS NULL;
        PERFORM FROM cordon.batch WHERE id = ANY (batches) FOR KEY SHARE;
    END LOOP;
END $$;

-- Adds the rows of `tally` to their batches' counts. Then it ends the batches that have no unfinished task, enqueues their
-- follow-ups, and returns how many it ended. It skips locked rows, and so never waits.
CREATE FUNCTION cordon.settle_batches() RETURNS integer LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    changed bigint;
    spent   bigint;
    ended   integer := 0;
BEGIN
    FOR changed IN SELECT DISTINCT batch_id FROM cordon.tally ORDER BY 1 LIMIT 1000 LOOP
        PERFORM FROM cordon.batch WHERE id = changed FOR NO KEY UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND AND EXISTS (SELECT FROM cordon.batch WHERE id = changed);
        WITH folded AS (
            DELETE FROM cordon.tally WHERE ctid = ANY (ARRAY(SELECT ctid FROM cordon.tally WHERE batch_id = changed FOR UPDATE SKIP LOCKED))
            RETURNING total, succeeded, failed, cancelled, counts
        )
        UPDATE cordon.batch b SET (total, succeeded, failed, cancelled, counts) = (
            SELECT b.total + sum(total), b.succeeded + sum(succeeded), b.failed + sum(failed), b.cancelled + sum(cancelled),
                   cordon.sum_counts(array_agg(counts) FILTER (WHERE counts IS NOT NULL) || b.counts)
            FROM folded)
        WHERE id = changed AND ended_at IS NULL AND EXISTS (TABLE folded);
    END LOOP;

    FOR spent IN
        SELECT id FROM cordon.batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled
        ORDER BY id LIMIT 1000 FOR UPDATE SKIP LOCKED
    LOOP
        -- The lock excludes transactions that add tasks, so this sees every task that was added.
        CONTINUE WHEN EXISTS (SELECT FROM cordon.tally WHERE batch_id = spent);
        UPDATE cordon.batch
        SET ended_at = statement_timestamp(), expires_at = statement_timestamp() + retained_for, 
            earlier_follow_ups = CASE WHEN follow_up IS NOT NULL THEN earlier_follow_ups || follow_up END,
            follow_up = CASE WHEN follow_up_payload IS NOT NULL THEN (cordon.put_task(
                nextval('cordon.task_id'), follow_up_queue, follow_up_kind, follow_up_priority, follow_up_payload,
                statement_timestamp(), key => NULL, aliases => NULL, hold => NULL, on_duplicate => NULL,
                flow_key => follow_up_flow_key, trace => NULL)).id END
        WHERE id = spent;
        ended := ended + 1;
    END LOOP;
    RETURN ended;
END $$;

-- Tells whether at least `tasks` of a batch's tasks are blocked, as is_held_up defines it. It returns false at once if one of
-- the batch's tasks is running. Otherwise it reads the ready tasks of blocked flows, which are usually far fewer than the batch's.
CREATE FUNCTION cordon.are_held_up(batch bigint, tasks bigint) RETURNS boolean
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$ BEGIN
    IF NOT EXISTS (SELECT FROM cordon.kind WHERE key_order = 'strict') OR EXISTS (
        SELECT FROM cordon.running r WHERE batch = (SELECT batch_id FROM cordon.member WHERE task_id = r.task_id))
    THEN
        RETURN false;
    END IF;
    RETURN tasks <= (
        SELECT count(*) FROM cordon.blocked_flow blocked, unnest(blocked.names) name, LATERAL (
            SELECT task_id FROM cordon.ready
            WHERE cordon.digest(queue, kind) = cordon.digest(blocked.queue, name) AND flow = blocked.flow OFFSET 0
        ) behind
        WHERE behind.task_id > blocked.blocker AND batch = (SELECT batch_id FROM cordon.member WHERE task_id = behind.task_id));
END $$;
