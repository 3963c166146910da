-- A worker's claim. The worker remembers where tasks are ready, as cursors into ready_in_line, so a claim reads nothing for a
-- kind without tasks, and none of the dead index entries that an old snapshot keeps. Each claim tells the worker what has changed.
-- These functions run only on workers' connections, and rely on their planner settings.

-- Returns the rank of a task in `waiting`. The lowest rank is claimed first. A task's rank is its negated priority, as in
-- ready_in_line, except that an interrupted task goes before every priority.
CREATE FUNCTION cordon.waiting_rank(priority smallint, interruptions integer) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN CASE interruptions WHEN 0 THEN 0 - priority ELSE -40000 END;

-- Returns an interval in microseconds.
CREATE FUNCTION cordon.micros(length interval) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN extract(epoch FROM length) * 1000000;

-- What a claim may still take from one queue.
CREATE TYPE cordon.claim_demand AS (
    queue text,
    slots integer,  -- tasks of any kind
    room  integer,  -- those and the prefetched ones, while all are quick
    bytes bigint,
    first boolean   -- nothing was taken yet, so one task may exceed the bytes
);

-- Tasks of one queue that are claimed together.
CREATE TYPE cordon.claim_group AS (
    demand       integer,  -- an index into the demands
    kind         text,     -- a kind whose flows take turns, or null for the tasks with no limits or keys, which are in one order
    most         integer,
    cursors      integer,  -- how many of the next cursors are its own
    counted_from bigint    -- see the function `permits`
);

-- A range of ready_in_line, from a position to the end of last_rank. None of its tasks is before that position.
CREATE TYPE cordon.claim_cursor AS (
    digest    bigint,
    flow      bigint,
    rank      integer,
    xid       xid8,
    task_id   bigint,
    last_rank integer,
    depth     integer,  -- how many tasks to read; 0 stands for all the cursors of its group that the worker left out
    quick     boolean,  -- its tasks may be prefetched
    number    bigint    -- its index
);

-- The last ready task of each queue, kind and priority that has no flow key, and the last of each queue and kind that has one.
-- It skips backwards through ready_in_line, and so reads none of the dead entries before them.
CREATE VIEW cordon.ready_range AS
WITH RECURSIVE last AS (
    (SELECT cordon.digest(queue, kind) AS digest, flow, 0 - priority AS rank, xid, queue, kind FROM cordon.ready
     ORDER BY 1 DESC, 2 DESC, 3 DESC, 4 DESC LIMIT 1)
    UNION ALL
    SELECT previous.* FROM last, LATERAL (
        SELECT cordon.digest(queue, kind), flow, 0 - priority, xid, queue, kind FROM cordon.ready
        WHERE (cordon.digest(queue, kind), flow, 0 - priority) < (last.digest, 0, CASE last.flow WHEN 0 THEN last.rank ELSE 40000 END)
        ORDER BY 1 DESC, 2 DESC, 3 DESC, 4 DESC LIMIT 1) previous
)
SELECT digest, flow, rank, xid, queue, kind FROM last;

-- Returns the ready tasks that an earlier snapshot did not show. It reads no rows of transactions that are still open since then.
CREATE FUNCTION cordon.arrivals(seen pg_snapshot) RETURNS SETOF cordon.ready LANGUAGE sql STABLE AS $$
    SELECT * FROM cordon.ready WHERE arrived >= pg_snapshot_xmax(seen) AND arrived < pg_snapshot_xmax(pg_current_snapshot())
    UNION ALL
    SELECT * FROM cordon.ready WHERE arrived = ANY (pg_current_xact_id_if_assigned() || ARRAY(
        SELECT open FROM pg_snapshot_xip(seen) open WHERE pg_visible_in_snapshot(open, pg_current_snapshot())))
$$;

-- Returns the lowest id among those tasks, by flow, for one queue and kind.
CREATE FUNCTION cordon.first_arrivals(seen pg_snapshot, line bigint) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN (SELECT jsonb_object_agg(flow, first) FROM (
        SELECT flow, min(task_id) AS first FROM (SELECT * FROM cordon.arrivals(seen) OFFSET 0) arrival
        WHERE cordon.digest(queue, kind) = line GROUP BY flow) by_flow);
END $$;

-- All else that a worker must know to plan a claim. There are few such rows, and they seldom change.
CREATE VIEW cordon.claim_condition AS
SELECT 'server' AS what, '' COLLATE "C" AS queue, extract(epoch FROM pg_postmaster_start_time())::text COLLATE "C" AS name
UNION ALL
SELECT 'paused', name, '' FROM cordon.pause WHERE what = 'queue'
UNION ALL
SELECT 'stopped', '', name FROM cordon.stopped_kind
UNION ALL
SELECT CASE WHEN on_trial THEN 'stopped' ELSE 'limited' END, '', name FROM cordon.kind
WHERE on_trial OR max_running IS NOT NULL OR rate_starts IS NOT NULL
UNION ALL
SELECT DISTINCT CASE WHEN lane = 'alone' THEN 'suspect' WHEN flow = 0 THEN 'ahead' ELSE 'ahead_with_key' END, queue, kind
FROM cordon.waiting WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now();

-- Returns what has changed since the snapshot `seen`, and whether a claim that was planned then is `outdated`.
--   conditions  the rows of claim_condition, or null if they still have the given hash
--   arrivals    the first new task of each range that the worker serves, as queue, kind, digest, flow, rank, xid and id;
--               null if there are too many, or if the server has lost transactions
-- An arrival outdates a claim if it is in one of the claim's queues and no cursor is before it, unless `insist` is set.
CREATE FUNCTION cordon.claim_changes(
    worker bigint, seen pg_snapshot, insist boolean, demands cordon.claim_demand[], cursors cordon.claim_cursor[],
    INOUT conditions_hash bigint, OUT snapshot pg_snapshot, OUT conditions text[], OUT arrivals text[], OUT any_requeued boolean,
    OUT outdated boolean
) LANGUAGE plpgsql AS $$
DECLARE
    any_arrived boolean;
BEGIN
    SELECT pg_current_snapshot(), EXISTS (SELECT FROM cordon.arrivals(seen)), bool_or(queue <> '' AND name <> ''),
           array_agg(ARRAY[what, queue, name] ORDER BY what, queue, name)
    INTO snapshot, any_arrived, any_requeued, conditions FROM cordon.claim_condition c
    WHERE queue = '' OR name = '' OR EXISTS (SELECT FROM cordon.worker w WHERE w.id = worker AND c.name COLLATE "default" = ANY (w.kinds) OFFSET 0);
    IF pg_snapshot_xmax(snapshot) < pg_snapshot_xmax(seen) THEN
        outdated := true;
        RETURN;
    END IF;
    arrivals := '{}';
    IF any_arrived THEN
        WITH by_transaction AS MATERIALIZED (
            SELECT queue, kind, flow, priority, ARRAY[0 - priority, xid::text::bigint, min(task_id)] AS position, count(*) AS tasks
            FROM (SELECT * FROM cordon.arrivals(seen) LIMIT 20000) arrival GROUP BY queue, kind, flow, priority, xid
        ), first AS MATERIALIZED (
            SELECT queue, kind, cordon.digest(queue, kind) AS digest, flow, min(position) AS position FROM by_transaction
            WHERE (queue IN (SELECT unnest(w.queues) FROM cordon.worker w WHERE w.id = worker)) IS TRUE
              AND (kind IN (SELECT unnest(w.kinds) FROM cordon.worker w WHERE w.id = worker)) IS TRUE
            GROUP BY queue, kind, flow, CASE flow WHEN 0 THEN priority END
        )
        SELECT pg_current_snapshot(),
               CASE WHEN (SELECT sum(tasks) >= 20000 FROM by_transaction) THEN NULL
                    ELSE ARRAY(SELECT ARRAY[queue, kind] || (ARRAY[digest, flow] || position)::text[] FROM first) END,
               NOT insist AND EXISTS (TABLE first) AND EXISTS (
                   SELECT FROM (
                       SELECT digest, flow, position || 1::bigint FROM first
                       WHERE (queue IN (SELECT d.queue FROM unnest(demands) d)) IS TRUE
                       UNION ALL
                       SELECT digest, flow, ARRAY[rank, xid::text::bigint, task_id, 0] FROM unnest(cursors)
                   ) arrival_or_cursor (digest, flow, position)
                   GROUP BY digest, flow, CASE flow WHEN 0 THEN position[1] END HAVING (min(position))[4] = 1)
        INTO snapshot, arrivals, outdated;
    END IF;
    IF conditions_hash = hash_array_extended(conditions, 0) THEN
        conditions := NULL;
    ELSE
        conditions_hash := hash_array_extended(conditions, 0);
    END IF;
    outdated := outdated IS TRUE OR conditions IS NOT NULL OR arrivals IS NULL;
END $$;

-- Locks and returns the due tasks of a group that are outside the backlog and wait for no earlier task, in the order of claims.
-- `plain_kinds` are the kinds whose tasks without keys belong to the group with no kind.
CREATE FUNCTION cordon.lock_requeued(
    demand cordon.claim_demand, k cordon.kind, plain_kinds text[], OUT ahead bigint[], OUT ahead_flows bigint[], OUT suspect_flows bigint[]
) LANGUAGE plpgsql AS $$ BEGIN
    SELECT array_agg(task_id) FILTER (WHERE lane = 'ahead'), array_agg(flow) FILTER (WHERE lane = 'ahead'),
           array_agg(flow) FILTER (WHERE lane = 'alone')
    INTO ahead, ahead_flows, suspect_flows FROM (
        SELECT task_id, flow, lane FROM cordon.waiting
        WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now() AND queue = demand.queue AND CASE
            WHEN lane = 'ahead' AND flow = 0 AND kind = ANY (plain_kinds) THEN k.name IS NULL
            WHEN (kind = k.name OR lane = 'alone' AND kind = ANY (k.names)) IS NOT TRUE THEN false
            WHEN k.key_order = 'any' OR flow = 0 THEN true
            ELSE NOT cordon.is_behind(task_id, flow, queue, k.names, k.names, k.key_order) END
        ORDER BY cordon.waiting_rank(priority, interruptions), run_at, task_id
        LIMIT CASE WHEN k.name IS NULL THEN demand.slots + 1 END FOR UPDATE SKIP LOCKED) locked;
END $$;

-- Moves up to `most` tasks of one group to `running`. It reads from the cursors without locks, skips what others have locked,
-- merges the rest with the locked tasks in `ahead`, and locks only what it takes. `k` is null for the group with no kind.
--   rest     what is left of the demand; it has no room if the next task did not fit
--   more     whether the group may have more tasks that the cursors did not reach
--   tasks    for each task in order: its id, its cursor's number, flow, payload_bytes, attempts and interruptions
CREATE FUNCTION cordon.take_tasks(
    worker bigint, claim_number bigint, admission_number bigint, seen pg_snapshot, k cordon.kind, permits jsonb, most integer,
    ahead bigint[], cursors cordon.claim_cursor[], demand cordon.claim_demand,
    OUT rest cordon.claim_demand, OUT more boolean, OUT cursors_read bigint[], OUT taken integer, OUT tasks bigint[], OUT kinds text[]
) LANGUAGE plpgsql AS $$
DECLARE
    merged    boolean := k.name IS NULL;
    ordered   boolean := k.key_order <> 'any';
    per_key   integer := cordon.permits_per_key(k);
    stop      integer;
    bytes     bigint;
    all_quick boolean;
BEGIN
    WITH open AS MATERIALIZED (
        -- One task past the depth shows where the unread ones begin.
        SELECT * FROM (
            SELECT *, least(depth + 1, most, CASE WHEN flow > 0 THEN coalesce((permits ->> flow::text)::integer, per_key) END) AS rows
            FROM unnest(cursors) WHERE depth > 0) limited
        WHERE rows > 0
    ), candidate AS (
        SELECT number, place, r.rank, r.xid, r.task_id, row, flow, kind, payload_bytes, attempts, 0 AS interruptions, quick,
               place > depth AS unread
        FROM open c, LATERAL (
            SELECT *, row_number() OVER (ROWS UNBOUNDED PRECEDING) AS place FROM (
                SELECT * FROM (
                    SELECT 0 - priority AS rank, xid, task_id, ctid AS row, kind, payload_bytes, attempts,
                           xmax = 0 OR EXISTS (SELECT FROM cordon.ready WHERE ctid = r.ctid FOR UPDATE SKIP LOCKED) AS free
                    FROM cordon.ready r
                    WHERE cordon.digest(queue, kind) = c.digest AND flow = c.flow
                      AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.task_id) AND 0 - priority <= c.last_rank
                    ORDER BY 0 - priority, xid, task_id + 0 OFFSET 0) from_cursor
                WHERE free OR ordered AND c.flow > 0 LIMIT c.rows) first_rows) r
        -- In an ordered flow, an earlier task may be locked, may have just arrived before the cursor, or may not be ready.
        WHERE CASE WHEN ordered AND flow > 0 THEN free
            AND r.task_id <= coalesce(((SELECT cordon.first_arrivals(seen, (cursors[1]).digest)) ->> flow::text)::bigint, r.task_id)
            AND NOT cordon.is_behind(r.task_id, flow, demand.queue, k.names, array_remove(k.names, kind), k.key_order)
            ELSE true END
        UNION ALL
        SELECT number, 1, rank, xid, task_id, NULL, flow, NULL, 0, 0, 0, true, true
        FROM unnest(cursors[cardinality(cursors):]) WHERE depth = 0
        UNION ALL
        SELECT place - cardinality(ahead) - 1, 0, cordon.waiting_rank(priority, interruptions), '0', task_id, NULL, flow, kind,
               payload_bytes, attempts, interruptions, false, false
        FROM unnest(ahead) WITH ORDINALITY AS a (id, place), LATERAL (SELECT * FROM cordon.waiting WHERE task_id = id OFFSET 0) w
    ), judged AS MATERIALIZED (
        -- A refusal is 1 if unread tasks may come first, and 2 if the task does not fit.
        SELECT *, CASE
            WHEN bool_or(unread) OVER so_far THEN 1
            WHEN row_number() OVER so_far > demand.slots AND NOT bool_and(quick) OVER so_far THEN 2
            WHEN sum(payload_bytes) OVER so_far > demand.bytes AND (row_number() OVER so_far > 1 OR NOT demand.first) THEN 2
            ELSE 0 END AS refusal
        FROM (
            SELECT number, task_id, row, flow, kind, payload_bytes, attempts, interruptions, quick, unread FROM candidate
            ORDER BY CASE WHEN merged THEN rank ELSE place END, CASE WHEN merged THEN xid END,
                     CASE WHEN merged AND number > 0 THEN task_id ELSE number END
            LIMIT most) in_order
        WINDOW so_far AS (ROWS UNBOUNDED PRECEDING)
    ), alive AS MATERIALIZED (
        -- The lock delays the worker's recovery until this commits. An empty claim takes none, and so writes nothing.
        SELECT FROM cordon.worker w
        WHERE w.id = worker AND death_id IS NULL AND EXISTS (SELECT FROM judged WHERE refusal = 0) FOR KEY SHARE
    ), from_ready AS (
        DELETE FROM cordon.ready WHERE EXISTS (TABLE alive) AND ctid = ANY (ARRAY(
            SELECT ctid FROM cordon.ready WHERE ctid = ANY (ARRAY(SELECT row FROM judged WHERE refusal = 0 AND number > 0))
            FOR UPDATE SKIP LOCKED))
        RETURNING task_id, run_at, payload_bytes, attempts, 0 AS interruptions, 'backlog' AS lane, queue, kind, trouble, flow
    ), from_waiting AS (
        DELETE FROM cordon.waiting WHERE ahead IS NOT NULL AND EXISTS (TABLE alive)
            AND task_id = ANY (ARRAY(SELECT task_id FROM judged WHERE refusal = 0 AND number < 0))
        RETURNING task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow
    ), claimed AS (
        INSERT INTO cordon.running
            (worker_id, claim, admission, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow)
        SELECT worker, claim_number, admission_number, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind,
               trouble, CASE WHEN NOT merged THEN flow END
        FROM (TABLE from_ready UNION ALL TABLE from_waiting) moved
        RETURNING task_id
    )
    -- A task that another worker locked first is like an unread one.
    SELECT CASE WHEN bool_or(refusal = 0 AND NOT got) THEN 1 ELSE max(refusal) END, ARRAY(SELECT number FROM open),
           count(*) FILTER (WHERE got), sum(payload_bytes) FILTER (WHERE got), bool_and(quick) FILTER (WHERE got),
           array_agg(ARRAY[task_id, number, flow, payload_bytes, attempts, interruptions]) FILTER (WHERE got),
           array_agg(kind) FILTER (WHERE got)
    INTO stop, cursors_read, taken, bytes, all_quick, tasks, kinds
    FROM (SELECT *, refusal = 0 AND task_id IN (TABLE claimed) AS got FROM judged OFFSET 0) result;

    more := stop IS NOT DISTINCT FROM 1;
    rest := demand;
    IF taken > 0 THEN
        rest := ROW(demand.queue, greatest(0, demand.slots - taken),
                    CASE WHEN all_quick THEN demand.room ELSE demand.slots END - taken, demand.bytes - bytes, false);
    END IF;
    IF stop = 2 THEN
        rest.room := 0;
    END IF;
END $$;

-- Records successes, and then claims from the groups in order, until one may have `more` than its cursors reached. It claims
-- nothing if claim_changes finds it outdated, and returns what that and take_tasks return, and also:
--   outcomes  for each group that it reached: whether it has more, how many tasks it gave, the slots and room that are left,
--             its new counted_from, and the microseconds until a rate that is used up allows more
--   heads     for each cursor that was read: its number, and the rank, xid and id of its first task, which are null if it has none
--   loaded    the tasks' ids, payloads and other values, if the payloads total at most `payload_limit` bytes
-- A prefetched task starts within `start_within`, and so counts against a rate for that much longer.
CREATE FUNCTION cordon.claim(
    worker bigint, claim_number bigint, succeeded_ids bigint[], succeeded_claims bigint[], seen pg_snapshot, insist boolean,
    demands cordon.claim_demand[], groups cordon.claim_group[], cursors cordon.claim_cursor[], plain_kinds text[],
    payload_limit integer, start_within interval, INOUT conditions_hash bigint,
    OUT succeeded integer, OUT snapshot pg_snapshot, OUT conditions text[], OUT arrivals text[],
    OUT outcomes bigint[], OUT heads bigint[], OUT tasks bigint[], OUT kinds text[],
    OUT loaded bigint[], OUT payloads bytea[], OUT traces text[]
) LANGUAGE plpgsql AS $$
DECLARE
    changes      record;
    g            cordon.claim_group;
    k            cordon.kind;
    demand       cordon.claim_demand;
    ranges       cordon.claim_cursor[];
    cursors_used integer := 0;
    has_lock     boolean := false;
    admission    bigint;
    admitted_at  timestamptz;
    ahead        bigint[];
    ahead_flows  bigint[];
    suspects     bigint[];
    permits      jsonb;
    opens_at     timestamptz;
    took         record;
    cursors_read bigint[];
    bytes        bigint := 0;
BEGIN
    IF succeeded_ids <> '{}' THEN
        -- A recovery locks the worker before its kinds and schedules, so this must too.
        PERFORM FROM cordon.worker w WHERE w.id = worker FOR KEY SHARE;
        succeeded := cordon.record_successes(worker, succeeded_ids, succeeded_claims);
    END IF;
    changes := cordon.claim_changes(worker, seen, insist, demands, cursors, conditions_hash);
    snapshot := changes.snapshot;
    conditions := changes.conditions;
    conditions_hash := changes.conditions_hash;
    arrivals := changes.arrivals;
    IF changes.outdated THEN
        RETURN;
    END IF;

    outcomes := '{}';
    FOREACH g IN ARRAY groups LOOP
        demand := demands[g.demand];
        ranges := cursors[cursors_used + 1:cursors_used + g.cursors];
        cursors_used := cursors_used + g.cursors;
        g.most := least(g.most, demand.room);
        k := NULL; admission := NULL; ahead := NULL; ahead_flows := NULL; suspects := NULL; permits := NULL; opens_at := NULL;
        IF g.kind IS NOT NULL AND g.most > 0 THEN
            SELECT * INTO k FROM cordon.kind WHERE name = g.kind;
            -- Waiting for a second lock could deadlock.
            IF cordon.enter_gate(k.names, NOT cordon.has_limits(k), NOT has_lock) THEN
                has_lock := true;
                admission := nextval('cordon.admission');
                admitted_at := clock_timestamp();
            ELSE
                g.most := 0;
            END IF;
        END IF;
        IF changes.any_requeued AND g.most > 0 THEN
            SELECT * INTO ahead, ahead_flows, suspects FROM cordon.lock_requeued(demand, k, plain_kinds);
        END IF;
        IF cordon.has_limits(k) AND g.most > 0 THEN
            SELECT p.permits, p.opens_at, least(p.counted_from, admission) INTO permits, opens_at, g.counted_from
            FROM cordon.permits(k, CASE WHEN k.key_rate_starts > 0 THEN ARRAY(SELECT flow FROM unnest(ranges)) || ahead_flows END,
                                suspects, admitted_at, start_within, g.counted_from) p;
            g.most := least(g.most, (permits ->> '-1')::integer);
            IF ahead IS NOT NULL THEN
                ahead := cordon.permitted(ahead, ahead_flows, permits, cordon.permits_per_key(k));
                -- They use permits, so the backlog is left to the next call.
                ranges := CASE WHEN ahead IS NULL THEN ranges END;
            END IF;
        END IF;
        IF g.most <= 0 THEN
            outcomes := outcomes || ARRAY[[0, 0, demand.slots, demand.room, g.counted_from, cordon.micros(opens_at - admitted_at)]];
            CONTINUE;
        END IF;

        took := cordon.take_tasks(worker, claim_number, admission, seen, k, permits, g.most, ahead, ranges, demand);
        IF coalesce(k.rate_starts, k.key_rate_starts) > 0 AND took.taken > 0 THEN
            PERFORM cordon.count_starts(k, ARRAY(SELECT unnest(took.tasks[:][3:3])), admitted_at,
                                        CASE WHEN took.taken > demand.slots THEN start_within ELSE '0' END);
        END IF;
        bytes := bytes + demand.bytes - (took.rest).bytes;
        demand := took.rest;
        demands[g.demand] := demand;
        tasks := tasks || took.tasks;
        kinds := kinds || took.kinds;
        cursors_read := cursors_read || took.cursors_read;
        outcomes := outcomes || ARRAY[[
            (took.more OR ranges IS NULL)::integer, took.taken, demand.slots, demand.room, g.counted_from, cordon.micros(opens_at - admitted_at)]];
        EXIT WHEN took.more OR ranges IS NULL;
    END LOOP;

    IF cursors_read IS NOT NULL THEN
        SELECT ARRAY(
                   SELECT ARRAY[c.number, head.rank, head.xid::text::bigint, head.task_id]
                   FROM unnest(cursors) c LEFT JOIN LATERAL (
                       SELECT 0 - priority AS rank, xid, task_id FROM cordon.ready
                       WHERE cordon.digest(queue, kind) = c.digest AND flow = c.flow
                         AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.task_id) AND 0 - priority <= c.last_rank
                       ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1) head ON true
                   WHERE (c.number IN (SELECT unnest(cursors_read))) IS TRUE),
               array_agg(ARRAY[id, salt, cordon.micros(fire_time - 'epoch')]), array_agg(payload), array_agg(trace)
        INTO heads, loaded, payloads, traces
        FROM cordon.task WHERE bytes <= payload_limit AND id = ANY (ARRAY(SELECT unnest(tasks[:][1:1])));
    END IF;
END $$;
