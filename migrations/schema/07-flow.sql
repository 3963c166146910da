-- Limits, rates, holds and the order of tasks with the same flow key.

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

-- The holds that snoozes have put on flow keys. A flow is held until the last of its rows, under any name of its kind, ends.
-- Rows are inserted and never updated, so no worker waits for another.
CREATE TABLE cordon.key_hold (
    flow     bigint      NOT NULL,
    until    timestamptz NOT NULL,
    task_id  bigint      NOT NULL,  -- the task that snoozed
    kind     text        COLLATE "C" NOT NULL,
    flow_key text        NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.key_hold REPLICA IDENTITY FULL;
CREATE INDEX key_hold_by_flow ON cordon.key_hold (flow, kind);
-- Tells whether any key is held, and lets upkeep delete the holds that have ended.
CREATE INDEX key_hold_by_end ON cordon.key_hold (until);

-- The holds that have not ended, once for each name of their kind.
CREATE VIEW cordon.held_flow AS
SELECT unnest(k.names) COLLATE "C" AS kind, flow, until FROM cordon.key_hold h JOIN cordon.kind k ON k.name = h.kind WHERE until > now();

-- Returns when the longest hold of a flow ends, which may have passed, or null if it has none.
CREATE FUNCTION cordon.hold_end(names text[], of_flow bigint) RETURNS timestamptz LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN (SELECT max(until) FROM (SELECT until FROM cordon.key_hold WHERE flow = of_flow AND kind = ANY (names) OFFSET 0) hold);
END $$;

-- Returns no permits, in the form of `permits`, for each of the flows that is held, and when the first of those holds ends.
CREATE FUNCTION cordon.holds(names text[], flows bigint[], OUT permits jsonb, OUT opens_at timestamptz)
LANGUAGE plpgsql STABLE AS $$ BEGIN
    SELECT jsonb_object_agg(flow, 0), min(until) INTO permits, opens_at
    FROM unnest(flows) flow, cordon.hold_end(names, flow) until WHERE until > now();
END $$;

-- Numbers the claims that are made under kinds' locks, in the order in which they got them.
CREATE SEQUENCE cordon.admission AS bigint;

-- Takes a kind's claim lock until the transaction ends, and returns false if that takes over 200 ms or, without `wait`, any time.
-- A kind with limits is claimed by one worker at a time. The claims of a kind without limits share the lock.
CREATE FUNCTION cordon.enter_gate(names text[], shared boolean DEFAULT false, wait boolean DEFAULT true) RETURNS boolean
LANGUAGE plpgsql SET lock_timeout = '200ms' AS $$
DECLARE
    class integer := 'cordon.rate'::regclass::oid::integer;
    key   integer := hashtext(cordon.first_name(names));
BEGIN
    IF NOT wait THEN
        RETURN CASE WHEN shared THEN pg_try_advisory_xact_lock_shared(class, key) ELSE pg_try_advisory_xact_lock(class, key) END;
    END IF;
    RETURN CASE WHEN shared THEN pg_advisory_xact_lock_shared(class, key) ELSE pg_advisory_xact_lock(class, key) END IS NOT NULL;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;

-- Returns the name or alias of a kind that sorts first, under which its lock is taken and its rates are stored.
CREATE FUNCTION cordon.first_name(names text[]) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
    IF cardinality(names) = 1 THEN
        RETURN names[1];
    END IF;
    RETURN (SELECT min(name COLLATE "C") FROM unnest(names) name);
END $$;

-- The limits of a kind. Null means no limit.
CREATE TYPE cordon.limits AS (
    name            text,
    names           text[],
    key_order       text,
    max_running     integer,
    key_max_running integer,
    rate_starts     integer,
    rate_period     interval,
    key_rate_starts integer,
    key_rate_period interval,
    per_key         integer,  -- how many tasks of a key may start if none runs or has started lately
    any_limit       boolean
);

-- Returns the stored limits of a kind.
CREATE FUNCTION cordon.limits_of(kind text) RETURNS cordon.limits LANGUAGE plpgsql STABLE AS $$
DECLARE
    k cordon.limits;
BEGIN
    SELECT name, names, key_order, max_running, CASE WHEN key_order <> 'any' THEN 1 ELSE max_running_per_key END,
           rate_starts, rate_period, key_rate_starts, key_rate_period
    INTO k FROM cordon.kind WHERE name = limits_of.kind;
    k.per_key := least(k.key_max_running, k.key_rate_starts);
    k.any_limit := coalesce(k.max_running, k.rate_starts, k.per_key) IS NOT NULL;
    RETURN k;
END $$;

-- Returns how many more tasks may start, by flow, for the kind as a whole (-1) and for each flow that is in use. The caller has
-- the kind's lock. The rates of keys are read for `flows`, and each entry of `suspects` keeps a permit of that flow free.
-- No run of the kind has an admission before `counted_from`, so the count skips the dead rows that an old snapshot keeps.
-- The result has the first admission that still runs, and the time when the first rate that is used up allows more.
CREATE FUNCTION cordon.permits(
    k cordon.limits, flows bigint[], suspects bigint[], at timestamptz, start_within interval, INOUT counted_from bigint,
    OUT permits jsonb, OUT opens_at timestamptz
) LANGUAGE plpgsql AS $$
DECLARE
    rate_name text := cordon.first_name(k.names);
    too_late  boolean;
BEGIN
    SELECT jsonb_object_agg(flow, greatest(0, permitted - reserved)) FILTER (WHERE permitted IS NOT NULL), min(first_admission),
           min(next_drop) FILTER (WHERE max_starts - starts <= reserved), bool_or(last_drop > latest)
    INTO permits, counted_from, opens_at, too_late
    FROM (
        SELECT flow, coalesce(sum(runs), 0) AS runs, coalesce(sum(starts), 0) AS starts, coalesce(sum(reserved), 0) AS reserved,
               min(admission) AS first_admission, min(until) AS next_drop, max(until) AS last_drop
        FROM (
            SELECT coalesce(flow, -1), count(admission)::integer, (count(*) - count(admission))::integer, min(admission), 0, NULL::timestamptz
            FROM (
                SELECT flow, admission FROM cordon.limited_run WHERE kind = ANY (k.names) AND admission >= counted_from
                UNION ALL
                SELECT unnest(suspects), NULL) permit
            GROUP BY ROLLUP (flow)
            UNION ALL
            SELECT flow, 0, 0, NULL, count, until FROM cordon.rate r, unnest(counts, untils) AS starts (count, until)
            WHERE coalesce(k.rate_starts, k.key_rate_starts) > 0 AND kind = rate_name AND flow = ANY (flows || -1::bigint) AND until > at
        ) used (flow, runs, reserved, admission, starts, until)
        WHERE flow <> 0 GROUP BY flow
    ) by_flow, LATERAL (
        SELECT CASE WHEN flow < 0 THEN k.max_running ELSE k.key_max_running END AS max_running,
               CASE WHEN flow < 0 THEN k.rate_starts ELSE k.key_rate_starts END AS max_starts,
               at + start_within + CASE WHEN flow < 0 THEN k.rate_period ELSE k.key_rate_period END AS latest) limits,
        LATERAL (SELECT least(max_running - runs, max_starts - starts) AS permitted) free;

    -- The clock was set back.
    IF too_late THEN
        UPDATE cordon.rate SET (expires_at, untils) = (
            SELECT max(until), array_agg(until) FROM unnest(untils) stored, least(
                stored, at + start_within + CASE WHEN flow < 0 THEN k.rate_period ELSE k.key_rate_period END) until)
        WHERE kind = rate_name AND flow = ANY (flows || -1::bigint);
        opens_at := least(opens_at, at + start_within + least(k.rate_period, k.key_rate_period));
    END IF;
END $$;

-- Returns how many more tasks of a flow may start, from a result of `permits`, or null if there is no limit.
CREATE FUNCTION cordon.permits_of(flow bigint, permits jsonb, per_key integer) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN CASE WHEN flow > 0 THEN coalesce((permits ->> flow::text)::integer, per_key) END;

-- Counts one start for each entry of `flows` against the kind's rates, until a period and `late` after `at`. Starts that end
-- in the same 1/32 of a period are stored as one group.
CREATE FUNCTION cordon.count_starts(k cordon.limits, flows bigint[], at timestamptz, late interval) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    rate_name text := cordon.first_name(k.names);
BEGIN
    INSERT INTO cordon.rate (flow, kind, expires_at, counts, untils)
    SELECT started.flow, rate_name, merged.* FROM (
        SELECT -1 AS flow, cardinality(flows) AS starts, k.rate_period AS period WHERE k.rate_starts > 0
        UNION ALL
        SELECT flow, count(*), k.key_rate_period FROM unnest(flows) flow WHERE k.key_rate_starts > 0 AND flow > 0 GROUP BY flow
    ) started, LATERAL (
        SELECT max(until), array_agg(count ORDER BY until), array_agg(until ORDER BY until) FROM (
            SELECT sum(count)::integer AS count, max(until) AS until FROM (
                SELECT count, until FROM cordon.rate r, unnest(counts, untils) AS stored (count, until)
                WHERE r.kind = rate_name AND r.flow = started.flow AND until > at
                UNION ALL
                SELECT starts, at + period + late) each_group
            GROUP BY floor(extract(epoch FROM until) * 1000)::bigint / greatest(1, (extract(epoch FROM period) * 1000)::bigint / 32)
        ) by_slice) merged
    ON CONFLICT (kind, flow) DO UPDATE SET expires_at = excluded.expires_at, counts = excluded.counts, untils = excluded.untils;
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

-- Returns tasks of a flow for which the given task must wait. `names` are all names of its kind, and `lines` are those under
-- which to search `ready`. The planner inlines it, so a claim can check many flows at little cost.
CREATE FUNCTION cordon.earlier_tasks(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text)
RETURNS SETOF bigint LANGUAGE sql STABLE AS $$
    SELECT task_id FROM cordon.waiting WHERE flow > 0 AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
    AND (key_order = 'strict' OR reason <> 'quarantine' OR run_at <= now())
    UNION ALL
    (SELECT task_id FROM cordon.failed_in_flow WHERE key_order = 'strict' AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
     -- Only ended_by_flow has this order. A plan made for an empty table could otherwise read every failure.
     ORDER BY kind, task_id + 0 OFFSET 0)
    UNION ALL
    SELECT task_id FROM unnest(lines) name, LATERAL (
        SELECT task_id FROM cordon.ready WHERE cordon.digest(queue, kind) = cordon.digest(in_queue, name) AND flow = in_flow
        ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1) head
    WHERE lines <> '{}' AND task_id < task
$$;

-- Tells whether a task must wait for an earlier task of its flow.
CREATE FUNCTION cordon.is_behind(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN EXISTS (SELECT FROM cordon.earlier_tasks(task, in_flow, in_queue, names, lines, key_order));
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
