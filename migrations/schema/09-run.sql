-- What a run writes: checkpoints, progress and its success.

-- The state from which a task's next run resumes. It is deleted when the task succeeds.
CREATE TABLE cordon.checkpoint (
    task_id    bigint      PRIMARY KEY,
    changed_at timestamptz NOT NULL,
    state      bytea       NOT NULL
);

-- The progress that a handler has reported. It is apart from `checkpoint`, which handlers' transactions write, since workers
-- write this table.
CREATE TABLE cordon.progress (
    task_id bigint PRIMARY KEY,
    done    bigint NOT NULL,
    total   bigint NOT NULL
);

-- Marks this transaction with an advisory lock, so that end_transactions can find it.
CREATE FUNCTION cordon.mark_transaction(mark bigint) RETURNS void LANGUAGE sql
RETURN pg_advisory_xact_lock_shared((mark >> 32)::integer, (mark & 2147483647)::integer);

-- Fails this transaction if the run no longer owns its task. Otherwise the task cannot be taken from it until the transaction ends.
-- It marks the transaction with its worker and its task.
CREATE FUNCTION cordon.fence(worker bigint, task bigint, claim bigint) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM cordon.mark_transaction(worker), cordon.mark_transaction(worker # task);
    PERFORM FROM cordon.running r
    WHERE task_id = fence.task AND worker_id = fence.worker AND r.claim = fence.claim
      AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = fence.worker AND death_id IS NULL)
    FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'P0C01' USING MESSAGE = format('This run no longer owns task %s', task);
    END IF;
END $$;

-- Does what `fence` does for several of a worker's runs, each of a different task, and returns their tasks. It leaves out a run that
-- would fail and, so that it never waits, one that another transaction has marked or locked.
-- It relies on its caller's planner settings.
CREATE FUNCTION cordon.lock_runs(worker bigint, ids bigint[], claims bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$ BEGIN
    PERFORM cordon.mark_transaction(worker);
    RETURN ARRAY(
        SELECT task_id FROM cordon.running
        WHERE task_id = ANY (ids) AND worker_id = worker AND claim = claims[array_position(ids, task_id)]
          AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = lock_runs.worker AND death_id IS NULL)
          -- The lock of mark_transaction, but exclusive.
          AND pg_try_advisory_xact_lock(((worker # task_id) >> 32)::integer, ((worker # task_id) & 2147483647)::integer)
        FOR KEY SHARE SKIP LOCKED);
END $$;

-- Saves the checkpoints of those runs that lock_runs locks, and returns their tasks.
CREATE FUNCTION cordon.save_checkpoints(worker bigint, ids bigint[], claims bigint[], states bytea[]) RETURNS bigint[]
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    saved bigint[] := cordon.lock_runs(worker, ids, claims);
BEGIN
    INSERT INTO cordon.checkpoint AS old (task_id, changed_at, state)
    SELECT id, clock_timestamp(), states[array_position(ids, id)] FROM unnest(saved) id
    ON CONFLICT (task_id) DO UPDATE SET changed_at = excluded.changed_at, state = excluded.state WHERE old.state <> excluded.state;
    RETURN saved;
END $$;

-- Terminates the open transactions that are marked with `mark`, and tells whether there were any. A frozen worker would
-- otherwise keep its tasks locked, and could still commit when it resumes. Those of another role have to end by themselves.
CREATE FUNCTION cordon.end_transactions(mark bigint) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    backend integer;
BEGIN
    FOR backend IN
        SELECT pid FROM pg_locks
        WHERE locktype = 'advisory' AND objsubid = 2 AND classid = (mark >> 32)::oid AND objid = (mark & 2147483647)::oid
          -- A restored copy of this database, on the same server, knows the same workers.
          AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    LOOP
        BEGIN
            PERFORM pg_terminate_backend(backend, 500);
        EXCEPTION WHEN insufficient_privilege THEN
            NULL;
        END;
    END LOOP;
    RETURN FOUND;
END $$;

-- Finds the kinds whose tasks are deleted when they succeed. There are seldom any.
CREATE INDEX kind_without_history ON cordon.kind (name) WHERE retained_for = '0';

-- Records the given runs as succeeded, if their worker is alive and still owns them: deleting the row in `running` is the fence.
-- It returns the queue and the kind of each run that it recorded, or nulls if there was none, and how many parents became ready.
-- A task with a unique key always gets a row in `ended`, which says when the key is free.
-- It relies on its caller's planner settings: those of a worker's connection, or of `complete`.
CREATE FUNCTION cordon.succeed(worker bigint, ids bigint[], claims bigint[], OUT queues text[], OUT kinds text[], OUT resumed integer)
LANGUAGE plpgsql AS $$
DECLARE
    done_ids bigint[];
    gone_ids bigint[];
    first_id bigint;
    last_id  bigint;
    has      record;
BEGIN
    WITH done AS (
        DELETE FROM cordon.running r
        WHERE task_id = ANY (ids) AND worker_id = worker
          -- IS TRUE keeps this a hash table lookup, which the planner would otherwise turn into a join.
          AND ((task_id, claim) IN (SELECT unnest(ids), unnest(claims))) IS TRUE
          AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = succeed.worker AND death_id IS NULL)
        RETURNING task_id, run_at, payload_bytes, attempts, queue, kind,
            CASE WHEN EXISTS (SELECT FROM cordon.kind WHERE retained_for = '0')  -- checked once, to avoid a lookup for each run
                  AND EXISTS (SELECT FROM cordon.kind WHERE retained_for = '0' AND name = r.kind OFFSET 0)
                 THEN (SELECT unique_key IS NULL FROM cordon.task WHERE id = task_id) END AS gone
    ), kept AS (
        INSERT INTO cordon.ended (task_id, run_at, payload_bytes, attempts, interruptions, state, queue, kind)
        SELECT task_id, run_at, payload_bytes, least(attempts, 2147483646) + 1, 0, 'succeeded', queue, kind FROM done
        WHERE gone IS NOT TRUE
    )
    SELECT array_agg(queue), array_agg(kind), array_agg(task_id), array_agg(task_id) FILTER (WHERE gone), min(task_id), max(task_id)
    INTO queues, kinds, done_ids, gone_ids, first_id, last_id FROM done;

    -- Checking the range of ids first usually avoids a lookup for each task.
    SELECT EXISTS (SELECT FROM cordon.checkpoint WHERE task_id BETWEEN first_id AND last_id) AS checkpoints,
           EXISTS (SELECT FROM cordon.schedule WHERE task_id BETWEEN first_id AND last_id) AS ticks,
           EXISTS (SELECT FROM cordon.member WHERE task_id BETWEEN first_id AND last_id) AS members,
           EXISTS (SELECT FROM cordon.child WHERE task_id BETWEEN first_id AND last_id) AS children,
           EXISTS (SELECT FROM cordon.deadline WHERE task_id BETWEEN first_id AND last_id) AS deadlines
    INTO has;
    IF has.checkpoints THEN
        DELETE FROM cordon.checkpoint WHERE task_id = ANY (done_ids);
    END IF;
    IF has.ticks THEN
        PERFORM cordon.end_ticks(done_ids);
    END IF;
    IF has.members THEN
        PERFORM cordon.count_in_batches(done_ids, 1, 0, 0);
        INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled, counts)
        SELECT batch_id, 0, 0, 0, 0, cordon.sum_counts(array_agg(counts))
        FROM cordon.step s, LATERAL (SELECT batch_id FROM cordon.member WHERE task_id = s.task_id OFFSET 0) m
        WHERE EXISTS (SELECT FROM cordon.step WHERE task_id BETWEEN first_id AND last_id)
          AND task_id = ANY (done_ids) AND name = '' AND counts IS NOT NULL GROUP BY batch_id;
    END IF;
    IF has.children THEN
        INSERT INTO cordon.child_result (parent_id, task_id, ended_at, result)
        SELECT parent_id, task_id, statement_timestamp(), (SELECT value FROM cordon.step WHERE task_id = c.task_id AND name = '')
        FROM cordon.child c WHERE task_id = ANY (done_ids);
        resumed := cordon.wake_parents(done_ids);
    END IF;
    IF has.deadlines THEN
        DELETE FROM cordon.deadline WHERE task_id = ANY (done_ids);
    END IF;
    IF gone_ids IS NOT NULL THEN
        PERFORM cordon.forget(gone_ids);
    END IF;
END $$;

-- The runs that have completed their tasks in their own transactions, until their workers see the handlers return. A handler that
-- kills its worker after the commit still counts against its kind. The rows last for milliseconds, so losing them does no harm.
CREATE UNLOGGED TABLE cordon.completed_run (
    worker_id     bigint      NOT NULL,
    task_id       bigint      NOT NULL,
    claimed_at    timestamptz NOT NULL,
    payload_bytes integer     NOT NULL,
    alone         boolean     NOT NULL,
    lane          text        NOT NULL,
    queue         text        NOT NULL,
    kind          text        NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.completed_run REPLICA IDENTITY FULL;
CREATE INDEX completed_run_by_worker ON cordon.completed_run (worker_id, task_id);

-- Records a run as succeeded in its handler's transaction, and returns that transaction's id. It has the effect of `fence` too.
CREATE FUNCTION cordon.complete(worker bigint, task bigint, claim bigint) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$ BEGIN
    PERFORM cordon.mark_transaction(worker), cordon.mark_transaction(worker # task);
    INSERT INTO cordon.completed_run (worker_id, task_id, claimed_at, payload_bytes, alone, lane, queue, kind)
    SELECT worker, task, claimed_at, payload_bytes, alone, lane, queue, kind FROM cordon.running WHERE task_id = task;
    IF (cordon.succeed(worker, ARRAY[task], ARRAY[claim])).kinds IS NULL THEN
        PERFORM cordon.fence(worker, task, claim);  -- raises the error
    END IF;
    RETURN pg_current_xact_id();
END $$;

-- When each kind last succeeded in each queue. Rows are inserted and never updated, so no worker waits for another.
CREATE TABLE cordon.success (
    at    timestamptz NOT NULL DEFAULT statement_timestamp(),
    queue text        COLLATE "C" NOT NULL,
    kind  text        COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.success REPLICA IDENTITY FULL;
-- Finds the newest row of a queue and kind.
CREATE INDEX success_by_time ON cordon.success (queue, kind, at);

-- Writes to `success`, at most once a second for each pair of queue and kind. Only workers' own connections call it.
-- The delete begins just before the newest row, so it never scans the dead rows that an old snapshot keeps.
CREATE FUNCTION cordon.note_success(queues text[], kinds text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    earliest timestamptz := statement_timestamp() - interval '1 second';
    latest   timestamptz := statement_timestamp() + interval '1 second';  -- a later row is from before the clock was set back
BEGIN
    SELECT array_agg(queue), array_agg(kind) INTO queues, kinds
    FROM (SELECT DISTINCT unnest(queues) AS queue, unnest(kinds) AS kind OFFSET 0) pair
    WHERE NOT EXISTS (SELECT FROM cordon.success WHERE queue = pair.queue AND kind = pair.kind AND at > earliest AND at < latest OFFSET 0);
    IF kinds IS NULL THEN
        RETURN;
    END IF;
    DELETE FROM cordon.success WHERE ctid = ANY (ARRAY(
        SELECT old.ctid FROM unnest(queues, kinds) AS pair (queue, kind), LATERAL (
            SELECT ctid FROM cordon.success WHERE queue = pair.queue AND kind = pair.kind
            AND at >= (SELECT max(at) FROM cordon.success WHERE queue = pair.queue AND kind = pair.kind) - interval '1 minute'
            FOR UPDATE SKIP LOCKED) old));
    INSERT INTO cordon.success (queue, kind) SELECT * FROM unnest(queues, kinds);
END $$;

-- Finds the kinds that reset_kinds has to change. There are seldom any.
CREATE INDEX kind_with_deaths ON cordon.kind (name) WHERE deaths > 0;

-- Records successes on a worker's own connection, with all that follows from them. Returns how many passed the fence.
CREATE FUNCTION cordon.record_successes(worker bigint, ids bigint[], claims bigint[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    done record;
BEGIN
    IF cardinality(ids) = 0 THEN
        RETURN 0;
    END IF;
    done := cordon.succeed(worker, ids, claims);
    PERFORM cordon.note_success(done.queues, done.kinds), cordon.start_replacements(ids),
            CASE WHEN EXISTS (SELECT FROM cordon.kind WHERE deaths > 0) THEN cordon.reset_kinds(done.kinds) END,
            CASE WHEN done.resumed > 0 THEN cordon.wake() END;
    RETURN coalesce(cardinality(done.kinds), 0);
END $$;
