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
-- One with depth 0 is not read. With a positive number, it marks where the cursors begin that the worker left out of its group.
-- With a negative number, it is one task outside the backlog, which lock_requeued has locked.
CREATE TYPE cordon.claim_cursor AS (
    digest    bigint,
    flow      bigint,
    rank      integer,
    xid       xid8,
    task_id   bigint,
    last_rank integer,
    depth     integer,  -- how many tasks to read
    quick     boolean,  -- its tasks may be prefetched
    bytes     integer,  -- the payload of a task outside the backlog
    number    integer   -- its index among the cursors of the call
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
CREATE FUNCTION cordon.first_arrivals(seen pg_snapshot, in_queue text, of_kind text) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN (SELECT jsonb_object_agg(flow, first) FROM (
        SELECT flow, min(task_id) AS first FROM (SELECT * FROM cordon.arrivals(seen) OFFSET 0) arrival
        WHERE queue = in_queue AND kind = of_kind GROUP BY flow) by_flow);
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
--               null if `arrival_limit` tasks have arrived, or if the server has lost transactions
-- An arrival outdates a claim if it is in one of the claim's queues and no cursor is before it, unless `insist` is set.
CREATE FUNCTION cordon.claim_changes(
    worker bigint, seen pg_snapshot, arrival_limit integer, insist boolean, demands cordon.claim_demand[], cursors cordon.claim_cursor[],
    INOUT conditions_hash bigint, OUT snapshot pg_snapshot, OUT conditions text[], OUT arrivals text[], OUT any_requeued boolean,
    OUT outdated boolean
) LANGUAGE plpgsql AS $$
DECLARE
    any_arrived boolean;
BEGIN
    SELECT pg_current_snapshot(), EXISTS (SELECT FROM cordon.arrivals(seen)), bool_or(queue <> '' AND name <> ''),
           array_agg(ARRAY[what, queue, name] ORDER BY what, queue, name)
    INTO snapshot, any_arrived, any_requeued, conditions FROM cordon.claim_condition c
    WHERE queue = '' OR name = ''
       OR EXISTS (SELECT FROM cordon.worker w WHERE w.id = worker AND c.name COLLATE "default" = ANY (w.kinds) OFFSET 0);
    IF pg_snapshot_xmax(snapshot) < pg_snapshot_xmax(seen) THEN
        arrivals := NULL;
    ELSIF NOT any_arrived THEN
        arrivals := '{}';
    ELSE
        WITH by_transaction AS MATERIALIZED (
            SELECT queue, kind, flow, priority, ARRAY[0 - priority, xid::text::bigint, min(task_id)] AS position, count(*) AS tasks
            FROM (SELECT * FROM cordon.arrivals(seen) LIMIT arrival_limit) arrival GROUP BY queue, kind, flow, priority, xid
        ), first AS MATERIALIZED (
            SELECT queue, kind, cordon.digest(queue, kind) AS digest, flow, min(position) AS position FROM by_transaction
            WHERE (queue IN (SELECT unnest(w.queues) FROM cordon.worker w WHERE w.id = worker)) IS TRUE
              AND (kind IN (SELECT unnest(w.kinds) FROM cordon.worker w WHERE w.id = worker)) IS TRUE
            GROUP BY queue, kind, flow, CASE flow WHEN 0 THEN priority END
        )
        SELECT pg_current_snapshot(),
               CASE WHEN (SELECT sum(tasks) >= arrival_limit FROM by_transaction) THEN NULL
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

-- Locks the due tasks of a group that are outside the backlog and wait for no earlier task. It returns those in the lane `ahead`
-- as cursors, in the order of claims, and the flows of the suspects whose keys are not held.
-- `plain_kinds` are the kinds whose tasks without keys belong to the group with no kind.
CREATE FUNCTION cordon.lock_requeued(
    demand cordon.claim_demand, k cordon.limits, plain_kinds text[], OUT ahead cordon.claim_cursor[], OUT suspects bigint[]
) LANGUAGE plpgsql AS $$ BEGIN
    SELECT array_agg(ROW(0, flow, rank, '0', task_id, 0, 0, false, payload_bytes, place - 2147483647)::cordon.claim_cursor)
               FILTER (WHERE lane = 'ahead'),
           array_agg(flow) FILTER (WHERE lane = 'alone' AND (cordon.hold_end(k.names, flow) > now()) IS NOT TRUE)
    INTO ahead, suspects FROM (
        SELECT *, row_number() OVER () AS place FROM (
            SELECT task_id, flow, lane, payload_bytes, cordon.waiting_rank(priority, interruptions) AS rank FROM cordon.waiting
            WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now() AND queue = demand.queue AND CASE
                WHEN lane = 'ahead' AND flow = 0 AND kind = ANY (plain_kinds) THEN k.name IS NULL
                WHEN (kind = k.name OR lane = 'alone' AND kind = ANY (k.names)) IS NOT TRUE THEN false
                WHEN k.key_order = 'any' OR flow = 0 THEN true
                ELSE NOT cordon.is_behind(task_id, flow, queue, k.names, k.names, k.key_order) END
            ORDER BY rank, run_at, task_id
            LIMIT CASE WHEN k.name IS NULL THEN demand.slots + 1 END FOR UPDATE SKIP LOCKED) locked) numbered;
END $$;

-- Chooses the next tasks of a group, at most `most`, and returns the id, the cursor's number and the row of each. It reads from the
-- cursors without locks, and skips what others have locked. `k` is null for the group with no kind, whose tasks are merged in one
-- order. In other groups the cursors take turns.
--   more     whether tasks that the cursors did not reach may come next
--   fits     false if the next task does not fit the demand
--   quick    whether all the chosen tasks may be prefetched
--   bytes    at least the total of their payloads
CREATE FUNCTION cordon.choose_tasks(
    k cordon.limits, cursors cordon.claim_cursor[], permits jsonb, most integer, demand cordon.claim_demand, seen pg_snapshot,
    OUT ids bigint[], OUT numbers integer[], OUT rows tid[], OUT bytes bigint, OUT more boolean, OUT fits boolean, OUT quick boolean
) LANGUAGE plpgsql AS $$
DECLARE
    merged  boolean := k.name IS NULL;
    ordered boolean := k.key_order <> 'any';
    aliases text[] := array_remove(k.names, k.name);
    last    cordon.claim_cursor := cursors[cardinality(cursors)];
    sizes   integer[];
    stops   "char"[];  -- 'q' for a quick task, 's' for one that needs a free slot, and 'u' where unread tasks may come first
    known   integer;   -- how many are certainly in order
    chosen  integer;
BEGIN
    SELECT array_agg(task_id), array_agg(number), array_agg(row), array_agg(size), array_agg(stop), sum(size), count(*)
    INTO ids, numbers, rows, sizes, stops, bytes, known FROM (
        SELECT coalesce(r.task_id, c.task_id) AS task_id, number, row, coalesce(payload_bytes, c.bytes) AS size,
               CASE WHEN number > 0 AND coalesce(place, 1) > depth THEN 'u'::"char" WHEN c.quick THEN 'q' ELSE 's' END AS stop
        FROM unnest(cursors) c LEFT JOIN LATERAL (
            SELECT *, row_number() OVER (ROWS UNBOUNDED PRECEDING) AS place FROM (
                SELECT * FROM (
                    SELECT 0 - priority AS rank, xid, task_id, ctid AS row, payload_bytes,
                           xmax = 0 OR EXISTS (SELECT FROM cordon.ready WHERE ctid = r.ctid FOR UPDATE SKIP LOCKED) AS free
                    FROM cordon.ready r
                    WHERE cordon.digest(queue, kind) = c.digest AND flow = c.flow
                      AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.task_id) AND 0 - priority <= c.last_rank
                    ORDER BY 0 - priority, xid, task_id + 0 OFFSET 0) from_cursor
                WHERE free OR ordered AND c.flow > 0
                -- One task past the depth shows where the unread ones begin.
                LIMIT CASE WHEN depth = 0 THEN 0 ELSE least(depth + 1, most, cordon.permits_of(c.flow, permits, k.per_key)) END) first
        ) r ON true
        WHERE CASE
            -- An earlier task may have stopped running between the snapshots of lock_requeued and of `permits`.
            WHEN number < 0 AND ordered AND flow > 0 THEN NOT cordon.is_behind(c.task_id, flow, demand.queue, k.names, k.names, k.key_order)
            WHEN place IS NULL THEN depth = 0
            -- In an ordered flow, an earlier task may be locked, may have just arrived before the cursor, or may not be ready.
            WHEN ordered AND flow > 0 THEN free
                AND r.task_id <= coalesce(((SELECT cordon.first_arrivals(seen, demand.queue, k.name)) ->> flow::text)::bigint, r.task_id)
                AND NOT EXISTS (SELECT FROM cordon.earlier_tasks(r.task_id, flow, demand.queue, k.names, aliases, k.key_order))
            WHEN merged AND last.depth = 0 THEN (r.rank, r.xid, r.task_id) < (last.rank, last.xid, last.task_id)
            ELSE true END
        -- A null in any column would make the sort much slower.
        ORDER BY CASE WHEN merged THEN coalesce(r.rank, c.rank) ELSE coalesce(place, sign(number)::integer) END,
                 CASE WHEN merged THEN coalesce(r.xid, c.xid) ELSE '0' END,
                 CASE WHEN merged AND number > 0 THEN coalesce(r.task_id, c.task_id) ELSE number END
        LIMIT most) in_order;

    known := coalesce(array_position(stops, 'u') - 1, known);
    chosen := least(known, greatest(demand.slots, coalesce(array_position(stops, 's') - 1, known)));
    IF bytes > demand.bytes THEN
        SELECT count(*), max(total) INTO chosen, bytes
        FROM (SELECT place, sum(size) OVER (ORDER BY place) AS total FROM unnest(sizes[:chosen]) WITH ORDINALITY AS t (size, place)) totals
        WHERE total <= demand.bytes OR place = 1 AND demand.first;
    END IF;
    fits := chosen = known;
    more := fits AND known < coalesce(cardinality(ids), 0);
    quick := array_position(stops[:chosen], 's') IS NULL;
    ids := nullif(ids[:chosen], '{}');
    numbers := numbers[:chosen];
    rows := rows[:chosen];
END $$;

-- Moves the chosen tasks to `running`, except those that another worker has locked first. For each it returns in `tasks` its id,
-- flow, payload_bytes, attempts and interruptions and, if `with_payloads`, its salt and fire time,
-- whether it has steps, and the time to its deadline.
-- `admission_number` is null for the group with no kind, whose runs count against no limit.
CREATE FUNCTION cordon.start_runs(
    worker bigint, claim_number bigint, admission_number bigint, rows tid[], ahead_ids bigint[], with_payloads boolean,
    OUT tasks bigint[], OUT kinds text[], OUT payloads bytea[], OUT traces text[], OUT bytes bigint
) LANGUAGE plpgsql AS $$ BEGIN
    WITH from_ready AS (
        DELETE FROM cordon.ready WHERE ctid = ANY (ARRAY(SELECT ctid FROM cordon.ready WHERE ctid = ANY (rows) FOR UPDATE SKIP LOCKED))
        RETURNING task_id, run_at, payload_bytes, attempts, 0 AS interruptions, 'backlog' AS lane, queue, kind, trouble, flow
    ), from_waiting AS (
        DELETE FROM cordon.waiting WHERE task_id = ANY (ahead_ids)
        RETURNING task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow
    ), started AS (
        INSERT INTO cordon.running
            (worker_id, claim, admission, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow)
        SELECT worker, claim_number, admission_number, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind,
               trouble, CASE WHEN admission_number > 0 THEN flow END
        FROM (TABLE from_ready UNION ALL TABLE from_waiting) moved
        RETURNING task_id, flow, payload_bytes, attempts, interruptions, kind
    )
    SELECT array_agg(ARRAY[task_id, flow, payload_bytes, attempts, interruptions, salt, cordon.micros(fire_time - 'epoch'),
                           -- Each bound is read once, and spares nearly every task a lookup.
                           CASE WHEN task_id <= (SELECT max(task_id) FROM cordon.step)
                                THEN EXISTS (SELECT FROM cordon.step WHERE task_id = started.task_id OFFSET 0)::integer END,
                           CASE WHEN task_id <= (SELECT max(task_id) FROM cordon.deadline)
                                THEN (SELECT cordon.micros(at - now()) FROM cordon.deadline WHERE task_id = started.task_id) END]),
           array_agg(kind), array_agg(payload), array_agg(trace), coalesce(sum(payload_bytes), 0)
    INTO tasks, kinds, payloads, traces, bytes
    FROM started LEFT JOIN LATERAL (
        SELECT salt, fire_time, payload, trace FROM cordon.task WHERE with_payloads AND id = task_id OFFSET 0) loaded ON true;
END $$;

-- Returns for each cursor that the permits allow to be read: its number, and the rank, xid and id of its first task, which are
-- null if it has none.
CREATE FUNCTION cordon.cursor_heads(cursors cordon.claim_cursor[], permits jsonb) RETURNS bigint[] LANGUAGE plpgsql AS $$ BEGIN
    RETURN ARRAY(
        SELECT ARRAY[c.number, head.rank, head.xid::text::bigint, head.task_id]
        FROM unnest(cursors) c LEFT JOIN LATERAL (
            SELECT 0 - priority AS rank, xid, task_id FROM cordon.ready
            WHERE cordon.digest(queue, kind) = c.digest AND flow = c.flow
              AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.task_id) AND 0 - priority <= c.last_rank
            ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1) head ON true
        WHERE depth > 0 AND cordon.permits_of(c.flow, permits, NULL) IS DISTINCT FROM 0);
END $$;

-- Takes a share lock on a worker, and tells whether it is alive. A recovery locks the worker before its kinds and schedules.
CREATE FUNCTION cordon.lock_worker(worker bigint) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
    PERFORM FROM cordon.worker w WHERE w.id = lock_worker.worker AND death_id IS NULL FOR KEY SHARE;
    RETURN FOUND;
END $$;

-- Returns the flow of each cursor.
CREATE FUNCTION cordon.flows_of(cursors cordon.claim_cursor[]) RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
    RETURN ARRAY(SELECT flow FROM unnest(cursors));
END $$;

-- Returns those of the tasks outside the backlog that the permits of their flows allow, or null if there is none.
CREATE FUNCTION cordon.permitted(ahead cordon.claim_cursor[], permits jsonb, per_key integer) RETURNS cordon.claim_cursor[]
LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
    RETURN (SELECT array_agg(task)
            FROM (SELECT task, flow, row_number() OVER (PARTITION BY flow ORDER BY number) AS nth FROM unnest(ahead) task) in_flow
            WHERE nth <= coalesce(cordon.permits_of(flow, permits, per_key), nth));
END $$;

-- Records successes, and then claims from the groups in order, until one may have more tasks than its cursors reached. It claims
-- nothing if claim_changes finds it outdated. It returns what that function, choose_tasks, start_runs and cursor_heads return, and
-- `outcomes`, with a row for each group that it reached:
--   whether it may have more; how many tasks were chosen; the slots and room that are left; its new counted_from;
--   and the microseconds until a rate that is used up allows more, or the hold of a key ends.
-- `alive` is null if it wrote nothing. Payloads are returned while they total at most `payload_limit` bytes. A prefetched task
-- starts within `start_within`, and so counts against a rate for that much longer.
CREATE FUNCTION cordon.claim(
    worker bigint, claim_number bigint, succeeded_ids bigint[], succeeded_claims bigint[], seen pg_snapshot, arrival_limit integer,
    insist boolean, demands cordon.claim_demand[], groups cordon.claim_group[], cursors cordon.claim_cursor[], plain_kinds text[],
    payload_limit bigint, start_within interval, INOUT conditions_hash bigint,
    OUT alive boolean, OUT succeeded integer, OUT snapshot pg_snapshot, OUT conditions text[], OUT arrivals text[],
    OUT outcomes bigint[], OUT ids bigint[], OUT numbers integer[], OUT tasks bigint[], OUT kinds text[], OUT payloads bytea[],
    OUT traces text[], OUT heads bigint[]
) LANGUAGE plpgsql AS $$
DECLARE
    changes      record;
    g            cordon.claim_group;
    cursors_used integer := 0;
    has_lock     boolean := false;
BEGIN
    -- This lock delays the worker's recovery until the commit. A claim that does nothing takes none, and so writes nothing.
    IF succeeded_ids <> '{}' THEN
        alive := cordon.lock_worker(worker);
        succeeded := cordon.record_successes(worker, succeeded_ids, succeeded_claims);
    END IF;
    changes := cordon.claim_changes(worker, seen, arrival_limit, insist, demands, cursors, conditions_hash);
    snapshot := changes.snapshot;
    conditions := changes.conditions;
    conditions_hash := changes.conditions_hash;
    arrivals := changes.arrivals;
    IF changes.outdated THEN
        RETURN;
    END IF;

    outcomes := '{}';
    FOREACH g IN ARRAY groups LOOP
        DECLARE
            demand      cordon.claim_demand := demands[g.demand];
            own         cordon.claim_cursor[] := cursors[cursors_used + 1:cursors_used + g.cursors];
            most        integer := least(g.most, demand.room);
            more        boolean := false;
            count       integer := 0;
            taken       integer := 0;
            k           cordon.limits;
            admission   bigint;
            admitted_at timestamptz;
            ahead       cordon.claim_cursor[];
            suspects    bigint[];
            permits     jsonb;
            opens_in    bigint;
            allowed     record;
            chosen      record;
            started     record;
        BEGIN
            cursors_used := cursors_used + g.cursors;
            IF g.kind IS NOT NULL AND most > 0 THEN
                k := cordon.limits_of(g.kind);
                IF cordon.enter_gate(k.names, NOT k.any_limit, NOT has_lock) THEN
                    has_lock := true;
                    admission := nextval('cordon.admission');
                    admitted_at := clock_timestamp();
                ELSE
                    -- Waiting for a second lock could deadlock, so the next call waits for this one.
                    EXIT WHEN has_lock;
                    most := 0;
                END IF;
            END IF;
            IF changes.any_requeued AND most > 0 THEN
                SELECT * INTO ahead, suspects FROM cordon.lock_requeued(demand, k, plain_kinds);
            END IF;
            IF k.any_limit AND most > 0 THEN
                allowed := cordon.permits(k, CASE WHEN k.key_rate_starts > 0 THEN cordon.flows_of(ahead || own) END, suspects,
                                          admitted_at, start_within, g.counted_from);
                permits := allowed.permits;
                opens_in := cordon.micros(allowed.opens_at - admitted_at);
                g.counted_from := least(allowed.counted_from, admission);
                most := least(most, (permits ->> '-1')::integer);
            END IF;
            -- Holds are read after the permits, since a snooze frees a permit in the commit that holds its key.
            IF g.kind IS NOT NULL AND most > 0 THEN
                IF EXISTS (SELECT FROM cordon.key_hold WHERE until > now()) THEN
                    allowed := cordon.holds(k.names, cordon.flows_of(ahead || own));
                    permits := coalesce(permits || allowed.permits, permits, allowed.permits);
                    opens_in := least(opens_in, cordon.micros(allowed.opens_at - now()));
                END IF;
                IF ahead IS NOT NULL AND (k.any_limit OR permits IS NOT NULL) THEN
                    -- They use permits, so the backlog is left to the next call.
                    ahead := cordon.permitted(ahead, permits, k.per_key);
                    more := ahead IS NOT NULL;
                    own := CASE WHEN ahead IS NULL THEN own END;
                END IF;
            END IF;

            IF most > 0 THEN
                chosen := cordon.choose_tasks(k, ahead || own, permits, most, demand, seen);
                more := chosen.fits AND (more OR chosen.more);
                IF chosen.ids IS NOT NULL THEN
                    count := cardinality(chosen.ids);
                    alive := coalesce(alive, cordon.lock_worker(worker));
                    EXIT WHEN NOT alive;
                    started := cordon.start_runs(worker, claim_number, admission, chosen.rows,
                                                 CASE WHEN ahead IS NOT NULL THEN chosen.ids END, chosen.bytes <= payload_limit);
                    payload_limit := payload_limit - started.bytes;
                    taken := coalesce(cardinality(started.kinds), 0);
                    ids := ids || chosen.ids;
                    numbers := numbers || chosen.numbers;
                    tasks := tasks || started.tasks;
                    kinds := kinds || started.kinds;
                    payloads := payloads || started.payloads;
                    traces := traces || started.traces;
                    IF coalesce(k.rate_starts, k.key_rate_starts) > 0 AND taken > 0 THEN
                        PERFORM cordon.count_starts(k, ARRAY(SELECT unnest(started.tasks[:][2:2])), admitted_at,
                                                    CASE WHEN taken > demand.slots THEN start_within ELSE '0' END);
                    END IF;
                    demand := ROW(demand.queue, greatest(0, demand.slots - taken),
                                  CASE WHEN chosen.quick THEN demand.room ELSE demand.slots END - taken, demand.bytes - started.bytes,
                                  demand.first AND taken = 0);
                END IF;
                IF taken < count THEN
                    more := true;
                ELSIF NOT chosen.fits THEN
                    demand.room := 0;
                END IF;
                demands[g.demand] := demand;
                -- Cursors that take turns may lag by a few tasks, while each gives about one.
                IF g.kind IS NULL OR taken NOT BETWEEN g.cursors / 2.0 AND g.cursors * 2 OR random() < 0.125 THEN
                    heads := heads || cordon.cursor_heads(own, permits);
                END IF;
            END IF;
            outcomes := outcomes || ARRAY[[more::integer, count, demand.slots, demand.room, g.counted_from, opens_in]];
            EXIT WHEN more;
        END;
    END LOOP;
END $$;
