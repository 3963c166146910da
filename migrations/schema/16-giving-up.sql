-- Deadlines, and the tasks that clean up after those which were given up.

-- The time at which a task expires. The row is deleted when the task succeeds, or has ended and the time has passed.
CREATE TABLE cordon.deadline (
    task_id bigint      PRIMARY KEY,
    at      timestamptz NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- Finds the deadlines that have passed.
CREATE INDEX deadline_by_time ON cordon.deadline (at);

-- Gives deadlines to the tasks that put_task has added or rewritten. The arrays have one element for each call of that, in order.
CREATE FUNCTION cordon.set_deadlines(ids bigint[], outcomes integer[], deadlines timestamptz[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO cordon.deadline (task_id, at)
    SELECT id, at FROM (
        SELECT DISTINCT ON (id) id, at FROM unnest(ids, outcomes, deadlines) WITH ORDINALITY AS put (id, outcome, at, place)
        WHERE outcome <> 1 ORDER BY id, place DESC) latest
    WHERE at IS NOT NULL;
END $$;

-- Links each clean-up task to the task that it is for. It has copies, since that task may be deleted first.
CREATE TABLE cordon.clean_up (
    task_id bigint PRIMARY KEY,
    of_task bigint NOT NULL,
    of_kind text   NOT NULL,
    cause   text   NOT NULL,  -- a GivenUp.Cause, in lower case
    reason  text   NOT NULL
);
-- Finds the clean-ups for which retention keeps a task.
CREATE INDEX clean_up_by_task ON cordon.clean_up (of_task);

-- Finds the kinds that have a clean-up. There are seldom many.
CREATE INDEX kind_with_clean_up ON cordon.kind (name) WHERE clean_up_kind IS NOT NULL;

-- Enqueues the clean-up of each given task whose kind has one, and returns how many it enqueued.
CREATE FUNCTION cordon.enqueue_clean_ups(ids bigint[], causes text[], reasons text[]) RETURNS integer
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    enqueued integer;
BEGIN
    IF NOT EXISTS (SELECT FROM cordon.kind WHERE clean_up_kind IS NOT NULL) THEN
        RETURN 0;
    END IF;
    INSERT INTO cordon.clean_up (task_id, of_task, of_kind, cause, reason)
    SELECT (cordon.put_task(
               nextval('cordon.task_id'), coalesce((SELECT queue FROM cordon.kind WHERE name = clean_up_kind), clean_up_queue),
               clean_up_kind, 0::smallint, payload, statement_timestamp(), key => NULL, aliases => NULL, hold => NULL,
               on_duplicate => NULL, flow_key => flow_key, trace => trace)).id,
           ended.id, kind, cause, reason
    FROM unnest(ids, causes, reasons) AS ended (id, cause, reason),
         LATERAL (SELECT kind, payload, flow_key, trace FROM cordon.task WHERE id = ended.id OFFSET 0) t,
         LATERAL (SELECT clean_up_kind, clean_up_queue FROM cordon.kind WHERE name = t.kind AND clean_up_kind IS NOT NULL OFFSET 0) k;
    GET DIAGNOSTICS enqueued = ROW_COUNT;
    RETURN enqueued;
END $$;
