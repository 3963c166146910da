-- Limits, rates and the order of tasks with the same flow key.

-- The starts that count against a rate: counts[i] of them count until untils[i].
CREATE TABLE cordon.rate (
    flow       bigint        NOT NULL,              -- or -1, for the kind as a whole
    kind       text          COLLATE "C" NOT NULL,  -- the kind's name or alias that sorts first
    expires_at timestamptz   NOT NULL,              -- the last of untils
    counts     integer[]     NOT NULL,
    untils     timestamptz[] NOT NULL,
    PRIMARY KEY (kind, flow)
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- Lets upkeep delete the rows in which no start counts any more.
CREATE INDEX rate_by_expiry ON cordon.rate (expires_at);

-- Takes a kind's claim lock until the transaction ends, and returns false if that takes over 200 ms. A kind with limits or
-- flow keys is claimed by one worker at a time, under this lock. A frozen worker may have it until its lease expires.
CREATE FUNCTION cordon.enter_gate(names text[]) RETURNS boolean LANGUAGE plpgsql SET lock_timeout = '200ms' AS $$ BEGIN
    PERFORM pg_advisory_xact_lock('cordon.rate'::regclass::oid::integer, (SELECT hashtext(min(name COLLATE "C")) FROM unnest(names) name));
    RETURN true;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;

-- The failed tasks that block their flow, if its order is strict. A replaced task cannot be retried, so it blocks nothing.
CREATE VIEW cordon.failed_in_flow AS
SELECT kind, flow, task_id FROM cordon.ended
WHERE flow > 0 AND state = 'failed' AND NOT (SELECT replaced FROM cordon.task WHERE id = task_id);

-- The flows of strictly ordered kinds that have a quarantined or failed task. `blocker` is the first such task.
CREATE VIEW cordon.blocked_flow AS
SELECT k.queue, k.names, aside.flow, min(aside.task_id) AS blocker
FROM (
    SELECT kind, flow, task_id FROM cordon.waiting WHERE reason = 'quarantine' AND run_at > now() AND flow + 0 > 0
    UNION ALL
    SELECT kind, flow, task_id FROM cordon.failed_in_flow
) aside JOIN cordon.kind k ON k.name = aside.kind AND k.key_order = 'strict'
GROUP BY k.queue, k.names, aside.flow;

-- Tells whether a task must wait for an earlier task of its flow. `names` are all names of its kind, and `lines` are those
-- under which to search `ready`.
CREATE FUNCTION cordon.is_behind(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN EXISTS (
            SELECT FROM cordon.waiting WHERE flow > 0 AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
            AND (key_order = 'strict' OR reason <> 'quarantine' OR run_at <= now()))
        OR key_order = 'strict' AND EXISTS (
            SELECT FROM cordon.failed_in_flow WHERE flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
            -- Only ended_by_flow has this order. A plan made for an empty table could otherwise read every failure.
            ORDER BY kind, task_id + 0 OFFSET 0)
        OR EXISTS (
            SELECT FROM unnest(lines) name WHERE task > (
                SELECT task_id FROM cordon.ready WHERE cordon.digest(queue, kind) = cordon.digest(in_queue, name) AND flow = in_flow
                ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1));
END $$;

-- Returns the first ready task of each flow after `after_flow`, and whether it must wait for an earlier task. `line` is the
-- digest of a queue and a kind. It reads one entry of ready_in_line for each flow, and only for the rows that the caller reads.
CREATE FUNCTION cordon.heads(line bigint, after_flow bigint, names text[], key_order text)
RETURNS TABLE (head cordon.ready, behind boolean) LANGUAGE sql STABLE AS $$
    WITH RECURSIVE found (head) AS (
        (SELECT r FROM cordon.ready r WHERE cordon.digest(queue, kind) = line AND flow > after_flow
         ORDER BY flow, 0 - priority, xid, task_id + 0 LIMIT 1)
        UNION ALL
        SELECT next.r FROM found, LATERAL (
            SELECT r FROM cordon.ready r WHERE cordon.digest(queue, kind) = line AND flow > (found.head).flow
            ORDER BY flow, 0 - priority, xid, task_id + 0 LIMIT 1) next
    )
    SELECT head, CASE WHEN key_order = 'any' OR (head).flow = 0 THEN false ELSE cordon.is_behind(
        (head).task_id, (head).flow, (head).queue, names, array_remove(names, (head).kind), key_order) END
    FROM found
$$;

-- Tells whether a ready task is blocked by an earlier task of its flow that is quarantined or has failed.
CREATE FUNCTION cordon.is_held_up(task bigint) RETURNS boolean
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$
DECLARE
    held record;
BEGIN
    SELECT flow, queue, kind INTO held FROM cordon.ready WHERE task_id = task;
    IF NOT FOUND OR held.flow = 0 THEN
        RETURN false;
    END IF;
    RETURN EXISTS (
        SELECT FROM cordon.blocked_flow WHERE flow = held.flow AND queue = held.queue AND held.kind = ANY (names) AND blocker < task);
END $$;

-- Returns the kind of a given task that would run out of its flow key's order, because it has a priority or a queue of its
-- own, or null if there is none. A task that needs no check is passed with a null kind.
CREATE FUNCTION cordon.misordered(queues text[], kinds text[], priorities smallint[]) RETURNS text
LANGUAGE plpgsql STABLE AS $$ BEGIN
    IF cardinality(array_remove(kinds, NULL)) = 0 THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT t.kind FROM (SELECT DISTINCT * FROM unnest(queues, kinds, priorities)) AS t (queue, kind, priority)
        JOIN cordon.kind k ON k.name = t.kind AND k.key_order <> 'any' AND (t.priority <> 0 OR t.queue <> k.queue)
        LIMIT 1);
END $$;
