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

-- Fails this transaction if the run no longer owns its task. Otherwise the task cannot be taken from it until the transaction ends.
-- The advisory locks mark the transaction with its worker and its task, so that end_transactions can find it.
CREATE FUNCTION cordon.fence(worker bigint, task bigint, claim bigint) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared((mark >> 32)::integer, (mark & 2147483647)::integer)
    FROM unnest(ARRAY[worker, worker # task]) mark;
    PERFORM FROM cordon.running r
    WHERE task_id = fence.task AND worker_id = fence.worker AND r.claim = fence.claim
      AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = fence.worker AND death_id IS NULL)
    FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'P0C01' USING MESSAGE = format('This run no longer owns task %s', task);
    END IF;
END $$;

-- Terminates the open transactions that `fence` has marked with `mark`, and tells whether there were any. A frozen worker would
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

-- Records the given runs as succeeded, if their worker is alive and still owns them: deleting the row in `running` is the fence.
-- It returns how many it recorded as `passed`, and each pair of queue and kind that had a success.
-- A task with a unique key always gets a row in `ended`, which says when the key is free.
CREATE FUNCTION cordon.succeed(
    worker bigint, ids bigint[], claims bigint[], OUT passed integer, OUT queues text[], OUT kinds text[]
) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    done_ids bigint[];
    gone_ids bigint[];
    first_id bigint;
    last_id  bigint;
BEGIN
    WITH done AS (
        DELETE FROM cordon.running
        WHERE task_id = ANY (ids) AND worker_id = worker
          -- IS TRUE keeps this a hash table lookup, which the planner would otherwise turn into a join.
          AND ((task_id, claim) IN (SELECT unnest(ids), unnest(claims))) IS TRUE
          AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = succeed.worker AND death_id IS NULL)
        RETURNING task_id, run_at, payload_bytes, attempts, queue, kind,
            CASE WHEN kind = ANY (ARRAY(SELECT name FROM cordon.kind WHERE retained_for = '0'))
                 THEN (SELECT unique_key IS NULL FROM cordon.task WHERE id = task_id) END AS gone
    ), kept AS (
        INSERT INTO cordon.ended (task_id, run_at, payload_bytes, attempts, interruptions, state, queue, kind)
        SELECT task_id, run_at, payload_bytes, least(attempts, 2147483646) + 1, 0, 'succeeded', queue, kind FROM done
        WHERE gone IS NOT TRUE
    ), pair AS (
        SELECT queue, kind FROM done GROUP BY queue, kind
    )
    SELECT count(*), ARRAY(SELECT queue FROM pair), ARRAY(SELECT kind FROM pair),
           array_agg(task_id), array_agg(task_id) FILTER (WHERE gone), min(task_id), max(task_id)
    INTO passed, queues, kinds, done_ids, gone_ids, first_id, last_id FROM done;

    -- Checking the range of ids first usually avoids a lookup for each task.
    IF EXISTS (SELECT FROM cordon.checkpoint WHERE task_id BETWEEN first_id AND last_id) THEN
        DELETE FROM cordon.checkpoint WHERE task_id = ANY (done_ids);
    END IF;
    IF EXISTS (SELECT FROM cordon.schedule WHERE task_id BETWEEN first_id AND last_id) THEN
        PERFORM cordon.end_ticks(done_ids);
    END IF;
    IF EXISTS (SELECT FROM cordon.member WHERE task_id BETWEEN first_id AND last_id) THEN
        PERFORM cordon.count_in_batches(done_ids, 1, 0, 0);
    END IF;
    IF gone_ids IS NOT NULL THEN
        PERFORM cordon.forget(gone_ids);
    END IF;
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
    newest timestamptz;
BEGIN
    FOR i IN 1 .. cardinality(kinds) LOOP
        SELECT at INTO newest FROM cordon.success WHERE queue = queues[i] AND kind = kinds[i] ORDER BY at DESC LIMIT 1;
        CONTINUE WHEN abs(extract(epoch FROM statement_timestamp() - newest)) < 1;
        DELETE FROM cordon.success WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM cordon.success WHERE queue = queues[i] AND kind = kinds[i] AND at >= newest - interval '1 minute'
            FOR UPDATE SKIP LOCKED));
        INSERT INTO cordon.success (queue, kind) VALUES (queues[i], kinds[i]);
    END LOOP;
END $$;

-- Records successes on a worker's own connection, with all that follows from them. Returns how many passed the fence.
CREATE FUNCTION cordon.record_successes(worker bigint, ids bigint[], claims bigint[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    done record := cordon.succeed(worker, ids, claims);
BEGIN
    PERFORM cordon.note_success(done.queues, done.kinds), cordon.start_replacements(ids), cordon.reset_kinds(done.kinds);
    RETURN done.passed;
END $$;
