-- Cordon's schema, version 2. Run it in one transaction, after version 1, with the nodes of release 0.1.0 stopped.
-- It rewrites no table of tasks, so its time hardly depends on their number.
--
--    1. Runs and idempotency keys      running.claim, task.salt
--    2. Replacing and cancelling       task.replaced, replacement, cancellation
--    3. Schedules                      declaration.action, schedule.timed_at, declarer
--    4. Kinds                          worker.kind_settings, misordered

SET LOCAL lock_timeout = '10s';

-- Takes all of its locks or none. If it waited for one while it held others, it could deadlock with a publisher.
DO $$ BEGIN
    FOR try IN 1 .. 5000 LOOP
        BEGIN
            LOCK cordon.place, cordon.task, cordon.worker, cordon.schedule, cordon.declaration NOWAIT;
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.005);
        END;
    END LOOP;
    RAISE lock_not_available USING MESSAGE =
        'Other transactions kept the tables of the queue locked. Stop the nodes of the old release, and try again.';
END $$;

INSERT INTO cordon.schema_version (version, usable_from) VALUES (2, 2);


-- 1. Runs and idempotency keys --------------------------------------------------------------------

-- A worker numbers its claims. A task's id alone does not name a run, because a server that has lost its last commits gives
-- the same ids to other tasks. Every write by a run must match the task, the worker and this number.
ALTER TABLE cordon.running ADD claim bigint NOT NULL DEFAULT 0;

-- A random number. The time is mixed in because an application may have seeded its session's generator.
CREATE FUNCTION cordon.new_salt() RETURNS bigint LANGUAGE sql
RETURN hashfloat8extended(random(), (date_part('epoch', statement_timestamp()) * 1000000)::bigint);

-- The id and the salt make the task's idempotency key. The tasks that exist now share one salt, which spares a rewrite.
DO $$ BEGIN
    EXECUTE format('ALTER TABLE cordon.task ADD salt bigint NOT NULL DEFAULT %L', cordon.new_salt());
END $$;
ALTER TABLE cordon.task ALTER salt SET DEFAULT cordon.new_salt();

-- Changes what a task is. A new payload is new work, so it gets a new idempotency key and no checkpoint.
CREATE OR REPLACE FUNCTION cordon.rewrite_task(
    target bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    differs boolean := new_payload <> (SELECT payload FROM cordon.task WHERE id = target);
BEGIN
    IF differs THEN
        DELETE FROM cordon.checkpoint WHERE task_id = target;
        DELETE FROM cordon.progress WHERE task_id = target;
    END IF;
    UPDATE cordon.task
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow_key = new_flow_key,
        payload_bytes = length(new_payload), payload = new_payload, salt = CASE WHEN differs THEN cordon.new_salt() ELSE salt END
    WHERE id = target;
END $$;

-- Ends the runs that a live worker holds, as succeeded. Deleting the running row is the fence.
-- It returns each pair of queue and kind that had a success.
-- A task with a key always goes through `ended`, which says when the key is free.
DROP FUNCTION cordon.succeed(bigint, bigint[]);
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
          -- IS TRUE keeps this a look-up in a hash table, which the planner would otherwise turn into a join.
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

    -- One look at a range usually spares a look for each task.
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

-- Keeps a task with its run until this transaction ends, or fails the transaction if the run has lost it.
-- The advisory locks mark the transaction as the worker's and as this task's, for end_transactions to find.
DROP FUNCTION cordon.fence(bigint, bigint);
CREATE FUNCTION cordon.fence(worker bigint, task bigint, claim bigint) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared((mark >> 32)::integer, (mark & 2147483647)::integer)
    FROM unnest(ARRAY[worker, worker # task]) mark;
    PERFORM FROM cordon.running r
    WHERE task_id = fence.task AND worker_id = fence.worker AND r.claim = fence.claim
      AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = fence.worker AND death_id IS NULL)
    FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'P0C01' USING MESSAGE = format('This run no longer holds task %s', task);
    END IF;
END $$;
