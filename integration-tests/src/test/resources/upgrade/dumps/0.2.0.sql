-- A database of Cordon 0.2.0, written by DumpMaker for UpgradeTest. Never edit or replace it.
-- The schema `expected` holds what that release's public views showed.

-- Dumped from database version 14.25
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA cordon;

CREATE SCHEMA expected;

CREATE SCHEMA version_2;

CREATE TYPE cordon.claim_cursor AS (
	digest bigint,
	flow bigint,
	rank integer,
	xid xid8,
	task_id bigint,
	last_rank integer,
	depth integer,
	quick boolean,
	bytes integer,
	number integer
);

CREATE TYPE cordon.claim_demand AS (
	queue text,
	slots integer,
	room integer,
	bytes bigint,
	first boolean
);

CREATE TYPE cordon.claim_group AS (
	demand integer,
	kind text,
	most integer,
	cursors integer,
	counted_from bigint
);

CREATE TYPE cordon.limits AS (
	name text,
	names text[],
	key_order text,
	max_running integer,
	key_max_running integer,
	rate_starts integer,
	rate_period interval,
	key_rate_starts integer,
	key_rate_period interval,
	per_key integer,
	any_limit boolean
);

CREATE TYPE version_2.claim_cursor AS (
	digest bigint,
	flow bigint,
	rank integer,
	xid xid8,
	task_id bigint,
	last_rank integer,
	depth integer,
	quick boolean,
	bytes integer,
	number integer
);

CREATE TYPE version_2.claim_demand AS (
	queue text,
	slots integer,
	room integer,
	bytes bigint,
	first boolean
);

CREATE TYPE version_2.claim_group AS (
	demand integer,
	kind text,
	most integer,
	cursors integer,
	counted_from bigint
);

CREATE TYPE version_2.limits AS (
	name text,
	names text[],
	key_order text,
	max_running integer,
	key_max_running integer,
	rate_starts integer,
	rate_period interval,
	key_rate_starts integer,
	key_rate_period interval,
	per_key integer,
	any_limit boolean
);

CREATE FUNCTION cordon.add_counts(task bigint, amounts jsonb) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    INSERT INTO "cordon".tally (batch_id, total, succeeded, failed, cancelled, counts)
    SELECT batch_id, 0, 0, 0, 0, amounts FROM "cordon".member WHERE task_id = task AND amounts IS NOT NULL;
END $$;

CREATE FUNCTION cordon.add_events(task_ids bigint[], types text[], messages text[], traces text[], frames_numbers integer[], distinct_frames text[], by_worker text, to_trim bigint[], kept integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    frames_ids bigint[] := ARRAY(SELECT "cordon".share_frames(frames) FROM unnest(distinct_frames) frames);
    -- Checking the range of ids first often avoids a lookup for each task.
    had_events boolean := EXISTS (
        SELECT FROM "cordon".event
        WHERE task_id BETWEEN (SELECT min(task) FROM unnest(to_trim) task) AND (SELECT max(task) FROM unnest(to_trim) task));
BEGIN
    INSERT INTO "cordon".event (task_id, type, message, stack_trace, frames_id, worker)
    SELECT unnest(task_ids), unnest(types), unnest(messages), unnest(traces), frames_ids[unnest(frames_numbers)], by_worker;
    IF had_events THEN
        DELETE FROM "cordon".event WHERE ctid = ANY (ARRAY(
            SELECT older.ctid FROM unnest(to_trim) task, LATERAL (
                SELECT ctid FROM "cordon".event WHERE task_id = task ORDER BY id DESC OFFSET kept) older));
    END IF;
END $$;

CREATE FUNCTION cordon.are_held_up(batch bigint, tasks bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    IF NOT EXISTS (SELECT FROM "cordon".kind WHERE key_order = 'strict') OR EXISTS (
        SELECT FROM "cordon".running r WHERE batch = (SELECT batch_id FROM "cordon".member WHERE task_id = r.task_id))
    THEN
        RETURN false;
    END IF;
    RETURN tasks <= (
        SELECT count(*) FROM "cordon".blocked_flow blocked, unnest(blocked.names) name, LATERAL (
            SELECT task_id FROM "cordon".ready
            WHERE "cordon".digest(queue, kind) = "cordon".digest(blocked.queue, name) AND flow = blocked.flow OFFSET 0
        ) behind
        WHERE behind.task_id > blocked.blocker AND batch = (SELECT batch_id FROM "cordon".member WHERE task_id = behind.task_id));
END $$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE cordon.ready (
    task_id bigint NOT NULL,
    xid xid8 DEFAULT pg_current_xact_id() NOT NULL,
    flow bigint DEFAULT 0 NOT NULL,
    run_at timestamp with time zone NOT NULL,
    payload_bytes integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    priority smallint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb,
    arrived xid8 DEFAULT pg_current_xact_id()
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE FUNCTION cordon.arrivals(seen pg_snapshot) RETURNS SETOF cordon.ready
    LANGUAGE sql STABLE
    AS $$
    SELECT * FROM "cordon".ready WHERE arrived >= pg_snapshot_xmax(seen) AND arrived < pg_snapshot_xmax(pg_current_snapshot())
    UNION ALL
    SELECT * FROM "cordon".ready WHERE arrived = ANY (pg_current_xact_id_if_assigned() || ARRAY(
        SELECT open FROM pg_snapshot_xip(seen) open WHERE pg_visible_in_snapshot(open, pg_current_snapshot())))
$$;

CREATE TABLE cordon.step (
    task_id bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    due_at timestamp with time zone,
    child_id bigint,
    number integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    state text NOT NULL,
    signals text[],
    signal text,
    children_of text COLLATE pg_catalog."C",
    counts jsonb,
    value bytea
);

CREATE FUNCTION cordon.await(worker bigint, task bigint, claim bigint, wait_name text, wait_number integer, wait_type text, timeout interval, wanted text[], of_step text) RETURNS cordon.step
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    wait    "cordon".step;
    reached timestamptz := clock_timestamp();
    ended_by bigint;
BEGIN
    PERFORM "cordon".fence(worker, task, claim);
    SELECT * INTO wait FROM "cordon".step WHERE task_id = task AND name = wait_name AND type = wait_type;
    IF wait.state = 'done' AND (of_step IS NULL OR "cordon".awaited(wait) IS NOT NULL) THEN
        RETURN wait;
    END IF;
    wait := ROW(task, coalesce(wait.started_at, reached), NULL, coalesce(wait.due_at, reached + timeout), wait.child_id, wait_number,
                wait_name, wait_type, 'waiting', wanted, NULL, of_step, NULL, NULL);
    ended_by := "cordon".awaited(wait);
    IF ended_by IS NOT NULL OR wait.due_at <= reached THEN
        wait.state := 'done';
        wait.ended_at := reached;
        IF wait_type = 'signal' THEN
            DELETE FROM "cordon".signal WHERE task_id = task AND id = ended_by RETURNING name, value INTO wait.signal, wait.value;
        ELSIF wait_type = 'any_child' THEN
            wait.child_id := ended_by;
        END IF;
    ELSE
        UPDATE "cordon".step SET state = 'interrupted' WHERE task_id = task AND state = 'waiting' AND name <> wait_name;
    END IF;
    DELETE FROM "cordon".step WHERE task_id = task AND name = wait_name;
    INSERT INTO "cordon".step SELECT wait.*;
    RETURN wait;
END $$;

CREATE FUNCTION cordon.awaited(wait cordon.step) RETURNS bigint
    LANGUAGE plpgsql
    AS $$ BEGIN
    CASE wait.type
    WHEN 'signal' THEN
        RETURN (SELECT id FROM "cordon".signal WHERE task_id = wait.task_id AND name = ANY (wait.signals) AND sent_at <= wait.due_at
                ORDER BY id LIMIT 1);
    WHEN 'all_children' THEN
        -- The newest child is the likeliest to be unfinished, so this seldom reads more than one.
        RETURN CASE WHEN NOT EXISTS (
            SELECT FROM (SELECT task_id FROM "cordon".child WHERE parent_id = wait.task_id AND step = wait.children_of
                         ORDER BY task_id + 0 DESC OFFSET 0) c
            WHERE EXISTS (SELECT FROM "cordon".place WHERE task_id = c.task_id AND NOT finished OFFSET 0)) THEN 0 END;
    WHEN 'any_child' THEN
        IF wait.child_id IS NOT NULL THEN
            RETURN (SELECT task_id FROM "cordon".child_status WHERE task_id = wait.child_id AND finished);
        END IF;
        RETURN (SELECT task_id FROM "cordon".child_status
                WHERE parent_id = wait.task_id AND step = wait.children_of AND finished AND task_id NOT IN (
                    SELECT child_id FROM "cordon".step WHERE task_id = wait.task_id AND children_of = wait.children_of AND child_id > 0)
                ORDER BY ended_at NULLS FIRST, task_id LIMIT 1);
    ELSE
        RETURN NULL;
    END CASE;
END $$;

CREATE FUNCTION cordon.begin_children(worker bigint, task bigint, claim bigint, step_name text, step_number integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    PERFORM "cordon".fence(worker, task, claim);
    DELETE FROM "cordon".step WHERE task_id = task AND name = step_name AND state <> 'done';
    INSERT INTO "cordon".step (task_id, name, number, type, state, started_at, ended_at)
    VALUES (task, step_name, step_number, 'children', 'done', clock_timestamp(), clock_timestamp()) ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;

CREATE FUNCTION cordon.cancel_late_members(most integer) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    pending record;
    page    bigint[];
    checked integer := 0;
BEGIN
    WHILE checked < most LOOP
        SELECT batch_id, before_task INTO pending FROM "cordon".batch_cancellation WHERE batch_id > 0 LIMIT 1 FOR UPDATE SKIP LOCKED;
        EXIT WHEN NOT FOUND;
        -- The row comparison and the order fit only member_by_batch.
        page := ARRAY(
            SELECT task_id FROM "cordon".member
            WHERE batch_id >= pending.batch_id AND (batch_id, task_id) < (pending.batch_id, pending.before_task)
            ORDER BY batch_id DESC, task_id DESC LIMIT most - checked);
        INSERT INTO "cordon".cancellation (task_id)
        SELECT member_id FROM unnest(page) member_id
        WHERE (SELECT NOT finished AND NOT cancelled FROM "cordon".place WHERE task_id = member_id)
          AND NOT (SELECT shared FROM "cordon".task WHERE id = member_id);
        checked := checked + cardinality(page);
        IF checked < most THEN
            DELETE FROM "cordon".batch_cancellation WHERE batch_id = pending.batch_id;
            checked := checked + 1;
        ELSE
            UPDATE "cordon".batch_cancellation SET before_task = page[cardinality(page)] WHERE batch_id = pending.batch_id;
        END IF;
    END LOOP;
    RETURN checked;
END $$;

CREATE FUNCTION cordon.cancel_trees(roots bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    marked bigint[] := ARRAY(
        WITH RECURSIVE tree AS (
            SELECT unnest(roots) AS id
            UNION
            SELECT c.task_id FROM tree, LATERAL (SELECT task_id FROM "cordon".child WHERE parent_id = tree.id OFFSET 0) c
            WHERE NOT EXISTS (SELECT FROM "cordon".ended WHERE task_id = tree.id AND state = 'succeeded' OFFSET 0)

        )
        SELECT id FROM tree WHERE (SELECT NOT finished AND NOT cancelled FROM "cordon".place WHERE task_id = id) ORDER BY id);
BEGIN
    INSERT INTO "cordon".cancellation (task_id) SELECT unnest(marked);
    INSERT INTO "cordon".event (task_id, type, message) SELECT unnest(marked), 'cancelled', 'Cancelled, since the task that caused it no longer needs it.';
    RETURN marked;
END $$;

CREATE FUNCTION cordon.choose_tasks(k cordon.limits, cursors cordon.claim_cursor[], permits jsonb, most integer, demand cordon.claim_demand, seen pg_snapshot, OUT ids bigint[], OUT numbers integer[], OUT rows tid[], OUT bytes bigint, OUT more boolean, OUT fits boolean, OUT quick boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    merged  boolean := k.name IS NULL;
    ordered boolean := k.key_order <> 'any';
    aliases text[] := array_remove(k.names, k.name);
    last    "cordon".claim_cursor := cursors[cardinality(cursors)];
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
                           xmax = 0 OR EXISTS (SELECT FROM "cordon".ready WHERE ctid = r.ctid FOR UPDATE SKIP LOCKED) AS free
                    FROM "cordon".ready r
                    WHERE "cordon".digest(queue, kind) = c.digest AND flow = c.flow
                      AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.task_id) AND 0 - priority <= c.last_rank
                    ORDER BY 0 - priority, xid, task_id + 0 OFFSET 0) from_cursor
                WHERE free OR ordered AND c.flow > 0
                -- One task past the depth shows where the unread ones begin.
                LIMIT CASE WHEN depth = 0 THEN 0 ELSE least(depth + 1, most, "cordon".permits_of(c.flow, permits, k.per_key)) END) first
        ) r ON true
        WHERE CASE
            -- An earlier task may have stopped running between the snapshots of lock_requeued and of `permits`.
            WHEN number < 0 AND ordered AND flow > 0 THEN NOT "cordon".is_behind(c.task_id, flow, demand.queue, k.names, k.names, k.key_order)
            WHEN place IS NULL THEN depth = 0
            -- In an ordered flow, an earlier task may be locked, may have just arrived before the cursor, or may not be ready.
            WHEN ordered AND flow > 0 THEN free
                AND r.task_id <= coalesce(((SELECT "cordon".first_arrivals(seen, demand.queue, k.name)) ->> flow::text)::bigint, r.task_id)
                AND NOT EXISTS (SELECT FROM "cordon".earlier_tasks(r.task_id, flow, demand.queue, k.names, aliases, k.key_order))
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

CREATE FUNCTION cordon.claim(worker bigint, claim_number bigint, succeeded_ids bigint[], succeeded_claims bigint[], seen pg_snapshot, arrival_limit integer, insist boolean, demands cordon.claim_demand[], groups cordon.claim_group[], cursors cordon.claim_cursor[], plain_kinds text[], payload_limit bigint, start_within interval, INOUT conditions_hash bigint, OUT alive boolean, OUT succeeded integer, OUT snapshot pg_snapshot, OUT conditions text[], OUT arrivals text[], OUT outcomes bigint[], OUT ids bigint[], OUT numbers integer[], OUT tasks bigint[], OUT kinds text[], OUT payloads bytea[], OUT traces text[], OUT heads bigint[]) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    changes      record;
    g            "cordon".claim_group;
    cursors_used integer := 0;
    has_lock     boolean := false;
BEGIN
    -- This lock delays the worker's recovery until the commit. A claim that does nothing takes none, and so writes nothing.
    IF succeeded_ids <> '{}' THEN
        alive := "cordon".lock_worker(worker);
        succeeded := "cordon".record_successes(worker, succeeded_ids, succeeded_claims);
    END IF;
    changes := "cordon".claim_changes(worker, seen, arrival_limit, insist, demands, cursors, conditions_hash);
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
            demand      "cordon".claim_demand := demands[g.demand];
            own         "cordon".claim_cursor[] := cursors[cursors_used + 1:cursors_used + g.cursors];
            most        integer := least(g.most, demand.room);
            more        boolean := false;
            count       integer := 0;
            taken       integer := 0;
            k           "cordon".limits;
            admission   bigint;
            admitted_at timestamptz;
            ahead       "cordon".claim_cursor[];
            suspects    bigint[];
            permits     jsonb;
            opens_in    bigint;
            allowed     record;
            chosen      record;
            started     record;
        BEGIN
            cursors_used := cursors_used + g.cursors;
            IF g.kind IS NOT NULL AND most > 0 THEN
                k := "cordon".limits_of(g.kind);
                IF "cordon".enter_gate(k.names, NOT k.any_limit, NOT has_lock) THEN
                    has_lock := true;
                    admission := nextval('"cordon".admission');
                    admitted_at := clock_timestamp();
                ELSE
                    -- Waiting for a second lock could deadlock, so the next call waits for this one.
                    EXIT WHEN has_lock;
                    most := 0;
                END IF;
            END IF;
            IF changes.any_requeued AND most > 0 THEN
                SELECT * INTO ahead, suspects FROM "cordon".lock_requeued(demand, k, plain_kinds);
            END IF;
            IF k.any_limit AND most > 0 THEN
                allowed := "cordon".permits(k, CASE WHEN k.key_rate_starts > 0 THEN "cordon".flows_of(ahead || own) END, suspects,
                                          admitted_at, start_within, g.counted_from);
                permits := allowed.permits;
                opens_in := "cordon".micros(allowed.opens_at - admitted_at);
                g.counted_from := least(allowed.counted_from, admission);
                most := least(most, (permits ->> '-1')::integer);
            END IF;
            -- Holds are read after the permits, since a snooze frees a permit in the commit that holds its key.
            IF g.kind IS NOT NULL AND most > 0 THEN
                IF EXISTS (SELECT FROM "cordon".key_hold WHERE until > now()) THEN
                    allowed := "cordon".holds(k.names, "cordon".flows_of(ahead || own));
                    permits := coalesce(permits || allowed.permits, permits, allowed.permits);
                    opens_in := least(opens_in, "cordon".micros(allowed.opens_at - now()));
                END IF;
                IF ahead IS NOT NULL AND (k.any_limit OR permits IS NOT NULL) THEN
                    -- They use permits, so the backlog is left to the next call.
                    ahead := "cordon".permitted(ahead, permits, k.per_key);
                    more := ahead IS NOT NULL;
                    own := CASE WHEN ahead IS NULL THEN own END;
                END IF;
            END IF;

            IF most > 0 THEN
                chosen := "cordon".choose_tasks(k, ahead || own, permits, most, demand, seen);
                more := chosen.fits AND (more OR chosen.more);
                IF chosen.ids IS NOT NULL THEN
                    count := cardinality(chosen.ids);
                    alive := coalesce(alive, "cordon".lock_worker(worker));
                    EXIT WHEN NOT alive;
                    started := "cordon".start_runs(worker, claim_number, admission, chosen.rows,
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
                        PERFORM "cordon".count_starts(k, ARRAY(SELECT unnest(started.tasks[:][2:2])), admitted_at,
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
                    heads := heads || "cordon".cursor_heads(own, permits);
                END IF;
            END IF;
            outcomes := outcomes || ARRAY[[more::integer, count, demand.slots, demand.room, g.counted_from, opens_in]];
            EXIT WHEN more;
        END;
    END LOOP;
END $$;

CREATE FUNCTION cordon.claim_changes(worker bigint, seen pg_snapshot, arrival_limit integer, insist boolean, demands cordon.claim_demand[], cursors cordon.claim_cursor[], INOUT conditions_hash bigint, OUT snapshot pg_snapshot, OUT conditions text[], OUT arrivals text[], OUT any_requeued boolean, OUT outdated boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    any_arrived boolean;
BEGIN
    SELECT pg_current_snapshot(), EXISTS (SELECT FROM "cordon".arrivals(seen)), bool_or(queue <> '' AND name <> ''),
           array_agg(ARRAY[what, queue, name] ORDER BY what, queue, name)
    INTO snapshot, any_arrived, any_requeued, conditions FROM "cordon".claim_condition c
    WHERE queue = '' OR name = ''
       OR EXISTS (SELECT FROM "cordon".worker w WHERE w.id = worker AND c.name COLLATE "default" = ANY (w.kinds) OFFSET 0);
    IF pg_snapshot_xmax(snapshot) < pg_snapshot_xmax(seen) THEN
        arrivals := NULL;
    ELSIF NOT any_arrived THEN
        arrivals := '{}';
    ELSE
        WITH by_transaction AS MATERIALIZED (
            SELECT queue, kind, flow, priority, ARRAY[0 - priority, xid::text::bigint, min(task_id)] AS position, count(*) AS tasks
            FROM (SELECT * FROM "cordon".arrivals(seen) LIMIT arrival_limit) arrival GROUP BY queue, kind, flow, priority, xid
        ), first AS MATERIALIZED (
            SELECT queue, kind, "cordon".digest(queue, kind) AS digest, flow, min(position) AS position FROM by_transaction
            WHERE (queue IN (SELECT unnest(w.queues) FROM "cordon".worker w WHERE w.id = worker)) IS TRUE
              AND (kind IN (SELECT unnest(w.kinds) FROM "cordon".worker w WHERE w.id = worker)) IS TRUE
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

CREATE FUNCTION cordon.complete(worker bigint, task bigint, claim bigint) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$ BEGIN
    PERFORM "cordon".mark_transaction(worker), "cordon".mark_transaction(worker # task);
    INSERT INTO "cordon".completed_run (worker_id, task_id, claimed_at, payload_bytes, alone, lane, queue, kind)
    SELECT worker, task, claimed_at, payload_bytes, alone, lane, queue, kind FROM "cordon".running WHERE task_id = task;
    IF ("cordon".succeed(worker, ARRAY[task], ARRAY[claim])).kinds IS NULL THEN
        PERFORM "cordon".fence(worker, task, claim);  -- raises the error
    END IF;
    RETURN pg_current_xact_id();
END $$;

CREATE FUNCTION cordon.count_in_batches(ids bigint[], succeeded integer, failed integer, cancelled integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    INSERT INTO "cordon".tally (batch_id, total, succeeded, failed, cancelled)
    SELECT batch_id, 0, count(*) * succeeded, count(*) * failed, count(*) * cancelled
    FROM "cordon".member WHERE task_id = ANY (ids) GROUP BY batch_id;
END $$;

CREATE FUNCTION cordon.count_starts(k cordon.limits, flows bigint[], at timestamp with time zone, late interval) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    rate_name text := "cordon".first_name(k.names);
BEGIN
    INSERT INTO "cordon".rate (flow, kind, expires_at, counts, untils)
    SELECT started.flow, rate_name, merged.* FROM (
        SELECT -1 AS flow, cardinality(flows) AS starts, k.rate_period AS period WHERE k.rate_starts > 0
        UNION ALL
        SELECT flow, count(*), k.key_rate_period FROM unnest(flows) flow WHERE k.key_rate_starts > 0 AND flow > 0 GROUP BY flow
    ) started, LATERAL (
        SELECT max(until), array_agg(count ORDER BY until), array_agg(until ORDER BY until) FROM (
            SELECT sum(count)::integer AS count, max(until) AS until FROM (
                SELECT count, until FROM "cordon".rate r, unnest(counts, untils) AS stored (count, until)
                WHERE r.kind = rate_name AND r.flow = started.flow AND until > at
                UNION ALL
                SELECT starts, at + period + late) each_group
            GROUP BY floor(extract(epoch FROM until) * 1000)::bigint / greatest(1, (extract(epoch FROM period) * 1000)::bigint / 32)
        ) by_slice) merged
    ON CONFLICT (kind, flow) DO UPDATE SET expires_at = excluded.expires_at, counts = excluded.counts, untils = excluded.untils;
END $$;

CREATE FUNCTION cordon.create_batch(new_name text, retention interval, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea) RETURNS boolean
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "cordon".batch
        (name, retained_for, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload)
    SELECT new_name, retention, new_queue, new_kind, new_priority, new_flow_key, new_payload
    WHERE NOT EXISTS (SELECT FROM "cordon".batch WHERE name = new_name) ON CONFLICT (name) DO NOTHING;
    RETURN FOUND;
END $$;

CREATE FUNCTION cordon.cursor_heads(cursors cordon.claim_cursor[], permits jsonb) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$ BEGIN
    RETURN ARRAY(
        SELECT ARRAY[c.number, head.rank, head.xid::text::bigint, head.task_id]
        FROM unnest(cursors) c LEFT JOIN LATERAL (
            SELECT 0 - priority AS rank, xid, task_id FROM "cordon".ready
            WHERE "cordon".digest(queue, kind) = c.digest AND flow = c.flow
              AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.task_id) AND 0 - priority <= c.last_rank
            ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1) head ON true
        WHERE depth > 0 AND "cordon".permits_of(c.flow, permits, NULL) IS DISTINCT FROM 0);
END $$;

CREATE FUNCTION cordon.declare_schedule(text, text, interval, text, text, interval, integer, text, text, smallint, text, bytea) RETURNS boolean
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION cordon.declare_schedule(new_name text, new_timing text, new_period interval, new_cron text, new_zone text, new_spread interval, new_catch_up integer, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea, new_while_open boolean) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    INSERT INTO "cordon".declaration
        (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open)
    SELECT new_name, new_timing, new_period, new_cron, new_zone, new_spread,
           new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload, new_while_open
    WHERE NOT EXISTS (
        SELECT FROM "cordon".declared_schedule WHERE name = new_name
        AND (timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open)
            IS NOT DISTINCT FROM (new_timing, new_period, new_cron, new_zone, new_spread,
                                  new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload, new_while_open));
    RETURN FOUND;
END $$;

CREATE FUNCTION cordon.delete_unused_frames(most integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    locked bigint[] := ARRAY(
        SELECT id FROM "cordon".stack_frames f WHERE id > 0 AND NOT EXISTS (SELECT FROM "cordon".event WHERE frames_id = f.id OFFSET 0)
        LIMIT most FOR UPDATE SKIP LOCKED);
BEGIN
    -- A writer may have committed after the snapshot of the search and before its lock. This statement has a later snapshot.
    DELETE FROM "cordon".stack_frames f
    WHERE id = ANY (locked) AND NOT EXISTS (SELECT FROM "cordon".event WHERE frames_id = f.id OFFSET 0);
END $$;

CREATE FUNCTION cordon.digest(queue text, kind text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended((kind COLLATE "C"), hashtextextended((queue COLLATE "C"), (0)::bigint));

CREATE FUNCTION cordon.earlier_tasks(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text) RETURNS SETOF bigint
    LANGUAGE sql STABLE
    AS $$
    SELECT task_id FROM "cordon".waiting WHERE flow > 0 AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
    AND (key_order = 'strict' OR reason <> 'quarantine' OR run_at <= now())
    UNION ALL
    (SELECT task_id FROM "cordon".failed_in_flow WHERE key_order = 'strict' AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
     -- Only ended_by_flow has this order. A plan made for an empty table could otherwise read every failure.
     ORDER BY kind, task_id + 0 OFFSET 0)
    UNION ALL
    SELECT task_id FROM unnest(lines) name, LATERAL (
        SELECT task_id FROM "cordon".ready WHERE "cordon".digest(queue, kind) = "cordon".digest(in_queue, name) AND flow = in_flow
        ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1) head
    WHERE lines <> '{}' AND task_id < task
$$;

CREATE FUNCTION cordon.end_ticks(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    UPDATE "cordon".schedule
    SET task_id = NULL, revised = false, last_ended_at = statement_timestamp(),
        next_at = CASE timing WHEN 'delay' THEN statement_timestamp() + period ELSE next_at END,
        timed_at = CASE timing WHEN 'delay' THEN statement_timestamp() ELSE timed_at END,
        lane = 'backlog', suspicion = 0, interruptions = 0, cools_until = NULL, trouble = NULL
    WHERE task_id = ANY (ids);
END $$;

CREATE FUNCTION cordon.end_transactions(mark bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION cordon.enqueue(kind text, payload text, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text, deadline timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
DECLARE
    put     record;
    stored  record;
    cap     integer;
    problem text;
BEGIN
    SELECT k.queue, k.names, k.max_payload_bytes, k.max_running_per_key, k.key_rate_starts, k.key_order
    INTO stored FROM "cordon".kind k WHERE k.name = enqueue.kind;
    cap := coalesce(stored.max_payload_bytes, 1048576);
    queue := coalesce(queue, stored.queue, 'default');
    priority := coalesce(priority, 0);
    run_at := coalesce(run_at, statement_timestamp());

    IF octet_length(payload) > cap THEN
        RAISE program_limit_exceeded USING MESSAGE = format(
            'Payload of %s is %s bytes; the limit is %s bytes. Enqueue a reference or a diff, '
            'or raise maxPayloadBytes on the kind and start a worker that handles it.',
            to_json(left(kind, 100)), octet_length(payload), cap);
    END IF;
    problem := CASE
        WHEN kind IS NULL OR kind !~ '^[A-Za-z0-9_.:/-]{1,100}$' THEN format(
            'Kind name %s is not valid. Use 1 to 100 ASCII letters, digits and _ . : / -',
            coalesce(to_json(left(kind, 60)), 'null'))
        WHEN queue !~ '^[A-Za-z0-9_.:/-]{1,100}$' THEN format(
            'Queue name %s is not valid. Use 1 to 100 ASCII letters, digits and _ . : / -', to_json(left(queue, 60)))
        WHEN payload IS NULL OR json_typeof(payload::json) = 'null' THEN format(
            'Payload of "%s" is null. Pass JSON text, such as ''{}''.', kind)
        WHEN priority NOT BETWEEN -32768 AND 32767 THEN format(
            'priority is %s; it must be from -32768 to 32767.', priority)
        WHEN run_at NOT BETWEEN '1970-01-01 00:00Z' AND '9999-12-31 23:59:59Z' THEN format(
            'run_at is %s; it must be in the years 1970 to 9999.', run_at)
        WHEN deadline NOT BETWEEN '1970-01-01 00:00Z' AND '9999-12-31 23:59:59Z' THEN format(
            'deadline is %s; it must be in the years 1970 to 9999.', deadline)
        WHEN octet_length(unique_key) NOT BETWEEN 1 AND 2048 THEN format(
            'Unique key is %s bytes of UTF-8; it must be 1 to 2048. Use a hash of a longer key.', octet_length(unique_key))
        WHEN held_after_end IS NULL OR held_after_end NOT BETWEEN '0' AND '36500 days' THEN format(
            'held_after_end is %s; it must be from 0 to 100 years.', coalesce(held_after_end::text, 'null'))
        WHEN on_duplicate IS NULL OR on_duplicate NOT IN ('keep', 'replace', 'debounce') THEN format(
            'on_duplicate is %s; it must be keep, replace or debounce.', coalesce(to_json(left(on_duplicate, 60)), 'null'))
        WHEN octet_length(flow_key) NOT BETWEEN 1 AND 2048 THEN format(
            'Flow key is %s bytes of UTF-8; it must be 1 to 2048. Use a hash of a longer key.', octet_length(flow_key))
        WHEN flow_key IS NULL AND (coalesce(stored.max_running_per_key, stored.key_rate_starts) > 0 OR stored.key_order <> 'any')
            THEN format('Kind "%s" has limits or an order per key, and this task has no key. Give it one with flow_key.', kind)
        WHEN stored.key_order <> 'any' AND (priority <> 0 OR queue <> stored.queue) THEN format(
            'Tasks of "%s" run in the order of their keys, so one cannot have a priority or a queue of its own.', kind)
        WHEN batch IS NOT NULL AND NOT "cordon".hold_batch(batch) THEN format(
            'Batch %s does not exist, has ended or was cancelled, so nothing was enqueued.', to_json(left(batch, 60)))
    END;
    IF problem IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = problem;
    END IF;

    put := "cordon".put_task(
        nextval('"cordon".task_id'), queue, kind, priority::smallint, convert_to(payload, 'UTF8'), run_at,
        unique_key, coalesce(stored.names, ARRAY[kind]), extract(epoch FROM held_after_end) * interval '1 second',
        on_duplicate, flow_key, NULL);
    IF deadline IS NOT NULL THEN
        PERFORM "cordon".set_deadlines(ARRAY[put.id], ARRAY[put.outcome], ARRAY[deadline]);
    END IF;
    IF batch IS NOT NULL AND put.outcome = 0 THEN
        PERFORM "cordon".join_batch(batch, ARRAY[put.id]);
    END IF;
    IF on_duplicate <> 'keep' AND put.outcome <> 1 THEN
        PERFORM "cordon".share_replacement(put.id, put.outcome, batch);
    END IF;
    IF run_at <= statement_timestamp() THEN
        PERFORM "cordon".wake();
    END IF;
    RETURN put.id;
END $_$;

CREATE FUNCTION cordon.enqueue(kind text, payload json, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text, deadline timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS bigint
    LANGUAGE sql
    RETURN cordon.enqueue(kind, (payload)::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch, deadline);

CREATE FUNCTION cordon.enqueue(kind text, payload jsonb, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text, deadline timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS bigint
    LANGUAGE sql
    RETURN cordon.enqueue(kind, (payload)::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch, deadline);

CREATE FUNCTION cordon.enqueue_clean_ups(ids bigint[], causes text[], reasons text[]) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    enqueued integer;
BEGIN
    IF NOT EXISTS (SELECT FROM "cordon".kind WHERE clean_up_kind IS NOT NULL) THEN
        RETURN 0;
    END IF;
    INSERT INTO "cordon".clean_up (task_id, of_task, of_kind, cause, reason)
    SELECT ("cordon".put_task(
               nextval('"cordon".task_id'), coalesce((SELECT queue FROM "cordon".kind WHERE name = clean_up_kind), clean_up_queue),
               clean_up_kind, 0::smallint, payload, statement_timestamp(), key => NULL, aliases => NULL, hold => NULL,
               on_duplicate => NULL, flow_key => flow_key, trace => trace)).id,
           ended.id, kind, cause, reason
    FROM unnest(ids, causes, reasons) AS ended (id, cause, reason),
         LATERAL (SELECT kind, payload, flow_key, trace FROM "cordon".task WHERE id = ended.id OFFSET 0) t,
         LATERAL (SELECT clean_up_kind, clean_up_queue FROM "cordon".kind WHERE name = t.kind AND clean_up_kind IS NOT NULL OFFSET 0) k;
    GET DIAGNOSTICS enqueued = ROW_COUNT;
    RETURN enqueued;
END $$;

CREATE FUNCTION cordon.enter_gate(names text[], shared boolean DEFAULT false, wait boolean DEFAULT true) RETURNS boolean
    LANGUAGE plpgsql
    SET lock_timeout TO '200ms'
    AS $$
DECLARE
    class integer := '"cordon".rate'::regclass::oid::integer;
    key   integer := hashtext("cordon".first_name(names));
BEGIN
    IF NOT wait THEN
        RETURN CASE WHEN shared THEN pg_try_advisory_xact_lock_shared(class, key) ELSE pg_try_advisory_xact_lock(class, key) END;
    END IF;
    RETURN CASE WHEN shared THEN pg_advisory_xact_lock_shared(class, key) ELSE pg_advisory_xact_lock(class, key) END IS NOT NULL;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;

CREATE FUNCTION cordon.fence(bigint, bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION cordon.fence(worker bigint, task bigint, claim bigint) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    PERFORM "cordon".mark_transaction(worker), "cordon".mark_transaction(worker # task);
    PERFORM FROM "cordon".running r
    WHERE task_id = fence.task AND worker_id = fence.worker AND r.claim = fence.claim
      AND EXISTS (SELECT FROM "cordon".worker w WHERE w.id = fence.worker AND death_id IS NULL)
    FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'P0C01' USING MESSAGE = format('This run no longer owns task %s', task);
    END IF;
END $$;

CREATE FUNCTION cordon.first_arrivals(seen pg_snapshot, in_queue text, of_kind text) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN (SELECT jsonb_object_agg(flow, first) FROM (
        SELECT flow, min(task_id) AS first FROM (SELECT * FROM "cordon".arrivals(seen) OFFSET 0) arrival
        WHERE queue = in_queue AND kind = of_kind GROUP BY flow) by_flow);
END $$;

CREATE FUNCTION cordon.first_name(names text[]) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN
    IF cardinality(names) = 1 THEN
        RETURN names[1];
    END IF;
    RETURN (SELECT min(name COLLATE "C") FROM unnest(names) name);
END $$;

CREATE FUNCTION cordon.flow(key text) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN COALESCE((((('x'::text || "left"(encode(sha256(convert_to(key, 'UTF8'::name)), 'hex'::text), 15)))::bit(60))::bigint + 1), (0)::bigint);

CREATE FUNCTION cordon.flows_of(cursors cordon.claim_cursor[]) RETURNS bigint[]
    LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN
    RETURN ARRAY(SELECT flow FROM unnest(cursors));
END $$;

CREATE FUNCTION cordon.forget(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    DELETE FROM "cordon".task_key WHERE task_id = ANY (ids);
    DELETE FROM "cordon".event WHERE task_id = ANY (ids);
    DELETE FROM "cordon".checkpoint WHERE task_id = ANY (ids);
    DELETE FROM "cordon".progress WHERE task_id = ANY (ids);
    PERFORM "cordon".forget_work(ids);
    IF (SELECT max(task_id) FROM "cordon".member) >= ANY (ids) THEN
        DELETE FROM "cordon".member WHERE task_id = ANY (ids);
    END IF;
    DELETE FROM "cordon".task WHERE id = ANY (ids);
END $$;

CREATE FUNCTION cordon.forget_steps(task bigint, from_step text) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    first record;
    names text[];
    roots bigint[];
BEGIN
    SELECT number, started_at INTO first FROM "cordon".step WHERE task_id = task AND name = from_step;
    IF from_step IS NOT NULL AND NOT FOUND THEN
        RETURN '{}';
    END IF;
    DELETE FROM "cordon".checkpoint WHERE task_id = task AND changed_at >= first.started_at;
    PERFORM "cordon".add_counts(task, "cordon".sum_counts(array_agg(jsonb_build_object(key, 0 - amount::numeric))))
    FROM "cordon".step, jsonb_each(counts) AS counted (key, amount) WHERE task_id = task AND number >= coalesce(first.number, 0) AND name <> '';
    WITH forgotten AS (DELETE FROM "cordon".step WHERE task_id = task AND number >= coalesce(first.number, 0) RETURNING name)
    SELECT array_agg(name) INTO names FROM forgotten;
    WITH unlinked AS (DELETE FROM "cordon".child WHERE parent_id = task AND step = ANY (names) RETURNING task_id)
    SELECT array_agg(task_id) INTO roots FROM unlinked;
    DELETE FROM "cordon".child_result WHERE parent_id = task AND task_id = ANY (roots);
    RETURN "cordon".cancel_trees(roots);
END $$;

CREATE FUNCTION cordon.forget_work(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    first_id bigint := (SELECT min(id) FROM unnest(ids) id);
    last_id  bigint := (SELECT max(id) FROM unnest(ids) id);
BEGIN
    IF EXISTS (SELECT FROM "cordon".step WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM "cordon".signal WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM "cordon".child_result WHERE parent_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM "cordon".deadline WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM "cordon".clean_up WHERE task_id BETWEEN first_id AND last_id)
    THEN
        DELETE FROM "cordon".step WHERE task_id = ANY (ids);
        DELETE FROM "cordon".signal WHERE task_id = ANY (ids);
        DELETE FROM "cordon".child WHERE parent_id = ANY (ids);
        DELETE FROM "cordon".child_result WHERE parent_id = ANY (ids);
        DELETE FROM "cordon".deadline WHERE task_id = ANY (ids);
        DELETE FROM "cordon".clean_up WHERE task_id = ANY (ids);
    END IF;
END $$;

CREATE FUNCTION cordon.free_queues(queues text[]) RETURNS text[]
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN ARRAY(SELECT queue FROM unnest(queues) queue
                 WHERE NOT EXISTS (SELECT FROM "cordon".pause WHERE what = 'queue' AND name = queue));
END $$;

CREATE FUNCTION cordon.heads(line bigint, after_flow bigint, names text[], key_order text) RETURNS TABLE(head cordon.ready, behind boolean)
    LANGUAGE sql STABLE
    AS $$
    WITH RECURSIVE found (head) AS (
        (SELECT r FROM "cordon".ready r WHERE "cordon".digest(queue, kind) = line AND flow > after_flow
         ORDER BY flow, 0 - priority, xid, task_id + 0 LIMIT 1)
        UNION ALL
        SELECT next.r FROM found, LATERAL (
            SELECT r FROM "cordon".ready r WHERE "cordon".digest(queue, kind) = line AND flow > (found.head).flow
            ORDER BY flow, 0 - priority, xid, task_id + 0 LIMIT 1) next
    )
    SELECT head, CASE WHEN key_order = 'any' OR (head).flow = 0 THEN false ELSE "cordon".is_behind(
        (head).task_id, (head).flow, (head).queue, names, array_remove(names, (head).kind), key_order) END
    FROM found
$$;

CREATE FUNCTION cordon.hold_batch(wanted text) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    PERFORM FROM "cordon".batch WHERE name = wanted AND ended_at IS NULL AND cancelled_at IS NULL AND NOT closing FOR KEY SHARE;
    RETURN FOUND;
END $$;

CREATE FUNCTION cordon.hold_end(names text[], of_flow bigint) RETURNS timestamp with time zone
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN (SELECT max(until) FROM (SELECT until FROM "cordon".key_hold WHERE flow = of_flow AND kind = ANY (names) OFFSET 0) hold);
END $$;

CREATE FUNCTION cordon.holds(names text[], flows bigint[], OUT permits jsonb, OUT opens_at timestamp with time zone) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    SELECT jsonb_object_agg(flow, 0), min(until) INTO permits, opens_at
    FROM unnest(flows) flow, "cordon".hold_end(names, flow) until WHERE until > now();
END $$;

CREATE FUNCTION cordon.inherit_interruptions(replacement bigint, replaced bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    UPDATE "cordon".waiting w
    SET interruptions = old.interruptions, trouble = old.trouble, lane = old.lane,
        reason = CASE WHEN old.run_at > now() THEN 'quarantine' ELSE w.reason END,
        run_at = CASE WHEN old.run_at > now() THEN greatest(w.run_at, old.run_at) ELSE w.run_at END
    FROM "cordon".ended old WHERE w.task_id = replacement AND old.task_id = replaced AND old.interruptions > 0;
    IF FOUND THEN
        INSERT INTO "cordon".event (task_id, type, message)
        VALUES (replacement, 'interrupted', format('It inherits the interruptions of task %s, which it replaced.', replaced));
    END IF;
END $$;

CREATE FUNCTION cordon.is_behind(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN EXISTS (SELECT FROM "cordon".earlier_tasks(task, in_flow, in_queue, names, lines, key_order));
END $$;

CREATE FUNCTION cordon.is_held_up(task bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    held record;
BEGIN
    SELECT flow, queue, kind INTO held FROM "cordon".ready WHERE task_id = task;
    IF NOT FOUND OR held.flow = 0 THEN
        RETURN false;
    END IF;
    RETURN EXISTS (
        SELECT FROM "cordon".blocked_flow WHERE flow = held.flow AND queue = held.queue AND held.kind = ANY (names) AND blocker < task);
END $$;

CREATE FUNCTION cordon.is_leased(of_schedule text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN EXISTS (SELECT FROM "cordon".schedule_lease WHERE name = of_schedule AND expires_at > now());
END $$;

CREATE FUNCTION cordon.join_batch(held text, ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    batch bigint := (SELECT id FROM "cordon".batch WHERE name = held);
BEGIN
    INSERT INTO "cordon".member (task_id, batch_id) SELECT unnest(ids), batch;
    INSERT INTO "cordon".tally (batch_id, total, succeeded, failed, cancelled) VALUES (batch, cardinality(ids), 0, 0, 0);
END $$;

CREATE FUNCTION cordon.key_holder(names text[], wanted text, other_than bigint) RETURNS bigint
    LANGUAGE plpgsql
    AS $$ BEGIN
    RETURN (
        SELECT task_id FROM "cordon".task_key k WHERE kind = ANY (names) AND key = wanted AND task_id <> other_than
        AND coalesce((SELECT ended_at + held_for > clock_timestamp() FROM "cordon".ended WHERE task_id = k.task_id), true)
        LIMIT 1);
END $$;

CREATE FUNCTION cordon.limits_of(kind text) RETURNS cordon.limits
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    k "cordon".limits;
BEGIN
    SELECT name, names, key_order, max_running, CASE WHEN key_order <> 'any' THEN 1 ELSE max_running_per_key END,
           rate_starts, rate_period, key_rate_starts, key_rate_period
    INTO k FROM "cordon".kind WHERE name = limits_of.kind;
    k.per_key := least(k.key_max_running, k.key_rate_starts);
    k.any_limit := coalesce(k.max_running, k.rate_starts, k.per_key) IS NOT NULL;
    RETURN k;
END $$;

CREATE FUNCTION cordon.lock_requeued(demand cordon.claim_demand, k cordon.limits, plain_kinds text[], OUT ahead cordon.claim_cursor[], OUT suspects bigint[]) RETURNS record
    LANGUAGE plpgsql
    AS $$ BEGIN
    SELECT array_agg(ROW(0, flow, rank, '0', task_id, 0, 0, false, payload_bytes, place - 2147483647)::"cordon".claim_cursor)
               FILTER (WHERE lane = 'ahead'),
           array_agg(flow) FILTER (WHERE lane = 'alone' AND ("cordon".hold_end(k.names, flow) > now()) IS NOT TRUE)
    INTO ahead, suspects FROM (
        SELECT *, row_number() OVER () AS place FROM (
            SELECT task_id, flow, lane, payload_bytes, "cordon".waiting_rank(priority, interruptions) AS rank FROM "cordon".waiting
            WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now() AND queue = demand.queue AND CASE
                WHEN lane = 'ahead' AND flow = 0 AND kind = ANY (plain_kinds) THEN k.name IS NULL
                WHEN (kind = k.name OR lane = 'alone' AND kind = ANY (k.names)) IS NOT TRUE THEN false
                WHEN k.key_order = 'any' OR flow = 0 THEN true
                ELSE NOT "cordon".is_behind(task_id, flow, queue, k.names, k.names, k.key_order) END
            ORDER BY rank, run_at, task_id
            LIMIT CASE WHEN k.name IS NULL THEN demand.slots + 1 END FOR UPDATE SKIP LOCKED) locked) numbered;
END $$;

CREATE FUNCTION cordon.lock_runs(worker bigint, ids bigint[], claims bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM "cordon".mark_transaction(worker);
    RETURN ARRAY(
        SELECT task_id FROM "cordon".running
        WHERE task_id = ANY (ids) AND worker_id = worker AND claim = claims[array_position(ids, task_id)]
          AND EXISTS (SELECT FROM "cordon".worker w WHERE w.id = lock_runs.worker AND death_id IS NULL)
          -- The lock of mark_transaction, but exclusive.
          AND pg_try_advisory_xact_lock(((worker # task_id) >> 32)::integer, ((worker # task_id) & 2147483647)::integer)
        FOR KEY SHARE SKIP LOCKED);
END $$;

CREATE FUNCTION cordon.lock_worker(worker bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM FROM "cordon".worker w WHERE w.id = lock_worker.worker AND death_id IS NULL FOR KEY SHARE;
    RETURN FOUND;
END $$;

CREATE FUNCTION cordon.make_ready(ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    moved integer;
BEGIN
    WITH due AS (
        DELETE FROM "cordon".waiting WHERE task_id = ANY (ids) AND run_at <= now()
        RETURNING task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, "cordon".turn(flow)
    )
    INSERT INTO "cordon".ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid) TABLE due;
    GET DIAGNOSTICS moved = ROW_COUNT;
    RETURN moved;
END $$;

CREATE FUNCTION cordon.mark_transaction(mark bigint) RETURNS void
    LANGUAGE sql
    RETURN pg_advisory_xact_lock_shared(((mark >> 32))::integer, ((mark & (2147483647)::bigint))::integer);

CREATE FUNCTION cordon.micros(length interval) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (EXTRACT(epoch FROM length) * (1000000)::numeric);

CREATE FUNCTION cordon.misordered(queues text[], kinds text[], priorities smallint[]) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    IF cardinality(array_remove(kinds, NULL)) = 0 THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT t.kind FROM (SELECT DISTINCT * FROM unnest(queues, kinds, priorities)) AS t (queue, kind, priority)
        JOIN "cordon".kind k ON k.name = t.kind AND k.key_order <> 'any' AND (t.priority <> 0 OR t.queue <> k.queue)
        LIMIT 1);
END $$;

CREATE FUNCTION cordon.new_salt() RETURNS bigint
    LANGUAGE sql
    RETURN hashfloat8extended(random(), ((date_part('epoch'::text, statement_timestamp()) * (1000000)::double precision))::bigint);

CREATE FUNCTION cordon.next_firing(queues text[], kinds text[], unreadable text[]) RETURNS TABLE(seconds numeric)
    LANGUAGE sql STABLE
    AS $$
    SELECT CASE WHEN EXISTS (SELECT FROM "cordon".declaration WHERE name > '')
                  OR EXISTS (SELECT FROM "cordon".mistimed_schedule WHERE cron_and_zone <> ALL (unreadable)) THEN 0
                ELSE extract(epoch FROM min(due_at) - now()) END
    FROM "cordon".free_kind k, unnest("cordon".free_queues(queues)) AS q (queue), LATERAL (
        SELECT due_at FROM "cordon".fireable_schedule
        WHERE kind = k.name AND queue = q.queue AND cron_and_zone <> ALL (unreadable)
        ORDER BY due_at LIMIT 1
    ) first WHERE k.name = ANY (kinds)
$$;

CREATE FUNCTION cordon.note_success(queues text[], kinds text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    earliest timestamptz := statement_timestamp() - interval '1 second';
    latest   timestamptz := statement_timestamp() + interval '1 second';  -- a later row is from before the clock was set back
BEGIN
    SELECT array_agg(queue), array_agg(kind) INTO queues, kinds
    FROM (SELECT DISTINCT unnest(queues) AS queue, unnest(kinds) AS kind OFFSET 0) pair
    WHERE NOT EXISTS (SELECT FROM "cordon".success WHERE queue = pair.queue AND kind = pair.kind AND at > earliest AND at < latest OFFSET 0);
    IF kinds IS NULL THEN
        RETURN;
    END IF;
    DELETE FROM "cordon".success WHERE ctid = ANY (ARRAY(
        SELECT old.ctid FROM unnest(queues, kinds) AS pair (queue, kind), LATERAL (
            SELECT ctid FROM "cordon".success WHERE queue = pair.queue AND kind = pair.kind
            AND at >= (SELECT max(at) FROM "cordon".success WHERE queue = pair.queue AND kind = pair.kind) - interval '1 minute'
            FOR UPDATE SKIP LOCKED) old));
    INSERT INTO "cordon".success (queue, kind) SELECT * FROM unnest(queues, kinds);
END $$;

CREATE FUNCTION cordon.permits(k cordon.limits, flows bigint[], suspects bigint[], at timestamp with time zone, start_within interval, INOUT counted_from bigint, OUT permits jsonb, OUT opens_at timestamp with time zone) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    rate_name text := "cordon".first_name(k.names);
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
                SELECT flow, admission FROM "cordon".limited_run WHERE kind = ANY (k.names) AND admission >= counted_from
                UNION ALL
                SELECT unnest(suspects), NULL) permit
            GROUP BY ROLLUP (flow)
            UNION ALL
            SELECT flow, 0, 0, NULL, count, until FROM "cordon".rate r, unnest(counts, untils) AS starts (count, until)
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
        UPDATE "cordon".rate SET (expires_at, untils) = (
            SELECT max(until), array_agg(until) FROM unnest(untils) stored, least(
                stored, at + start_within + CASE WHEN flow < 0 THEN k.rate_period ELSE k.key_rate_period END) until)
        WHERE kind = rate_name AND flow = ANY (flows || -1::bigint);
        opens_at := least(opens_at, at + start_within + least(k.rate_period, k.key_rate_period));
    END IF;
END $$;

CREATE FUNCTION cordon.permits_of(flow bigint, permits jsonb, per_key integer) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (flow > 0) THEN COALESCE(((permits ->> (flow)::text))::integer, per_key) ELSE NULL::integer END;

CREATE FUNCTION cordon.permitted(ahead cordon.claim_cursor[], permits jsonb, per_key integer) RETURNS cordon.claim_cursor[]
    LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN
    RETURN (SELECT array_agg(task)
            FROM (SELECT task, flow, row_number() OVER (PARTITION BY flow ORDER BY number) AS nth FROM unnest(ahead) task) in_flow
            WHERE nth <= coalesce("cordon".permits_of(flow, permits, per_key), nth));
END $$;

CREATE FUNCTION cordon.promote(after_run_at timestamp with time zone, after_task_id bigint, most integer, OUT promoted integer, OUT last_run_at timestamp with time zone, OUT last_task_id bigint, OUT search_time interval, OUT passed_over bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    began       timestamptz := clock_timestamp();
    read_before bigint := pg_stat_get_xact_tuples_returned('"cordon".waiting_by_time'::regclass);
    due         bigint[];
BEGIN
    due := ARRAY(
        SELECT task_id FROM "cordon".waiting
        WHERE lane = 'backlog' AND NOT parked AND (run_at, task_id + 0) > (after_run_at, after_task_id) AND run_at <= now()
        ORDER BY run_at, task_id + 0 LIMIT most FOR UPDATE SKIP LOCKED);
    search_time := clock_timestamp() - began;
    passed_over := pg_stat_get_xact_tuples_returned('"cordon".waiting_by_time'::regclass) - read_before - cardinality(due);
    last_task_id := coalesce(due[most], 0);
    last_run_at := coalesce((SELECT run_at FROM "cordon".waiting WHERE task_id = due[most]), now());
    promoted := "cordon".make_ready(due);
END $$;

CREATE FUNCTION cordon.put_signal(task bigint, signal_name text, signal_value bytea, wake boolean) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$ BEGIN
    IF NOT EXISTS (SELECT FROM "cordon".place WHERE task_id = task AND state NOT IN ('succeeded', 'cancelled')) THEN
        RETURN false;
    ELSIF (SELECT count(*) FROM "cordon".signal WHERE task_id = task) >= 1000 THEN
        RETURN NULL;
    END IF;
    INSERT INTO "cordon".signal (task_id, name, value) VALUES (task, signal_name, signal_value);
    INSERT INTO "cordon".wakeup (task_id) VALUES (task);
    IF "cordon".resume(ARRAY[task]) > 0 AND wake THEN
        PERFORM "cordon".wake();
    END IF;
    RETURN true;
END $$;

CREATE FUNCTION cordon.put_task(INOUT id bigint, queue text, kind text, priority smallint, payload bytea, run_at timestamp with time zone, key text, aliases text[], hold interval, on_duplicate text, flow_key text, trace text, OUT outcome integer) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    holder    bigint;
    cancelled bigint;
    behind    boolean;
    flow      bigint := "cordon".flow(flow_key);
BEGIN
    IF key IS NOT NULL THEN
        holder := "cordon".take_key(aliases, key, id, hold, on_duplicate <> 'keep');
    END IF;
    IF holder IS NOT NULL THEN
        -- A cancelled task that still runs releases its key, unless it is to keep the key after it ends.
        -- Since take_key found it, a worker may have ended it and deleted its row in `cancellation`.
        cancelled := coalesce(
            (SELECT task_id FROM "cordon".cancellation WHERE task_id = holder LIMIT 1),
            (SELECT CASE WHEN state = 'cancelled' THEN task_id END FROM "cordon".ended WHERE task_id = holder));
        IF cancelled IS NOT NULL AND on_duplicate = 'keep' THEN
            cancelled := (SELECT t.id FROM "cordon".task t WHERE t.id = holder AND key_held_for = '0');
            holder := "cordon".take_key(aliases, key, id, hold, cancelled IS NOT NULL);
        END IF;
    END IF;
    outcome := CASE
        WHEN holder IS NULL OR holder = cancelled THEN 0
        WHEN on_duplicate = 'keep' THEN 1
        WHEN "cordon".replace_task(
            holder, queue, kind, priority, flow_key, payload, CASE WHEN on_duplicate = 'debounce' THEN run_at END) THEN 2
        ELSE 0 END;
    IF holder IS NOT NULL AND outcome = 0 THEN
        -- The holder cannot be rewritten: the key passes to a new task, unless the holder has ended and keeps it for longer.
        UPDATE "cordon".task_key k SET task_id = id, held_for = hold WHERE task_id = holder AND NOT EXISTS (
            SELECT FROM "cordon".ended WHERE task_id = holder AND ended_at + k.held_for > clock_timestamp());
        IF FOUND THEN
            UPDATE "cordon".task t SET replaced = true WHERE t.id = holder;
        ELSE
            outcome := 1;
        END IF;
    END IF;
    IF outcome > 0 THEN
        id := holder;
        RETURN;
    END IF;

    INSERT INTO "cordon".task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, flow_key, trace, payload)
    VALUES (id, statement_timestamp(), length(payload), priority, queue, kind, key, hold, flow_key, trace, payload)
    -- Checking here lets most tasks skip the next statement.
    RETURNING holder IS NOT NULL OR EXISTS (SELECT FROM "cordon".replacement r WHERE r.key = put_task.key) INTO behind;
    IF behind THEN
        INSERT INTO "cordon".replacement (task_id, replaced_id, kind, key)
        SELECT id, holder, kind, key WHERE holder IS NOT NULL
        UNION
        SELECT id, replaced_id, put_task.kind, put_task.key FROM "cordon".replacement r
        WHERE r.key = put_task.key AND r.kind = ANY (aliases);
        behind := FOUND;
    END IF;
    IF run_at <= statement_timestamp() AND NOT behind THEN
        INSERT INTO "cordon".ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        VALUES (id, run_at, length(payload), priority, queue, kind, flow, "cordon".turn(flow));
    ELSE
        INSERT INTO "cordon".waiting (task_id, run_at, payload_bytes, priority, parked, lane, reason, queue, kind, flow)
        VALUES (id, run_at, length(payload), priority, behind, 'backlog', 'delay', queue, kind, flow);
    END IF;
END $$;

CREATE FUNCTION cordon.put_tasks(text[], text[], smallint[], bytea[], timestamp with time zone[], text[], text[], interval[], text[], text[], text[], text[], boolean, boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text) RETURNS record
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION cordon.put_tasks(queues text[], kinds text[], priorities smallint[], payloads bytea[], run_ats timestamp with time zone[], keys text[], aliases text[], holds interval[], on_duplicates text[], flow_keys text[], batches text[], traces text[], wake boolean, may_wait boolean, wanted boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    total     integer := cardinality(payloads);
    salt      bigint := "cordon".new_salt();  -- tasks can share it, since their ids differ
    names     text[] := kinds;              -- all names of each task's kind, separated by spaces
    taken     integer;
    contested boolean[];                    -- whether another task has or had each task's key
    i         integer;
    put       record;
BEGIN
    IF NOT wanted THEN
        RETURN;
    END IF;
    IF cardinality(batches) > 0 THEN
        SELECT name INTO closed FROM (SELECT DISTINCT unnest(batches) AS name OFFSET 0) named
        WHERE name IS NOT NULL AND NOT "cordon".hold_batch(name) LIMIT 1;
        IF FOUND THEN
            RETURN;
        END IF;
    END IF;

    ids := ARRAY(SELECT nextval('"cordon".task_id') FROM generate_series(1, total));
    outcomes := array_fill(0, ARRAY[total]);

    -- Takes all unused keys at once. Their tasks are then stored like those with no key.
    -- Unused keys and then the others are each taken in one order, so that two calls do not deadlock.
    IF cardinality(keys) > 0 THEN
        IF NOT may_wait THEN
            SET LOCAL lock_timeout = '10ms';
        END IF;
        IF '' <> ANY (aliases) OR EXISTS (SELECT FROM "cordon".kind k WHERE cardinality(k.names) > 1 AND array_position(kinds, name) > 0) THEN
            names := ARRAY(
                SELECT (SELECT string_agg(DISTINCT name, ' ') FROM unnest(
                    string_to_array(coalesce(aliases[n], aliases[1]), ' ') || coalesce(kinds[n], kinds[1])
                    || (SELECT k.names FROM "cordon".kind k WHERE k.name = coalesce(kinds[n], kinds[1]))) name)
                FROM generate_series(1, greatest(cardinality(kinds), cardinality(aliases))) n);
        END IF;
        INSERT INTO "cordon".task_key (task_id, held_for, kind, key)
        SELECT ids[n], coalesce(holds[n], holds[1]), name, key FROM (
            SELECT n, keys[n] COLLATE "C" AS key, string_to_table(coalesce(names[n], names[1]), ' ') COLLATE "C" AS name
            FROM generate_series(1, total) n WHERE keys[n] IS NOT NULL ORDER BY key, name, n) sorted
        ON CONFLICT (kind, key) DO NOTHING;
        GET DIAGNOSTICS taken = ROW_COUNT;
        -- A replaced run may go on after the task that had its key was deleted.
        IF names <> kinds OR taken < cardinality(array_remove(keys, NULL))
            OR EXISTS (SELECT FROM "cordon".replacement WHERE replaced_id > 0)
        THEN
            contested := ARRAY(
                SELECT keys[n] IS NOT NULL AND (
                    (SELECT count(*) FROM "cordon".task_key WHERE task_id = ids[n])
                        < cardinality(string_to_array(coalesce(names[n], names[1]), ' '))
                    OR EXISTS (SELECT FROM "cordon".replacement WHERE key = keys[n] COLLATE "C" OFFSET 0))
                FROM generate_series(1, total) n);
        END IF;
    END IF;

    INSERT INTO "cordon".task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, flow_key, trace, payload, salt)
    SELECT ids[n], statement_timestamp(), length(payloads[n]), coalesce(priorities[n], priorities[1]), coalesce(queues[n], queues[1]),
           coalesce(kinds[n], kinds[1]), keys[n], CASE WHEN keys[n] IS NOT NULL THEN coalesce(holds[n], holds[1]) END,
           flow_keys[n], traces[n], payloads[n], salt
    FROM generate_series(1, total) n WHERE contested[n] IS NOT TRUE;
    IF statement_timestamp() >= ANY (run_ats) THEN
        INSERT INTO "cordon".ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        SELECT ids[n], coalesce(run_ats[n], run_ats[1]), length(payloads[n]), coalesce(priorities[n], priorities[1]),
               coalesce(queues[n], queues[1]), coalesce(kinds[n], kinds[1]), flow, "cordon".turn(flow)
        FROM (SELECT n, "cordon".flow(flow_keys[n]) AS flow FROM generate_series(1, total) n OFFSET 0) hashed
        WHERE contested[n] IS NOT TRUE AND coalesce(run_ats[n], run_ats[1]) <= statement_timestamp();
    END IF;
    IF statement_timestamp() < ANY (run_ats) THEN
        INSERT INTO "cordon".waiting (task_id, run_at, payload_bytes, priority, queue, kind, flow, lane, reason)
        SELECT ids[n], coalesce(run_ats[n], run_ats[1]), length(payloads[n]), coalesce(priorities[n], priorities[1]),
               coalesce(queues[n], queues[1]), coalesce(kinds[n], kinds[1]), "cordon".flow(flow_keys[n]), 'backlog', 'delay'
        FROM generate_series(1, total) n WHERE contested[n] IS NOT TRUE AND coalesce(run_ats[n], run_ats[1]) > statement_timestamp();
    END IF;

    IF true = ANY (contested) THEN
        -- A task that took its key under only some names is not stored yet, so it must not be found as a holder.
        DELETE FROM "cordon".task_key WHERE task_id = ANY (ARRAY(SELECT ids[n] FROM generate_series(1, total) n WHERE contested[n]));
        FOR i IN
            SELECT n FROM generate_series(1, total) n, coalesce(kinds[n], kinds[1]) AS own_name WHERE contested[n]
            -- A kind's aliases sort as the kind.
            ORDER BY keys[n] COLLATE "C", coalesce((SELECT k.names[1] FROM "cordon".kind k WHERE name = own_name), own_name) COLLATE "C", n
        LOOP
            put := "cordon".put_task(
                ids[i], coalesce(queues[i], queues[1]), coalesce(kinds[i], kinds[1]), coalesce(priorities[i], priorities[1]), payloads[i],
                coalesce(run_ats[i], run_ats[1]), keys[i], string_to_array(coalesce(names[i], names[1]), ' '),
                coalesce(holds[i], holds[1]), coalesce(on_duplicates[i], on_duplicates[1]), flow_keys[i], traces[i]);
            ids[i] := put.id;
            outcomes[i] := put.outcome;
        END LOOP;
    END IF;

    IF cardinality(batches) > 0 THEN
        PERFORM "cordon".join_batch(batch, array_agg(id))
        FROM unnest(ids, outcomes, batches) AS t (id, outcome, batch) WHERE outcome = 0 AND batch IS NOT NULL GROUP BY batch;
    END IF;
    IF true = ANY (contested) AND 'keep' <> ANY (on_duplicates) THEN
        PERFORM "cordon".share_replacement(ids[n], outcomes[n], batches[n]) FROM generate_series(1, total) n
        WHERE contested[n] AND coalesce(on_duplicates[n], on_duplicates[1]) <> 'keep' AND CASE outcomes[n]
            WHEN 0 THEN EXISTS (SELECT FROM "cordon".replacement WHERE task_id = ids[n] OFFSET 0)
            WHEN 2 THEN batches[n] IS NOT NULL OR EXISTS (SELECT FROM "cordon".member WHERE task_id = ids[n] OFFSET 0) END;
    END IF;
    IF wake AND statement_timestamp() >= ANY (run_ats) THEN
        PERFORM "cordon".wake();
    END IF;
END $$;

CREATE FUNCTION cordon.recent_deaths(text, timestamp with time zone) RETURNS integer
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION cordon.record_successes(worker bigint, ids bigint[], claims bigint[]) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    done record;
BEGIN
    IF cardinality(ids) = 0 THEN
        RETURN 0;
    END IF;
    done := "cordon".succeed(worker, ids, claims);
    PERFORM "cordon".note_success(done.queues, done.kinds), "cordon".start_replacements(ids),
            CASE WHEN EXISTS (SELECT FROM "cordon".kind WHERE deaths > 0) THEN "cordon".reset_kinds(done.kinds) END,
            CASE WHEN done.resumed > 0 THEN "cordon".wake() END;
    RETURN coalesce(cardinality(done.kinds), 0);
END $$;

CREATE FUNCTION cordon.reopen_batches(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    batches bigint[] := ARRAY(SELECT DISTINCT batch_id FROM "cordon".member WHERE task_id = ANY (ids));
BEGIN
    FOR pass IN 1 .. 2 LOOP
        UPDATE "cordon".batch SET ended_at = NULL, expires_at = NULL WHERE id = ANY (batches) AND ended_at IS NOT NULL AND cancelled_at IS NULL;
        PERFORM FROM "cordon".batch WHERE id = ANY (batches) FOR KEY SHARE;
    END LOOP;
END $$;

CREATE FUNCTION cordon.replace_task(holder bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea, new_run_at timestamp with time zone) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    old      record;
    new_flow bigint := "cordon".flow(new_flow_key);
BEGIN
    UPDATE "cordon".waiting
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow = new_flow, payload_bytes = length(new_payload),
        run_at = CASE WHEN reason = 'quarantine' THEN greatest(run_at, new_run_at) ELSE coalesce(new_run_at, run_at) END,
        reason = CASE WHEN reason IN ('retry', 'wait') AND new_run_at IS NOT NULL THEN 'delay' ELSE reason END
    WHERE task_id = holder;
    IF NOT FOUND THEN
        DELETE FROM "cordon".ready WHERE task_id = holder RETURNING run_at, attempts, trouble INTO old;
        IF NOT FOUND THEN
            RETURN false;
        ELSIF new_run_at > statement_timestamp() THEN
            INSERT INTO "cordon".waiting (task_id, run_at, payload_bytes, attempts, priority, lane, reason, queue, kind, trouble, flow)
            VALUES (holder, new_run_at, length(new_payload), old.attempts, new_priority, 'backlog', 'delay',
                    new_queue, new_kind, old.trouble, new_flow);
        ELSE
            INSERT INTO "cordon".ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid)
            VALUES (holder, coalesce(new_run_at, old.run_at), length(new_payload), old.attempts, new_priority,
                    new_queue, new_kind, old.trouble, new_flow, "cordon".turn(new_flow));
        END IF;
    END IF;
    DELETE FROM "cordon".deadline WHERE task_id = holder;
    PERFORM "cordon".rewrite_task(holder, new_queue, new_kind, new_priority, new_flow_key, new_payload);
    RETURN true;
END $$;

CREATE FUNCTION cordon.reset_kinds(kinds text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    UPDATE "cordon".kind SET deaths = 0, fresh_deaths = 0, holds = 0, on_trial = false, last_era = 0, held_until = NULL
    WHERE name = ANY (ARRAY(SELECT name FROM "cordon".kind WHERE name = ANY (kinds) AND deaths > 0 ORDER BY name FOR UPDATE));
END $$;

CREATE FUNCTION cordon.resume(ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    locked bigint[];
BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RETURN 0;
    END IF;
    locked := ARRAY(SELECT task_id FROM "cordon".waiting WHERE task_id = ANY (ids) AND reason = 'wait' FOR UPDATE SKIP LOCKED);
    IF locked = '{}' THEN
        RETURN 0;
    END IF;
    -- The wakeups go first, so that the next statement sees the cause of each.
    DELETE FROM "cordon".wakeup WHERE ctid = ANY (ARRAY(SELECT ctid FROM "cordon".wakeup WHERE task_id = ANY (locked) FOR UPDATE SKIP LOCKED));
    WITH resumed AS (
        UPDATE "cordon".waiting w SET run_at = least(run_at, now()), reason = 'delay' WHERE task_id = ANY (locked) AND NOT EXISTS (
            SELECT FROM "cordon".step s WHERE task_id = w.task_id AND CASE WHEN state = 'waiting' THEN "cordon".awaited(s) IS NULL END OFFSET 0)
        RETURNING task_id, parked
    )
    SELECT ARRAY(SELECT task_id FROM resumed WHERE NOT parked) INTO locked;
    RETURN "cordon".make_ready(locked);
END $$;

CREATE FUNCTION cordon.rewrite_task(target bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    differs boolean := new_payload <> (SELECT payload FROM "cordon".task WHERE id = target);
BEGIN
    IF differs THEN
        DELETE FROM "cordon".checkpoint WHERE task_id = target;
        DELETE FROM "cordon".progress WHERE task_id = target;
        DELETE FROM "cordon".signal WHERE task_id = target;
        IF EXISTS (SELECT FROM "cordon".step WHERE task_id = target) THEN
            PERFORM "cordon".forget_steps(target, NULL);
            UPDATE "cordon".waiting SET run_at = least(run_at, statement_timestamp()), reason = 'delay' WHERE task_id = target AND reason = 'wait';
        END IF;
    END IF;
    UPDATE "cordon".task
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow_key = new_flow_key,
        payload_bytes = length(new_payload), payload = new_payload, salt = CASE WHEN differs THEN "cordon".new_salt() ELSE salt END
    WHERE id = target;
END $$;

CREATE FUNCTION cordon.save_checkpoints(worker bigint, ids bigint[], claims bigint[], states bytea[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    saved bigint[] := "cordon".lock_runs(worker, ids, claims);
BEGIN
    INSERT INTO "cordon".checkpoint AS old (task_id, changed_at, state)
    SELECT id, clock_timestamp(), states[array_position(ids, id)] FROM unnest(saved) id
    ON CONFLICT (task_id) DO UPDATE SET changed_at = excluded.changed_at, state = excluded.state WHERE old.state <> excluded.state;
    RETURN saved;
END $$;

CREATE FUNCTION cordon.save_results(worker bigint, ids bigint[], claims bigint[], results bytea[], result_counts text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "cordon".step (task_id, name, number, type, state, started_at, ended_at, counts, value)
    SELECT id, '', 2147483647, 'work', 'done', now(), now(), counts::jsonb, result
    FROM unnest(ids, claims, results, result_counts) AS ended (id, claim_number, result, counts)
    WHERE EXISTS (SELECT FROM "cordon".running WHERE task_id = id AND worker_id = worker AND claim = claim_number FOR KEY SHARE)
    ON CONFLICT (task_id, name) DO UPDATE SET counts = excluded.counts, value = excluded.value;
END $$;

CREATE FUNCTION cordon.save_steps(worker bigint, ids bigint[], claims bigint[], names text[], numbers integer[], states text[], took_micros bigint[], step_values bytea[], step_counts text[], may_wait boolean) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    owned bigint[] := ids;
    saved timestamptz := clock_timestamp();
    counted integer;
BEGIN
    IF may_wait THEN
        PERFORM "cordon".fence(worker, ids[1], claims[1]);
    ELSE
        owned := "cordon".lock_runs(worker, ids, claims);
    END IF;
    WITH written AS (
        INSERT INTO "cordon".step AS old (task_id, name, number, type, state, started_at, ended_at, counts, value)
        SELECT id, names[n], numbers[n], 'work', states[n], saved - took_micros[n] * interval '1 microsecond',
               CASE WHEN states[n] <> 'running' THEN saved END, step_counts[n]::jsonb, step_values[n]
        FROM unnest(owned) id, array_position(ids, id) n
        ON CONFLICT (task_id, name) DO UPDATE
        SET (type, state, started_at, ended_at, counts, value) =
            (excluded.type, excluded.state, excluded.started_at, excluded.ended_at, excluded.counts, excluded.value)
        WHERE old.state <> 'done' OR old.name = ''
        RETURNING task_id, name, counts
    )
    SELECT count("cordon".add_counts(task_id, counts)::text) INTO counted FROM written WHERE counts IS NOT NULL AND name <> '';
    RETURN owned;
END $$;

CREATE FUNCTION cordon.schedule_deaths(of_schedule text, since timestamp with time zone, OUT during_ticks integer, OUT longest_age interval, OUT total integer) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    SELECT count(*), coalesce(max(age), '0'), 0 INTO during_ticks, longest_age, total
    FROM (SELECT death_id, age FROM "cordon".death_task WHERE schedule = of_schedule ORDER BY death_id DESC LIMIT 1000) latest
    WHERE (SELECT noticed_at > since AND culprit IS NULL FROM "cordon".death WHERE id = death_id);
    IF during_ticks > 0 THEN
        SELECT count(*) INTO total FROM "cordon".death WHERE id > 0 AND noticed_at > since AND culprit IS NULL;
    END IF;
END $$;

CREATE FUNCTION cordon.set_deadlines(ids bigint[], outcomes integer[], deadlines timestamp with time zone[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "cordon".deadline (task_id, at)
    SELECT id, at FROM (
        SELECT DISTINCT ON (id) id, at FROM unnest(ids, outcomes, deadlines) WITH ORDINALITY AS put (id, outcome, at, place)
        WHERE outcome <> 1 ORDER BY id, place DESC) latest
    WHERE at IS NOT NULL;
END $$;

CREATE FUNCTION cordon.settle_batches() RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    changed bigint;
    spent   bigint;
    ended   integer := 0;
BEGIN
    FOR changed IN SELECT DISTINCT batch_id FROM "cordon".tally ORDER BY 1 LIMIT 1000 LOOP
        PERFORM FROM "cordon".batch WHERE id = changed FOR NO KEY UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND AND EXISTS (SELECT FROM "cordon".batch WHERE id = changed);
        WITH folded AS (
            DELETE FROM "cordon".tally WHERE ctid = ANY (ARRAY(SELECT ctid FROM "cordon".tally WHERE batch_id = changed FOR UPDATE SKIP LOCKED))
            RETURNING total, succeeded, failed, cancelled, counts
        )
        UPDATE "cordon".batch b SET (total, succeeded, failed, cancelled, counts) = (
            SELECT b.total + sum(total), b.succeeded + sum(succeeded), b.failed + sum(failed), b.cancelled + sum(cancelled),
                   "cordon".sum_counts(array_agg(counts) FILTER (WHERE counts IS NOT NULL) || b.counts)
            FROM folded)
        WHERE id = changed AND ended_at IS NULL AND EXISTS (TABLE folded);
    END LOOP;

    FOR spent IN
        SELECT id FROM "cordon".batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled
        ORDER BY id LIMIT 1000 FOR UPDATE SKIP LOCKED
    LOOP
        -- The lock excludes transactions that add tasks, so this sees every task that was added.
        CONTINUE WHEN EXISTS (SELECT FROM "cordon".tally WHERE batch_id = spent);
        UPDATE "cordon".batch
        SET ended_at = statement_timestamp(), expires_at = statement_timestamp() + retained_for, 
            earlier_follow_ups = CASE WHEN follow_up IS NOT NULL THEN earlier_follow_ups || follow_up END,
            follow_up = CASE WHEN follow_up_payload IS NOT NULL THEN ("cordon".put_task(
                nextval('"cordon".task_id'), follow_up_queue, follow_up_kind, follow_up_priority, follow_up_payload,
                statement_timestamp(), key => NULL, aliases => NULL, hold => NULL, on_duplicate => NULL,
                flow_key => follow_up_flow_key, trace => NULL)).id END
        WHERE id = spent;
        ended := ended + 1;
    END LOOP;
    RETURN ended;
END $$;

CREATE FUNCTION cordon.settle_wakeups(most integer, OUT resumed integer, OUT settled integer) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    ids bigint[] := ARRAY(SELECT DISTINCT task_id FROM (
        SELECT task_id FROM "cordon".wakeup w
        WHERE task_id > 0 AND NOT EXISTS (SELECT FROM "cordon".running WHERE task_id = w.task_id OFFSET 0) LIMIT most) page);
BEGIN
    resumed := "cordon".resume(ids);
    DELETE FROM "cordon".wakeup WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM "cordon".wakeup w WHERE task_id = ANY (ids)
        AND NOT EXISTS (SELECT FROM "cordon".place WHERE task_id = w.task_id AND NOT finished AND (state = 'running' OR reason = 'wait') OFFSET 0)
        FOR UPDATE SKIP LOCKED));
    -- A task may have been deleted before a signal or a child's result for it committed.
    PERFORM "cordon".forget_work(ARRAY(SELECT gone FROM unnest(ids) gone WHERE NOT EXISTS (SELECT FROM "cordon".task WHERE id = gone OFFSET 0)));
    settled := (SELECT count(*) FROM unnest(ids) id WHERE NOT EXISTS (SELECT FROM "cordon".wakeup WHERE task_id = id OFFSET 0));
END $$;

CREATE FUNCTION cordon.share_frames(wanted text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    shared bigint;
BEGIN
    SELECT id INTO shared FROM "cordon".stack_frames
    WHERE hashtextextended(frames, 0) = hashtextextended(wanted COLLATE "C", 0) AND frames = wanted COLLATE "C"
    LIMIT 1 FOR KEY SHARE SKIP LOCKED;
    IF NOT FOUND THEN
        INSERT INTO "cordon".stack_frames (frames) VALUES (wanted) RETURNING id INTO shared;
    END IF;
    RETURN shared;
END $$;

CREATE FUNCTION cordon.share_replacement(new_task bigint, outcome integer, new_batch text) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    old_task  bigint := new_task;
    old_batch text;
BEGIN
    IF outcome = 0 THEN
        -- A cancelled or deleted task does not count. Once it has ended, upkeep may delete its row in `cancellation` at any time.
        SELECT max(replaced_id) INTO old_task FROM "cordon".replacement r
        WHERE task_id = new_task AND NOT EXISTS (SELECT FROM "cordon".cancellation WHERE task_id = r.replaced_id)
          AND (SELECT state <> 'cancelled' FROM "cordon".place WHERE task_id = r.replaced_id);
    END IF;
    SELECT name INTO old_batch FROM "cordon".batch
    WHERE id = (SELECT batch_id FROM "cordon".member WHERE task_id = old_task) AND ended_at IS NULL;
    IF old_task IS NULL OR old_batch IS NULL AND new_batch IS NULL THEN
        RETURN;
    END IF;
    UPDATE "cordon".task SET shared = true
    WHERE id = new_task AND NOT shared AND (old_batch IS DISTINCT FROM new_batch OR (SELECT shared FROM "cordon".task WHERE id = old_task));
    IF outcome = 2 AND old_batch IS NULL THEN
        DELETE FROM "cordon".member WHERE task_id = new_task;
        PERFORM "cordon".join_batch(new_batch, ARRAY[new_task]);
    ELSIF outcome = 0 AND new_batch IS NULL
        -- Only the first replacement joins, or enqueues from outside could keep the batch open for ever.
        AND NOT (SELECT shared FROM "cordon".task WHERE id = old_task) AND "cordon".hold_batch(old_batch)
    THEN
        PERFORM "cordon".join_batch(old_batch, ARRAY[new_task]);
    END IF;
END $$;

CREATE FUNCTION cordon.signal(task_id bigint, name text, value text) RETURNS boolean
    LANGUAGE plpgsql
    AS $_$
DECLARE
    stored boolean;
BEGIN
    IF name IS NULL OR name !~ '^[A-Za-z0-9_.:/-]{1,100}$' THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'Signal name %s is not valid. Use 1 to 100 ASCII letters, digits and _ . : / -', coalesce(to_json(left(name, 60)), 'null'));
    ELSIF octet_length(value) > 1048576 THEN
        RAISE program_limit_exceeded USING MESSAGE = format(
            'Signal "%s" is %s bytes; the limit is 1048576 bytes. Store the data elsewhere, and pass a reference to it.', name, octet_length(value));
    ELSIF value IS NULL OR json_typeof(value::json) = 'null' THEN
        RAISE invalid_parameter_value USING MESSAGE = format('The value of signal "%s" is null. Pass JSON text, such as ''{}''.', name);
    END IF;
    stored := "cordon".put_signal(task_id, name, convert_to(value, 'UTF8'), true);
    IF stored IS NULL THEN
        RAISE program_limit_exceeded USING MESSAGE = format(
            'Task %s has 1000 signals that it has not read, which is the limit. Check that its handler awaits them by these names.', task_id);
    END IF;
    RETURN stored;
END $_$;

CREATE FUNCTION cordon.signal(task_id bigint, name text, value json) RETURNS boolean
    LANGUAGE sql
    RETURN cordon.signal(task_id, name, (value)::text);

CREATE FUNCTION cordon.signal(task_id bigint, name text, value jsonb) RETURNS boolean
    LANGUAGE sql
    RETURN cordon.signal(task_id, name, (value)::text);

CREATE FUNCTION cordon.start_replacements(ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    link    record;
    started integer := 0;
BEGIN
    -- This is called for every group of successes, and there are seldom any replacements.
    IF NOT EXISTS (SELECT FROM "cordon".replacement WHERE replaced_id > 0) THEN
        RETURN 0;
    END IF;
    FOR link IN
        SELECT task_id, replaced_id FROM "cordon".replacement
        WHERE replaced_id BETWEEN (SELECT min(id) FROM unnest(ids) id) AND (SELECT max(id) FROM unnest(ids) id)
          AND array_position(ids, replaced_id) > 0
        FOR UPDATE SKIP LOCKED
    LOOP
        CONTINUE WHEN EXISTS (SELECT FROM "cordon".place WHERE task_id = link.replaced_id AND NOT finished)
                   OR EXISTS (SELECT FROM "cordon".stuck_run WHERE task_id = link.replaced_id);
        PERFORM FROM "cordon".waiting WHERE task_id = link.task_id FOR UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND AND EXISTS (SELECT FROM "cordon".waiting WHERE task_id = link.task_id);
        DELETE FROM "cordon".replacement WHERE task_id = link.task_id AND replaced_id = link.replaced_id;
        PERFORM "cordon".inherit_interruptions(link.task_id, link.replaced_id);
        CONTINUE WHEN EXISTS (SELECT FROM "cordon".replacement WHERE task_id = link.task_id);
        IF "cordon".make_ready(ARRAY(SELECT task_id FROM "cordon".waiting WHERE task_id = link.task_id AND lane = 'backlog')) > 0 THEN
            started := started + 1;
        ELSE
            UPDATE "cordon".waiting SET parked = false WHERE task_id = link.task_id;
        END IF;
    END LOOP;
    RETURN started;
END $$;

CREATE FUNCTION cordon.start_runs(worker bigint, claim_number bigint, admission_number bigint, rows tid[], ahead_ids bigint[], with_payloads boolean, OUT tasks bigint[], OUT kinds text[], OUT payloads bytea[], OUT traces text[], OUT bytes bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$ BEGIN
    WITH from_ready AS (
        DELETE FROM "cordon".ready WHERE ctid = ANY (ARRAY(SELECT ctid FROM "cordon".ready WHERE ctid = ANY (rows) FOR UPDATE SKIP LOCKED))
        RETURNING task_id, run_at, payload_bytes, attempts, 0 AS interruptions, 'backlog' AS lane, queue, kind, trouble, flow
    ), from_waiting AS (
        DELETE FROM "cordon".waiting WHERE task_id = ANY (ahead_ids)
        RETURNING task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow
    ), started AS (
        INSERT INTO "cordon".running
            (worker_id, claim, admission, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow)
        SELECT worker, claim_number, admission_number, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind,
               trouble, CASE WHEN admission_number > 0 THEN flow END
        FROM (TABLE from_ready UNION ALL TABLE from_waiting) moved
        RETURNING task_id, flow, payload_bytes, attempts, interruptions, kind
    )
    SELECT array_agg(ARRAY[task_id, flow, payload_bytes, attempts, interruptions, salt, "cordon".micros(fire_time - 'epoch'),
                           -- Each bound is read once, and spares nearly every task a lookup.
                           CASE WHEN task_id <= (SELECT max(task_id) FROM "cordon".step)
                                THEN EXISTS (SELECT FROM "cordon".step WHERE task_id = started.task_id OFFSET 0)::integer END,
                           CASE WHEN task_id <= (SELECT max(task_id) FROM "cordon".deadline)
                                THEN (SELECT "cordon".micros(at - now()) FROM "cordon".deadline WHERE task_id = started.task_id) END]),
           array_agg(kind), array_agg(payload), array_agg(trace), coalesce(sum(payload_bytes), 0)
    INTO tasks, kinds, payloads, traces, bytes
    FROM started LEFT JOIN LATERAL (
        SELECT salt, fire_time, payload, trace FROM "cordon".task WHERE with_payloads AND id = task_id OFFSET 0) loaded ON true;
END $$;

CREATE FUNCTION cordon.steps_of(task bigint) RETURNS SETOF cordon.step
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    RETURN QUERY SELECT * FROM "cordon".step WHERE task_id = task AND name <> '';
END $$;

CREATE FUNCTION cordon.succeed(bigint, bigint[], OUT passed integer, OUT queues text[], OUT kinds text[]) RETURNS record
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION cordon.succeed(worker bigint, ids bigint[], claims bigint[], OUT queues text[], OUT kinds text[], OUT resumed integer) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    done_ids bigint[];
    gone_ids bigint[];
    first_id bigint;
    last_id  bigint;
    has      record;
BEGIN
    WITH done AS (
        DELETE FROM "cordon".running r
        WHERE task_id = ANY (ids) AND worker_id = worker
          -- IS TRUE keeps this a hash table lookup, which the planner would otherwise turn into a join.
          AND ((task_id, claim) IN (SELECT unnest(ids), unnest(claims))) IS TRUE
          AND EXISTS (SELECT FROM "cordon".worker w WHERE w.id = succeed.worker AND death_id IS NULL)
        RETURNING task_id, run_at, payload_bytes, attempts, queue, kind,
            CASE WHEN EXISTS (SELECT FROM "cordon".kind WHERE retained_for = '0')  -- checked once, to avoid a lookup for each run
                  AND EXISTS (SELECT FROM "cordon".kind WHERE retained_for = '0' AND name = r.kind OFFSET 0)
                 THEN (SELECT unique_key IS NULL FROM "cordon".task WHERE id = task_id) END AS gone
    ), kept AS (
        INSERT INTO "cordon".ended (task_id, run_at, payload_bytes, attempts, interruptions, state, queue, kind)
        SELECT task_id, run_at, payload_bytes, least(attempts, 2147483646) + 1, 0, 'succeeded', queue, kind FROM done
        WHERE gone IS NOT TRUE
    )
    SELECT array_agg(queue), array_agg(kind), array_agg(task_id), array_agg(task_id) FILTER (WHERE gone), min(task_id), max(task_id)
    INTO queues, kinds, done_ids, gone_ids, first_id, last_id FROM done;

    -- Checking the range of ids first usually avoids a lookup for each task.
    SELECT EXISTS (SELECT FROM "cordon".checkpoint WHERE task_id BETWEEN first_id AND last_id) AS checkpoints,
           EXISTS (SELECT FROM "cordon".schedule WHERE task_id BETWEEN first_id AND last_id) AS ticks,
           EXISTS (SELECT FROM "cordon".member WHERE task_id BETWEEN first_id AND last_id) AS members,
           EXISTS (SELECT FROM "cordon".child WHERE task_id BETWEEN first_id AND last_id) AS children,
           EXISTS (SELECT FROM "cordon".deadline WHERE task_id BETWEEN first_id AND last_id) AS deadlines
    INTO has;
    IF has.checkpoints THEN
        DELETE FROM "cordon".checkpoint WHERE task_id = ANY (done_ids);
    END IF;
    IF has.ticks THEN
        PERFORM "cordon".end_ticks(done_ids);
    END IF;
    IF has.members THEN
        PERFORM "cordon".count_in_batches(done_ids, 1, 0, 0);
        INSERT INTO "cordon".tally (batch_id, total, succeeded, failed, cancelled, counts)
        SELECT batch_id, 0, 0, 0, 0, "cordon".sum_counts(array_agg(counts))
        FROM "cordon".step s, LATERAL (SELECT batch_id FROM "cordon".member WHERE task_id = s.task_id OFFSET 0) m
        WHERE EXISTS (SELECT FROM "cordon".step WHERE task_id BETWEEN first_id AND last_id)
          AND task_id = ANY (done_ids) AND name = '' AND counts IS NOT NULL GROUP BY batch_id;
    END IF;
    IF has.children THEN
        INSERT INTO "cordon".child_result (parent_id, task_id, ended_at, result)
        SELECT parent_id, task_id, statement_timestamp(), (SELECT value FROM "cordon".step WHERE task_id = c.task_id AND name = '')
        FROM "cordon".child c WHERE task_id = ANY (done_ids);
        resumed := "cordon".wake_parents(done_ids);
    END IF;
    IF has.deadlines THEN
        DELETE FROM "cordon".deadline WHERE task_id = ANY (done_ids);
    END IF;
    IF gone_ids IS NOT NULL THEN
        PERFORM "cordon".forget(gone_ids);
    END IF;
END $$;

CREATE FUNCTION cordon.sum_counts(parts jsonb[]) RETURNS jsonb
    LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN
    RETURN (SELECT jsonb_object_agg(key, total) FROM (
        SELECT key, greatest(least(sum(value::numeric), 9223372036854775807), -9223372036854775807) AS total
        FROM unnest(parts) part, jsonb_each(part) GROUP BY key) by_name);
END $$;

CREATE FUNCTION cordon.take_key(names text[], wanted text, taker bigint, hold interval, to_change boolean) RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    taken  integer;
    holder bigint;
BEGIN
    INSERT INTO "cordon".task_key (task_id, held_for, kind, key)
    SELECT taker, hold, name, wanted FROM unnest(names) name ORDER BY name
    ON CONFLICT (kind, key) DO NOTHING;
    GET DIAGNOSTICS taken = ROW_COUNT;
    IF taken = cardinality(names) THEN
        RETURN NULL;
    END IF;
    holder := "cordon".key_holder(names, wanted, taker);
    IF holder IS NULL OR to_change THEN
        INSERT INTO "cordon".task_key AS k (task_id, held_for, kind, key)
        SELECT taker, hold, name, wanted FROM unnest(names) name ORDER BY name
        ON CONFLICT (kind, key) DO UPDATE SET task_id = k.task_id;
        holder := "cordon".key_holder(names, wanted, taker);
    END IF;
    IF holder IS NOT NULL THEN
        DELETE FROM "cordon".task_key WHERE task_id = taker;
        RETURN holder;
    END IF;
    IF to_change THEN
        UPDATE "cordon".task SET replaced = true WHERE id = ANY (ARRAY(
            SELECT task_id FROM "cordon".task_key k WHERE kind = ANY (names) AND key = wanted
            AND (SELECT state = 'failed' FROM "cordon".ended WHERE task_id = k.task_id)));
    END IF;
    UPDATE "cordon".task_key SET task_id = taker, held_for = hold WHERE kind = ANY (names) AND key = wanted;
    RETURN NULL;
END $$;

CREATE FUNCTION cordon.turn(flow bigint) RETURNS xid8
    LANGUAGE sql STABLE
    RETURN CASE flow WHEN 0 THEN pg_current_xact_id() ELSE '0'::xid8 END;

CREATE FUNCTION cordon.waiting_rank(priority smallint, interruptions integer) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN CASE interruptions WHEN 0 THEN (0 - priority) ELSE '-40000'::integer END;

CREATE FUNCTION cordon.waiting_state(run_at timestamp with time zone, reason text, parked boolean) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN ((run_at > now()) AND (reason = 'quarantine'::text)) THEN 'quarantined'::text WHEN ((run_at > now()) OR parked) THEN 'delayed'::text ELSE 'ready'::text END;

CREATE FUNCTION cordon.wake() RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    now_ms bigint := extract(epoch FROM clock_timestamp()) * 1000;
BEGIN
    IF abs(now_ms - coalesce(pg_sequence_last_value('"cordon".woken_at'), 0)) >= 10 THEN
        PERFORM setval('"cordon".woken_at', now_ms), pg_notify("cordon".wake_channel(), '');
    END IF;
END $$;

CREATE SEQUENCE cordon.woken_at
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE FUNCTION cordon.wake_channel() RETURNS text
    LANGUAGE sql STABLE
    RETURN ('cordon_wake_'::text || (('cordon.woken_at'::regclass)::oid)::text);

CREATE FUNCTION cordon.wake_parents(ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    parents bigint[] := ARRAY(SELECT DISTINCT parent_id FROM "cordon".child WHERE task_id = ANY (ids));
BEGIN
    IF parents = '{}' THEN
        RETURN 0;
    END IF;
    INSERT INTO "cordon".wakeup (task_id) SELECT unnest(parents);
    RETURN "cordon".resume(parents);
END $$;

CREATE FUNCTION version_2.add_counts(task bigint, amounts jsonb) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    INSERT INTO "version_2".tally (batch_id, total, succeeded, failed, cancelled, counts)
    SELECT batch_id, 0, 0, 0, 0, amounts FROM "version_2".member WHERE task_id = task AND amounts IS NOT NULL;
END $$;

CREATE FUNCTION version_2.add_events(task_ids bigint[], types text[], messages text[], traces text[], frames_numbers integer[], distinct_frames text[], by_worker text, to_trim bigint[], kept integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    frames_ids bigint[] := ARRAY(SELECT "version_2".share_frames(frames) FROM unnest(distinct_frames) frames);
    -- Checking the range of ids first often avoids a lookup for each task.
    had_events boolean := EXISTS (
        SELECT FROM "version_2".event
        WHERE task_id BETWEEN (SELECT min(task) FROM unnest(to_trim) task) AND (SELECT max(task) FROM unnest(to_trim) task));
BEGIN
    INSERT INTO "version_2".event (task_id, type, message, stack_trace, frames_id, worker)
    SELECT unnest(task_ids), unnest(types), unnest(messages), unnest(traces), frames_ids[unnest(frames_numbers)], by_worker;
    IF had_events THEN
        DELETE FROM "version_2".event WHERE ctid = ANY (ARRAY(
            SELECT older.ctid FROM unnest(to_trim) task, LATERAL (
                SELECT ctid FROM "version_2".event WHERE task_id = task ORDER BY id DESC OFFSET kept) older));
    END IF;
END $$;

CREATE FUNCTION version_2.are_held_up(batch bigint, tasks bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    IF NOT EXISTS (SELECT FROM "version_2".kind WHERE key_order = 'strict') OR EXISTS (
        SELECT FROM "version_2".running r WHERE batch = (SELECT batch_id FROM "version_2".member WHERE task_id = r.task_id))
    THEN
        RETURN false;
    END IF;
    RETURN tasks <= (
        SELECT count(*) FROM "version_2".blocked_flow blocked, unnest(blocked.names) name, LATERAL (
            SELECT task_id FROM "version_2".ready
            WHERE "version_2".digest(queue, kind) = "version_2".digest(blocked.queue, name) AND flow = blocked.flow OFFSET 0
        ) behind
        WHERE behind.task_id > blocked.blocker AND batch = (SELECT batch_id FROM "version_2".member WHERE task_id = behind.task_id));
END $$;

CREATE TABLE version_2.ready (
    task_id bigint NOT NULL,
    xid xid8 DEFAULT pg_current_xact_id() NOT NULL,
    flow bigint DEFAULT 0 NOT NULL,
    run_at timestamp with time zone NOT NULL,
    payload_bytes integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    priority smallint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb,
    arrived xid8 DEFAULT pg_current_xact_id()
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE FUNCTION version_2.arrivals(seen pg_snapshot) RETURNS SETOF version_2.ready
    LANGUAGE sql STABLE
    AS $$
    SELECT * FROM "version_2".ready WHERE arrived >= pg_snapshot_xmax(seen) AND arrived < pg_snapshot_xmax(pg_current_snapshot())
    UNION ALL
    SELECT * FROM "version_2".ready WHERE arrived = ANY (pg_current_xact_id_if_assigned() || ARRAY(
        SELECT open FROM pg_snapshot_xip(seen) open WHERE pg_visible_in_snapshot(open, pg_current_snapshot())))
$$;

CREATE TABLE version_2.step (
    task_id bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    due_at timestamp with time zone,
    child_id bigint,
    number integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    state text NOT NULL,
    signals text[],
    signal text,
    children_of text COLLATE pg_catalog."C",
    counts jsonb,
    value bytea
);

CREATE FUNCTION version_2.await(worker bigint, task bigint, claim bigint, wait_name text, wait_number integer, wait_type text, timeout interval, wanted text[], of_step text) RETURNS version_2.step
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    wait    "version_2".step;
    reached timestamptz := clock_timestamp();
    ended_by bigint;
BEGIN
    PERFORM "version_2".fence(worker, task, claim);
    SELECT * INTO wait FROM "version_2".step WHERE task_id = task AND name = wait_name AND type = wait_type;
    IF wait.state = 'done' AND (of_step IS NULL OR "version_2".awaited(wait) IS NOT NULL) THEN
        RETURN wait;
    END IF;
    wait := ROW(task, coalesce(wait.started_at, reached), NULL, coalesce(wait.due_at, reached + timeout), wait.child_id, wait_number,
                wait_name, wait_type, 'waiting', wanted, NULL, of_step, NULL, NULL);
    ended_by := "version_2".awaited(wait);
    IF ended_by IS NOT NULL OR wait.due_at <= reached THEN
        wait.state := 'done';
        wait.ended_at := reached;
        IF wait_type = 'signal' THEN
            DELETE FROM "version_2".signal WHERE task_id = task AND id = ended_by RETURNING name, value INTO wait.signal, wait.value;
        ELSIF wait_type = 'any_child' THEN
            wait.child_id := ended_by;
        END IF;
    ELSE
        UPDATE "version_2".step SET state = 'interrupted' WHERE task_id = task AND state = 'waiting' AND name <> wait_name;
    END IF;
    DELETE FROM "version_2".step WHERE task_id = task AND name = wait_name;
    INSERT INTO "version_2".step SELECT wait.*;
    RETURN wait;
END $$;

CREATE FUNCTION version_2.awaited(wait version_2.step) RETURNS bigint
    LANGUAGE plpgsql
    AS $$ BEGIN
    CASE wait.type
    WHEN 'signal' THEN
        RETURN (SELECT id FROM "version_2".signal WHERE task_id = wait.task_id AND name = ANY (wait.signals) AND sent_at <= wait.due_at
                ORDER BY id LIMIT 1);
    WHEN 'all_children' THEN
        -- The newest child is the likeliest to be unfinished, so this seldom reads more than one.
        RETURN CASE WHEN NOT EXISTS (
            SELECT FROM (SELECT task_id FROM "version_2".child WHERE parent_id = wait.task_id AND step = wait.children_of
                         ORDER BY task_id + 0 DESC OFFSET 0) c
            WHERE EXISTS (SELECT FROM "version_2".place WHERE task_id = c.task_id AND NOT finished OFFSET 0)) THEN 0 END;
    WHEN 'any_child' THEN
        IF wait.child_id IS NOT NULL THEN
            RETURN (SELECT task_id FROM "version_2".child_status WHERE task_id = wait.child_id AND finished);
        END IF;
        RETURN (SELECT task_id FROM "version_2".child_status
                WHERE parent_id = wait.task_id AND step = wait.children_of AND finished AND task_id NOT IN (
                    SELECT child_id FROM "version_2".step WHERE task_id = wait.task_id AND children_of = wait.children_of AND child_id > 0)
                ORDER BY ended_at NULLS FIRST, task_id LIMIT 1);
    ELSE
        RETURN NULL;
    END CASE;
END $$;

CREATE FUNCTION version_2.begin_children(worker bigint, task bigint, claim bigint, step_name text, step_number integer) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    PERFORM "version_2".fence(worker, task, claim);
    DELETE FROM "version_2".step WHERE task_id = task AND name = step_name AND state <> 'done';
    INSERT INTO "version_2".step (task_id, name, number, type, state, started_at, ended_at)
    VALUES (task, step_name, step_number, 'children', 'done', clock_timestamp(), clock_timestamp()) ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;

CREATE FUNCTION version_2.cancel_late_members(most integer) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    pending record;
    page    bigint[];
    checked integer := 0;
BEGIN
    WHILE checked < most LOOP
        SELECT batch_id, before_task INTO pending FROM "version_2".batch_cancellation WHERE batch_id > 0 LIMIT 1 FOR UPDATE SKIP LOCKED;
        EXIT WHEN NOT FOUND;
        -- The row comparison and the order fit only member_by_batch.
        page := ARRAY(
            SELECT task_id FROM "version_2".member
            WHERE batch_id >= pending.batch_id AND (batch_id, task_id) < (pending.batch_id, pending.before_task)
            ORDER BY batch_id DESC, task_id DESC LIMIT most - checked);
        INSERT INTO "version_2".cancellation (task_id)
        SELECT member_id FROM unnest(page) member_id
        WHERE (SELECT NOT finished AND NOT cancelled FROM "version_2".place WHERE task_id = member_id)
          AND NOT (SELECT shared FROM "version_2".task WHERE id = member_id);
        checked := checked + cardinality(page);
        IF checked < most THEN
            DELETE FROM "version_2".batch_cancellation WHERE batch_id = pending.batch_id;
            checked := checked + 1;
        ELSE
            UPDATE "version_2".batch_cancellation SET before_task = page[cardinality(page)] WHERE batch_id = pending.batch_id;
        END IF;
    END LOOP;
    RETURN checked;
END $$;

CREATE FUNCTION version_2.cancel_trees(roots bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    marked bigint[] := ARRAY(
        WITH RECURSIVE tree AS (
            SELECT unnest(roots) AS id
            UNION
            SELECT c.task_id FROM tree, LATERAL (SELECT task_id FROM "version_2".child WHERE parent_id = tree.id OFFSET 0) c
            WHERE NOT EXISTS (SELECT FROM "version_2".ended WHERE task_id = tree.id AND state = 'succeeded' OFFSET 0)

        )
        SELECT id FROM tree WHERE (SELECT NOT finished AND NOT cancelled FROM "version_2".place WHERE task_id = id) ORDER BY id);
BEGIN
    INSERT INTO "version_2".cancellation (task_id) SELECT unnest(marked);
    INSERT INTO "version_2".event (task_id, type, message) SELECT unnest(marked), 'cancelled', 'Cancelled, since the task that caused it no longer needs it.';
    RETURN marked;
END $$;

CREATE FUNCTION version_2.choose_tasks(k version_2.limits, cursors version_2.claim_cursor[], permits jsonb, most integer, demand version_2.claim_demand, seen pg_snapshot, OUT ids bigint[], OUT numbers integer[], OUT rows tid[], OUT bytes bigint, OUT more boolean, OUT fits boolean, OUT quick boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    merged  boolean := k.name IS NULL;
    ordered boolean := k.key_order <> 'any';
    aliases text[] := array_remove(k.names, k.name);
    last    "version_2".claim_cursor := cursors[cardinality(cursors)];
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
                           xmax = 0 OR EXISTS (SELECT FROM "version_2".ready WHERE ctid = r.ctid FOR UPDATE SKIP LOCKED) AS free
                    FROM "version_2".ready r
                    WHERE "version_2".digest(queue, kind) = c.digest AND flow = c.flow
                      AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.task_id) AND 0 - priority <= c.last_rank
                    ORDER BY 0 - priority, xid, task_id + 0 OFFSET 0) from_cursor
                WHERE free OR ordered AND c.flow > 0
                -- One task past the depth shows where the unread ones begin.
                LIMIT CASE WHEN depth = 0 THEN 0 ELSE least(depth + 1, most, "version_2".permits_of(c.flow, permits, k.per_key)) END) first
        ) r ON true
        WHERE CASE
            -- An earlier task may have stopped running between the snapshots of lock_requeued and of `permits`.
            WHEN number < 0 AND ordered AND flow > 0 THEN NOT "version_2".is_behind(c.task_id, flow, demand.queue, k.names, k.names, k.key_order)
            WHEN place IS NULL THEN depth = 0
            -- In an ordered flow, an earlier task may be locked, may have just arrived before the cursor, or may not be ready.
            WHEN ordered AND flow > 0 THEN free
                AND r.task_id <= coalesce(((SELECT "version_2".first_arrivals(seen, demand.queue, k.name)) ->> flow::text)::bigint, r.task_id)
                AND NOT EXISTS (SELECT FROM "version_2".earlier_tasks(r.task_id, flow, demand.queue, k.names, aliases, k.key_order))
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

CREATE FUNCTION version_2.claim(worker bigint, claim_number bigint, succeeded_ids bigint[], succeeded_claims bigint[], seen pg_snapshot, arrival_limit integer, insist boolean, demands version_2.claim_demand[], groups version_2.claim_group[], cursors version_2.claim_cursor[], plain_kinds text[], payload_limit bigint, start_within interval, INOUT conditions_hash bigint, OUT alive boolean, OUT succeeded integer, OUT snapshot pg_snapshot, OUT conditions text[], OUT arrivals text[], OUT outcomes bigint[], OUT ids bigint[], OUT numbers integer[], OUT tasks bigint[], OUT kinds text[], OUT payloads bytea[], OUT traces text[], OUT heads bigint[]) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    changes      record;
    g            "version_2".claim_group;
    cursors_used integer := 0;
    has_lock     boolean := false;
BEGIN
    -- This lock delays the worker's recovery until the commit. A claim that does nothing takes none, and so writes nothing.
    IF succeeded_ids <> '{}' THEN
        alive := "version_2".lock_worker(worker);
        succeeded := "version_2".record_successes(worker, succeeded_ids, succeeded_claims);
    END IF;
    changes := "version_2".claim_changes(worker, seen, arrival_limit, insist, demands, cursors, conditions_hash);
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
            demand      "version_2".claim_demand := demands[g.demand];
            own         "version_2".claim_cursor[] := cursors[cursors_used + 1:cursors_used + g.cursors];
            most        integer := least(g.most, demand.room);
            more        boolean := false;
            count       integer := 0;
            taken       integer := 0;
            k           "version_2".limits;
            admission   bigint;
            admitted_at timestamptz;
            ahead       "version_2".claim_cursor[];
            suspects    bigint[];
            permits     jsonb;
            opens_in    bigint;
            allowed     record;
            chosen      record;
            started     record;
        BEGIN
            cursors_used := cursors_used + g.cursors;
            IF g.kind IS NOT NULL AND most > 0 THEN
                k := "version_2".limits_of(g.kind);
                IF "version_2".enter_gate(k.names, NOT k.any_limit, NOT has_lock) THEN
                    has_lock := true;
                    admission := nextval('"version_2".admission');
                    admitted_at := clock_timestamp();
                ELSE
                    -- Waiting for a second lock could deadlock, so the next call waits for this one.
                    EXIT WHEN has_lock;
                    most := 0;
                END IF;
            END IF;
            IF changes.any_requeued AND most > 0 THEN
                SELECT * INTO ahead, suspects FROM "version_2".lock_requeued(demand, k, plain_kinds);
            END IF;
            IF k.any_limit AND most > 0 THEN
                allowed := "version_2".permits(k, CASE WHEN k.key_rate_starts > 0 THEN "version_2".flows_of(ahead || own) END, suspects,
                                          admitted_at, start_within, g.counted_from);
                permits := allowed.permits;
                opens_in := "version_2".micros(allowed.opens_at - admitted_at);
                g.counted_from := least(allowed.counted_from, admission);
                most := least(most, (permits ->> '-1')::integer);
            END IF;
            -- Holds are read after the permits, since a snooze frees a permit in the commit that holds its key.
            IF g.kind IS NOT NULL AND most > 0 THEN
                IF EXISTS (SELECT FROM "version_2".key_hold WHERE until > now()) THEN
                    allowed := "version_2".holds(k.names, "version_2".flows_of(ahead || own));
                    permits := coalesce(permits || allowed.permits, permits, allowed.permits);
                    opens_in := least(opens_in, "version_2".micros(allowed.opens_at - now()));
                END IF;
                IF ahead IS NOT NULL AND (k.any_limit OR permits IS NOT NULL) THEN
                    -- They use permits, so the backlog is left to the next call.
                    ahead := "version_2".permitted(ahead, permits, k.per_key);
                    more := ahead IS NOT NULL;
                    own := CASE WHEN ahead IS NULL THEN own END;
                END IF;
            END IF;

            IF most > 0 THEN
                chosen := "version_2".choose_tasks(k, ahead || own, permits, most, demand, seen);
                more := chosen.fits AND (more OR chosen.more);
                IF chosen.ids IS NOT NULL THEN
                    count := cardinality(chosen.ids);
                    alive := coalesce(alive, "version_2".lock_worker(worker));
                    EXIT WHEN NOT alive;
                    started := "version_2".start_runs(worker, claim_number, admission, chosen.rows,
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
                        PERFORM "version_2".count_starts(k, ARRAY(SELECT unnest(started.tasks[:][2:2])), admitted_at,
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
                    heads := heads || "version_2".cursor_heads(own, permits);
                END IF;
            END IF;
            outcomes := outcomes || ARRAY[[more::integer, count, demand.slots, demand.room, g.counted_from, opens_in]];
            EXIT WHEN more;
        END;
    END LOOP;
END $$;

CREATE FUNCTION version_2.claim_changes(worker bigint, seen pg_snapshot, arrival_limit integer, insist boolean, demands version_2.claim_demand[], cursors version_2.claim_cursor[], INOUT conditions_hash bigint, OUT snapshot pg_snapshot, OUT conditions text[], OUT arrivals text[], OUT any_requeued boolean, OUT outdated boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    any_arrived boolean;
BEGIN
    SELECT pg_current_snapshot(), EXISTS (SELECT FROM "version_2".arrivals(seen)), bool_or(queue <> '' AND name <> ''),
           array_agg(ARRAY[what, queue, name] ORDER BY what, queue, name)
    INTO snapshot, any_arrived, any_requeued, conditions FROM "version_2".claim_condition c
    WHERE queue = '' OR name = ''
       OR EXISTS (SELECT FROM "version_2".worker w WHERE w.id = worker AND c.name COLLATE "default" = ANY (w.kinds) OFFSET 0);
    IF pg_snapshot_xmax(snapshot) < pg_snapshot_xmax(seen) THEN
        arrivals := NULL;
    ELSIF NOT any_arrived THEN
        arrivals := '{}';
    ELSE
        WITH by_transaction AS MATERIALIZED (
            SELECT queue, kind, flow, priority, ARRAY[0 - priority, xid::text::bigint, min(task_id)] AS position, count(*) AS tasks
            FROM (SELECT * FROM "version_2".arrivals(seen) LIMIT arrival_limit) arrival GROUP BY queue, kind, flow, priority, xid
        ), first AS MATERIALIZED (
            SELECT queue, kind, "version_2".digest(queue, kind) AS digest, flow, min(position) AS position FROM by_transaction
            WHERE (queue IN (SELECT unnest(w.queues) FROM "version_2".worker w WHERE w.id = worker)) IS TRUE
              AND (kind IN (SELECT unnest(w.kinds) FROM "version_2".worker w WHERE w.id = worker)) IS TRUE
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

CREATE FUNCTION version_2.complete(worker bigint, task bigint, claim bigint) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$ BEGIN
    PERFORM "version_2".mark_transaction(worker), "version_2".mark_transaction(worker # task);
    INSERT INTO "version_2".completed_run (worker_id, task_id, claimed_at, payload_bytes, alone, lane, queue, kind)
    SELECT worker, task, claimed_at, payload_bytes, alone, lane, queue, kind FROM "version_2".running WHERE task_id = task;
    IF ("version_2".succeed(worker, ARRAY[task], ARRAY[claim])).kinds IS NULL THEN
        PERFORM "version_2".fence(worker, task, claim);  -- raises the error
    END IF;
    RETURN pg_current_xact_id();
END $$;

CREATE FUNCTION version_2.count_in_batches(ids bigint[], succeeded integer, failed integer, cancelled integer) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    INSERT INTO "version_2".tally (batch_id, total, succeeded, failed, cancelled)
    SELECT batch_id, 0, count(*) * succeeded, count(*) * failed, count(*) * cancelled
    FROM "version_2".member WHERE task_id = ANY (ids) GROUP BY batch_id;
END $$;

CREATE FUNCTION version_2.count_starts(k version_2.limits, flows bigint[], at timestamp with time zone, late interval) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    rate_name text := "version_2".first_name(k.names);
BEGIN
    INSERT INTO "version_2".rate (flow, kind, expires_at, counts, untils)
    SELECT started.flow, rate_name, merged.* FROM (
        SELECT -1 AS flow, cardinality(flows) AS starts, k.rate_period AS period WHERE k.rate_starts > 0
        UNION ALL
        SELECT flow, count(*), k.key_rate_period FROM unnest(flows) flow WHERE k.key_rate_starts > 0 AND flow > 0 GROUP BY flow
    ) started, LATERAL (
        SELECT max(until), array_agg(count ORDER BY until), array_agg(until ORDER BY until) FROM (
            SELECT sum(count)::integer AS count, max(until) AS until FROM (
                SELECT count, until FROM "version_2".rate r, unnest(counts, untils) AS stored (count, until)
                WHERE r.kind = rate_name AND r.flow = started.flow AND until > at
                UNION ALL
                SELECT starts, at + period + late) each_group
            GROUP BY floor(extract(epoch FROM until) * 1000)::bigint / greatest(1, (extract(epoch FROM period) * 1000)::bigint / 32)
        ) by_slice) merged
    ON CONFLICT (kind, flow) DO UPDATE SET expires_at = excluded.expires_at, counts = excluded.counts, untils = excluded.untils;
END $$;

CREATE FUNCTION version_2.create_batch(new_name text, retention interval, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea) RETURNS boolean
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "version_2".batch
        (name, retained_for, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload)
    SELECT new_name, retention, new_queue, new_kind, new_priority, new_flow_key, new_payload
    WHERE NOT EXISTS (SELECT FROM "version_2".batch WHERE name = new_name) ON CONFLICT (name) DO NOTHING;
    RETURN FOUND;
END $$;

CREATE FUNCTION version_2.cursor_heads(cursors version_2.claim_cursor[], permits jsonb) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$ BEGIN
    RETURN ARRAY(
        SELECT ARRAY[c.number, head.rank, head.xid::text::bigint, head.task_id]
        FROM unnest(cursors) c LEFT JOIN LATERAL (
            SELECT 0 - priority AS rank, xid, task_id FROM "version_2".ready
            WHERE "version_2".digest(queue, kind) = c.digest AND flow = c.flow
              AND (0 - priority, xid, task_id + 0) >= (c.rank, c.xid, c.task_id) AND 0 - priority <= c.last_rank
            ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1) head ON true
        WHERE depth > 0 AND "version_2".permits_of(c.flow, permits, NULL) IS DISTINCT FROM 0);
END $$;

CREATE FUNCTION version_2.declare_schedule(text, text, interval, text, text, interval, integer, text, text, smallint, text, bytea) RETURNS boolean
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION version_2.declare_schedule(new_name text, new_timing text, new_period interval, new_cron text, new_zone text, new_spread interval, new_catch_up integer, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea, new_while_open boolean) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    INSERT INTO "version_2".declaration
        (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open)
    SELECT new_name, new_timing, new_period, new_cron, new_zone, new_spread,
           new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload, new_while_open
    WHERE NOT EXISTS (
        SELECT FROM "version_2".declared_schedule WHERE name = new_name
        AND (timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open)
            IS NOT DISTINCT FROM (new_timing, new_period, new_cron, new_zone, new_spread,
                                  new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload, new_while_open));
    RETURN FOUND;
END $$;

CREATE FUNCTION version_2.delete_unused_frames(most integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    locked bigint[] := ARRAY(
        SELECT id FROM "version_2".stack_frames f WHERE id > 0 AND NOT EXISTS (SELECT FROM "version_2".event WHERE frames_id = f.id OFFSET 0)
        LIMIT most FOR UPDATE SKIP LOCKED);
BEGIN
    -- A writer may have committed after the snapshot of the search and before its lock. This statement has a later snapshot.
    DELETE FROM "version_2".stack_frames f
    WHERE id = ANY (locked) AND NOT EXISTS (SELECT FROM "version_2".event WHERE frames_id = f.id OFFSET 0);
END $$;

CREATE FUNCTION version_2.digest(queue text, kind text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended((kind COLLATE "C"), hashtextextended((queue COLLATE "C"), (0)::bigint));

CREATE FUNCTION version_2.earlier_tasks(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text) RETURNS SETOF bigint
    LANGUAGE sql STABLE
    AS $$
    SELECT task_id FROM "version_2".waiting WHERE flow > 0 AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
    AND (key_order = 'strict' OR reason <> 'quarantine' OR run_at <= now())
    UNION ALL
    (SELECT task_id FROM "version_2".failed_in_flow WHERE key_order = 'strict' AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
     -- Only ended_by_flow has this order. A plan made for an empty table could otherwise read every failure.
     ORDER BY kind, task_id + 0 OFFSET 0)
    UNION ALL
    SELECT task_id FROM unnest(lines) name, LATERAL (
        SELECT task_id FROM "version_2".ready WHERE "version_2".digest(queue, kind) = "version_2".digest(in_queue, name) AND flow = in_flow
        ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1) head
    WHERE lines <> '{}' AND task_id < task
$$;

CREATE FUNCTION version_2.end_ticks(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    UPDATE "version_2".schedule
    SET task_id = NULL, revised = false, last_ended_at = statement_timestamp(),
        next_at = CASE timing WHEN 'delay' THEN statement_timestamp() + period ELSE next_at END,
        timed_at = CASE timing WHEN 'delay' THEN statement_timestamp() ELSE timed_at END,
        lane = 'backlog', suspicion = 0, interruptions = 0, cools_until = NULL, trouble = NULL
    WHERE task_id = ANY (ids);
END $$;

CREATE FUNCTION version_2.end_transactions(mark bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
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

CREATE FUNCTION version_2.enqueue(kind text, payload text, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text, deadline timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
DECLARE
    put     record;
    stored  record;
    cap     integer;
    problem text;
BEGIN
    SELECT k.queue, k.names, k.max_payload_bytes, k.max_running_per_key, k.key_rate_starts, k.key_order
    INTO stored FROM "version_2".kind k WHERE k.name = enqueue.kind;
    cap := coalesce(stored.max_payload_bytes, 1048576);
    queue := coalesce(queue, stored.queue, 'default');
    priority := coalesce(priority, 0);
    run_at := coalesce(run_at, statement_timestamp());

    IF octet_length(payload) > cap THEN
        RAISE program_limit_exceeded USING MESSAGE = format(
            'Payload of %s is %s bytes; the limit is %s bytes. Enqueue a reference or a diff, '
            'or raise maxPayloadBytes on the kind and start a worker that handles it.',
            to_json(left(kind, 100)), octet_length(payload), cap);
    END IF;
    problem := CASE
        WHEN kind IS NULL OR kind !~ '^[A-Za-z0-9_.:/-]{1,100}$' THEN format(
            'Kind name %s is not valid. Use 1 to 100 ASCII letters, digits and _ . : / -',
            coalesce(to_json(left(kind, 60)), 'null'))
        WHEN queue !~ '^[A-Za-z0-9_.:/-]{1,100}$' THEN format(
            'Queue name %s is not valid. Use 1 to 100 ASCII letters, digits and _ . : / -', to_json(left(queue, 60)))
        WHEN payload IS NULL OR json_typeof(payload::json) = 'null' THEN format(
            'Payload of "%s" is null. Pass JSON text, such as ''{}''.', kind)
        WHEN priority NOT BETWEEN -32768 AND 32767 THEN format(
            'priority is %s; it must be from -32768 to 32767.', priority)
        WHEN run_at NOT BETWEEN '1970-01-01 00:00Z' AND '9999-12-31 23:59:59Z' THEN format(
            'run_at is %s; it must be in the years 1970 to 9999.', run_at)
        WHEN deadline NOT BETWEEN '1970-01-01 00:00Z' AND '9999-12-31 23:59:59Z' THEN format(
            'deadline is %s; it must be in the years 1970 to 9999.', deadline)
        WHEN octet_length(unique_key) NOT BETWEEN 1 AND 2048 THEN format(
            'Unique key is %s bytes of UTF-8; it must be 1 to 2048. Use a hash of a longer key.', octet_length(unique_key))
        WHEN held_after_end IS NULL OR held_after_end NOT BETWEEN '0' AND '36500 days' THEN format(
            'held_after_end is %s; it must be from 0 to 100 years.', coalesce(held_after_end::text, 'null'))
        WHEN on_duplicate IS NULL OR on_duplicate NOT IN ('keep', 'replace', 'debounce') THEN format(
            'on_duplicate is %s; it must be keep, replace or debounce.', coalesce(to_json(left(on_duplicate, 60)), 'null'))
        WHEN octet_length(flow_key) NOT BETWEEN 1 AND 2048 THEN format(
            'Flow key is %s bytes of UTF-8; it must be 1 to 2048. Use a hash of a longer key.', octet_length(flow_key))
        WHEN flow_key IS NULL AND (coalesce(stored.max_running_per_key, stored.key_rate_starts) > 0 OR stored.key_order <> 'any')
            THEN format('Kind "%s" has limits or an order per key, and this task has no key. Give it one with flow_key.', kind)
        WHEN stored.key_order <> 'any' AND (priority <> 0 OR queue <> stored.queue) THEN format(
            'Tasks of "%s" run in the order of their keys, so one cannot have a priority or a queue of its own.', kind)
        WHEN batch IS NOT NULL AND NOT "version_2".hold_batch(batch) THEN format(
            'Batch %s does not exist, has ended or was cancelled, so nothing was enqueued.', to_json(left(batch, 60)))
    END;
    IF problem IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = problem;
    END IF;

    put := "version_2".put_task(
        nextval('"version_2".task_id'), queue, kind, priority::smallint, convert_to(payload, 'UTF8'), run_at,
        unique_key, coalesce(stored.names, ARRAY[kind]), extract(epoch FROM held_after_end) * interval '1 second',
        on_duplicate, flow_key, NULL);
    IF deadline IS NOT NULL THEN
        PERFORM "version_2".set_deadlines(ARRAY[put.id], ARRAY[put.outcome], ARRAY[deadline]);
    END IF;
    IF batch IS NOT NULL AND put.outcome = 0 THEN
        PERFORM "version_2".join_batch(batch, ARRAY[put.id]);
    END IF;
    IF on_duplicate <> 'keep' AND put.outcome <> 1 THEN
        PERFORM "version_2".share_replacement(put.id, put.outcome, batch);
    END IF;
    IF run_at <= statement_timestamp() THEN
        PERFORM "version_2".wake();
    END IF;
    RETURN put.id;
END $_$;

CREATE FUNCTION version_2.enqueue(kind text, payload json, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text, deadline timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS bigint
    LANGUAGE sql
    RETURN version_2.enqueue(kind, (payload)::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch, deadline);

CREATE FUNCTION version_2.enqueue(kind text, payload jsonb, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text, deadline timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS bigint
    LANGUAGE sql
    RETURN version_2.enqueue(kind, (payload)::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch, deadline);

CREATE FUNCTION version_2.enqueue_clean_ups(ids bigint[], causes text[], reasons text[]) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    enqueued integer;
BEGIN
    IF NOT EXISTS (SELECT FROM "version_2".kind WHERE clean_up_kind IS NOT NULL) THEN
        RETURN 0;
    END IF;
    INSERT INTO "version_2".clean_up (task_id, of_task, of_kind, cause, reason)
    SELECT ("version_2".put_task(
               nextval('"version_2".task_id'), coalesce((SELECT queue FROM "version_2".kind WHERE name = clean_up_kind), clean_up_queue),
               clean_up_kind, 0::smallint, payload, statement_timestamp(), key => NULL, aliases => NULL, hold => NULL,
               on_duplicate => NULL, flow_key => flow_key, trace => trace)).id,
           ended.id, kind, cause, reason
    FROM unnest(ids, causes, reasons) AS ended (id, cause, reason),
         LATERAL (SELECT kind, payload, flow_key, trace FROM "version_2".task WHERE id = ended.id OFFSET 0) t,
         LATERAL (SELECT clean_up_kind, clean_up_queue FROM "version_2".kind WHERE name = t.kind AND clean_up_kind IS NOT NULL OFFSET 0) k;
    GET DIAGNOSTICS enqueued = ROW_COUNT;
    RETURN enqueued;
END $$;

CREATE FUNCTION version_2.enter_gate(names text[], shared boolean DEFAULT false, wait boolean DEFAULT true) RETURNS boolean
    LANGUAGE plpgsql
    SET lock_timeout TO '200ms'
    AS $$
DECLARE
    class integer := '"version_2".rate'::regclass::oid::integer;
    key   integer := hashtext("version_2".first_name(names));
BEGIN
    IF NOT wait THEN
        RETURN CASE WHEN shared THEN pg_try_advisory_xact_lock_shared(class, key) ELSE pg_try_advisory_xact_lock(class, key) END;
    END IF;
    RETURN CASE WHEN shared THEN pg_advisory_xact_lock_shared(class, key) ELSE pg_advisory_xact_lock(class, key) END IS NOT NULL;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;

CREATE FUNCTION version_2.fence(bigint, bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION version_2.fence(worker bigint, task bigint, claim bigint) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    PERFORM "version_2".mark_transaction(worker), "version_2".mark_transaction(worker # task);
    PERFORM FROM "version_2".running r
    WHERE task_id = fence.task AND worker_id = fence.worker AND r.claim = fence.claim
      AND EXISTS (SELECT FROM "version_2".worker w WHERE w.id = fence.worker AND death_id IS NULL)
    FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'P0C01' USING MESSAGE = format('This run no longer owns task %s', task);
    END IF;
END $$;

CREATE FUNCTION version_2.first_arrivals(seen pg_snapshot, in_queue text, of_kind text) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN (SELECT jsonb_object_agg(flow, first) FROM (
        SELECT flow, min(task_id) AS first FROM (SELECT * FROM "version_2".arrivals(seen) OFFSET 0) arrival
        WHERE queue = in_queue AND kind = of_kind GROUP BY flow) by_flow);
END $$;

CREATE FUNCTION version_2.first_name(names text[]) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN
    IF cardinality(names) = 1 THEN
        RETURN names[1];
    END IF;
    RETURN (SELECT min(name COLLATE "C") FROM unnest(names) name);
END $$;

CREATE FUNCTION version_2.flow(key text) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN COALESCE((((('x'::text || "left"(encode(sha256(convert_to(key, 'UTF8'::name)), 'hex'::text), 15)))::bit(60))::bigint + 1), (0)::bigint);

CREATE FUNCTION version_2.flows_of(cursors version_2.claim_cursor[]) RETURNS bigint[]
    LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN
    RETURN ARRAY(SELECT flow FROM unnest(cursors));
END $$;

CREATE FUNCTION version_2.forget(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    DELETE FROM "version_2".task_key WHERE task_id = ANY (ids);
    DELETE FROM "version_2".event WHERE task_id = ANY (ids);
    DELETE FROM "version_2".checkpoint WHERE task_id = ANY (ids);
    DELETE FROM "version_2".progress WHERE task_id = ANY (ids);
    PERFORM "version_2".forget_work(ids);
    IF (SELECT max(task_id) FROM "version_2".member) >= ANY (ids) THEN
        DELETE FROM "version_2".member WHERE task_id = ANY (ids);
    END IF;
    DELETE FROM "version_2".task WHERE id = ANY (ids);
END $$;

CREATE FUNCTION version_2.forget_steps(task bigint, from_step text) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    first record;
    names text[];
    roots bigint[];
BEGIN
    SELECT number, started_at INTO first FROM "version_2".step WHERE task_id = task AND name = from_step;
    IF from_step IS NOT NULL AND NOT FOUND THEN
        RETURN '{}';
    END IF;
    DELETE FROM "version_2".checkpoint WHERE task_id = task AND changed_at >= first.started_at;
    PERFORM "version_2".add_counts(task, "version_2".sum_counts(array_agg(jsonb_build_object(key, 0 - amount::numeric))))
    FROM "version_2".step, jsonb_each(counts) AS counted (key, amount) WHERE task_id = task AND number >= coalesce(first.number, 0) AND name <> '';
    WITH forgotten AS (DELETE FROM "version_2".step WHERE task_id = task AND number >= coalesce(first.number, 0) RETURNING name)
    SELECT array_agg(name) INTO names FROM forgotten;
    WITH unlinked AS (DELETE FROM "version_2".child WHERE parent_id = task AND step = ANY (names) RETURNING task_id)
    SELECT array_agg(task_id) INTO roots FROM unlinked;
    DELETE FROM "version_2".child_result WHERE parent_id = task AND task_id = ANY (roots);
    RETURN "version_2".cancel_trees(roots);
END $$;

CREATE FUNCTION version_2.forget_work(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    first_id bigint := (SELECT min(id) FROM unnest(ids) id);
    last_id  bigint := (SELECT max(id) FROM unnest(ids) id);
BEGIN
    IF EXISTS (SELECT FROM "version_2".step WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM "version_2".signal WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM "version_2".child_result WHERE parent_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM "version_2".deadline WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM "version_2".clean_up WHERE task_id BETWEEN first_id AND last_id)
    THEN
        DELETE FROM "version_2".step WHERE task_id = ANY (ids);
        DELETE FROM "version_2".signal WHERE task_id = ANY (ids);
        DELETE FROM "version_2".child WHERE parent_id = ANY (ids);
        DELETE FROM "version_2".child_result WHERE parent_id = ANY (ids);
        DELETE FROM "version_2".deadline WHERE task_id = ANY (ids);
        DELETE FROM "version_2".clean_up WHERE task_id = ANY (ids);
    END IF;
END $$;

CREATE FUNCTION version_2.free_queues(queues text[]) RETURNS text[]
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN ARRAY(SELECT queue FROM unnest(queues) queue
                 WHERE NOT EXISTS (SELECT FROM "version_2".pause WHERE what = 'queue' AND name = queue));
END $$;

CREATE FUNCTION version_2.heads(line bigint, after_flow bigint, names text[], key_order text) RETURNS TABLE(head version_2.ready, behind boolean)
    LANGUAGE sql STABLE
    AS $$
    WITH RECURSIVE found (head) AS (
        (SELECT r FROM "version_2".ready r WHERE "version_2".digest(queue, kind) = line AND flow > after_flow
         ORDER BY flow, 0 - priority, xid, task_id + 0 LIMIT 1)
        UNION ALL
        SELECT next.r FROM found, LATERAL (
            SELECT r FROM "version_2".ready r WHERE "version_2".digest(queue, kind) = line AND flow > (found.head).flow
            ORDER BY flow, 0 - priority, xid, task_id + 0 LIMIT 1) next
    )
    SELECT head, CASE WHEN key_order = 'any' OR (head).flow = 0 THEN false ELSE "version_2".is_behind(
        (head).task_id, (head).flow, (head).queue, names, array_remove(names, (head).kind), key_order) END
    FROM found
$$;

CREATE FUNCTION version_2.hold_batch(wanted text) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    PERFORM FROM "version_2".batch WHERE name = wanted AND ended_at IS NULL AND cancelled_at IS NULL AND NOT closing FOR KEY SHARE;
    RETURN FOUND;
END $$;

CREATE FUNCTION version_2.hold_end(names text[], of_flow bigint) RETURNS timestamp with time zone
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN (SELECT max(until) FROM (SELECT until FROM "version_2".key_hold WHERE flow = of_flow AND kind = ANY (names) OFFSET 0) hold);
END $$;

CREATE FUNCTION version_2.holds(names text[], flows bigint[], OUT permits jsonb, OUT opens_at timestamp with time zone) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    SELECT jsonb_object_agg(flow, 0), min(until) INTO permits, opens_at
    FROM unnest(flows) flow, "version_2".hold_end(names, flow) until WHERE until > now();
END $$;

CREATE FUNCTION version_2.inherit_interruptions(replacement bigint, replaced bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    UPDATE "version_2".waiting w
    SET interruptions = old.interruptions, trouble = old.trouble, lane = old.lane,
        reason = CASE WHEN old.run_at > now() THEN 'quarantine' ELSE w.reason END,
        run_at = CASE WHEN old.run_at > now() THEN greatest(w.run_at, old.run_at) ELSE w.run_at END
    FROM "version_2".ended old WHERE w.task_id = replacement AND old.task_id = replaced AND old.interruptions > 0;
    IF FOUND THEN
        INSERT INTO "version_2".event (task_id, type, message)
        VALUES (replacement, 'interrupted', format('It inherits the interruptions of task %s, which it replaced.', replaced));
    END IF;
END $$;

CREATE FUNCTION version_2.is_behind(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN EXISTS (SELECT FROM "version_2".earlier_tasks(task, in_flow, in_queue, names, lines, key_order));
END $$;

CREATE FUNCTION version_2.is_held_up(task bigint) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    held record;
BEGIN
    SELECT flow, queue, kind INTO held FROM "version_2".ready WHERE task_id = task;
    IF NOT FOUND OR held.flow = 0 THEN
        RETURN false;
    END IF;
    RETURN EXISTS (
        SELECT FROM "version_2".blocked_flow WHERE flow = held.flow AND queue = held.queue AND held.kind = ANY (names) AND blocker < task);
END $$;

CREATE FUNCTION version_2.is_leased(of_schedule text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN EXISTS (SELECT FROM "version_2".schedule_lease WHERE name = of_schedule AND expires_at > now());
END $$;

CREATE FUNCTION version_2.join_batch(held text, ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    batch bigint := (SELECT id FROM "version_2".batch WHERE name = held);
BEGIN
    INSERT INTO "version_2".member (task_id, batch_id) SELECT unnest(ids), batch;
    INSERT INTO "version_2".tally (batch_id, total, succeeded, failed, cancelled) VALUES (batch, cardinality(ids), 0, 0, 0);
END $$;

CREATE FUNCTION version_2.key_holder(names text[], wanted text, other_than bigint) RETURNS bigint
    LANGUAGE plpgsql
    AS $$ BEGIN
    RETURN (
        SELECT task_id FROM "version_2".task_key k WHERE kind = ANY (names) AND key = wanted AND task_id <> other_than
        AND coalesce((SELECT ended_at + held_for > clock_timestamp() FROM "version_2".ended WHERE task_id = k.task_id), true)
        LIMIT 1);
END $$;

CREATE FUNCTION version_2.limits_of(kind text) RETURNS version_2.limits
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    k "version_2".limits;
BEGIN
    SELECT name, names, key_order, max_running, CASE WHEN key_order <> 'any' THEN 1 ELSE max_running_per_key END,
           rate_starts, rate_period, key_rate_starts, key_rate_period
    INTO k FROM "version_2".kind WHERE name = limits_of.kind;
    k.per_key := least(k.key_max_running, k.key_rate_starts);
    k.any_limit := coalesce(k.max_running, k.rate_starts, k.per_key) IS NOT NULL;
    RETURN k;
END $$;

CREATE FUNCTION version_2.lock_requeued(demand version_2.claim_demand, k version_2.limits, plain_kinds text[], OUT ahead version_2.claim_cursor[], OUT suspects bigint[]) RETURNS record
    LANGUAGE plpgsql
    AS $$ BEGIN
    SELECT array_agg(ROW(0, flow, rank, '0', task_id, 0, 0, false, payload_bytes, place - 2147483647)::"version_2".claim_cursor)
               FILTER (WHERE lane = 'ahead'),
           array_agg(flow) FILTER (WHERE lane = 'alone' AND ("version_2".hold_end(k.names, flow) > now()) IS NOT TRUE)
    INTO ahead, suspects FROM (
        SELECT *, row_number() OVER () AS place FROM (
            SELECT task_id, flow, lane, payload_bytes, "version_2".waiting_rank(priority, interruptions) AS rank FROM "version_2".waiting
            WHERE lane IN ('ahead', 'alone') AND NOT parked AND run_at <= now() AND queue = demand.queue AND CASE
                WHEN lane = 'ahead' AND flow = 0 AND kind = ANY (plain_kinds) THEN k.name IS NULL
                WHEN (kind = k.name OR lane = 'alone' AND kind = ANY (k.names)) IS NOT TRUE THEN false
                WHEN k.key_order = 'any' OR flow = 0 THEN true
                ELSE NOT "version_2".is_behind(task_id, flow, queue, k.names, k.names, k.key_order) END
            ORDER BY rank, run_at, task_id
            LIMIT CASE WHEN k.name IS NULL THEN demand.slots + 1 END FOR UPDATE SKIP LOCKED) locked) numbered;
END $$;

CREATE FUNCTION version_2.lock_runs(worker bigint, ids bigint[], claims bigint[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM "version_2".mark_transaction(worker);
    RETURN ARRAY(
        SELECT task_id FROM "version_2".running
        WHERE task_id = ANY (ids) AND worker_id = worker AND claim = claims[array_position(ids, task_id)]
          AND EXISTS (SELECT FROM "version_2".worker w WHERE w.id = lock_runs.worker AND death_id IS NULL)
          -- The lock of mark_transaction, but exclusive.
          AND pg_try_advisory_xact_lock(((worker # task_id) >> 32)::integer, ((worker # task_id) & 2147483647)::integer)
        FOR KEY SHARE SKIP LOCKED);
END $$;

CREATE FUNCTION version_2.lock_worker(worker bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$ BEGIN
    PERFORM FROM "version_2".worker w WHERE w.id = lock_worker.worker AND death_id IS NULL FOR KEY SHARE;
    RETURN FOUND;
END $$;

CREATE FUNCTION version_2.make_ready(ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    moved integer;
BEGIN
    WITH due AS (
        DELETE FROM "version_2".waiting WHERE task_id = ANY (ids) AND run_at <= now()
        RETURNING task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, "version_2".turn(flow)
    )
    INSERT INTO "version_2".ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid) TABLE due;
    GET DIAGNOSTICS moved = ROW_COUNT;
    RETURN moved;
END $$;

CREATE FUNCTION version_2.mark_transaction(mark bigint) RETURNS void
    LANGUAGE sql
    RETURN pg_advisory_xact_lock_shared(((mark >> 32))::integer, ((mark & (2147483647)::bigint))::integer);

CREATE FUNCTION version_2.micros(length interval) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (EXTRACT(epoch FROM length) * (1000000)::numeric);

CREATE FUNCTION version_2.misordered(queues text[], kinds text[], priorities smallint[]) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    IF cardinality(array_remove(kinds, NULL)) = 0 THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT t.kind FROM (SELECT DISTINCT * FROM unnest(queues, kinds, priorities)) AS t (queue, kind, priority)
        JOIN "version_2".kind k ON k.name = t.kind AND k.key_order <> 'any' AND (t.priority <> 0 OR t.queue <> k.queue)
        LIMIT 1);
END $$;

CREATE FUNCTION version_2.new_salt() RETURNS bigint
    LANGUAGE sql
    RETURN hashfloat8extended(random(), ((date_part('epoch'::text, statement_timestamp()) * (1000000)::double precision))::bigint);

CREATE FUNCTION version_2.next_firing(queues text[], kinds text[], unreadable text[]) RETURNS TABLE(seconds numeric)
    LANGUAGE sql STABLE
    AS $$
    SELECT CASE WHEN EXISTS (SELECT FROM "version_2".declaration WHERE name > '')
                  OR EXISTS (SELECT FROM "version_2".mistimed_schedule WHERE cron_and_zone <> ALL (unreadable)) THEN 0
                ELSE extract(epoch FROM min(due_at) - now()) END
    FROM "version_2".free_kind k, unnest("version_2".free_queues(queues)) AS q (queue), LATERAL (
        SELECT due_at FROM "version_2".fireable_schedule
        WHERE kind = k.name AND queue = q.queue AND cron_and_zone <> ALL (unreadable)
        ORDER BY due_at LIMIT 1
    ) first WHERE k.name = ANY (kinds)
$$;

CREATE FUNCTION version_2.note_success(queues text[], kinds text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    earliest timestamptz := statement_timestamp() - interval '1 second';
    latest   timestamptz := statement_timestamp() + interval '1 second';  -- a later row is from before the clock was set back
BEGIN
    SELECT array_agg(queue), array_agg(kind) INTO queues, kinds
    FROM (SELECT DISTINCT unnest(queues) AS queue, unnest(kinds) AS kind OFFSET 0) pair
    WHERE NOT EXISTS (SELECT FROM "version_2".success WHERE queue = pair.queue AND kind = pair.kind AND at > earliest AND at < latest OFFSET 0);
    IF kinds IS NULL THEN
        RETURN;
    END IF;
    DELETE FROM "version_2".success WHERE ctid = ANY (ARRAY(
        SELECT old.ctid FROM unnest(queues, kinds) AS pair (queue, kind), LATERAL (
            SELECT ctid FROM "version_2".success WHERE queue = pair.queue AND kind = pair.kind
            AND at >= (SELECT max(at) FROM "version_2".success WHERE queue = pair.queue AND kind = pair.kind) - interval '1 minute'
            FOR UPDATE SKIP LOCKED) old));
    INSERT INTO "version_2".success (queue, kind) SELECT * FROM unnest(queues, kinds);
END $$;

CREATE FUNCTION version_2.permits(k version_2.limits, flows bigint[], suspects bigint[], at timestamp with time zone, start_within interval, INOUT counted_from bigint, OUT permits jsonb, OUT opens_at timestamp with time zone) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    rate_name text := "version_2".first_name(k.names);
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
                SELECT flow, admission FROM "version_2".limited_run WHERE kind = ANY (k.names) AND admission >= counted_from
                UNION ALL
                SELECT unnest(suspects), NULL) permit
            GROUP BY ROLLUP (flow)
            UNION ALL
            SELECT flow, 0, 0, NULL, count, until FROM "version_2".rate r, unnest(counts, untils) AS starts (count, until)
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
        UPDATE "version_2".rate SET (expires_at, untils) = (
            SELECT max(until), array_agg(until) FROM unnest(untils) stored, least(
                stored, at + start_within + CASE WHEN flow < 0 THEN k.rate_period ELSE k.key_rate_period END) until)
        WHERE kind = rate_name AND flow = ANY (flows || -1::bigint);
        opens_at := least(opens_at, at + start_within + least(k.rate_period, k.key_rate_period));
    END IF;
END $$;

CREATE FUNCTION version_2.permits_of(flow bigint, permits jsonb, per_key integer) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (flow > 0) THEN COALESCE(((permits ->> (flow)::text))::integer, per_key) ELSE NULL::integer END;

CREATE FUNCTION version_2.permitted(ahead version_2.claim_cursor[], permits jsonb, per_key integer) RETURNS version_2.claim_cursor[]
    LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN
    RETURN (SELECT array_agg(task)
            FROM (SELECT task, flow, row_number() OVER (PARTITION BY flow ORDER BY number) AS nth FROM unnest(ahead) task) in_flow
            WHERE nth <= coalesce("version_2".permits_of(flow, permits, per_key), nth));
END $$;

CREATE FUNCTION version_2.promote(after_run_at timestamp with time zone, after_task_id bigint, most integer, OUT promoted integer, OUT last_run_at timestamp with time zone, OUT last_task_id bigint, OUT search_time interval, OUT passed_over bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    began       timestamptz := clock_timestamp();
    read_before bigint := pg_stat_get_xact_tuples_returned('"version_2".waiting_by_time'::regclass);
    due         bigint[];
BEGIN
    due := ARRAY(
        SELECT task_id FROM "version_2".waiting
        WHERE lane = 'backlog' AND NOT parked AND (run_at, task_id + 0) > (after_run_at, after_task_id) AND run_at <= now()
        ORDER BY run_at, task_id + 0 LIMIT most FOR UPDATE SKIP LOCKED);
    search_time := clock_timestamp() - began;
    passed_over := pg_stat_get_xact_tuples_returned('"version_2".waiting_by_time'::regclass) - read_before - cardinality(due);
    last_task_id := coalesce(due[most], 0);
    last_run_at := coalesce((SELECT run_at FROM "version_2".waiting WHERE task_id = due[most]), now());
    promoted := "version_2".make_ready(due);
END $$;

CREATE FUNCTION version_2.put_signal(task bigint, signal_name text, signal_value bytea, wake boolean) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$ BEGIN
    IF NOT EXISTS (SELECT FROM "version_2".place WHERE task_id = task AND state NOT IN ('succeeded', 'cancelled')) THEN
        RETURN false;
    ELSIF (SELECT count(*) FROM "version_2".signal WHERE task_id = task) >= 1000 THEN
        RETURN NULL;
    END IF;
    INSERT INTO "version_2".signal (task_id, name, value) VALUES (task, signal_name, signal_value);
    INSERT INTO "version_2".wakeup (task_id) VALUES (task);
    IF "version_2".resume(ARRAY[task]) > 0 AND wake THEN
        PERFORM "version_2".wake();
    END IF;
    RETURN true;
END $$;

CREATE FUNCTION version_2.put_task(INOUT id bigint, queue text, kind text, priority smallint, payload bytea, run_at timestamp with time zone, key text, aliases text[], hold interval, on_duplicate text, flow_key text, trace text, OUT outcome integer) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    holder    bigint;
    cancelled bigint;
    behind    boolean;
    flow      bigint := "version_2".flow(flow_key);
BEGIN
    IF key IS NOT NULL THEN
        holder := "version_2".take_key(aliases, key, id, hold, on_duplicate <> 'keep');
    END IF;
    IF holder IS NOT NULL THEN
        -- A cancelled task that still runs releases its key, unless it is to keep the key after it ends.
        -- Since take_key found it, a worker may have ended it and deleted its row in `cancellation`.
        cancelled := coalesce(
            (SELECT task_id FROM "version_2".cancellation WHERE task_id = holder LIMIT 1),
            (SELECT CASE WHEN state = 'cancelled' THEN task_id END FROM "version_2".ended WHERE task_id = holder));
        IF cancelled IS NOT NULL AND on_duplicate = 'keep' THEN
            cancelled := (SELECT t.id FROM "version_2".task t WHERE t.id = holder AND key_held_for = '0');
            holder := "version_2".take_key(aliases, key, id, hold, cancelled IS NOT NULL);
        END IF;
    END IF;
    outcome := CASE
        WHEN holder IS NULL OR holder = cancelled THEN 0
        WHEN on_duplicate = 'keep' THEN 1
        WHEN "version_2".replace_task(
            holder, queue, kind, priority, flow_key, payload, CASE WHEN on_duplicate = 'debounce' THEN run_at END) THEN 2
        ELSE 0 END;
    IF holder IS NOT NULL AND outcome = 0 THEN
        -- The holder cannot be rewritten: the key passes to a new task, unless the holder has ended and keeps it for longer.
        UPDATE "version_2".task_key k SET task_id = id, held_for = hold WHERE task_id = holder AND NOT EXISTS (
            SELECT FROM "version_2".ended WHERE task_id = holder AND ended_at + k.held_for > clock_timestamp());
        IF FOUND THEN
            UPDATE "version_2".task t SET replaced = true WHERE t.id = holder;
        ELSE
            outcome := 1;
        END IF;
    END IF;
    IF outcome > 0 THEN
        id := holder;
        RETURN;
    END IF;

    INSERT INTO "version_2".task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, flow_key, trace, payload)
    VALUES (id, statement_timestamp(), length(payload), priority, queue, kind, key, hold, flow_key, trace, payload)
    -- Checking here lets most tasks skip the next statement.
    RETURNING holder IS NOT NULL OR EXISTS (SELECT FROM "version_2".replacement r WHERE r.key = put_task.key) INTO behind;
    IF behind THEN
        INSERT INTO "version_2".replacement (task_id, replaced_id, kind, key)
        SELECT id, holder, kind, key WHERE holder IS NOT NULL
        UNION
        SELECT id, replaced_id, put_task.kind, put_task.key FROM "version_2".replacement r
        WHERE r.key = put_task.key AND r.kind = ANY (aliases);
        behind := FOUND;
    END IF;
    IF run_at <= statement_timestamp() AND NOT behind THEN
        INSERT INTO "version_2".ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        VALUES (id, run_at, length(payload), priority, queue, kind, flow, "version_2".turn(flow));
    ELSE
        INSERT INTO "version_2".waiting (task_id, run_at, payload_bytes, priority, parked, lane, reason, queue, kind, flow)
        VALUES (id, run_at, length(payload), priority, behind, 'backlog', 'delay', queue, kind, flow);
    END IF;
END $$;

CREATE FUNCTION version_2.put_tasks(text[], text[], smallint[], bytea[], timestamp with time zone[], text[], text[], interval[], text[], text[], text[], text[], boolean, boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text) RETURNS record
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION version_2.put_tasks(queues text[], kinds text[], priorities smallint[], payloads bytea[], run_ats timestamp with time zone[], keys text[], aliases text[], holds interval[], on_duplicates text[], flow_keys text[], batches text[], traces text[], wake boolean, may_wait boolean, wanted boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    total     integer := cardinality(payloads);
    salt      bigint := "version_2".new_salt();  -- tasks can share it, since their ids differ
    names     text[] := kinds;              -- all names of each task's kind, separated by spaces
    taken     integer;
    contested boolean[];                    -- whether another task has or had each task's key
    i         integer;
    put       record;
BEGIN
    IF NOT wanted THEN
        RETURN;
    END IF;
    IF cardinality(batches) > 0 THEN
        SELECT name INTO closed FROM (SELECT DISTINCT unnest(batches) AS name OFFSET 0) named
        WHERE name IS NOT NULL AND NOT "version_2".hold_batch(name) LIMIT 1;
        IF FOUND THEN
            RETURN;
        END IF;
    END IF;

    ids := ARRAY(SELECT nextval('"version_2".task_id') FROM generate_series(1, total));
    outcomes := array_fill(0, ARRAY[total]);

    -- Takes all unused keys at once. Their tasks are then stored like those with no key.
    -- Unused keys and then the others are each taken in one order, so that two calls do not deadlock.
    IF cardinality(keys) > 0 THEN
        IF NOT may_wait THEN
            SET LOCAL lock_timeout = '10ms';
        END IF;
        IF '' <> ANY (aliases) OR EXISTS (SELECT FROM "version_2".kind k WHERE cardinality(k.names) > 1 AND array_position(kinds, name) > 0) THEN
            names := ARRAY(
                SELECT (SELECT string_agg(DISTINCT name, ' ') FROM unnest(
                    string_to_array(coalesce(aliases[n], aliases[1]), ' ') || coalesce(kinds[n], kinds[1])
                    || (SELECT k.names FROM "version_2".kind k WHERE k.name = coalesce(kinds[n], kinds[1]))) name)
                FROM generate_series(1, greatest(cardinality(kinds), cardinality(aliases))) n);
        END IF;
        INSERT INTO "version_2".task_key (task_id, held_for, kind, key)
        SELECT ids[n], coalesce(holds[n], holds[1]), name, key FROM (
            SELECT n, keys[n] COLLATE "C" AS key, string_to_table(coalesce(names[n], names[1]), ' ') COLLATE "C" AS name
            FROM generate_series(1, total) n WHERE keys[n] IS NOT NULL ORDER BY key, name, n) sorted
        ON CONFLICT (kind, key) DO NOTHING;
        GET DIAGNOSTICS taken = ROW_COUNT;
        -- A replaced run may go on after the task that had its key was deleted.
        IF names <> kinds OR taken < cardinality(array_remove(keys, NULL))
            OR EXISTS (SELECT FROM "version_2".replacement WHERE replaced_id > 0)
        THEN
            contested := ARRAY(
                SELECT keys[n] IS NOT NULL AND (
                    (SELECT count(*) FROM "version_2".task_key WHERE task_id = ids[n])
                        < cardinality(string_to_array(coalesce(names[n], names[1]), ' '))
                    OR EXISTS (SELECT FROM "version_2".replacement WHERE key = keys[n] COLLATE "C" OFFSET 0))
                FROM generate_series(1, total) n);
        END IF;
    END IF;

    INSERT INTO "version_2".task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, flow_key, trace, payload, salt)
    SELECT ids[n], statement_timestamp(), length(payloads[n]), coalesce(priorities[n], priorities[1]), coalesce(queues[n], queues[1]),
           coalesce(kinds[n], kinds[1]), keys[n], CASE WHEN keys[n] IS NOT NULL THEN coalesce(holds[n], holds[1]) END,
           flow_keys[n], traces[n], payloads[n], salt
    FROM generate_series(1, total) n WHERE contested[n] IS NOT TRUE;
    IF statement_timestamp() >= ANY (run_ats) THEN
        INSERT INTO "version_2".ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        SELECT ids[n], coalesce(run_ats[n], run_ats[1]), length(payloads[n]), coalesce(priorities[n], priorities[1]),
               coalesce(queues[n], queues[1]), coalesce(kinds[n], kinds[1]), flow, "version_2".turn(flow)
        FROM (SELECT n, "version_2".flow(flow_keys[n]) AS flow FROM generate_series(1, total) n OFFSET 0) hashed
        WHERE contested[n] IS NOT TRUE AND coalesce(run_ats[n], run_ats[1]) <= statement_timestamp();
    END IF;
    IF statement_timestamp() < ANY (run_ats) THEN
        INSERT INTO "version_2".waiting (task_id, run_at, payload_bytes, priority, queue, kind, flow, lane, reason)
        SELECT ids[n], coalesce(run_ats[n], run_ats[1]), length(payloads[n]), coalesce(priorities[n], priorities[1]),
               coalesce(queues[n], queues[1]), coalesce(kinds[n], kinds[1]), "version_2".flow(flow_keys[n]), 'backlog', 'delay'
        FROM generate_series(1, total) n WHERE contested[n] IS NOT TRUE AND coalesce(run_ats[n], run_ats[1]) > statement_timestamp();
    END IF;

    IF true = ANY (contested) THEN
        -- A task that took its key under only some names is not stored yet, so it must not be found as a holder.
        DELETE FROM "version_2".task_key WHERE task_id = ANY (ARRAY(SELECT ids[n] FROM generate_series(1, total) n WHERE contested[n]));
        FOR i IN
            SELECT n FROM generate_series(1, total) n, coalesce(kinds[n], kinds[1]) AS own_name WHERE contested[n]
            -- A kind's aliases sort as the kind.
            ORDER BY keys[n] COLLATE "C", coalesce((SELECT k.names[1] FROM "version_2".kind k WHERE name = own_name), own_name) COLLATE "C", n
        LOOP
            put := "version_2".put_task(
                ids[i], coalesce(queues[i], queues[1]), coalesce(kinds[i], kinds[1]), coalesce(priorities[i], priorities[1]), payloads[i],
                coalesce(run_ats[i], run_ats[1]), keys[i], string_to_array(coalesce(names[i], names[1]), ' '),
                coalesce(holds[i], holds[1]), coalesce(on_duplicates[i], on_duplicates[1]), flow_keys[i], traces[i]);
            ids[i] := put.id;
            outcomes[i] := put.outcome;
        END LOOP;
    END IF;

    IF cardinality(batches) > 0 THEN
        PERFORM "version_2".join_batch(batch, array_agg(id))
        FROM unnest(ids, outcomes, batches) AS t (id, outcome, batch) WHERE outcome = 0 AND batch IS NOT NULL GROUP BY batch;
    END IF;
    IF true = ANY (contested) AND 'keep' <> ANY (on_duplicates) THEN
        PERFORM "version_2".share_replacement(ids[n], outcomes[n], batches[n]) FROM generate_series(1, total) n
        WHERE contested[n] AND coalesce(on_duplicates[n], on_duplicates[1]) <> 'keep' AND CASE outcomes[n]
            WHEN 0 THEN EXISTS (SELECT FROM "version_2".replacement WHERE task_id = ids[n] OFFSET 0)
            WHEN 2 THEN batches[n] IS NOT NULL OR EXISTS (SELECT FROM "version_2".member WHERE task_id = ids[n] OFFSET 0) END;
    END IF;
    IF wake AND statement_timestamp() >= ANY (run_ats) THEN
        PERFORM "version_2".wake();
    END IF;
END $$;

CREATE FUNCTION version_2.recent_deaths(text, timestamp with time zone) RETURNS integer
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION version_2.record_successes(worker bigint, ids bigint[], claims bigint[]) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    done record;
BEGIN
    IF cardinality(ids) = 0 THEN
        RETURN 0;
    END IF;
    done := "version_2".succeed(worker, ids, claims);
    PERFORM "version_2".note_success(done.queues, done.kinds), "version_2".start_replacements(ids),
            CASE WHEN EXISTS (SELECT FROM "version_2".kind WHERE deaths > 0) THEN "version_2".reset_kinds(done.kinds) END,
            CASE WHEN done.resumed > 0 THEN "version_2".wake() END;
    RETURN coalesce(cardinality(done.kinds), 0);
END $$;

CREATE FUNCTION version_2.reopen_batches(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    batches bigint[] := ARRAY(SELECT DISTINCT batch_id FROM "version_2".member WHERE task_id = ANY (ids));
BEGIN
    FOR pass IN 1 .. 2 LOOP
        UPDATE "version_2".batch SET ended_at = NULL, expires_at = NULL WHERE id = ANY (batches) AND ended_at IS NOT NULL AND cancelled_at IS NULL;
        PERFORM FROM "version_2".batch WHERE id = ANY (batches) FOR KEY SHARE;
    END LOOP;
END $$;

CREATE FUNCTION version_2.replace_task(holder bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea, new_run_at timestamp with time zone) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    old      record;
    new_flow bigint := "version_2".flow(new_flow_key);
BEGIN
    UPDATE "version_2".waiting
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow = new_flow, payload_bytes = length(new_payload),
        run_at = CASE WHEN reason = 'quarantine' THEN greatest(run_at, new_run_at) ELSE coalesce(new_run_at, run_at) END,
        reason = CASE WHEN reason IN ('retry', 'wait') AND new_run_at IS NOT NULL THEN 'delay' ELSE reason END
    WHERE task_id = holder;
    IF NOT FOUND THEN
        DELETE FROM "version_2".ready WHERE task_id = holder RETURNING run_at, attempts, trouble INTO old;
        IF NOT FOUND THEN
            RETURN false;
        ELSIF new_run_at > statement_timestamp() THEN
            INSERT INTO "version_2".waiting (task_id, run_at, payload_bytes, attempts, priority, lane, reason, queue, kind, trouble, flow)
            VALUES (holder, new_run_at, length(new_payload), old.attempts, new_priority, 'backlog', 'delay',
                    new_queue, new_kind, old.trouble, new_flow);
        ELSE
            INSERT INTO "version_2".ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid)
            VALUES (holder, coalesce(new_run_at, old.run_at), length(new_payload), old.attempts, new_priority,
                    new_queue, new_kind, old.trouble, new_flow, "version_2".turn(new_flow));
        END IF;
    END IF;
    DELETE FROM "version_2".deadline WHERE task_id = holder;
    PERFORM "version_2".rewrite_task(holder, new_queue, new_kind, new_priority, new_flow_key, new_payload);
    RETURN true;
END $$;

CREATE FUNCTION version_2.reset_kinds(kinds text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    UPDATE "version_2".kind SET deaths = 0, fresh_deaths = 0, holds = 0, on_trial = false, last_era = 0, held_until = NULL
    WHERE name = ANY (ARRAY(SELECT name FROM "version_2".kind WHERE name = ANY (kinds) AND deaths > 0 ORDER BY name FOR UPDATE));
END $$;

CREATE FUNCTION version_2.resume(ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    locked bigint[];
BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RETURN 0;
    END IF;
    locked := ARRAY(SELECT task_id FROM "version_2".waiting WHERE task_id = ANY (ids) AND reason = 'wait' FOR UPDATE SKIP LOCKED);
    IF locked = '{}' THEN
        RETURN 0;
    END IF;
    -- The wakeups go first, so that the next statement sees the cause of each.
    DELETE FROM "version_2".wakeup WHERE ctid = ANY (ARRAY(SELECT ctid FROM "version_2".wakeup WHERE task_id = ANY (locked) FOR UPDATE SKIP LOCKED));
    WITH resumed AS (
        UPDATE "version_2".waiting w SET run_at = least(run_at, now()), reason = 'delay' WHERE task_id = ANY (locked) AND NOT EXISTS (
            SELECT FROM "version_2".step s WHERE task_id = w.task_id AND CASE WHEN state = 'waiting' THEN "version_2".awaited(s) IS NULL END OFFSET 0)
        RETURNING task_id, parked
    )
    SELECT ARRAY(SELECT task_id FROM resumed WHERE NOT parked) INTO locked;
    RETURN "version_2".make_ready(locked);
END $$;

CREATE FUNCTION version_2.rewrite_task(target bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    differs boolean := new_payload <> (SELECT payload FROM "version_2".task WHERE id = target);
BEGIN
    IF differs THEN
        DELETE FROM "version_2".checkpoint WHERE task_id = target;
        DELETE FROM "version_2".progress WHERE task_id = target;
        DELETE FROM "version_2".signal WHERE task_id = target;
        IF EXISTS (SELECT FROM "version_2".step WHERE task_id = target) THEN
            PERFORM "version_2".forget_steps(target, NULL);
            UPDATE "version_2".waiting SET run_at = least(run_at, statement_timestamp()), reason = 'delay' WHERE task_id = target AND reason = 'wait';
        END IF;
    END IF;
    UPDATE "version_2".task
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow_key = new_flow_key,
        payload_bytes = length(new_payload), payload = new_payload, salt = CASE WHEN differs THEN "version_2".new_salt() ELSE salt END
    WHERE id = target;
END $$;

CREATE FUNCTION version_2.save_checkpoints(worker bigint, ids bigint[], claims bigint[], states bytea[]) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    saved bigint[] := "version_2".lock_runs(worker, ids, claims);
BEGIN
    INSERT INTO "version_2".checkpoint AS old (task_id, changed_at, state)
    SELECT id, clock_timestamp(), states[array_position(ids, id)] FROM unnest(saved) id
    ON CONFLICT (task_id) DO UPDATE SET changed_at = excluded.changed_at, state = excluded.state WHERE old.state <> excluded.state;
    RETURN saved;
END $$;

CREATE FUNCTION version_2.save_results(worker bigint, ids bigint[], claims bigint[], results bytea[], result_counts text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "version_2".step (task_id, name, number, type, state, started_at, ended_at, counts, value)
    SELECT id, '', 2147483647, 'work', 'done', now(), now(), counts::jsonb, result
    FROM unnest(ids, claims, results, result_counts) AS ended (id, claim_number, result, counts)
    WHERE EXISTS (SELECT FROM "version_2".running WHERE task_id = id AND worker_id = worker AND claim = claim_number FOR KEY SHARE)
    ON CONFLICT (task_id, name) DO UPDATE SET counts = excluded.counts, value = excluded.value;
END $$;

CREATE FUNCTION version_2.save_steps(worker bigint, ids bigint[], claims bigint[], names text[], numbers integer[], states text[], took_micros bigint[], step_values bytea[], step_counts text[], may_wait boolean) RETURNS bigint[]
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    owned bigint[] := ids;
    saved timestamptz := clock_timestamp();
    counted integer;
BEGIN
    IF may_wait THEN
        PERFORM "version_2".fence(worker, ids[1], claims[1]);
    ELSE
        owned := "version_2".lock_runs(worker, ids, claims);
    END IF;
    WITH written AS (
        INSERT INTO "version_2".step AS old (task_id, name, number, type, state, started_at, ended_at, counts, value)
        SELECT id, names[n], numbers[n], 'work', states[n], saved - took_micros[n] * interval '1 microsecond',
               CASE WHEN states[n] <> 'running' THEN saved END, step_counts[n]::jsonb, step_values[n]
        FROM unnest(owned) id, array_position(ids, id) n
        ON CONFLICT (task_id, name) DO UPDATE
        SET (type, state, started_at, ended_at, counts, value) =
            (excluded.type, excluded.state, excluded.started_at, excluded.ended_at, excluded.counts, excluded.value)
        WHERE old.state <> 'done' OR old.name = ''
        RETURNING task_id, name, counts
    )
    SELECT count("version_2".add_counts(task_id, counts)::text) INTO counted FROM written WHERE counts IS NOT NULL AND name <> '';
    RETURN owned;
END $$;

CREATE FUNCTION version_2.schedule_deaths(of_schedule text, since timestamp with time zone, OUT during_ticks integer, OUT longest_age interval, OUT total integer) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    SELECT count(*), coalesce(max(age), '0'), 0 INTO during_ticks, longest_age, total
    FROM (SELECT death_id, age FROM "version_2".death_task WHERE schedule = of_schedule ORDER BY death_id DESC LIMIT 1000) latest
    WHERE (SELECT noticed_at > since AND culprit IS NULL FROM "version_2".death WHERE id = death_id);
    IF during_ticks > 0 THEN
        SELECT count(*) INTO total FROM "version_2".death WHERE id > 0 AND noticed_at > since AND culprit IS NULL;
    END IF;
END $$;

CREATE FUNCTION version_2.set_deadlines(ids bigint[], outcomes integer[], deadlines timestamp with time zone[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "version_2".deadline (task_id, at)
    SELECT id, at FROM (
        SELECT DISTINCT ON (id) id, at FROM unnest(ids, outcomes, deadlines) WITH ORDINALITY AS put (id, outcome, at, place)
        WHERE outcome <> 1 ORDER BY id, place DESC) latest
    WHERE at IS NOT NULL;
END $$;

CREATE FUNCTION version_2.settle_batches() RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    changed bigint;
    spent   bigint;
    ended   integer := 0;
BEGIN
    FOR changed IN SELECT DISTINCT batch_id FROM "version_2".tally ORDER BY 1 LIMIT 1000 LOOP
        PERFORM FROM "version_2".batch WHERE id = changed FOR NO KEY UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND AND EXISTS (SELECT FROM "version_2".batch WHERE id = changed);
        WITH folded AS (
            DELETE FROM "version_2".tally WHERE ctid = ANY (ARRAY(SELECT ctid FROM "version_2".tally WHERE batch_id = changed FOR UPDATE SKIP LOCKED))
            RETURNING total, succeeded, failed, cancelled, counts
        )
        UPDATE "version_2".batch b SET (total, succeeded, failed, cancelled, counts) = (
            SELECT b.total + sum(total), b.succeeded + sum(succeeded), b.failed + sum(failed), b.cancelled + sum(cancelled),
                   "version_2".sum_counts(array_agg(counts) FILTER (WHERE counts IS NOT NULL) || b.counts)
            FROM folded)
        WHERE id = changed AND ended_at IS NULL AND EXISTS (TABLE folded);
    END LOOP;

    FOR spent IN
        SELECT id FROM "version_2".batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled
        ORDER BY id LIMIT 1000 FOR UPDATE SKIP LOCKED
    LOOP
        -- The lock excludes transactions that add tasks, so this sees every task that was added.
        CONTINUE WHEN EXISTS (SELECT FROM "version_2".tally WHERE batch_id = spent);
        UPDATE "version_2".batch
        SET ended_at = statement_timestamp(), expires_at = statement_timestamp() + retained_for, 
            earlier_follow_ups = CASE WHEN follow_up IS NOT NULL THEN earlier_follow_ups || follow_up END,
            follow_up = CASE WHEN follow_up_payload IS NOT NULL THEN ("version_2".put_task(
                nextval('"version_2".task_id'), follow_up_queue, follow_up_kind, follow_up_priority, follow_up_payload,
                statement_timestamp(), key => NULL, aliases => NULL, hold => NULL, on_duplicate => NULL,
                flow_key => follow_up_flow_key, trace => NULL)).id END
        WHERE id = spent;
        ended := ended + 1;
    END LOOP;
    RETURN ended;
END $$;

CREATE FUNCTION version_2.settle_wakeups(most integer, OUT resumed integer, OUT settled integer) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    ids bigint[] := ARRAY(SELECT DISTINCT task_id FROM (
        SELECT task_id FROM "version_2".wakeup w
        WHERE task_id > 0 AND NOT EXISTS (SELECT FROM "version_2".running WHERE task_id = w.task_id OFFSET 0) LIMIT most) page);
BEGIN
    resumed := "version_2".resume(ids);
    DELETE FROM "version_2".wakeup WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM "version_2".wakeup w WHERE task_id = ANY (ids)
        AND NOT EXISTS (SELECT FROM "version_2".place WHERE task_id = w.task_id AND NOT finished AND (state = 'running' OR reason = 'wait') OFFSET 0)
        FOR UPDATE SKIP LOCKED));
    -- A task may have been deleted before a signal or a child's result for it committed.
    PERFORM "version_2".forget_work(ARRAY(SELECT gone FROM unnest(ids) gone WHERE NOT EXISTS (SELECT FROM "version_2".task WHERE id = gone OFFSET 0)));
    settled := (SELECT count(*) FROM unnest(ids) id WHERE NOT EXISTS (SELECT FROM "version_2".wakeup WHERE task_id = id OFFSET 0));
END $$;

CREATE FUNCTION version_2.share_frames(wanted text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    shared bigint;
BEGIN
    SELECT id INTO shared FROM "version_2".stack_frames
    WHERE hashtextextended(frames, 0) = hashtextextended(wanted COLLATE "C", 0) AND frames = wanted COLLATE "C"
    LIMIT 1 FOR KEY SHARE SKIP LOCKED;
    IF NOT FOUND THEN
        INSERT INTO "version_2".stack_frames (frames) VALUES (wanted) RETURNING id INTO shared;
    END IF;
    RETURN shared;
END $$;

CREATE FUNCTION version_2.share_replacement(new_task bigint, outcome integer, new_batch text) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    old_task  bigint := new_task;
    old_batch text;
BEGIN
    IF outcome = 0 THEN
        -- A cancelled or deleted task does not count. Once it has ended, upkeep may delete its row in `cancellation` at any time.
        SELECT max(replaced_id) INTO old_task FROM "version_2".replacement r
        WHERE task_id = new_task AND NOT EXISTS (SELECT FROM "version_2".cancellation WHERE task_id = r.replaced_id)
          AND (SELECT state <> 'cancelled' FROM "version_2".place WHERE task_id = r.replaced_id);
    END IF;
    SELECT name INTO old_batch FROM "version_2".batch
    WHERE id = (SELECT batch_id FROM "version_2".member WHERE task_id = old_task) AND ended_at IS NULL;
    IF old_task IS NULL OR old_batch IS NULL AND new_batch IS NULL THEN
        RETURN;
    END IF;
    UPDATE "version_2".task SET shared = true
    WHERE id = new_task AND NOT shared AND (old_batch IS DISTINCT FROM new_batch OR (SELECT shared FROM "version_2".task WHERE id = old_task));
    IF outcome = 2 AND old_batch IS NULL THEN
        DELETE FROM "version_2".member WHERE task_id = new_task;
        PERFORM "version_2".join_batch(new_batch, ARRAY[new_task]);
    ELSIF outcome = 0 AND new_batch IS NULL
        -- Only the first replacement joins, or enqueues from outside could keep the batch open for ever.
        AND NOT (SELECT shared FROM "version_2".task WHERE id = old_task) AND "version_2".hold_batch(old_batch)
    THEN
        PERFORM "version_2".join_batch(old_batch, ARRAY[new_task]);
    END IF;
END $$;

CREATE FUNCTION version_2.signal(task_id bigint, name text, value text) RETURNS boolean
    LANGUAGE plpgsql
    AS $_$
DECLARE
    stored boolean;
BEGIN
    IF name IS NULL OR name !~ '^[A-Za-z0-9_.:/-]{1,100}$' THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'Signal name %s is not valid. Use 1 to 100 ASCII letters, digits and _ . : / -', coalesce(to_json(left(name, 60)), 'null'));
    ELSIF octet_length(value) > 1048576 THEN
        RAISE program_limit_exceeded USING MESSAGE = format(
            'Signal "%s" is %s bytes; the limit is 1048576 bytes. Store the data elsewhere, and pass a reference to it.', name, octet_length(value));
    ELSIF value IS NULL OR json_typeof(value::json) = 'null' THEN
        RAISE invalid_parameter_value USING MESSAGE = format('The value of signal "%s" is null. Pass JSON text, such as ''{}''.', name);
    END IF;
    stored := "version_2".put_signal(task_id, name, convert_to(value, 'UTF8'), true);
    IF stored IS NULL THEN
        RAISE program_limit_exceeded USING MESSAGE = format(
            'Task %s has 1000 signals that it has not read, which is the limit. Check that its handler awaits them by these names.', task_id);
    END IF;
    RETURN stored;
END $_$;

CREATE FUNCTION version_2.signal(task_id bigint, name text, value json) RETURNS boolean
    LANGUAGE sql
    RETURN version_2.signal(task_id, name, (value)::text);

CREATE FUNCTION version_2.signal(task_id bigint, name text, value jsonb) RETURNS boolean
    LANGUAGE sql
    RETURN version_2.signal(task_id, name, (value)::text);

CREATE FUNCTION version_2.start_replacements(ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    link    record;
    started integer := 0;
BEGIN
    -- This is called for every group of successes, and there are seldom any replacements.
    IF NOT EXISTS (SELECT FROM "version_2".replacement WHERE replaced_id > 0) THEN
        RETURN 0;
    END IF;
    FOR link IN
        SELECT task_id, replaced_id FROM "version_2".replacement
        WHERE replaced_id BETWEEN (SELECT min(id) FROM unnest(ids) id) AND (SELECT max(id) FROM unnest(ids) id)
          AND array_position(ids, replaced_id) > 0
        FOR UPDATE SKIP LOCKED
    LOOP
        CONTINUE WHEN EXISTS (SELECT FROM "version_2".place WHERE task_id = link.replaced_id AND NOT finished)
                   OR EXISTS (SELECT FROM "version_2".stuck_run WHERE task_id = link.replaced_id);
        PERFORM FROM "version_2".waiting WHERE task_id = link.task_id FOR UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND AND EXISTS (SELECT FROM "version_2".waiting WHERE task_id = link.task_id);
        DELETE FROM "version_2".replacement WHERE task_id = link.task_id AND replaced_id = link.replaced_id;
        PERFORM "version_2".inherit_interruptions(link.task_id, link.replaced_id);
        CONTINUE WHEN EXISTS (SELECT FROM "version_2".replacement WHERE task_id = link.task_id);
        IF "version_2".make_ready(ARRAY(SELECT task_id FROM "version_2".waiting WHERE task_id = link.task_id AND lane = 'backlog')) > 0 THEN
            started := started + 1;
        ELSE
            UPDATE "version_2".waiting SET parked = false WHERE task_id = link.task_id;
        END IF;
    END LOOP;
    RETURN started;
END $$;

CREATE FUNCTION version_2.start_runs(worker bigint, claim_number bigint, admission_number bigint, rows tid[], ahead_ids bigint[], with_payloads boolean, OUT tasks bigint[], OUT kinds text[], OUT payloads bytea[], OUT traces text[], OUT bytes bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$ BEGIN
    WITH from_ready AS (
        DELETE FROM "version_2".ready WHERE ctid = ANY (ARRAY(SELECT ctid FROM "version_2".ready WHERE ctid = ANY (rows) FOR UPDATE SKIP LOCKED))
        RETURNING task_id, run_at, payload_bytes, attempts, 0 AS interruptions, 'backlog' AS lane, queue, kind, trouble, flow
    ), from_waiting AS (
        DELETE FROM "version_2".waiting WHERE task_id = ANY (ahead_ids)
        RETURNING task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow
    ), started AS (
        INSERT INTO "version_2".running
            (worker_id, claim, admission, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind, trouble, flow)
        SELECT worker, claim_number, admission_number, task_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind,
               trouble, CASE WHEN admission_number > 0 THEN flow END
        FROM (TABLE from_ready UNION ALL TABLE from_waiting) moved
        RETURNING task_id, flow, payload_bytes, attempts, interruptions, kind
    )
    SELECT array_agg(ARRAY[task_id, flow, payload_bytes, attempts, interruptions, salt, "version_2".micros(fire_time - 'epoch'),
                           -- Each bound is read once, and spares nearly every task a lookup.
                           CASE WHEN task_id <= (SELECT max(task_id) FROM "version_2".step)
                                THEN EXISTS (SELECT FROM "version_2".step WHERE task_id = started.task_id OFFSET 0)::integer END,
                           CASE WHEN task_id <= (SELECT max(task_id) FROM "version_2".deadline)
                                THEN (SELECT "version_2".micros(at - now()) FROM "version_2".deadline WHERE task_id = started.task_id) END]),
           array_agg(kind), array_agg(payload), array_agg(trace), coalesce(sum(payload_bytes), 0)
    INTO tasks, kinds, payloads, traces, bytes
    FROM started LEFT JOIN LATERAL (
        SELECT salt, fire_time, payload, trace FROM "version_2".task WHERE with_payloads AND id = task_id OFFSET 0) loaded ON true;
END $$;

CREATE FUNCTION version_2.steps_of(task bigint) RETURNS SETOF version_2.step
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    RETURN QUERY SELECT * FROM "version_2".step WHERE task_id = task AND name <> '';
END $$;

CREATE FUNCTION version_2.succeed(bigint, bigint[], OUT passed integer, OUT queues text[], OUT kinds text[]) RETURNS record
    LANGUAGE plpgsql
    AS $$BEGIN RAISE 'The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon'; END$$;

CREATE FUNCTION version_2.succeed(worker bigint, ids bigint[], claims bigint[], OUT queues text[], OUT kinds text[], OUT resumed integer) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    done_ids bigint[];
    gone_ids bigint[];
    first_id bigint;
    last_id  bigint;
    has      record;
BEGIN
    WITH done AS (
        DELETE FROM "version_2".running r
        WHERE task_id = ANY (ids) AND worker_id = worker
          -- IS TRUE keeps this a hash table lookup, which the planner would otherwise turn into a join.
          AND ((task_id, claim) IN (SELECT unnest(ids), unnest(claims))) IS TRUE
          AND EXISTS (SELECT FROM "version_2".worker w WHERE w.id = succeed.worker AND death_id IS NULL)
        RETURNING task_id, run_at, payload_bytes, attempts, queue, kind,
            CASE WHEN EXISTS (SELECT FROM "version_2".kind WHERE retained_for = '0')  -- checked once, to avoid a lookup for each run
                  AND EXISTS (SELECT FROM "version_2".kind WHERE retained_for = '0' AND name = r.kind OFFSET 0)
                 THEN (SELECT unique_key IS NULL FROM "version_2".task WHERE id = task_id) END AS gone
    ), kept AS (
        INSERT INTO "version_2".ended (task_id, run_at, payload_bytes, attempts, interruptions, state, queue, kind)
        SELECT task_id, run_at, payload_bytes, least(attempts, 2147483646) + 1, 0, 'succeeded', queue, kind FROM done
        WHERE gone IS NOT TRUE
    )
    SELECT array_agg(queue), array_agg(kind), array_agg(task_id), array_agg(task_id) FILTER (WHERE gone), min(task_id), max(task_id)
    INTO queues, kinds, done_ids, gone_ids, first_id, last_id FROM done;

    -- Checking the range of ids first usually avoids a lookup for each task.
    SELECT EXISTS (SELECT FROM "version_2".checkpoint WHERE task_id BETWEEN first_id AND last_id) AS checkpoints,
           EXISTS (SELECT FROM "version_2".schedule WHERE task_id BETWEEN first_id AND last_id) AS ticks,
           EXISTS (SELECT FROM "version_2".member WHERE task_id BETWEEN first_id AND last_id) AS members,
           EXISTS (SELECT FROM "version_2".child WHERE task_id BETWEEN first_id AND last_id) AS children,
           EXISTS (SELECT FROM "version_2".deadline WHERE task_id BETWEEN first_id AND last_id) AS deadlines
    INTO has;
    IF has.checkpoints THEN
        DELETE FROM "version_2".checkpoint WHERE task_id = ANY (done_ids);
    END IF;
    IF has.ticks THEN
        PERFORM "version_2".end_ticks(done_ids);
    END IF;
    IF has.members THEN
        PERFORM "version_2".count_in_batches(done_ids, 1, 0, 0);
        INSERT INTO "version_2".tally (batch_id, total, succeeded, failed, cancelled, counts)
        SELECT batch_id, 0, 0, 0, 0, "version_2".sum_counts(array_agg(counts))
        FROM "version_2".step s, LATERAL (SELECT batch_id FROM "version_2".member WHERE task_id = s.task_id OFFSET 0) m
        WHERE EXISTS (SELECT FROM "version_2".step WHERE task_id BETWEEN first_id AND last_id)
          AND task_id = ANY (done_ids) AND name = '' AND counts IS NOT NULL GROUP BY batch_id;
    END IF;
    IF has.children THEN
        INSERT INTO "version_2".child_result (parent_id, task_id, ended_at, result)
        SELECT parent_id, task_id, statement_timestamp(), (SELECT value FROM "version_2".step WHERE task_id = c.task_id AND name = '')
        FROM "version_2".child c WHERE task_id = ANY (done_ids);
        resumed := "version_2".wake_parents(done_ids);
    END IF;
    IF has.deadlines THEN
        DELETE FROM "version_2".deadline WHERE task_id = ANY (done_ids);
    END IF;
    IF gone_ids IS NOT NULL THEN
        PERFORM "version_2".forget(gone_ids);
    END IF;
END $$;

CREATE FUNCTION version_2.sum_counts(parts jsonb[]) RETURNS jsonb
    LANGUAGE plpgsql IMMUTABLE
    AS $$ BEGIN
    RETURN (SELECT jsonb_object_agg(key, total) FROM (
        SELECT key, greatest(least(sum(value::numeric), 9223372036854775807), -9223372036854775807) AS total
        FROM unnest(parts) part, jsonb_each(part) GROUP BY key) by_name);
END $$;

CREATE FUNCTION version_2.take_key(names text[], wanted text, taker bigint, hold interval, to_change boolean) RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    taken  integer;
    holder bigint;
BEGIN
    INSERT INTO "version_2".task_key (task_id, held_for, kind, key)
    SELECT taker, hold, name, wanted FROM unnest(names) name ORDER BY name
    ON CONFLICT (kind, key) DO NOTHING;
    GET DIAGNOSTICS taken = ROW_COUNT;
    IF taken = cardinality(names) THEN
        RETURN NULL;
    END IF;
    holder := "version_2".key_holder(names, wanted, taker);
    IF holder IS NULL OR to_change THEN
        INSERT INTO "version_2".task_key AS k (task_id, held_for, kind, key)
        SELECT taker, hold, name, wanted FROM unnest(names) name ORDER BY name
        ON CONFLICT (kind, key) DO UPDATE SET task_id = k.task_id;
        holder := "version_2".key_holder(names, wanted, taker);
    END IF;
    IF holder IS NOT NULL THEN
        DELETE FROM "version_2".task_key WHERE task_id = taker;
        RETURN holder;
    END IF;
    IF to_change THEN
        UPDATE "version_2".task SET replaced = true WHERE id = ANY (ARRAY(
            SELECT task_id FROM "version_2".task_key k WHERE kind = ANY (names) AND key = wanted
            AND (SELECT state = 'failed' FROM "version_2".ended WHERE task_id = k.task_id)));
    END IF;
    UPDATE "version_2".task_key SET task_id = taker, held_for = hold WHERE kind = ANY (names) AND key = wanted;
    RETURN NULL;
END $$;

CREATE FUNCTION version_2.turn(flow bigint) RETURNS xid8
    LANGUAGE sql STABLE
    RETURN CASE flow WHEN 0 THEN pg_current_xact_id() ELSE '0'::xid8 END;

CREATE FUNCTION version_2.waiting_rank(priority smallint, interruptions integer) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN CASE interruptions WHEN 0 THEN (0 - priority) ELSE '-40000'::integer END;

CREATE FUNCTION version_2.waiting_state(run_at timestamp with time zone, reason text, parked boolean) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN ((run_at > now()) AND (reason = 'quarantine'::text)) THEN 'quarantined'::text WHEN ((run_at > now()) OR parked) THEN 'delayed'::text ELSE 'ready'::text END;

CREATE FUNCTION version_2.wake() RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    now_ms bigint := extract(epoch FROM clock_timestamp()) * 1000;
BEGIN
    IF abs(now_ms - coalesce(pg_sequence_last_value('"version_2".woken_at'), 0)) >= 10 THEN
        PERFORM setval('"version_2".woken_at', now_ms), pg_notify("version_2".wake_channel(), '');
    END IF;
END $$;

CREATE SEQUENCE version_2.woken_at
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE FUNCTION version_2.wake_channel() RETURNS text
    LANGUAGE sql STABLE
    RETURN ('cordon_wake_'::text || (('version_2.woken_at'::regclass)::oid)::text);

CREATE FUNCTION version_2.wake_parents(ids bigint[]) RETURNS integer
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    parents bigint[] := ARRAY(SELECT DISTINCT parent_id FROM "version_2".child WHERE task_id = ANY (ids));
BEGIN
    IF parents = '{}' THEN
        RETURN 0;
    END IF;
    INSERT INTO "version_2".wakeup (task_id) SELECT unnest(parents);
    RETURN "version_2".resume(parents);
END $$;

CREATE TABLE cordon.activity (
    first_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    timed_out bigint NOT NULL,
    deferred bigint NOT NULL,
    stopped bigint NOT NULL,
    longest_micros bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    buckets smallint[] NOT NULL,
    bucket_runs integer[] NOT NULL
)
WITH (vacuum_truncate='false');

ALTER TABLE ONLY cordon.activity REPLICA IDENTITY FULL;

CREATE SEQUENCE cordon.admission
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE cordon.batch (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    closing boolean DEFAULT false NOT NULL,
    cancelled_at timestamp with time zone,
    ended_at timestamp with time zone,
    expires_at timestamp with time zone,
    retained_for interval NOT NULL,
    total bigint DEFAULT 0 NOT NULL,
    succeeded bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    cancelled bigint DEFAULT 0 NOT NULL,
    follow_up_queue text COLLATE pg_catalog."C",
    follow_up_kind text COLLATE pg_catalog."C",
    follow_up_priority smallint,
    follow_up_flow_key text,
    follow_up_payload bytea,
    follow_up bigint,
    earlier_follow_ups bigint[],
    counts jsonb
);

CREATE TABLE cordon.batch_cancellation (
    batch_id bigint NOT NULL,
    before_task bigint DEFAULT '9223372036854775807'::bigint NOT NULL
)
WITH (vacuum_truncate='false');

ALTER TABLE cordon.batch ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME cordon.batch_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE cordon.member (
    task_id bigint NOT NULL,
    batch_id bigint NOT NULL
);

CREATE TABLE cordon.tally (
    batch_id bigint NOT NULL,
    total bigint NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    cancelled bigint NOT NULL,
    counts jsonb
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY cordon.tally REPLICA IDENTITY FULL;

CREATE TABLE cordon.waiting (
    task_id bigint NOT NULL,
    run_at timestamp with time zone NOT NULL,
    flow bigint DEFAULT 0 NOT NULL,
    suspicion double precision DEFAULT 0 NOT NULL,
    payload_bytes integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    interruptions integer DEFAULT 0 NOT NULL,
    priority smallint NOT NULL,
    parked boolean DEFAULT false NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb,
    CONSTRAINT waiting_lane_known CHECK ((lane = ANY (ARRAY['backlog'::text, 'ahead'::text, 'alone'::text]))),
    CONSTRAINT waiting_reason_known CHECK ((reason = ANY (ARRAY['delay'::text, 'wait'::text, 'retry'::text, 'quarantine'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE VIEW cordon.batches AS
 SELECT b.id,
    b.name,
    b.created_at,
    b.cancelled_at,
    b.ended_at,
    t.total,
    t.succeeded,
    t.failed,
    t.cancelled,
    rest.quarantined,
        CASE
            WHEN (b.ended_at IS NOT NULL) THEN ((b.follow_up IS NOT NULL) AND cordon.is_held_up(b.follow_up))
            WHEN (rest.unfinished = 0) THEN false
            ELSE ((rest.unfinished = rest.quarantined) OR cordon.are_held_up(b.id, (rest.unfinished - rest.quarantined)))
        END AS stuck,
    b.follow_up,
    COALESCE(cordon.sum_counts((t.counts || b.counts)), '{}'::jsonb) AS counts
   FROM cordon.batch b,
    LATERAL ( SELECT (b.total + (COALESCE(sum(tally.total), (0)::numeric))::bigint) AS total,
            (b.succeeded + (COALESCE(sum(tally.succeeded), (0)::numeric))::bigint) AS succeeded,
            (b.failed + (COALESCE(sum(tally.failed), (0)::numeric))::bigint) AS failed,
            (b.cancelled + (COALESCE(sum(tally.cancelled), (0)::numeric))::bigint) AS cancelled,
            array_agg(tally.counts) FILTER (WHERE (tally.counts IS NOT NULL)) AS counts
           FROM cordon.tally
          WHERE ((tally.batch_id = b.id) AND (b.ended_at IS NULL))) t,
    LATERAL ( SELECT (((t.total - t.succeeded) - t.failed) - t.cancelled) AS unfinished,
            count(*) AS quarantined
           FROM cordon.waiting w
          WHERE ((b.ended_at IS NULL) AND (w.reason = 'quarantine'::text) AND (w.run_at > now()) AND (b.id = ( SELECT member.batch_id
                   FROM cordon.member
                  WHERE (member.task_id = w.task_id))))) rest;

CREATE TABLE cordon.ended (
    task_id bigint NOT NULL,
    run_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    aged_from timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    flow bigint,
    payload_bytes integer NOT NULL,
    attempts integer NOT NULL,
    interruptions integer NOT NULL,
    outcome_unknown boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    lane text COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb
);

CREATE TABLE cordon.task (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    payload_bytes integer NOT NULL,
    priority smallint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    unique_key text,
    key_held_for interval,
    schedule text COLLATE pg_catalog."C",
    fire_time timestamp with time zone,
    flow_key text,
    trace text,
    payload bytea NOT NULL,
    salt bigint DEFAULT cordon.new_salt() NOT NULL,
    replaced boolean DEFAULT false NOT NULL,
    shared boolean DEFAULT false NOT NULL
);

CREATE VIEW cordon.failed_in_flow AS
 SELECT ended.kind,
    ended.flow,
    ended.task_id
   FROM cordon.ended
  WHERE ((ended.flow > 0) AND (ended.state = 'failed'::text) AND (NOT ( SELECT task.replaced
           FROM cordon.task
          WHERE (task.id = ended.task_id))));

CREATE TABLE cordon.kind (
    name text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    names text[] NOT NULL,
    max_payload_bytes integer NOT NULL,
    retained_for interval NOT NULL,
    retained_count bigint NOT NULL,
    retained_bytes bigint NOT NULL,
    quarantine_after_failures integer NOT NULL,
    failure_cool_down interval NOT NULL,
    quarantine_after_interruptions integer NOT NULL,
    interruption_cool_down interval NOT NULL,
    give_up_after_quarantines integer NOT NULL,
    max_running integer,
    max_running_per_key integer,
    rate_starts integer,
    rate_period interval,
    key_rate_starts integer,
    key_rate_period interval,
    key_order text NOT NULL,
    deaths integer DEFAULT 0 NOT NULL,
    fresh_deaths integer DEFAULT 0 NOT NULL,
    holds integer DEFAULT 0 NOT NULL,
    on_trial boolean DEFAULT false NOT NULL,
    last_era bigint DEFAULT 0 NOT NULL,
    held_until timestamp with time zone,
    clean_up_kind text COLLATE pg_catalog."C",
    clean_up_queue text COLLATE pg_catalog."C",
    handling jsonb,
    disagreements text[] DEFAULT '{}'::text[] NOT NULL,
    CONSTRAINT kind_key_order_known CHECK ((key_order = ANY (ARRAY['any'::text, 'strict'::text, 'skip_stuck'::text])))
);

CREATE VIEW cordon.blocked_flow AS
 SELECT k.queue,
    k.names,
    aside.flow,
    min(aside.task_id) AS blocker
   FROM (( SELECT waiting.kind,
            waiting.flow,
            waiting.task_id
           FROM cordon.waiting
          WHERE ((waiting.reason = 'quarantine'::text) AND (waiting.run_at > now()) AND ((waiting.flow + 0) > 0))
        UNION ALL
         SELECT failed_in_flow.kind,
            failed_in_flow.flow,
            failed_in_flow.task_id
           FROM cordon.failed_in_flow) aside
     JOIN cordon.kind k ON (((k.name = aside.kind) AND (k.key_order = 'strict'::text))))
  GROUP BY k.queue, k.names, aside.flow;

CREATE TABLE cordon.cancellation (
    task_id bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY cordon.cancellation REPLICA IDENTITY FULL;

CREATE TABLE cordon.checkpoint (
    task_id bigint NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    state bytea NOT NULL
);

CREATE TABLE cordon.child (
    task_id bigint NOT NULL,
    parent_id bigint NOT NULL,
    step text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE cordon.child_result (
    parent_id bigint NOT NULL,
    task_id bigint NOT NULL,
    ended_at timestamp with time zone NOT NULL,
    result bytea
);

CREATE TABLE cordon.running (
    task_id bigint NOT NULL,
    worker_id bigint NOT NULL,
    run_at timestamp with time zone NOT NULL,
    claimed_at timestamp with time zone DEFAULT now() NOT NULL,
    flow bigint,
    payload_bytes integer NOT NULL,
    attempts integer NOT NULL,
    interruptions integer NOT NULL,
    alone boolean DEFAULT false NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb,
    claim bigint DEFAULT 0 NOT NULL,
    admission bigint
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE VIEW cordon.place AS
 SELECT ready.task_id,
    'ready'::text AS state,
    ready.run_at,
    ready.attempts,
    0 AS interruptions,
    ready.trouble,
    ('backlog'::text COLLATE "C") AS lane,
    'retry'::text AS reason,
    NULL::bigint AS worker_id,
    (EXISTS ( SELECT
           FROM cordon.cancellation
          WHERE (cancellation.task_id = ready.task_id)
         OFFSET 0)) AS cancelled,
    NULL::timestamp with time zone AS ended_at,
    false AS outcome_unknown,
    false AS finished
   FROM cordon.ready
UNION ALL
 SELECT waiting.task_id,
    cordon.waiting_state(waiting.run_at, waiting.reason, waiting.parked) AS state,
    waiting.run_at,
    waiting.attempts,
    waiting.interruptions,
    waiting.trouble,
    waiting.lane,
    waiting.reason,
    NULL::bigint AS worker_id,
    (EXISTS ( SELECT
           FROM cordon.cancellation
          WHERE (cancellation.task_id = waiting.task_id)
         OFFSET 0)) AS cancelled,
    NULL::timestamp with time zone AS ended_at,
    false AS outcome_unknown,
    false AS finished
   FROM cordon.waiting
UNION ALL
 SELECT running.task_id,
    'running'::text AS state,
    running.run_at,
    running.attempts,
    running.interruptions,
    running.trouble,
    running.lane,
    'retry'::text AS reason,
    running.worker_id,
    (EXISTS ( SELECT
           FROM cordon.cancellation
          WHERE (cancellation.task_id = running.task_id)
         OFFSET 0)) AS cancelled,
    NULL::timestamp with time zone AS ended_at,
    false AS outcome_unknown,
    false AS finished
   FROM cordon.running
UNION ALL
 SELECT ended.task_id,
    ended.state,
    ended.run_at,
    ended.attempts,
    ended.interruptions,
    ended.trouble,
    COALESCE(ended.lane, 'backlog'::text) AS lane,
    'retry'::text AS reason,
    NULL::bigint AS worker_id,
    ((ended.state = 'failed'::text) AND (EXISTS ( SELECT
           FROM cordon.cancellation
          WHERE (cancellation.task_id = ended.task_id)
         OFFSET 0))) AS cancelled,
    ended.ended_at,
    ended.outcome_unknown,
    true AS finished
   FROM cordon.ended;

CREATE VIEW cordon.child_status AS
 SELECT c.parent_id,
    c.step,
    c.task_id,
    c.kind,
    COALESCE(r.state, p.state, 'cancelled'::text) AS state,
    (p.finished IS NOT FALSE) AS finished,
    COALESCE(r.ended_at, p.ended_at) AS ended_at,
    r.result
   FROM ((cordon.child c
     LEFT JOIN LATERAL ( SELECT 'succeeded'::text AS state,
            child_result.ended_at,
            child_result.result
           FROM cordon.child_result
          WHERE ((child_result.parent_id = c.parent_id) AND (child_result.task_id = c.task_id))
         OFFSET 0) r ON (true))
     LEFT JOIN LATERAL ( SELECT place.state,
            place.finished,
            place.ended_at
           FROM cordon.place
          WHERE ((place.task_id = c.task_id) AND (r.state IS NULL))
         OFFSET 0) p ON (true));

CREATE TABLE cordon.pause (
    what text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT pause_what_known CHECK ((what = ANY (ARRAY['queue'::text, 'kind'::text])))
);

CREATE VIEW cordon.stopped_kind AS
 SELECT kind.name
   FROM cordon.kind
  WHERE (kind.held_until > now())
UNION ALL
 SELECT unnest(ARRAY( SELECT k.name
           FROM cordon.kind k
          WHERE ((p.name COLLATE "default") = ANY (k.names)))) AS name
   FROM cordon.pause p
  WHERE (p.what = 'kind'::text);

CREATE VIEW cordon.claim_condition AS
 SELECT 'server'::text AS what,
    ('' COLLATE "C") AS queue,
    ((EXTRACT(epoch FROM pg_postmaster_start_time()))::text COLLATE "C") AS name
UNION ALL
 SELECT 'paused'::text AS what,
    pause.name AS queue,
    ''::text AS name
   FROM cordon.pause
  WHERE (pause.what = 'queue'::text)
UNION ALL
 SELECT 'stopped'::text AS what,
    ''::text AS queue,
    stopped_kind.name
   FROM cordon.stopped_kind
UNION ALL
 SELECT
        CASE
            WHEN kind.on_trial THEN 'stopped'::text
            ELSE 'limited'::text
        END AS what,
    ''::text AS queue,
    kind.name
   FROM cordon.kind
  WHERE (kind.on_trial OR (kind.max_running IS NOT NULL) OR (kind.rate_starts IS NOT NULL))
UNION ALL
 SELECT DISTINCT
        CASE
            WHEN (waiting.lane = 'alone'::text) THEN 'suspect'::text
            WHEN (waiting.flow = 0) THEN 'ahead'::text
            ELSE 'ahead_with_key'::text
        END AS what,
    waiting.queue,
    waiting.kind AS name
   FROM cordon.waiting
  WHERE ((waiting.lane = ANY (ARRAY['ahead'::text, 'alone'::text])) AND (NOT waiting.parked) AND (waiting.run_at <= now()));

CREATE TABLE cordon.clean_up (
    task_id bigint NOT NULL,
    of_task bigint NOT NULL,
    of_kind text NOT NULL,
    cause text NOT NULL,
    reason text NOT NULL
);

CREATE UNLOGGED TABLE cordon.completed_run (
    worker_id bigint NOT NULL,
    task_id bigint NOT NULL,
    claimed_at timestamp with time zone NOT NULL,
    payload_bytes integer NOT NULL,
    alone boolean NOT NULL,
    lane text NOT NULL,
    queue text NOT NULL,
    kind text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY cordon.completed_run REPLICA IDENTITY FULL;

CREATE TABLE cordon.deadline (
    task_id bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE TABLE cordon.death (
    id bigint NOT NULL,
    era bigint NOT NULL,
    worker text NOT NULL,
    host text NOT NULL,
    pid bigint NOT NULL,
    cause text NOT NULL,
    started_at timestamp with time zone NOT NULL,
    last_heartbeat timestamp with time zone NOT NULL,
    noticed_at timestamp with time zone DEFAULT now() NOT NULL,
    heap_used bigint NOT NULL,
    heap_max bigint NOT NULL,
    culprit bigint,
    survived interval
);

ALTER TABLE cordon.death ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME cordon.death_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE cordon.death_task (
    death_id bigint NOT NULL,
    task_id bigint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    payload_bytes integer NOT NULL,
    age interval NOT NULL,
    alone boolean NOT NULL,
    schedule text COLLATE pg_catalog."C",
    at_most_once boolean DEFAULT false NOT NULL
);

CREATE VIEW cordon.deaths AS
 SELECT d.id,
    d.worker,
    d.host,
    d.pid,
    d.cause,
    d.last_heartbeat,
    d.noticed_at,
    d.heap_used,
    d.heap_max,
    ARRAY( SELECT death_task.task_id
           FROM cordon.death_task
          WHERE (death_task.death_id = d.id)
          ORDER BY death_task.task_id) AS task_ids,
    d.culprit
   FROM cordon.death d;

CREATE TABLE cordon.declaration (
    name text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    timing text,
    period interval,
    cron text,
    zone text,
    spread interval,
    catch_up integer,
    queue text COLLATE pg_catalog."C",
    kind text COLLATE pg_catalog."C",
    priority smallint,
    flow_key text,
    payload bytea,
    action text DEFAULT 'declare'::text NOT NULL,
    while_open boolean DEFAULT false NOT NULL,
    CONSTRAINT declaration_action_known CHECK ((action = ANY (ARRAY['declare'::text, 'pause'::text, 'resume'::text, 'trigger'::text, 'delete'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE cordon.declaration ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME cordon.declaration_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE cordon.schedule (
    name text NOT NULL COLLATE pg_catalog."C",
    timing text NOT NULL,
    period interval,
    cron text,
    zone text,
    spread interval NOT NULL,
    catch_up integer NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    priority smallint NOT NULL,
    flow_key text,
    payload bytea NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    removed boolean DEFAULT false NOT NULL,
    revised boolean DEFAULT false NOT NULL,
    task_id bigint,
    next_at timestamp with time zone,
    triggered_at timestamp with time zone,
    due_at timestamp with time zone GENERATED ALWAYS AS (
CASE
    WHEN ((task_id IS NULL) AND (NOT removed)) THEN LEAST(
    CASE
        WHEN (NOT paused) THEN next_at
        ELSE NULL::timestamp with time zone
    END, triggered_at)
    ELSE NULL::timestamp with time zone
END) STORED,
    last_fire_time timestamp with time zone,
    last_ended_at timestamp with time zone,
    lane text DEFAULT 'backlog'::text NOT NULL COLLATE pg_catalog."C",
    suspicion double precision DEFAULT 0 NOT NULL,
    interruptions integer DEFAULT 0 NOT NULL,
    cools_until timestamp with time zone,
    trouble jsonb,
    while_open boolean DEFAULT false NOT NULL,
    timed_at timestamp with time zone DEFAULT now(),
    CONSTRAINT schedule_timing_known CHECK ((timing = ANY (ARRAY['interval'::text, 'delay'::text, 'calendar'::text])))
);

CREATE VIEW cordon.declared_schedule AS
 SELECT d.name,
    d.timing,
    d.period,
    d.cron,
    d.zone,
    d.spread,
    d.catch_up,
    d.queue,
    d.kind,
    d.priority,
    d.flow_key,
    d.payload,
    d.while_open
   FROM cordon.declaration d
  WHERE ((d.action = 'declare'::text) AND (NOT (EXISTS ( SELECT
           FROM cordon.declaration
          WHERE ((declaration.name = d.name) AND (declaration.id > d.id) AND (declaration.action = ANY (ARRAY['declare'::text, 'delete'::text])))))))
UNION ALL
 SELECT s.name,
    s.timing,
    s.period,
    s.cron,
    s.zone,
    s.spread,
    s.catch_up,
    s.queue,
    s.kind,
    s.priority,
    s.flow_key,
    s.payload,
    s.while_open
   FROM cordon.schedule s
  WHERE ((NOT s.removed) AND (NOT (EXISTS ( SELECT
           FROM cordon.declaration
          WHERE ((declaration.name = s.name) AND (declaration.action = ANY (ARRAY['declare'::text, 'delete'::text])))))));

CREATE TABLE cordon.event (
    task_id bigint NOT NULL,
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    type text NOT NULL,
    message text NOT NULL,
    stack_trace text,
    worker text,
    frames_id bigint
);

ALTER TABLE cordon.event ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME cordon.event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW cordon.fireable_schedule AS
 SELECT schedule.name,
    schedule.kind,
    schedule.queue,
    schedule.due_at,
    concat_ws(' '::text, schedule.cron, schedule.zone) AS cron_and_zone
   FROM cordon.schedule
  WHERE ((schedule.due_at IS NOT NULL) AND ((NOT schedule.while_open) OR (schedule.triggered_at IS NOT NULL) OR cordon.is_leased(schedule.name)));

CREATE VIEW cordon.free_kind AS
 SELECT kind.name,
    kind.on_trial
   FROM cordon.kind
  WHERE (NOT (kind.name IN ( SELECT stopped_kind.name
           FROM cordon.stopped_kind)));

CREATE TABLE cordon.key_hold (
    flow bigint NOT NULL,
    until timestamp with time zone NOT NULL,
    task_id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    flow_key text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY cordon.key_hold REPLICA IDENTITY FULL;

CREATE VIEW cordon.held_flow AS
 SELECT (unnest(k.names) COLLATE "C") AS kind,
    h.flow,
    h.until
   FROM (cordon.key_hold h
     JOIN cordon.kind k ON ((k.name = h.kind)))
  WHERE (h.until > now());

CREATE VIEW cordon.kind_in_history AS
 WITH RECURSIVE found AS (
        ( SELECT cordon.digest(''::text, ended.kind) AS digest
           FROM cordon.ended
          WHERE (ended.state <> 'failed'::text)
          ORDER BY (cordon.digest(''::text, ended.kind)) DESC
         LIMIT 1)
        UNION ALL
         SELECT next.digest
           FROM found found_1,
            LATERAL ( SELECT cordon.digest(''::text, ended.kind) AS digest
                   FROM cordon.ended
                  WHERE ((ended.state <> 'failed'::text) AND (cordon.digest(''::text, ended.kind) < found_1.digest))
                  ORDER BY (cordon.digest(''::text, ended.kind)) DESC
                 LIMIT 1) next
        )
 SELECT found.digest
   FROM found;

CREATE TABLE cordon.stuck_run (
    task_id bigint NOT NULL,
    worker_id bigint,
    flow bigint,
    kind text NOT NULL COLLATE pg_catalog."C"
);

CREATE VIEW cordon.limited_run AS
 SELECT running.kind,
    running.flow,
    running.admission
   FROM cordon.running
  WHERE (running.flow IS NOT NULL)
UNION ALL
 SELECT stuck_run.kind,
    stuck_run.flow,
    '9223372036854775807'::bigint AS admission
   FROM cordon.stuck_run
  WHERE ((stuck_run.task_id > 0) AND (stuck_run.worker_id IS NOT NULL) AND (stuck_run.flow IS NOT NULL));

CREATE TABLE cordon.worker (
    id bigint NOT NULL,
    era bigint NOT NULL,
    name text NOT NULL,
    host text NOT NULL,
    pid bigint NOT NULL,
    queues text[] NOT NULL,
    kinds text[] NOT NULL,
    at_most_once text[] NOT NULL,
    heartbeat interval NOT NULL,
    lease interval NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat_at timestamp with time zone DEFAULT now() NOT NULL,
    locked boolean DEFAULT false NOT NULL,
    heap_used bigint NOT NULL,
    heap_max bigint NOT NULL,
    stuck_runs integer NOT NULL,
    withheld integer DEFAULT 0 NOT NULL,
    isolating text,
    death_id bigint,
    notice_types text[] DEFAULT '{}'::text[] NOT NULL,
    notice_kinds text[] DEFAULT '{}'::text[] NOT NULL,
    notices text[] DEFAULT '{}'::text[] NOT NULL
)
WITH (fillfactor='50', vacuum_truncate='false');

CREATE VIEW cordon.live_worker AS
 SELECT worker.id,
    worker.queues,
    worker.kinds,
    worker.stuck_runs
   FROM cordon.worker
  WHERE ((worker.death_id IS NULL) AND ((worker.heartbeat_at + worker.lease) > now()));

CREATE VIEW cordon.mistimed_schedule AS
 SELECT schedule.name,
    schedule.timed_at,
    concat_ws(' '::text, schedule.cron, schedule.zone) AS cron_and_zone
   FROM cordon.schedule
  WHERE ((schedule.timed_at > (statement_timestamp() + '00:00:01'::interval)) AND (NOT schedule.removed));

CREATE TABLE cordon.progress (
    task_id bigint NOT NULL,
    done bigint NOT NULL,
    total bigint NOT NULL
);

CREATE TABLE cordon.rate (
    flow bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    expires_at timestamp with time zone NOT NULL,
    counts integer[] NOT NULL,
    untils timestamp with time zone[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE VIEW cordon.ready_range AS
 WITH RECURSIVE last AS (
        ( SELECT cordon.digest(ready.queue, ready.kind) AS digest,
            ready.flow,
            (0 - ready.priority) AS rank,
            ready.xid,
            ready.queue,
            ready.kind
           FROM cordon.ready
          ORDER BY (cordon.digest(ready.queue, ready.kind)) DESC, ready.flow DESC, (0 - ready.priority) DESC, ready.xid DESC
         LIMIT 1)
        UNION ALL
         SELECT previous.digest,
            previous.flow,
            previous."?column?",
            previous.xid,
            previous.queue,
            previous.kind
           FROM last last_1,
            LATERAL ( SELECT cordon.digest(ready.queue, ready.kind) AS digest,
                    ready.flow,
                    (0 - ready.priority) AS "?column?",
                    ready.xid,
                    ready.queue,
                    ready.kind
                   FROM cordon.ready
                  WHERE (ROW(cordon.digest(ready.queue, ready.kind), ready.flow, (0 - ready.priority)) < ROW(last_1.digest, 0,
                        CASE last_1.flow
                            WHEN 0 THEN last_1.rank
                            ELSE 40000
                        END))
                  ORDER BY (cordon.digest(ready.queue, ready.kind)) DESC, ready.flow DESC, (0 - ready.priority) DESC, ready.xid DESC
                 LIMIT 1) previous
        )
 SELECT last.digest,
    last.flow,
    last.rank,
    last.xid,
    last.queue,
    last.kind
   FROM last;

CREATE TABLE cordon.replacement (
    task_id bigint NOT NULL,
    replaced_id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE TABLE cordon.schedule_lease (
    name text NOT NULL COLLATE pg_catalog."C",
    holder bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    overridden boolean DEFAULT false NOT NULL
)
WITH (fillfactor='50', vacuum_truncate='false');

CREATE VIEW cordon.schedules AS
 SELECT schedule.name,
    schedule.kind,
    schedule.queue,
    schedule.timing,
    schedule.period,
    schedule.cron,
    schedule.zone,
    schedule.spread,
    schedule.catch_up,
    schedule.paused,
    schedule.last_fire_time,
        CASE
            WHEN (schedule.timed_at IS NOT NULL) THEN schedule.next_at
            ELSE NULL::timestamp with time zone
        END AS next_fire_time,
    schedule.task_id AS tick,
    (schedule.while_open AND (NOT cordon.is_leased(schedule.name))) AS orphaned
   FROM cordon.schedule
  WHERE (NOT schedule.removed);

CREATE TABLE cordon.schema_version (
    version integer NOT NULL,
    usable_from integer NOT NULL,
    installed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE cordon.signal (
    task_id bigint NOT NULL,
    id bigint NOT NULL,
    sent_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    name text NOT NULL,
    value bytea NOT NULL
);

ALTER TABLE cordon.signal ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME cordon.signal_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE cordon.stack_frames (
    id bigint NOT NULL,
    frames text NOT NULL COLLATE pg_catalog."C"
);

ALTER TABLE cordon.stack_frames ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME cordon.stack_frames_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW cordon.steps AS
 SELECT s.task_id,
    s.number,
    s.name,
    s.type,
        CASE
            WHEN (((s.state = 'running'::text) AND (NOT (EXISTS ( SELECT
               FROM cordon.running
              WHERE ((running.task_id = s.task_id) AND (running.claimed_at <= s.started_at)))))) OR ((s.state = 'waiting'::text) AND (NOT (EXISTS ( SELECT
               FROM cordon.place
              WHERE ((place.task_id = s.task_id) AND (NOT place.finished))))))) THEN 'interrupted'::text
            ELSE s.state
        END AS state,
    s.started_at,
    s.ended_at,
    s.due_at,
    COALESCE(s.signals, '{}'::text[]) AS signals,
    s.signal AS received,
    COALESCE(length(s.value), 0) AS value_bytes
   FROM cordon.step s
  WHERE (s.name <> ''::text);

CREATE TABLE cordon.success (
    at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY cordon.success REPLICA IDENTITY FULL;

CREATE SEQUENCE cordon.task_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE cordon.task_key (
    task_id bigint NOT NULL,
    held_for interval NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C"
);

CREATE VIEW cordon.tasks AS
 SELECT p.task_id AS id,
    t.queue,
    t.kind,
    p.state,
    p.finished,
    t.priority,
    p.attempts,
    p.interruptions,
    (p.lane = 'alone'::text) AS suspect,
    t.created_at,
    p.run_at,
    p.ended_at,
    t.payload_bytes,
    t.unique_key,
    ( SELECT worker.name
           FROM cordon.worker
          WHERE (worker.id = p.worker_id)) AS worker,
    ( SELECT running.claimed_at
           FROM cordon.running
          WHERE ((running.task_id = t.id) AND (p.state = 'running'::text))) AS running_since,
    ( SELECT e.message
           FROM cordon.event e
          WHERE ((e.task_id = t.id) AND (e.type = ANY (ARRAY['failed'::text, 'timed_out'::text])))
          ORDER BY e.id DESC
         LIMIT 1) AS last_error,
    p.outcome_unknown,
    t.schedule,
    t.fire_time,
    t.flow_key,
    ( SELECT batch.name
           FROM cordon.batch
          WHERE (batch.id = ( SELECT member.batch_id
                   FROM cordon.member
                  WHERE (member.task_id = t.id)))) AS batch,
    ( SELECT progress.done
           FROM cordon.progress
          WHERE ((progress.task_id = t.id) AND (p.state <> 'succeeded'::text))) AS progress_done,
    ( SELECT progress.total
           FROM cordon.progress
          WHERE ((progress.task_id = t.id) AND (p.state <> 'succeeded'::text))) AS progress_total,
    COALESCE(((p.trouble ->> 'snoozes'::text))::integer, 0) AS snoozes,
    ( SELECT step.name
           FROM cordon.step
          WHERE ((step.task_id = t.id) AND (step.state = 'waiting'::text) AND (p.reason = 'wait'::text) AND (p.state = 'delayed'::text))) AS waiting_at,
    ( SELECT child.parent_id
           FROM cordon.child
          WHERE (child.task_id = t.id)) AS parent,
    ( SELECT deadline.at
           FROM cordon.deadline
          WHERE ((deadline.task_id = t.id) AND (NOT p.finished))) AS deadline
   FROM (cordon.place p
     JOIN cordon.task t ON ((t.id = p.task_id)));

CREATE TABLE cordon.wakeup (
    task_id bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY cordon.wakeup REPLICA IDENTITY FULL;

CREATE VIEW cordon.unsettled AS
 SELECT NULL::bigint AS task_id
   FROM cordon.batch_cancellation
  WHERE (batch_cancellation.batch_id > 0)
UNION ALL
 SELECT NULL::bigint AS task_id
   FROM cordon.wakeup w
  WHERE ((w.task_id > 0) AND (NOT (EXISTS ( SELECT
           FROM cordon.running
          WHERE (running.task_id = w.task_id)
         OFFSET 0))))
UNION ALL
 SELECT d.task_id
   FROM cordon.deadline d
  WHERE ((d.at <= now()) AND (NOT (EXISTS ( SELECT
           FROM cordon.running
          WHERE (running.task_id = d.task_id)
         OFFSET 0))))
UNION ALL
 SELECT r.replaced_id AS task_id
   FROM cordon.replacement r
  WHERE ((NOT (EXISTS ( SELECT
           FROM cordon.running
          WHERE (running.task_id = r.replaced_id)
         OFFSET 0))) AND (NOT (EXISTS ( SELECT
           FROM cordon.stuck_run
          WHERE (stuck_run.task_id = r.replaced_id)
         OFFSET 0))))
UNION ALL
 SELECT s.task_id
   FROM cordon.stuck_run s
  WHERE ((s.task_id > 0) AND (s.worker_id IS NULL) AND (NOT (EXISTS ( SELECT
           FROM cordon.running
          WHERE (running.task_id = s.task_id)
         OFFSET 0))))
UNION ALL
 SELECT c.task_id
   FROM cordon.cancellation c
  WHERE (( SELECT place.state
           FROM cordon.place
          WHERE (place.task_id = c.task_id)) <> ALL (ARRAY['running'::text, 'succeeded'::text, 'cancelled'::text]));

CREATE UNLOGGED TABLE cordon.uptime (
    only_row boolean DEFAULT true NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT uptime_one_row CHECK (only_row)
);

CREATE TABLE cordon.worker_kind (
    worker_id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    settings jsonb NOT NULL
);

CREATE TABLE expected.batches (
    id bigint,
    name text COLLATE pg_catalog."C",
    created_at timestamp with time zone,
    cancelled_at timestamp with time zone,
    ended_at timestamp with time zone,
    total bigint,
    succeeded bigint,
    failed bigint,
    cancelled bigint,
    quarantined bigint,
    stuck boolean,
    follow_up bigint,
    counts jsonb
);

CREATE TABLE expected.deaths (
    id bigint,
    worker text,
    host text,
    pid bigint,
    cause text,
    last_heartbeat timestamp with time zone,
    noticed_at timestamp with time zone,
    heap_used bigint,
    heap_max bigint,
    task_ids bigint[],
    culprit bigint
);

CREATE TABLE expected.schedules (
    name text COLLATE pg_catalog."C",
    kind text COLLATE pg_catalog."C",
    queue text COLLATE pg_catalog."C",
    timing text,
    period interval,
    cron text,
    zone text,
    spread interval,
    catch_up integer,
    paused boolean,
    last_fire_time timestamp with time zone,
    next_fire_time timestamp with time zone,
    tick bigint,
    orphaned boolean
);

CREATE TABLE expected.tasks (
    id bigint,
    queue text COLLATE pg_catalog."C",
    kind text COLLATE pg_catalog."C",
    state text,
    finished boolean,
    priority smallint,
    attempts integer,
    interruptions integer,
    suspect boolean,
    created_at timestamp with time zone,
    run_at timestamp with time zone,
    ended_at timestamp with time zone,
    payload_bytes integer,
    unique_key text,
    worker text,
    running_since timestamp with time zone,
    last_error text,
    outcome_unknown boolean,
    schedule text COLLATE pg_catalog."C",
    fire_time timestamp with time zone,
    flow_key text,
    batch text COLLATE pg_catalog."C",
    progress_done bigint,
    progress_total bigint,
    snoozes integer,
    waiting_at text COLLATE pg_catalog."C",
    parent bigint,
    deadline timestamp with time zone
);

CREATE TABLE version_2.activity (
    first_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    timed_out bigint NOT NULL,
    deferred bigint NOT NULL,
    stopped bigint NOT NULL,
    longest_micros bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    buckets smallint[] NOT NULL,
    bucket_runs integer[] NOT NULL
)
WITH (vacuum_truncate='false');

ALTER TABLE ONLY version_2.activity REPLICA IDENTITY FULL;

CREATE SEQUENCE version_2.admission
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE version_2.batch (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    closing boolean DEFAULT false NOT NULL,
    cancelled_at timestamp with time zone,
    ended_at timestamp with time zone,
    expires_at timestamp with time zone,
    retained_for interval NOT NULL,
    total bigint DEFAULT 0 NOT NULL,
    succeeded bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    cancelled bigint DEFAULT 0 NOT NULL,
    follow_up_queue text COLLATE pg_catalog."C",
    follow_up_kind text COLLATE pg_catalog."C",
    follow_up_priority smallint,
    follow_up_flow_key text,
    follow_up_payload bytea,
    follow_up bigint,
    earlier_follow_ups bigint[],
    counts jsonb
);

CREATE TABLE version_2.batch_cancellation (
    batch_id bigint NOT NULL,
    before_task bigint DEFAULT '9223372036854775807'::bigint NOT NULL
)
WITH (vacuum_truncate='false');

ALTER TABLE version_2.batch ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version_2.batch_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE version_2.member (
    task_id bigint NOT NULL,
    batch_id bigint NOT NULL
);

CREATE TABLE version_2.tally (
    batch_id bigint NOT NULL,
    total bigint NOT NULL,
    succeeded bigint NOT NULL,
    failed bigint NOT NULL,
    cancelled bigint NOT NULL,
    counts jsonb
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY version_2.tally REPLICA IDENTITY FULL;

CREATE TABLE version_2.waiting (
    task_id bigint NOT NULL,
    run_at timestamp with time zone NOT NULL,
    flow bigint DEFAULT 0 NOT NULL,
    suspicion double precision DEFAULT 0 NOT NULL,
    payload_bytes integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    interruptions integer DEFAULT 0 NOT NULL,
    priority smallint NOT NULL,
    parked boolean DEFAULT false NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb,
    CONSTRAINT waiting_lane_known CHECK ((lane = ANY (ARRAY['backlog'::text, 'ahead'::text, 'alone'::text]))),
    CONSTRAINT waiting_reason_known CHECK ((reason = ANY (ARRAY['delay'::text, 'wait'::text, 'retry'::text, 'quarantine'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE VIEW version_2.batches AS
 SELECT b.id,
    b.name,
    b.created_at,
    b.cancelled_at,
    b.ended_at,
    t.total,
    t.succeeded,
    t.failed,
    t.cancelled,
    rest.quarantined,
        CASE
            WHEN (b.ended_at IS NOT NULL) THEN ((b.follow_up IS NOT NULL) AND version_2.is_held_up(b.follow_up))
            WHEN (rest.unfinished = 0) THEN false
            ELSE ((rest.unfinished = rest.quarantined) OR version_2.are_held_up(b.id, (rest.unfinished - rest.quarantined)))
        END AS stuck,
    b.follow_up,
    COALESCE(version_2.sum_counts((t.counts || b.counts)), '{}'::jsonb) AS counts
   FROM version_2.batch b,
    LATERAL ( SELECT (b.total + (COALESCE(sum(tally.total), (0)::numeric))::bigint) AS total,
            (b.succeeded + (COALESCE(sum(tally.succeeded), (0)::numeric))::bigint) AS succeeded,
            (b.failed + (COALESCE(sum(tally.failed), (0)::numeric))::bigint) AS failed,
            (b.cancelled + (COALESCE(sum(tally.cancelled), (0)::numeric))::bigint) AS cancelled,
            array_agg(tally.counts) FILTER (WHERE (tally.counts IS NOT NULL)) AS counts
           FROM version_2.tally
          WHERE ((tally.batch_id = b.id) AND (b.ended_at IS NULL))) t,
    LATERAL ( SELECT (((t.total - t.succeeded) - t.failed) - t.cancelled) AS unfinished,
            count(*) AS quarantined
           FROM version_2.waiting w
          WHERE ((b.ended_at IS NULL) AND (w.reason = 'quarantine'::text) AND (w.run_at > now()) AND (b.id = ( SELECT member.batch_id
                   FROM version_2.member
                  WHERE (member.task_id = w.task_id))))) rest;

CREATE TABLE version_2.ended (
    task_id bigint NOT NULL,
    run_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    aged_from timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    flow bigint,
    payload_bytes integer NOT NULL,
    attempts integer NOT NULL,
    interruptions integer NOT NULL,
    outcome_unknown boolean DEFAULT false NOT NULL,
    state text NOT NULL,
    lane text COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb
);

CREATE TABLE version_2.task (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    payload_bytes integer NOT NULL,
    priority smallint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    unique_key text,
    key_held_for interval,
    schedule text COLLATE pg_catalog."C",
    fire_time timestamp with time zone,
    flow_key text,
    trace text,
    payload bytea NOT NULL,
    salt bigint DEFAULT version_2.new_salt() NOT NULL,
    replaced boolean DEFAULT false NOT NULL,
    shared boolean DEFAULT false NOT NULL
);

CREATE VIEW version_2.failed_in_flow AS
 SELECT ended.kind,
    ended.flow,
    ended.task_id
   FROM version_2.ended
  WHERE ((ended.flow > 0) AND (ended.state = 'failed'::text) AND (NOT ( SELECT task.replaced
           FROM version_2.task
          WHERE (task.id = ended.task_id))));

CREATE TABLE version_2.kind (
    name text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    names text[] NOT NULL,
    max_payload_bytes integer NOT NULL,
    retained_for interval NOT NULL,
    retained_count bigint NOT NULL,
    retained_bytes bigint NOT NULL,
    quarantine_after_failures integer NOT NULL,
    failure_cool_down interval NOT NULL,
    quarantine_after_interruptions integer NOT NULL,
    interruption_cool_down interval NOT NULL,
    give_up_after_quarantines integer NOT NULL,
    max_running integer,
    max_running_per_key integer,
    rate_starts integer,
    rate_period interval,
    key_rate_starts integer,
    key_rate_period interval,
    key_order text NOT NULL,
    deaths integer DEFAULT 0 NOT NULL,
    fresh_deaths integer DEFAULT 0 NOT NULL,
    holds integer DEFAULT 0 NOT NULL,
    on_trial boolean DEFAULT false NOT NULL,
    last_era bigint DEFAULT 0 NOT NULL,
    held_until timestamp with time zone,
    clean_up_kind text COLLATE pg_catalog."C",
    clean_up_queue text COLLATE pg_catalog."C",
    handling jsonb,
    disagreements text[] DEFAULT '{}'::text[] NOT NULL,
    CONSTRAINT kind_key_order_known CHECK ((key_order = ANY (ARRAY['any'::text, 'strict'::text, 'skip_stuck'::text])))
);

CREATE VIEW version_2.blocked_flow AS
 SELECT k.queue,
    k.names,
    aside.flow,
    min(aside.task_id) AS blocker
   FROM (( SELECT waiting.kind,
            waiting.flow,
            waiting.task_id
           FROM version_2.waiting
          WHERE ((waiting.reason = 'quarantine'::text) AND (waiting.run_at > now()) AND ((waiting.flow + 0) > 0))
        UNION ALL
         SELECT failed_in_flow.kind,
            failed_in_flow.flow,
            failed_in_flow.task_id
           FROM version_2.failed_in_flow) aside
     JOIN version_2.kind k ON (((k.name = aside.kind) AND (k.key_order = 'strict'::text))))
  GROUP BY k.queue, k.names, aside.flow;

CREATE TABLE version_2.cancellation (
    task_id bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY version_2.cancellation REPLICA IDENTITY FULL;

CREATE TABLE version_2.checkpoint (
    task_id bigint NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    state bytea NOT NULL
);

CREATE TABLE version_2.child (
    task_id bigint NOT NULL,
    parent_id bigint NOT NULL,
    step text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE version_2.child_result (
    parent_id bigint NOT NULL,
    task_id bigint NOT NULL,
    ended_at timestamp with time zone NOT NULL,
    result bytea
);

CREATE TABLE version_2.running (
    task_id bigint NOT NULL,
    worker_id bigint NOT NULL,
    run_at timestamp with time zone NOT NULL,
    claimed_at timestamp with time zone DEFAULT now() NOT NULL,
    flow bigint,
    payload_bytes integer NOT NULL,
    attempts integer NOT NULL,
    interruptions integer NOT NULL,
    alone boolean DEFAULT false NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb,
    claim bigint DEFAULT 0 NOT NULL,
    admission bigint
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE VIEW version_2.place AS
 SELECT ready.task_id,
    'ready'::text AS state,
    ready.run_at,
    ready.attempts,
    0 AS interruptions,
    ready.trouble,
    ('backlog'::text COLLATE "C") AS lane,
    'retry'::text AS reason,
    NULL::bigint AS worker_id,
    (EXISTS ( SELECT
           FROM version_2.cancellation
          WHERE (cancellation.task_id = ready.task_id)
         OFFSET 0)) AS cancelled,
    NULL::timestamp with time zone AS ended_at,
    false AS outcome_unknown,
    false AS finished
   FROM version_2.ready
UNION ALL
 SELECT waiting.task_id,
    version_2.waiting_state(waiting.run_at, waiting.reason, waiting.parked) AS state,
    waiting.run_at,
    waiting.attempts,
    waiting.interruptions,
    waiting.trouble,
    waiting.lane,
    waiting.reason,
    NULL::bigint AS worker_id,
    (EXISTS ( SELECT
           FROM version_2.cancellation
          WHERE (cancellation.task_id = waiting.task_id)
         OFFSET 0)) AS cancelled,
    NULL::timestamp with time zone AS ended_at,
    false AS outcome_unknown,
    false AS finished
   FROM version_2.waiting
UNION ALL
 SELECT running.task_id,
    'running'::text AS state,
    running.run_at,
    running.attempts,
    running.interruptions,
    running.trouble,
    running.lane,
    'retry'::text AS reason,
    running.worker_id,
    (EXISTS ( SELECT
           FROM version_2.cancellation
          WHERE (cancellation.task_id = running.task_id)
         OFFSET 0)) AS cancelled,
    NULL::timestamp with time zone AS ended_at,
    false AS outcome_unknown,
    false AS finished
   FROM version_2.running
UNION ALL
 SELECT ended.task_id,
    ended.state,
    ended.run_at,
    ended.attempts,
    ended.interruptions,
    ended.trouble,
    COALESCE(ended.lane, 'backlog'::text) AS lane,
    'retry'::text AS reason,
    NULL::bigint AS worker_id,
    ((ended.state = 'failed'::text) AND (EXISTS ( SELECT
           FROM version_2.cancellation
          WHERE (cancellation.task_id = ended.task_id)
         OFFSET 0))) AS cancelled,
    ended.ended_at,
    ended.outcome_unknown,
    true AS finished
   FROM version_2.ended;

CREATE VIEW version_2.child_status AS
 SELECT c.parent_id,
    c.step,
    c.task_id,
    c.kind,
    COALESCE(r.state, p.state, 'cancelled'::text) AS state,
    (p.finished IS NOT FALSE) AS finished,
    COALESCE(r.ended_at, p.ended_at) AS ended_at,
    r.result
   FROM ((version_2.child c
     LEFT JOIN LATERAL ( SELECT 'succeeded'::text AS state,
            child_result.ended_at,
            child_result.result
           FROM version_2.child_result
          WHERE ((child_result.parent_id = c.parent_id) AND (child_result.task_id = c.task_id))
         OFFSET 0) r ON (true))
     LEFT JOIN LATERAL ( SELECT place.state,
            place.finished,
            place.ended_at
           FROM version_2.place
          WHERE ((place.task_id = c.task_id) AND (r.state IS NULL))
         OFFSET 0) p ON (true));

CREATE TABLE version_2.pause (
    what text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT pause_what_known CHECK ((what = ANY (ARRAY['queue'::text, 'kind'::text])))
);

CREATE VIEW version_2.stopped_kind AS
 SELECT kind.name
   FROM version_2.kind
  WHERE (kind.held_until > now())
UNION ALL
 SELECT unnest(ARRAY( SELECT k.name
           FROM version_2.kind k
          WHERE ((p.name COLLATE "default") = ANY (k.names)))) AS name
   FROM version_2.pause p
  WHERE (p.what = 'kind'::text);

CREATE VIEW version_2.claim_condition AS
 SELECT 'server'::text AS what,
    ('' COLLATE "C") AS queue,
    ((EXTRACT(epoch FROM pg_postmaster_start_time()))::text COLLATE "C") AS name
UNION ALL
 SELECT 'paused'::text AS what,
    pause.name AS queue,
    ''::text AS name
   FROM version_2.pause
  WHERE (pause.what = 'queue'::text)
UNION ALL
 SELECT 'stopped'::text AS what,
    ''::text AS queue,
    stopped_kind.name
   FROM version_2.stopped_kind
UNION ALL
 SELECT
        CASE
            WHEN kind.on_trial THEN 'stopped'::text
            ELSE 'limited'::text
        END AS what,
    ''::text AS queue,
    kind.name
   FROM version_2.kind
  WHERE (kind.on_trial OR (kind.max_running IS NOT NULL) OR (kind.rate_starts IS NOT NULL))
UNION ALL
 SELECT DISTINCT
        CASE
            WHEN (waiting.lane = 'alone'::text) THEN 'suspect'::text
            WHEN (waiting.flow = 0) THEN 'ahead'::text
            ELSE 'ahead_with_key'::text
        END AS what,
    waiting.queue,
    waiting.kind AS name
   FROM version_2.waiting
  WHERE ((waiting.lane = ANY (ARRAY['ahead'::text, 'alone'::text])) AND (NOT waiting.parked) AND (waiting.run_at <= now()));

CREATE TABLE version_2.clean_up (
    task_id bigint NOT NULL,
    of_task bigint NOT NULL,
    of_kind text NOT NULL,
    cause text NOT NULL,
    reason text NOT NULL
);

CREATE UNLOGGED TABLE version_2.completed_run (
    worker_id bigint NOT NULL,
    task_id bigint NOT NULL,
    claimed_at timestamp with time zone NOT NULL,
    payload_bytes integer NOT NULL,
    alone boolean NOT NULL,
    lane text NOT NULL,
    queue text NOT NULL,
    kind text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY version_2.completed_run REPLICA IDENTITY FULL;

CREATE TABLE version_2.deadline (
    task_id bigint NOT NULL,
    at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE TABLE version_2.death (
    id bigint NOT NULL,
    era bigint NOT NULL,
    worker text NOT NULL,
    host text NOT NULL,
    pid bigint NOT NULL,
    cause text NOT NULL,
    started_at timestamp with time zone NOT NULL,
    last_heartbeat timestamp with time zone NOT NULL,
    noticed_at timestamp with time zone DEFAULT now() NOT NULL,
    heap_used bigint NOT NULL,
    heap_max bigint NOT NULL,
    culprit bigint,
    survived interval
);

ALTER TABLE version_2.death ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version_2.death_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE version_2.death_task (
    death_id bigint NOT NULL,
    task_id bigint NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    payload_bytes integer NOT NULL,
    age interval NOT NULL,
    alone boolean NOT NULL,
    schedule text COLLATE pg_catalog."C",
    at_most_once boolean DEFAULT false NOT NULL
);

CREATE VIEW version_2.deaths AS
 SELECT d.id,
    d.worker,
    d.host,
    d.pid,
    d.cause,
    d.last_heartbeat,
    d.noticed_at,
    d.heap_used,
    d.heap_max,
    ARRAY( SELECT death_task.task_id
           FROM version_2.death_task
          WHERE (death_task.death_id = d.id)
          ORDER BY death_task.task_id) AS task_ids,
    d.culprit
   FROM version_2.death d;

CREATE TABLE version_2.declaration (
    name text NOT NULL COLLATE pg_catalog."C",
    id bigint NOT NULL,
    timing text,
    period interval,
    cron text,
    zone text,
    spread interval,
    catch_up integer,
    queue text COLLATE pg_catalog."C",
    kind text COLLATE pg_catalog."C",
    priority smallint,
    flow_key text,
    payload bytea,
    action text DEFAULT 'declare'::text NOT NULL,
    while_open boolean DEFAULT false NOT NULL,
    CONSTRAINT declaration_action_known CHECK ((action = ANY (ARRAY['declare'::text, 'pause'::text, 'resume'::text, 'trigger'::text, 'delete'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE version_2.declaration ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version_2.declaration_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE version_2.schedule (
    name text NOT NULL COLLATE pg_catalog."C",
    timing text NOT NULL,
    period interval,
    cron text,
    zone text,
    spread interval NOT NULL,
    catch_up integer NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    priority smallint NOT NULL,
    flow_key text,
    payload bytea NOT NULL,
    paused boolean DEFAULT false NOT NULL,
    removed boolean DEFAULT false NOT NULL,
    revised boolean DEFAULT false NOT NULL,
    task_id bigint,
    next_at timestamp with time zone,
    triggered_at timestamp with time zone,
    due_at timestamp with time zone GENERATED ALWAYS AS (
CASE
    WHEN ((task_id IS NULL) AND (NOT removed)) THEN LEAST(
    CASE
        WHEN (NOT paused) THEN next_at
        ELSE NULL::timestamp with time zone
    END, triggered_at)
    ELSE NULL::timestamp with time zone
END) STORED,
    last_fire_time timestamp with time zone,
    last_ended_at timestamp with time zone,
    lane text DEFAULT 'backlog'::text NOT NULL COLLATE pg_catalog."C",
    suspicion double precision DEFAULT 0 NOT NULL,
    interruptions integer DEFAULT 0 NOT NULL,
    cools_until timestamp with time zone,
    trouble jsonb,
    while_open boolean DEFAULT false NOT NULL,
    timed_at timestamp with time zone DEFAULT now(),
    CONSTRAINT schedule_timing_known CHECK ((timing = ANY (ARRAY['interval'::text, 'delay'::text, 'calendar'::text])))
);

CREATE VIEW version_2.declared_schedule AS
 SELECT d.name,
    d.timing,
    d.period,
    d.cron,
    d.zone,
    d.spread,
    d.catch_up,
    d.queue,
    d.kind,
    d.priority,
    d.flow_key,
    d.payload,
    d.while_open
   FROM version_2.declaration d
  WHERE ((d.action = 'declare'::text) AND (NOT (EXISTS ( SELECT
           FROM version_2.declaration
          WHERE ((declaration.name = d.name) AND (declaration.id > d.id) AND (declaration.action = ANY (ARRAY['declare'::text, 'delete'::text])))))))
UNION ALL
 SELECT s.name,
    s.timing,
    s.period,
    s.cron,
    s.zone,
    s.spread,
    s.catch_up,
    s.queue,
    s.kind,
    s.priority,
    s.flow_key,
    s.payload,
    s.while_open
   FROM version_2.schedule s
  WHERE ((NOT s.removed) AND (NOT (EXISTS ( SELECT
           FROM version_2.declaration
          WHERE ((declaration.name = s.name) AND (declaration.action = ANY (ARRAY['declare'::text, 'delete'::text])))))));

CREATE TABLE version_2.event (
    task_id bigint NOT NULL,
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    type text NOT NULL,
    message text NOT NULL,
    stack_trace text,
    worker text,
    frames_id bigint
);

ALTER TABLE version_2.event ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version_2.event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW version_2.fireable_schedule AS
 SELECT schedule.name,
    schedule.kind,
    schedule.queue,
    schedule.due_at,
    concat_ws(' '::text, schedule.cron, schedule.zone) AS cron_and_zone
   FROM version_2.schedule
  WHERE ((schedule.due_at IS NOT NULL) AND ((NOT schedule.while_open) OR (schedule.triggered_at IS NOT NULL) OR version_2.is_leased(schedule.name)));

CREATE VIEW version_2.free_kind AS
 SELECT kind.name,
    kind.on_trial
   FROM version_2.kind
  WHERE (NOT (kind.name IN ( SELECT stopped_kind.name
           FROM version_2.stopped_kind)));

CREATE TABLE version_2.key_hold (
    flow bigint NOT NULL,
    until timestamp with time zone NOT NULL,
    task_id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    flow_key text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY version_2.key_hold REPLICA IDENTITY FULL;

CREATE VIEW version_2.held_flow AS
 SELECT (unnest(k.names) COLLATE "C") AS kind,
    h.flow,
    h.until
   FROM (version_2.key_hold h
     JOIN version_2.kind k ON ((k.name = h.kind)))
  WHERE (h.until > now());

CREATE VIEW version_2.kind_in_history AS
 WITH RECURSIVE found AS (
        ( SELECT version_2.digest(''::text, ended.kind) AS digest
           FROM version_2.ended
          WHERE (ended.state <> 'failed'::text)
          ORDER BY (version_2.digest(''::text, ended.kind)) DESC
         LIMIT 1)
        UNION ALL
         SELECT next.digest
           FROM found found_1,
            LATERAL ( SELECT version_2.digest(''::text, ended.kind) AS digest
                   FROM version_2.ended
                  WHERE ((ended.state <> 'failed'::text) AND (version_2.digest(''::text, ended.kind) < found_1.digest))
                  ORDER BY (version_2.digest(''::text, ended.kind)) DESC
                 LIMIT 1) next
        )
 SELECT found.digest
   FROM found;

CREATE TABLE version_2.stuck_run (
    task_id bigint NOT NULL,
    worker_id bigint,
    flow bigint,
    kind text NOT NULL COLLATE pg_catalog."C"
);

CREATE VIEW version_2.limited_run AS
 SELECT running.kind,
    running.flow,
    running.admission
   FROM version_2.running
  WHERE (running.flow IS NOT NULL)
UNION ALL
 SELECT stuck_run.kind,
    stuck_run.flow,
    '9223372036854775807'::bigint AS admission
   FROM version_2.stuck_run
  WHERE ((stuck_run.task_id > 0) AND (stuck_run.worker_id IS NOT NULL) AND (stuck_run.flow IS NOT NULL));

CREATE TABLE version_2.worker (
    id bigint NOT NULL,
    era bigint NOT NULL,
    name text NOT NULL,
    host text NOT NULL,
    pid bigint NOT NULL,
    queues text[] NOT NULL,
    kinds text[] NOT NULL,
    at_most_once text[] NOT NULL,
    heartbeat interval NOT NULL,
    lease interval NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat_at timestamp with time zone DEFAULT now() NOT NULL,
    locked boolean DEFAULT false NOT NULL,
    heap_used bigint NOT NULL,
    heap_max bigint NOT NULL,
    stuck_runs integer NOT NULL,
    withheld integer DEFAULT 0 NOT NULL,
    isolating text,
    death_id bigint,
    notice_types text[] DEFAULT '{}'::text[] NOT NULL,
    notice_kinds text[] DEFAULT '{}'::text[] NOT NULL,
    notices text[] DEFAULT '{}'::text[] NOT NULL
)
WITH (fillfactor='50', vacuum_truncate='false');

CREATE VIEW version_2.live_worker AS
 SELECT worker.id,
    worker.queues,
    worker.kinds,
    worker.stuck_runs
   FROM version_2.worker
  WHERE ((worker.death_id IS NULL) AND ((worker.heartbeat_at + worker.lease) > now()));

CREATE VIEW version_2.mistimed_schedule AS
 SELECT schedule.name,
    schedule.timed_at,
    concat_ws(' '::text, schedule.cron, schedule.zone) AS cron_and_zone
   FROM version_2.schedule
  WHERE ((schedule.timed_at > (statement_timestamp() + '00:00:01'::interval)) AND (NOT schedule.removed));

CREATE TABLE version_2.progress (
    task_id bigint NOT NULL,
    done bigint NOT NULL,
    total bigint NOT NULL
);

CREATE TABLE version_2.rate (
    flow bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    expires_at timestamp with time zone NOT NULL,
    counts integer[] NOT NULL,
    untils timestamp with time zone[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE VIEW version_2.ready_range AS
 WITH RECURSIVE last AS (
        ( SELECT version_2.digest(ready.queue, ready.kind) AS digest,
            ready.flow,
            (0 - ready.priority) AS rank,
            ready.xid,
            ready.queue,
            ready.kind
           FROM version_2.ready
          ORDER BY (version_2.digest(ready.queue, ready.kind)) DESC, ready.flow DESC, (0 - ready.priority) DESC, ready.xid DESC
         LIMIT 1)
        UNION ALL
         SELECT previous.digest,
            previous.flow,
            previous."?column?",
            previous.xid,
            previous.queue,
            previous.kind
           FROM last last_1,
            LATERAL ( SELECT version_2.digest(ready.queue, ready.kind) AS digest,
                    ready.flow,
                    (0 - ready.priority) AS "?column?",
                    ready.xid,
                    ready.queue,
                    ready.kind
                   FROM version_2.ready
                  WHERE (ROW(version_2.digest(ready.queue, ready.kind), ready.flow, (0 - ready.priority)) < ROW(last_1.digest, 0,
                        CASE last_1.flow
                            WHEN 0 THEN last_1.rank
                            ELSE 40000
                        END))
                  ORDER BY (version_2.digest(ready.queue, ready.kind)) DESC, ready.flow DESC, (0 - ready.priority) DESC, ready.xid DESC
                 LIMIT 1) previous
        )
 SELECT last.digest,
    last.flow,
    last.rank,
    last.xid,
    last.queue,
    last.kind
   FROM last;

CREATE TABLE version_2.replacement (
    task_id bigint NOT NULL,
    replaced_id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

CREATE TABLE version_2.schedule_lease (
    name text NOT NULL COLLATE pg_catalog."C",
    holder bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    overridden boolean DEFAULT false NOT NULL
)
WITH (fillfactor='50', vacuum_truncate='false');

CREATE VIEW version_2.schedules AS
 SELECT schedule.name,
    schedule.kind,
    schedule.queue,
    schedule.timing,
    schedule.period,
    schedule.cron,
    schedule.zone,
    schedule.spread,
    schedule.catch_up,
    schedule.paused,
    schedule.last_fire_time,
        CASE
            WHEN (schedule.timed_at IS NOT NULL) THEN schedule.next_at
            ELSE NULL::timestamp with time zone
        END AS next_fire_time,
    schedule.task_id AS tick,
    (schedule.while_open AND (NOT version_2.is_leased(schedule.name))) AS orphaned
   FROM version_2.schedule
  WHERE (NOT schedule.removed);

CREATE TABLE version_2.schema_version (
    version integer NOT NULL,
    usable_from integer NOT NULL,
    installed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE version_2.signal (
    task_id bigint NOT NULL,
    id bigint NOT NULL,
    sent_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    name text NOT NULL,
    value bytea NOT NULL
);

ALTER TABLE version_2.signal ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version_2.signal_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE version_2.stack_frames (
    id bigint NOT NULL,
    frames text NOT NULL COLLATE pg_catalog."C"
);

ALTER TABLE version_2.stack_frames ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME version_2.stack_frames_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW version_2.steps AS
 SELECT s.task_id,
    s.number,
    s.name,
    s.type,
        CASE
            WHEN (((s.state = 'running'::text) AND (NOT (EXISTS ( SELECT
               FROM version_2.running
              WHERE ((running.task_id = s.task_id) AND (running.claimed_at <= s.started_at)))))) OR ((s.state = 'waiting'::text) AND (NOT (EXISTS ( SELECT
               FROM version_2.place
              WHERE ((place.task_id = s.task_id) AND (NOT place.finished))))))) THEN 'interrupted'::text
            ELSE s.state
        END AS state,
    s.started_at,
    s.ended_at,
    s.due_at,
    COALESCE(s.signals, '{}'::text[]) AS signals,
    s.signal AS received,
    COALESCE(length(s.value), 0) AS value_bytes
   FROM version_2.step s
  WHERE (s.name <> ''::text);

CREATE TABLE version_2.success (
    at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY version_2.success REPLICA IDENTITY FULL;

CREATE SEQUENCE version_2.task_id
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

CREATE TABLE version_2.task_key (
    task_id bigint NOT NULL,
    held_for interval NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C"
);

CREATE VIEW version_2.tasks AS
 SELECT p.task_id AS id,
    t.queue,
    t.kind,
    p.state,
    p.finished,
    t.priority,
    p.attempts,
    p.interruptions,
    (p.lane = 'alone'::text) AS suspect,
    t.created_at,
    p.run_at,
    p.ended_at,
    t.payload_bytes,
    t.unique_key,
    ( SELECT worker.name
           FROM version_2.worker
          WHERE (worker.id = p.worker_id)) AS worker,
    ( SELECT running.claimed_at
           FROM version_2.running
          WHERE ((running.task_id = t.id) AND (p.state = 'running'::text))) AS running_since,
    ( SELECT e.message
           FROM version_2.event e
          WHERE ((e.task_id = t.id) AND (e.type = ANY (ARRAY['failed'::text, 'timed_out'::text])))
          ORDER BY e.id DESC
         LIMIT 1) AS last_error,
    p.outcome_unknown,
    t.schedule,
    t.fire_time,
    t.flow_key,
    ( SELECT batch.name
           FROM version_2.batch
          WHERE (batch.id = ( SELECT member.batch_id
                   FROM version_2.member
                  WHERE (member.task_id = t.id)))) AS batch,
    ( SELECT progress.done
           FROM version_2.progress
          WHERE ((progress.task_id = t.id) AND (p.state <> 'succeeded'::text))) AS progress_done,
    ( SELECT progress.total
           FROM version_2.progress
          WHERE ((progress.task_id = t.id) AND (p.state <> 'succeeded'::text))) AS progress_total,
    COALESCE(((p.trouble ->> 'snoozes'::text))::integer, 0) AS snoozes,
    ( SELECT step.name
           FROM version_2.step
          WHERE ((step.task_id = t.id) AND (step.state = 'waiting'::text) AND (p.reason = 'wait'::text) AND (p.state = 'delayed'::text))) AS waiting_at,
    ( SELECT child.parent_id
           FROM version_2.child
          WHERE (child.task_id = t.id)) AS parent,
    ( SELECT deadline.at
           FROM version_2.deadline
          WHERE ((deadline.task_id = t.id) AND (NOT p.finished))) AS deadline
   FROM (version_2.place p
     JOIN version_2.task t ON ((t.id = p.task_id)));

CREATE TABLE version_2.wakeup (
    task_id bigint NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY version_2.wakeup REPLICA IDENTITY FULL;

CREATE VIEW version_2.unsettled AS
 SELECT NULL::bigint AS task_id
   FROM version_2.batch_cancellation
  WHERE (batch_cancellation.batch_id > 0)
UNION ALL
 SELECT NULL::bigint AS task_id
   FROM version_2.wakeup w
  WHERE ((w.task_id > 0) AND (NOT (EXISTS ( SELECT
           FROM version_2.running
          WHERE (running.task_id = w.task_id)
         OFFSET 0))))
UNION ALL
 SELECT d.task_id
   FROM version_2.deadline d
  WHERE ((d.at <= now()) AND (NOT (EXISTS ( SELECT
           FROM version_2.running
          WHERE (running.task_id = d.task_id)
         OFFSET 0))))
UNION ALL
 SELECT r.replaced_id AS task_id
   FROM version_2.replacement r
  WHERE ((NOT (EXISTS ( SELECT
           FROM version_2.running
          WHERE (running.task_id = r.replaced_id)
         OFFSET 0))) AND (NOT (EXISTS ( SELECT
           FROM version_2.stuck_run
          WHERE (stuck_run.task_id = r.replaced_id)
         OFFSET 0))))
UNION ALL
 SELECT s.task_id
   FROM version_2.stuck_run s
  WHERE ((s.task_id > 0) AND (s.worker_id IS NULL) AND (NOT (EXISTS ( SELECT
           FROM version_2.running
          WHERE (running.task_id = s.task_id)
         OFFSET 0))))
UNION ALL
 SELECT c.task_id
   FROM version_2.cancellation c
  WHERE (( SELECT place.state
           FROM version_2.place
          WHERE (place.task_id = c.task_id)) <> ALL (ARRAY['running'::text, 'succeeded'::text, 'cancelled'::text]));

CREATE UNLOGGED TABLE version_2.uptime (
    only_row boolean DEFAULT true NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT uptime_one_row CHECK (only_row)
);

CREATE TABLE version_2.worker_kind (
    worker_id bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    settings jsonb NOT NULL
);

INSERT INTO cordon.batch (id, name, created_at, closing, cancelled_at, ended_at, expires_at, retained_for, total, succeeded, failed, cancelled, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload, follow_up, earlier_follow_ups, counts) OVERRIDING SYSTEM VALUE VALUES (1, 'stuck', '2017-01-04 07:23:49.547309+00', false, NULL, NULL, NULL, '864000:00:00', 1, 0, 0, 0, 'default', 'report', 0, NULL, '\x22616674657220737475636b22', NULL, NULL, NULL);
INSERT INTO cordon.batch (id, name, created_at, closing, cancelled_at, ended_at, expires_at, retained_for, total, succeeded, failed, cancelled, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload, follow_up, earlier_follow_ups, counts) OVERRIDING SYSTEM VALUE VALUES (2, 'ended', '2017-01-04 07:23:49.550656+00', false, NULL, '2017-01-04 07:23:49.557291+00', '2115-07-30 07:23:49.557291+00', '864000:00:00', 1, 1, 0, 0, 'default', 'report', 0, NULL, '\x22616674657220656e64656422', 17, NULL, NULL);
INSERT INTO cordon.batch (id, name, created_at, closing, cancelled_at, ended_at, expires_at, retained_for, total, succeeded, failed, cancelled, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload, follow_up, earlier_follow_ups, counts) OVERRIDING SYSTEM VALUE VALUES (3, 'open', '2017-01-04 07:23:49.576875+00', false, NULL, NULL, NULL, '864000:00:00', 0, 0, 0, 0, 'default', 'report', 0, NULL, '\x226166746572206f70656e22', NULL, NULL, NULL);

INSERT INTO cordon.cancellation (task_id) VALUES (21);

INSERT INTO cordon.checkpoint (task_id, changed_at, state) VALUES (20, '2017-01-04 07:23:49.595055+00', '\x2270616765203722');

INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (1, 1099511627776, 'worker.example:1099511627776', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:48.609876+00', '2017-01-04 07:23:48.755179+00', '2017-01-04 07:23:48.884385+00', 10000, 50000, NULL, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (2, 2199023255552, 'worker.example:2199023255552', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:48.988492+00', '2017-01-04 07:23:49.008859+00', '2017-01-04 07:23:49.016273+00', 10000, 50000, NULL, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (3, 3298534883328, 'worker.example:3298534883328', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.038898+00', '2017-01-04 07:23:49.050364+00', '2017-01-04 07:23:49.054788+00', 10000, 50000, 2, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (4, 4398046511104, 'worker.example:4398046511104', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.088261+00', '2017-01-04 07:23:49.099815+00', '2017-01-04 07:23:49.10417+00', 10000, 50000, 2, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (5, 5497558138880, 'worker.example:5497558138880', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.118805+00', '2017-01-04 07:23:49.129016+00', '2017-01-04 07:23:49.182022+00', 10000, 50000, 2, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (6, 7696581394432, 'worker.example:7696581394432', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.62709+00', '2017-01-04 07:23:49.646635+00', '2017-01-04 07:23:49.651988+00', 10000, 50000, NULL, NULL);

INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule, at_most_once) VALUES (1, 1, 'default', 'mail', 9, '00:00:00', false, NULL, false);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule, at_most_once) VALUES (2, 1, 'default', 'mail', 9, '00:00:00', false, NULL, false);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule, at_most_once) VALUES (3, 2, 'default', 'render', 8, '00:00:00', false, NULL, false);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule, at_most_once) VALUES (4, 2, 'default', 'render', 8, '00:00:00', false, NULL, false);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule, at_most_once) VALUES (5, 2, 'default', 'render', 8, '00:00:00', true, NULL, false);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule, at_most_once) VALUES (6, 24, 'default', 'mail', 13, '00:00:00', false, NULL, false);

INSERT INTO cordon.declaration (name, id, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, action, while_open) OVERRIDING SYSTEM VALUE VALUES ('unadopted', 6, 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, 'default', 'tick', 0, NULL, '\x226465636c6172656422', 'declare', false);

INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (3, '2017-01-04 07:23:49.282061+00', '2017-01-04 07:23:49.317552+00', '2017-01-04 07:23:49.317552+00', NULL, 8, 1, 0, false, 'succeeded', NULL, 'default', 'tick', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (6, '2017-01-04 07:23:49.390859+00', '2017-01-04 07:23:49.398522+00', '2017-01-04 07:23:49.398522+00', NULL, 9, 1, 0, false, 'succeeded', NULL, 'default', 'brief', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (7, '2017-01-04 07:23:49.402015+00', '2017-01-04 07:23:49.407853+00', '2017-01-04 07:23:49.407853+00', NULL, 11, 1, 0, false, 'succeeded', NULL, 'default', 'mail', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (8, '2017-01-04 07:23:49.40912+00', '2017-01-04 07:23:49.428802+00', '2017-01-04 07:23:49.428802+00', 0, 8, 1, 0, false, 'failed', 'backlog', 'default', 'mail', '{"snoozes": 0, "strikes": [], "failures": 1, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (9, '2017-01-04 07:23:49.433426+00', '2017-01-04 07:23:49.457927+00', '2017-01-04 07:23:49.457927+00', 0, 11, 0, 0, false, 'cancelled', 'backlog', 'default', 'mail', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (11, '2017-01-04 07:23:49.517946+00', '2017-01-04 07:23:49.531312+00', '2017-01-04 07:23:49.531312+00', NULL, 15, 1, 0, false, 'succeeded', NULL, 'web', 'crawl', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (14, '2017-01-04 07:23:49.535758+00', '2017-01-04 07:23:49.542986+00', '2017-01-04 07:23:49.542986+00', 480533936572187950, 9, 1, 0, false, 'failed', 'backlog', 'default', 'post', '{"snoozes": 0, "strikes": [], "failures": 1, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (16, '2017-01-04 07:23:49.550656+00', '2017-01-04 07:23:49.554755+00', '2017-01-04 07:23:49.554755+00', NULL, 13, 1, 0, false, 'succeeded', NULL, 'default', 'report', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (17, '2017-01-04 07:23:49.557291+00', '2017-01-04 07:23:49.575679+00', '2017-01-04 07:23:49.575679+00', NULL, 13, 1, 0, false, 'succeeded', NULL, 'default', 'report', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (18, '2017-01-04 07:23:49.576875+00', '2017-01-04 07:23:49.581053+00', '2017-01-04 07:23:49.581053+00', NULL, 14, 1, 0, false, 'succeeded', NULL, 'default', 'report', NULL);

INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (1, 1, '2017-01-04 07:23:48.884385+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:1099511627776', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (1, 2, '2017-01-04 07:23:49.016273+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:2199023255552', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (1, 3, '2017-01-04 07:23:49.016273+00', 'suspected', 'A suspect: its next run is alone.', NULL, 'worker.example:2199023255552', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (2, 4, '2017-01-04 07:23:49.054788+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:3298534883328', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (2, 5, '2017-01-04 07:23:49.10417+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:4398046511104', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (2, 6, '2017-01-04 07:23:49.10417+00', 'suspected', 'A suspect: its next run is alone.', NULL, 'worker.example:4398046511104', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (2, 7, '2017-01-04 07:23:49.182022+00', 'interrupted', 'Its worker died within a heartbeat of starting the run, which ran alone.', NULL, 'worker.example:5497558138880', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (2, 8, '2017-01-04 07:23:49.182022+00', 'quarantined', 'Quarantined for 863976 h after 3 interruptions in a row.', NULL, 'worker.example:5497558138880', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (8, 9, '2017-01-04 07:23:49.415912+00', 'failed', 'It broke', NULL, 'worker.example:6597069766656', 1);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (9, 10, '2017-01-04 07:23:49.44737+00', 'cancelled', 'Cancelled.', NULL, NULL, NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (10, 11, '2017-01-04 07:23:49.466415+00', 'failed', 'It broke', NULL, 'worker.example:6597069766656', 1);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (10, 12, '2017-01-04 07:23:49.510392+00', 'failed', 'It broke', NULL, 'worker.example:6597069766656', 1);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (10, 13, '2017-01-04 07:23:49.510392+00', 'quarantined', 'Quarantined for 864000 h after 2 failures.', NULL, 'worker.example:6597069766656', NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (14, 14, '2017-01-04 07:23:49.541037+00', 'failed', 'It broke', NULL, 'worker.example:6597069766656', 1);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (21, 15, '2017-01-04 07:23:49.607214+00', 'cancelled', 'Cancelled.', NULL, NULL, NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (23, 16, '2017-01-04 07:23:49.623201+00', 'failed', 'It broke', NULL, 'worker.example:6597069766656', 1);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (24, 17, '2017-01-04 07:23:49.651988+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:7696581394432', NULL);

INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('brief', 'default', '{brief}', 1048576, '24:00:00', 9223372036854775807, 9223372036854775807, 10, '06:00:00', 3, '24:00:00', 3, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('charge', 'default', '{charge}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": true, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('crawl', 'web', '{crawl}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, 3, 2, 1000, '00:01:00', 1, '864000:00:00', 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('email', 'default', '{mail,email}', 4096, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT0.001S", "first": "PT0.001S", "jitter": 0.0}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('mail', 'default', '{mail,email}', 4096, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 1, 0, 0, false, 7696581394432, NULL, NULL, NULL, '{"backoff": {"max": "PT0.001S", "first": "PT0.001S", "jitter": 0.0}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('post', 'default', '{post}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'strict', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('render', 'default', '{render}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 3, 0, 0, true, 5497558138880, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('report', 'default', '{report}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('tick', 'default', '{tick}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');

INSERT INTO cordon.member (task_id, batch_id) VALUES (15, 1);
INSERT INTO cordon.member (task_id, batch_id) VALUES (16, 2);
INSERT INTO cordon.member (task_id, batch_id) VALUES (18, 3);
INSERT INTO cordon.member (task_id, batch_id) VALUES (19, 3);

INSERT INTO cordon.pause (what, name) VALUES ('kind', 'report');
INSERT INTO cordon.pause (what, name) VALUES ('queue', 'bulk');

INSERT INTO cordon.progress (task_id, done, total) VALUES (20, 7, 20);

INSERT INTO cordon.rate (flow, kind, expires_at, counts, untils) VALUES (-1, 'crawl', '2017-01-04 07:24:49.526009+00', '{1}', '{"2017-01-04 07:24:49.526009+00"}');
INSERT INTO cordon.rate (flow, kind, expires_at, counts, untils) VALUES (832730881865679438, 'crawl', '2115-07-30 07:23:49.526009+00', '{1}', '{"2115-07-30 07:23:49.526009+00"}');

INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (4, '100768', 0, '2017-01-04 07:23:49.341991+00', 9, 0, 0, 'default', 'tick', NULL, '100768');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (12, '0', 832730881865679438, '2017-01-04 07:23:49.532692+00', 15, 0, 0, 'web', 'crawl', NULL, '100791');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (13, '0', 1048557121115974483, '2017-01-04 07:23:49.53431+00', 17, 0, 0, 'web', 'crawl', NULL, '100792');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (15, '0', 480533936572187950, '2017-01-04 07:23:49.547309+00', 9, 0, 0, 'default', 'post', NULL, '100796');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (19, '100803', 0, '2017-01-04 07:23:49.576875+00', 18, 0, 0, 'default', 'report', NULL, '100803');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (25, '100824', 0, '2017-01-04 07:23:49.670933+00', 7, 0, 0, 'default', 'mail', NULL, '100824');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (26, '100825', 0, '2017-01-04 07:23:49.673549+00', 8, 0, 5, 'default', 'mail', NULL, '100825');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (27, '100826', 0, '2017-01-04 07:23:49.673965+00', 40, 0, 0, 'default', 'mail', NULL, '100826');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (28, '100827', 0, '2017-01-04 07:23:49.674234+00', 16, 0, 0, 'default', 'email', NULL, '100827');
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (30, '100829', 0, '2017-01-04 07:23:49.675984+00', 19, 0, 0, 'bulk', 'mail', NULL, '100829');

INSERT INTO cordon.running (task_id, worker_id, run_at, claimed_at, flow, payload_bytes, attempts, interruptions, alone, lane, queue, kind, trouble, claim, admission) VALUES (20, 6597069766656, '2017-01-04 07:23:49.586314+00', '2017-01-04 07:23:49.588008+00', NULL, 9, 0, 0, false, 'backlog', 'default', 'mail', NULL, 17, NULL);
INSERT INTO cordon.running (task_id, worker_id, run_at, claimed_at, flow, payload_bytes, attempts, interruptions, alone, lane, queue, kind, trouble, claim, admission) VALUES (21, 6597069766656, '2017-01-04 07:23:49.601874+00', '2017-01-04 07:23:49.603446+00', NULL, 17, 0, 0, false, 'backlog', 'default', 'mail', NULL, 18, NULL);
INSERT INTO cordon.running (task_id, worker_id, run_at, claimed_at, flow, payload_bytes, attempts, interruptions, alone, lane, queue, kind, trouble, claim, admission) VALUES (22, 6597069766656, '2017-01-04 07:23:49.616345+00', '2017-01-04 07:23:49.618075+00', NULL, 14, 0, 0, false, 'backlog', 'default', 'charge', NULL, 19, NULL);

INSERT INTO cordon.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble, while_open, timed_at) VALUES ('hourly', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, 'default', 'tick', 0, NULL, '\x22686f75726c7922', false, false, false, NULL, '2017-01-04 08:23:49.230293+00', NULL, '2017-01-04 07:23:49.230293+00', '2017-01-04 07:23:49.317552+00', 'backlog', 0, 0, NULL, NULL, false, '2017-01-04 07:23:49.282061+00');
INSERT INTO cordon.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble, while_open, timed_at) VALUES ('polling', 'delay', '02:00:00', NULL, NULL, '00:00:00', 1, 'default', 'tick', 0, NULL, '\x22706f6c6c696e6722', false, false, false, 4, NULL, NULL, '2017-01-04 07:23:49.321845+00', NULL, 'backlog', 0, 0, NULL, NULL, false, '2017-01-04 07:23:49.341991+00');
INSERT INTO cordon.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble, while_open, timed_at) VALUES ('paused', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, 'default', 'tick', 0, NULL, '\x227061726b656422', true, false, false, 5, '2017-01-04 08:23:49.332473+00', NULL, '2017-01-04 07:23:49.332473+00', NULL, 'backlog', 0, 0, NULL, NULL, false, '2017-01-04 07:23:49.341991+00');
INSERT INTO cordon.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble, while_open, timed_at) VALUES ('nightly', 'calendar', NULL, '30 2 * * *', 'Europe/Berlin', '00:05:00', 2, 'default', 'tick', 0, NULL, '\x226e696768746c7922', false, false, false, NULL, '2017-01-05 01:33:31.077+00', NULL, NULL, NULL, 'backlog', 0, 0, NULL, NULL, false, '2017-01-04 07:23:49.383254+00');

INSERT INTO cordon.schema_version (version, usable_from, installed_at) VALUES (1, 1, '2017-01-04 07:23:48.27545+00');
INSERT INTO cordon.schema_version (version, usable_from, installed_at) VALUES (2, 2, '2017-01-04 07:23:48.27545+00');

INSERT INTO cordon.stack_frames (id, frames) OVERRIDING SYSTEM VALUE VALUES (1, '
    at here');

INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-04 07:23:49.317552+00', 'default', 'tick');
INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-04 07:23:49.398522+00', 'default', 'brief');
INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-04 07:23:49.407853+00', 'default', 'mail');
INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-04 07:23:49.531312+00', 'web', 'crawl');
INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-04 07:23:49.554755+00', 'default', 'report');

INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled, counts) VALUES (3, 2, 0, 0, 0, NULL);
INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled, counts) VALUES (3, 0, 1, 0, 0, NULL);

INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (1, '2017-01-04 07:23:48.587224+00', 9, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x227375737065637422', -7468138494648455040, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (2, '2017-01-04 07:23:49.036973+00', 8, 0, 'default', 'render', NULL, NULL, NULL, NULL, NULL, NULL, '\x226b696c6c657222', -4631433043331256540, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (3, '2017-01-04 07:23:49.282061+00', 8, 0, 'default', 'tick', NULL, NULL, 'hourly', '2017-01-04 07:23:49.230293+00', NULL, NULL, '\x22686f75726c7922', -295265054128070513, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (5, '2017-01-04 07:23:49.341991+00', 8, 0, 'default', 'tick', NULL, NULL, 'paused', '2017-01-04 07:23:49.332473+00', NULL, NULL, '\x227061726b656422', 8198298384762355529, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (4, '2017-01-04 07:23:49.341991+00', 9, 0, 'default', 'tick', NULL, NULL, 'polling', '2017-01-04 07:23:49.321845+00', NULL, NULL, '\x22706f6c6c696e6722', -1507184556207759151, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (6, '2017-01-04 07:23:49.390859+00', 9, 0, 'default', 'brief', NULL, NULL, NULL, NULL, NULL, NULL, '\x226578706972656422', 2895303463719625317, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (7, '2017-01-04 07:23:49.402015+00', 11, 0, 'default', 'mail', 'held', '864000:00:00', NULL, NULL, NULL, NULL, '\x2273756363656564656422', -5918853980043997942, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (8, '2017-01-04 07:23:49.40912+00', 8, 0, 'default', 'mail', 'freed', '00:00:00', NULL, NULL, NULL, NULL, '\x226661696c656422', -5606366130842450682, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (9, '2017-01-04 07:23:49.433426+00', 11, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x2263616e63656c6c656422', -3785380990056159480, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (10, '2017-01-04 07:23:49.462765+00', 13, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x2271756172616e74696e656422', -6221697169027715374, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (11, '2017-01-04 07:23:49.517946+00', 15, 0, 'web', 'crawl', NULL, NULL, NULL, NULL, 'a.example', NULL, '\x227573656420746865207261746522', 6226457774231916620, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (12, '2017-01-04 07:23:49.532692+00', 15, 0, 'web', 'crawl', NULL, NULL, NULL, NULL, 'a.example', NULL, '\x226f76657220746865207261746522', 6859871158641591274, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (13, '2017-01-04 07:23:49.53431+00', 17, 0, 'web', 'crawl', NULL, NULL, NULL, NULL, 'b.example', NULL, '\x2277697468696e20746865207261746522', -2590885507470041532, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (14, '2017-01-04 07:23:49.535758+00', 9, 0, 'default', 'post', NULL, NULL, NULL, NULL, 'account 1', NULL, '\x22626c6f636b657222', -9132765279324052492, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (15, '2017-01-04 07:23:49.547309+00', 9, 0, 'default', 'post', NULL, NULL, NULL, NULL, 'account 1', NULL, '\x22626c6f636b656422', 671493033627690865, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (16, '2017-01-04 07:23:49.550656+00', 13, 0, 'default', 'report', NULL, NULL, NULL, NULL, NULL, NULL, '\x226f6e6c79206d656d62657222', 1611907165254853146, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (17, '2017-01-04 07:23:49.557291+00', 13, 0, 'default', 'report', NULL, NULL, NULL, NULL, NULL, NULL, '\x22616674657220656e64656422', 9196725047603011688, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (18, '2017-01-04 07:23:49.576875+00', 14, 0, 'default', 'report', NULL, NULL, NULL, NULL, NULL, NULL, '\x226669727374206d656d62657222', -4828413704515605167, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (19, '2017-01-04 07:23:49.576875+00', 18, 0, 'default', 'report', NULL, NULL, NULL, NULL, NULL, NULL, '\x226f66206120706175736564206b696e6422', -4828413704515605167, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (20, '2017-01-04 07:23:49.586314+00', 9, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x2272756e6e696e6722', 2202399195863577733, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (21, '2017-01-04 07:23:49.601874+00', 17, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x226265696e672063616e63656c6c656422', 8916053471810770849, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (22, '2017-01-04 07:23:49.616345+00', 14, 0, 'default', 'charge', NULL, NULL, NULL, NULL, NULL, NULL, '\x226174206d6f7374206f6e636522', -4324388496915474935, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (23, '2017-01-04 07:23:49.619788+00', 10, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x227265747279696e6722', -4770707004016850988, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (24, '2017-01-04 07:23:49.648091+00', 13, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x22696e74657272757074656422', -3264083596243580902, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (25, '2017-01-04 07:23:49.670933+00', 7, 0, 'default', 'mail', 'taken', '00:00:00', NULL, NULL, NULL, NULL, '\x22726561647922', -1866179014534181271, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (26, '2017-01-04 07:23:49.673549+00', 8, 5, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x22757267656e7422', -8544220065007692063, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (27, '2017-01-04 07:23:49.673965+00', 40, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x2261776b77617264205c75303030302027205c5c205c2220c3a9205c75443833445c754445303022', -5329975035538756959, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (28, '2017-01-04 07:23:49.674234+00', 16, 0, 'default', 'email', NULL, NULL, NULL, NULL, NULL, NULL, '\x22756e64657220616e20616c69617322', 1210149176321935576, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (29, '2017-01-04 07:23:49.675045+00', 9, 0, 'default', 'mail', 'later', '00:00:00', NULL, NULL, NULL, NULL, '\x2264656c6179656422', 4207489330363741159, false, false);
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (30, '2017-01-04 07:23:49.675984+00', 19, 0, 'bulk', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x22696e20612070617573656420717565756522', -7182414024806592183, false, false);

INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (7, '864000:00:00', 'email', 'held');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (7, '864000:00:00', 'mail', 'held');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (8, '00:00:00', 'email', 'freed');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (8, '00:00:00', 'mail', 'freed');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (25, '00:00:00', 'email', 'taken');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (25, '00:00:00', 'mail', 'taken');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (29, '00:00:00', 'email', 'later');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (29, '00:00:00', 'mail', 'later');

INSERT INTO cordon.uptime (only_row, since) VALUES (true, '2017-01-04 07:23:48.533307+00');

INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (1, '2017-01-04 07:23:49.016273+00', 0, 0.00019811041094291336, 9, 0, 2, 0, false, 'alone', 'retry', 'default', 'mail', '{"snoozes": 0, "strikes": [{"era": 1099511627776, "alone": false, "accused": false, "progress": false, "ageMillis": 0, "sandboxed": false}, {"era": 2199023255552, "alone": false, "accused": false, "progress": false, "ageMillis": 0, "sandboxed": false}], "failures": 0, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (2, '2115-07-29 07:23:49.182022+00', 0, 100000.0001760995, 8, 0, 3, 0, false, 'alone', 'quarantine', 'default', 'render', '{"snoozes": 0, "strikes": [{"era": 3298534883328, "alone": false, "accused": false, "progress": false, "ageMillis": 0, "sandboxed": false}, {"era": 4398046511104, "alone": false, "accused": false, "progress": false, "ageMillis": 0, "sandboxed": false}, {"era": 5497558138880, "alone": true, "accused": false, "progress": false, "ageMillis": 0, "sandboxed": false}], "failures": 0, "convicted": true, "quarantines": 1}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (5, '2017-01-04 07:23:49.341991+00', 0, 0, 8, 0, 0, 0, true, 'backlog', 'retry', 'default', 'tick', NULL);
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (10, '2115-07-30 07:23:49.510392+00', 0, 0, 13, 2, 0, 0, false, 'backlog', 'quarantine', 'default', 'mail', '{"snoozes": 0, "strikes": [], "failures": 0, "convicted": false, "quarantines": 1}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (23, '2017-01-04 07:23:49.624201+00', 0, 0, 10, 1, 0, 0, false, 'backlog', 'retry', 'default', 'mail', '{"snoozes": 0, "strikes": [], "failures": 1, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (24, '2017-01-04 07:23:49.651988+00', 0, 0.00028615075093325215, 13, 0, 1, 0, false, 'ahead', 'retry', 'default', 'mail', '{"snoozes": 0, "strikes": [{"era": 7696581394432, "alone": false, "accused": false, "progress": false, "ageMillis": 0, "sandboxed": false}], "failures": 0, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (29, '2115-07-30 07:23:49.675045+00', 0, 0, 9, 0, 0, 0, false, 'backlog', 'delay', 'default', 'mail', NULL);

INSERT INTO cordon.worker (id, era, name, host, pid, queues, kinds, at_most_once, heartbeat, lease, started_at, heartbeat_at, locked, heap_used, heap_max, stuck_runs, withheld, isolating, death_id, notice_types, notice_kinds, notices) VALUES (6597069766656, 6597069766656, 'worker.example:6597069766656', 'worker.example', 42, '{default,web,bulk}', '{mail,email,crawl,post,charge,render,report,tick,brief}', '{charge}', '00:00:00.1', '00:00:01', '2017-01-04 07:23:49.213142+00', '2017-01-04 07:23:49.226939+00', true, 10000, 50000, 0, 0, NULL, NULL, '{}', '{}', '{}');

INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'mail', '{"name": "mail", "names": ["mail", "email"], "queue": "default", "limits": {"order": "ANY", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT0.001S", "first": "PT0.001S", "jitter": 0.0}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 4096}');
INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'email', '{"name": "email", "names": ["mail", "email"], "queue": "default", "limits": {"order": "ANY", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT0.001S", "first": "PT0.001S", "jitter": 0.0}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 4096}');
INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'crawl', '{"name": "crawl", "names": ["crawl"], "queue": "web", "limits": {"order": "ANY", "rateLimit": {"period": "PT1M", "starts": 1000}, "maxRunning": 3, "rateLimitPerKey": {"period": "PT864000H", "starts": 1}, "maxRunningPerKey": 2}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 1048576}');
INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'post', '{"name": "post", "names": ["post"], "queue": "default", "limits": {"order": "STRICT", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 1048576}');
INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'charge', '{"name": "charge", "names": ["charge"], "queue": "default", "limits": {"order": "ANY", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": true, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 1048576}');
INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'render', '{"name": "render", "names": ["render"], "queue": "default", "limits": {"order": "ANY", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 1048576}');
INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'report', '{"name": "report", "names": ["report"], "queue": "default", "limits": {"order": "ANY", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 1048576}');
INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'tick', '{"name": "tick", "names": ["tick"], "queue": "default", "limits": {"order": "ANY", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 1048576}');
INSERT INTO cordon.worker_kind (worker_id, kind, settings) VALUES (6597069766656, 'brief', '{"name": "brief", "names": ["brief"], "queue": "default", "limits": {"order": "ANY", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT6H", "interruptionCoolDown": "PT24H", "giveUpAfterQuarantines": 3, "quarantineAfterFailures": 10, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT24H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 1048576}');

INSERT INTO expected.batches (id, name, created_at, cancelled_at, ended_at, total, succeeded, failed, cancelled, quarantined, stuck, follow_up, counts) VALUES (1, 'stuck', '2017-01-04 07:23:49.547309+00', NULL, NULL, 1, 0, 0, 0, 0, true, NULL, '{}');
INSERT INTO expected.batches (id, name, created_at, cancelled_at, ended_at, total, succeeded, failed, cancelled, quarantined, stuck, follow_up, counts) VALUES (2, 'ended', '2017-01-04 07:23:49.550656+00', NULL, '2017-01-04 07:23:49.557291+00', 1, 1, 0, 0, 0, false, 17, '{}');
INSERT INTO expected.batches (id, name, created_at, cancelled_at, ended_at, total, succeeded, failed, cancelled, quarantined, stuck, follow_up, counts) VALUES (3, 'open', '2017-01-04 07:23:49.576875+00', NULL, NULL, 2, 1, 0, 0, 0, false, NULL, '{}');

INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (1, 'worker.example:1099511627776', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:48.755179+00', '2017-01-04 07:23:48.884385+00', 10000, 50000, '{1}', NULL);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (2, 'worker.example:2199023255552', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.008859+00', '2017-01-04 07:23:49.016273+00', 10000, 50000, '{1}', NULL);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (3, 'worker.example:3298534883328', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.050364+00', '2017-01-04 07:23:49.054788+00', 10000, 50000, '{2}', 2);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (4, 'worker.example:4398046511104', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.099815+00', '2017-01-04 07:23:49.10417+00', 10000, 50000, '{2}', 2);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (5, 'worker.example:5497558138880', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.129016+00', '2017-01-04 07:23:49.182022+00', 10000, 50000, '{2}', 2);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (6, 'worker.example:7696581394432', 'worker.example', 42, 'lock_freed', '2017-01-04 07:23:49.646635+00', '2017-01-04 07:23:49.651988+00', 10000, 50000, '{24}', NULL);

INSERT INTO expected.schedules (name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time, next_fire_time, tick, orphaned) VALUES ('hourly', 'tick', 'default', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, false, '2017-01-04 07:23:49.230293+00', '2017-01-04 08:23:49.230293+00', NULL, false);
INSERT INTO expected.schedules (name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time, next_fire_time, tick, orphaned) VALUES ('polling', 'tick', 'default', 'delay', '02:00:00', NULL, NULL, '00:00:00', 1, false, '2017-01-04 07:23:49.321845+00', NULL, 4, false);
INSERT INTO expected.schedules (name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time, next_fire_time, tick, orphaned) VALUES ('paused', 'tick', 'default', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, true, '2017-01-04 07:23:49.332473+00', '2017-01-04 08:23:49.332473+00', 5, false);
INSERT INTO expected.schedules (name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time, next_fire_time, tick, orphaned) VALUES ('nightly', 'tick', 'default', 'calendar', NULL, '30 2 * * *', 'Europe/Berlin', '00:05:00', 2, false, NULL, '2017-01-05 01:33:31.077+00', NULL, false);

INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (4, 'default', 'tick', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.341991+00', '2017-01-04 07:23:49.341991+00', NULL, 9, NULL, NULL, NULL, NULL, false, 'polling', '2017-01-04 07:23:49.321845+00', NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (12, 'web', 'crawl', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.532692+00', '2017-01-04 07:23:49.532692+00', NULL, 15, NULL, NULL, NULL, NULL, false, NULL, NULL, 'a.example', NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (13, 'web', 'crawl', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.53431+00', '2017-01-04 07:23:49.53431+00', NULL, 17, NULL, NULL, NULL, NULL, false, NULL, NULL, 'b.example', NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (15, 'default', 'post', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.547309+00', '2017-01-04 07:23:49.547309+00', NULL, 9, NULL, NULL, NULL, NULL, false, NULL, NULL, 'account 1', 'stuck', NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (19, 'default', 'report', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.576875+00', '2017-01-04 07:23:49.576875+00', NULL, 18, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, 'open', NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (25, 'default', 'mail', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.670933+00', '2017-01-04 07:23:49.670933+00', NULL, 7, 'taken', NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (26, 'default', 'mail', 'ready', false, 5, 0, 0, false, '2017-01-04 07:23:49.673549+00', '2017-01-04 07:23:49.673549+00', NULL, 8, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (27, 'default', 'mail', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.673965+00', '2017-01-04 07:23:49.673965+00', NULL, 40, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (28, 'default', 'email', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.674234+00', '2017-01-04 07:23:49.674234+00', NULL, 16, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (30, 'bulk', 'mail', 'ready', false, 0, 0, 0, false, '2017-01-04 07:23:49.675984+00', '2017-01-04 07:23:49.675984+00', NULL, 19, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (1, 'default', 'mail', 'ready', false, 0, 0, 2, true, '2017-01-04 07:23:48.587224+00', '2017-01-04 07:23:49.016273+00', NULL, 9, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (2, 'default', 'render', 'quarantined', false, 0, 0, 3, true, '2017-01-04 07:23:49.036973+00', '2115-07-29 07:23:49.182022+00', NULL, 8, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (5, 'default', 'tick', 'delayed', false, 0, 0, 0, false, '2017-01-04 07:23:49.341991+00', '2017-01-04 07:23:49.341991+00', NULL, 8, NULL, NULL, NULL, NULL, false, 'paused', '2017-01-04 07:23:49.332473+00', NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (10, 'default', 'mail', 'quarantined', false, 0, 2, 0, false, '2017-01-04 07:23:49.462765+00', '2115-07-30 07:23:49.510392+00', NULL, 13, NULL, NULL, NULL, 'It broke', false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (23, 'default', 'mail', 'ready', false, 0, 1, 0, false, '2017-01-04 07:23:49.619788+00', '2017-01-04 07:23:49.624201+00', NULL, 10, NULL, NULL, NULL, 'It broke', false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (24, 'default', 'mail', 'ready', false, 0, 0, 1, false, '2017-01-04 07:23:49.648091+00', '2017-01-04 07:23:49.651988+00', NULL, 13, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (29, 'default', 'mail', 'delayed', false, 0, 0, 0, false, '2017-01-04 07:23:49.675045+00', '2115-07-30 07:23:49.675045+00', NULL, 9, 'later', NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (20, 'default', 'mail', 'running', false, 0, 0, 0, false, '2017-01-04 07:23:49.586314+00', '2017-01-04 07:23:49.586314+00', NULL, 9, NULL, 'worker.example:6597069766656', '2017-01-04 07:23:49.588008+00', NULL, false, NULL, NULL, NULL, NULL, 7, 20, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (21, 'default', 'mail', 'running', false, 0, 0, 0, false, '2017-01-04 07:23:49.601874+00', '2017-01-04 07:23:49.601874+00', NULL, 17, NULL, 'worker.example:6597069766656', '2017-01-04 07:23:49.603446+00', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (22, 'default', 'charge', 'running', false, 0, 0, 0, false, '2017-01-04 07:23:49.616345+00', '2017-01-04 07:23:49.616345+00', NULL, 14, NULL, 'worker.example:6597069766656', '2017-01-04 07:23:49.618075+00', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (3, 'default', 'tick', 'succeeded', true, 0, 1, 0, false, '2017-01-04 07:23:49.282061+00', '2017-01-04 07:23:49.282061+00', '2017-01-04 07:23:49.317552+00', 8, NULL, NULL, NULL, NULL, false, 'hourly', '2017-01-04 07:23:49.230293+00', NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (6, 'default', 'brief', 'succeeded', true, 0, 1, 0, false, '2017-01-04 07:23:49.390859+00', '2017-01-04 07:23:49.390859+00', '2017-01-04 07:23:49.398522+00', 9, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (7, 'default', 'mail', 'succeeded', true, 0, 1, 0, false, '2017-01-04 07:23:49.402015+00', '2017-01-04 07:23:49.402015+00', '2017-01-04 07:23:49.407853+00', 11, 'held', NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (8, 'default', 'mail', 'failed', true, 0, 1, 0, false, '2017-01-04 07:23:49.40912+00', '2017-01-04 07:23:49.40912+00', '2017-01-04 07:23:49.428802+00', 8, 'freed', NULL, NULL, 'It broke', false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (9, 'default', 'mail', 'cancelled', true, 0, 0, 0, false, '2017-01-04 07:23:49.433426+00', '2017-01-04 07:23:49.433426+00', '2017-01-04 07:23:49.457927+00', 11, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (11, 'web', 'crawl', 'succeeded', true, 0, 1, 0, false, '2017-01-04 07:23:49.517946+00', '2017-01-04 07:23:49.517946+00', '2017-01-04 07:23:49.531312+00', 15, NULL, NULL, NULL, NULL, false, NULL, NULL, 'a.example', NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (14, 'default', 'post', 'failed', true, 0, 1, 0, false, '2017-01-04 07:23:49.535758+00', '2017-01-04 07:23:49.535758+00', '2017-01-04 07:23:49.542986+00', 9, NULL, NULL, NULL, 'It broke', false, NULL, NULL, 'account 1', NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (16, 'default', 'report', 'succeeded', true, 0, 1, 0, false, '2017-01-04 07:23:49.550656+00', '2017-01-04 07:23:49.550656+00', '2017-01-04 07:23:49.554755+00', 13, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, 'ended', NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (17, 'default', 'report', 'succeeded', true, 0, 1, 0, false, '2017-01-04 07:23:49.557291+00', '2017-01-04 07:23:49.557291+00', '2017-01-04 07:23:49.575679+00', 13, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total, snoozes, waiting_at, parent, deadline) VALUES (18, 'default', 'report', 'succeeded', true, 0, 1, 0, false, '2017-01-04 07:23:49.576875+00', '2017-01-04 07:23:49.576875+00', '2017-01-04 07:23:49.581053+00', 14, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, 'open', NULL, NULL, 0, NULL, NULL, NULL);

INSERT INTO version_2.activity (first_at, last_at, succeeded, failed, timed_out, deferred, stopped, longest_micros, kind, buckets, bucket_runs) VALUES ('2017-01-04 07:23:50.152381+00', '2017-01-04 07:23:50.239892+00', 0, 0, 0, 1, 0, 4487, 'call', '{145}', '{1}');
INSERT INTO version_2.activity (first_at, last_at, succeeded, failed, timed_out, deferred, stopped, longest_micros, kind, buckets, bucket_runs) VALUES ('2017-01-04 07:23:50.152381+00', '2017-01-04 07:23:50.239892+00', 2, 0, 0, 5, 0, 41974, 'work', '{130,151,170,182,187,193,196}', '{1,1,1,1,1,1,1}');

INSERT INTO version_2.batch (id, name, created_at, closing, cancelled_at, ended_at, expires_at, retained_for, total, succeeded, failed, cancelled, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload, follow_up, earlier_follow_ups, counts) OVERRIDING SYSTEM VALUE VALUES (1, 'counted', '2017-01-04 07:23:49.969265+00', false, NULL, NULL, NULL, '864000:00:00', 2, 0, 0, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL);

INSERT INTO version_2.child (task_id, parent_id, step, kind) VALUES (9, 3, 'children', 'work');
INSERT INTO version_2.child (task_id, parent_id, step, kind) VALUES (10, 3, 'children', 'work');

INSERT INTO version_2.child_result (parent_id, task_id, ended_at, result) VALUES (3, 9, '2017-01-04 07:23:50.247837+00', '\x226669727374206368696c6422');

INSERT INTO version_2.clean_up (task_id, of_task, of_kind, cause, reason) VALUES (11, 7, 'reserve', 'cancelled', 'Cancelled.');

INSERT INTO version_2.deadline (task_id, at) VALUES (1, '2115-07-30 07:23:49.958313+00');
INSERT INTO version_2.deadline (task_id, at) VALUES (8, '2017-01-04 08:23:49.975626+00');

INSERT INTO version_2.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (4, '2017-01-04 07:23:49.969265+00', '2017-01-04 07:23:50.224029+00', '2017-01-04 07:23:50.224029+00', NULL, 10, 1, 0, false, 'succeeded', NULL, 'default', 'work', NULL);
INSERT INTO version_2.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (9, '2017-01-04 07:23:50.175509+00', '2017-01-04 07:23:50.247837+00', '2017-01-04 07:23:50.247837+00', NULL, 13, 1, 0, false, 'succeeded', NULL, 'default', 'work', NULL);
INSERT INTO version_2.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (7, '2115-07-30 07:23:49.974527+00', '2017-01-04 07:23:50.337377+00', '2017-01-04 07:23:50.337377+00', 0, 11, 0, 0, false, 'cancelled', 'backlog', 'default', 'reserve', NULL);

INSERT INTO version_2.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (7, 2, '2017-01-04 07:23:50.325368+00', 'cancelled', 'Cancelled.', NULL, NULL, NULL);
INSERT INTO version_2.event (task_id, id, at, type, message, stack_trace, worker, frames_id) OVERRIDING SYSTEM VALUE VALUES (6, 1, '2017-01-04 07:23:50.195161+00', 'snoozed', 'Snoozed its whole flow key for 864000 h. This is snooze 1.', NULL, 'worker.example:1', NULL);

INSERT INTO version_2.key_hold (flow, until, task_id, kind, flow_key) VALUES (573076768148706937, '2115-07-30 07:23:50.195161+00', 6, 'call', 'partner');

INSERT INTO version_2.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('call', 'default', '{call}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, 1, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO version_2.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('reserve', 'default', '{reserve}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, 'undo', 'default', '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO version_2.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('undo', 'default', '{undo}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO version_2.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('work', 'default', '{work}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');
INSERT INTO version_2.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until, clean_up_kind, clean_up_queue, handling, disagreements) VALUES ('sync', 'default', '{sync}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL, NULL, NULL, '{"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}', '{}');

INSERT INTO version_2.member (task_id, batch_id) VALUES (4, 1);
INSERT INTO version_2.member (task_id, batch_id) VALUES (5, 1);

INSERT INTO version_2.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (11, '100872', 0, '2017-01-04 07:23:50.33886+00', 11, 0, 0, 'default', 'undo', NULL, '100872');
INSERT INTO version_2.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble, arrived) VALUES (12, '0', 573076768148706937, '2017-01-04 07:23:50.342695+00', 11, 0, 0, 'default', 'call', NULL, '100873');

INSERT INTO version_2.replacement (task_id, replaced_id, kind, key) VALUES (14, 13, 'sync', 'profile');

INSERT INTO version_2.running (task_id, worker_id, run_at, claimed_at, flow, payload_bytes, attempts, interruptions, alone, lane, queue, kind, trouble, claim, admission) VALUES (13, 1099511627776, '2017-01-04 07:23:50.388082+00', '2017-01-04 07:23:50.399641+00', NULL, 5, 0, 0, false, 'backlog', 'default', 'sync', NULL, 1, NULL);

INSERT INTO version_2.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble, while_open, timed_at) VALUES ('orphan', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, 'default', 'sync', 0, NULL, '\x226f727068616e22', false, false, false, NULL, '2017-01-04 07:23:50.344502+00', NULL, NULL, NULL, 'backlog', 0, 0, NULL, NULL, true, '2017-01-04 07:23:50.344502+00');

INSERT INTO version_2.schema_version (version, usable_from, installed_at) VALUES (1, 1, '2017-01-04 07:23:49.75904+00');
INSERT INTO version_2.schema_version (version, usable_from, installed_at) VALUES (2, 2, '2017-01-04 07:23:49.75904+00');

INSERT INTO version_2.signal (task_id, id, sent_at, name, value) OVERRIDING SYSTEM VALUE VALUES (1, 1, '2017-01-04 07:23:49.96621+00', 'note', '\x22616e206561726c79206e6f746522');

INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (5, '2017-01-04 07:23:50.152853+00', '2017-01-04 07:23:50.155053+00', NULL, NULL, 1, 'begin', 'work', 'done', NULL, NULL, NULL, NULL, '\x2234306561626664302d646161312d336266312d616630382d33656637363630363465643222');
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (2, '2017-01-04 07:23:50.154059+00', '2017-01-04 07:23:50.157775+00', NULL, NULL, 1, 'begin', 'work', 'done', NULL, NULL, NULL, NULL, '\x2231326261666538622d356630392d333062372d393237352d64363265336531663934653722');
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (4, '2017-01-04 07:23:50.156869+00', '2017-01-04 07:23:50.158873+00', NULL, NULL, 1, 'begin', 'work', 'done', NULL, NULL, NULL, NULL, '\x2230303239633331322d656433632d333235392d396364612d34653235393936353465663722');
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (1, '2017-01-04 07:23:50.158975+00', '2017-01-04 07:23:50.162932+00', NULL, NULL, 1, 'begin', 'work', 'done', NULL, NULL, NULL, NULL, '\x2236386362643862322d643461362d336165612d623431372d31303863626431623431316122');
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (3, '2017-01-04 07:23:50.15883+00', '2017-01-04 07:23:50.162932+00', NULL, NULL, 1, 'begin', 'work', 'done', NULL, NULL, NULL, NULL, '\x2230386566333232312d303530362d336263372d613463632d63653334363062366533373322');
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (1, '2017-01-04 07:23:50.167269+00', NULL, '2115-07-30 07:23:50.167269+00', NULL, 2, 'approved', 'signal', 'waiting', '{approved}', NULL, NULL, NULL, NULL);
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (5, '2017-01-04 07:23:50.168843+00', NULL, '2115-07-30 07:23:50.168843+00', NULL, 2, 'approved', 'signal', 'waiting', '{approved}', NULL, NULL, NULL, NULL);
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (3, '2017-01-04 07:23:50.172794+00', '2017-01-04 07:23:50.172794+00', NULL, NULL, 2, 'children', 'children', 'done', NULL, NULL, NULL, NULL, NULL);
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (2, '2017-01-04 07:23:50.173759+00', NULL, '2017-01-04 08:23:50.173759+00', NULL, 2, 'rest', 'sleep', 'waiting', '{}', NULL, NULL, NULL, NULL);
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (3, '2017-01-04 07:23:50.187108+00', NULL, NULL, NULL, 3, 'children (all)', 'all_children', 'waiting', '{}', NULL, 'children', NULL, NULL);
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (4, '2017-01-04 07:23:50.192686+00', '2017-01-04 07:23:50.192686+00', NULL, NULL, 2147483647, '', 'work', 'done', NULL, NULL, NULL, '{"rows": 3}', '\x2266696e697368656422');
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (10, '2017-01-04 07:23:50.233481+00', '2017-01-04 07:23:50.233589+00', NULL, NULL, 1, 'begin', 'work', 'done', NULL, NULL, NULL, NULL, '\x2261616235303766642d383637612d333261342d616666642d38656366616663303238353122');
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (9, '2017-01-04 07:23:50.234249+00', '2017-01-04 07:23:50.234397+00', NULL, NULL, 1, 'begin', 'work', 'done', NULL, NULL, NULL, NULL, '\x2237366632616233382d363664322d333666662d626363302d33653161656434373232353522');
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (10, '2017-01-04 07:23:50.235393+00', NULL, '2115-07-30 07:23:50.235393+00', NULL, 2, 'approved', 'signal', 'waiting', '{approved}', NULL, NULL, NULL, NULL);
INSERT INTO version_2.step (task_id, started_at, ended_at, due_at, child_id, number, name, type, state, signals, signal, children_of, counts, value) VALUES (9, '2017-01-04 07:23:50.245029+00', '2017-01-04 07:23:50.245029+00', NULL, NULL, 2147483647, '', 'work', 'done', NULL, NULL, NULL, '{"rows": 3}', '\x226669727374206368696c6422');

INSERT INTO version_2.success (at, queue, kind) VALUES ('2017-01-04 07:23:50.224029+00', 'default', 'work');

INSERT INTO version_2.tally (batch_id, total, succeeded, failed, cancelled, counts) VALUES (1, 0, 1, 0, 0, NULL);
INSERT INTO version_2.tally (batch_id, total, succeeded, failed, cancelled, counts) VALUES (1, 0, 0, 0, 0, '{"rows": 3}');

INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (1, '2017-01-04 07:23:49.958313+00', 10, 0, 'default', 'work', NULL, NULL, NULL, NULL, NULL, NULL, '\x22636865636b6f757422', 4056248222003804431, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (2, '2017-01-04 07:23:49.968106+00', 9, 0, 'default', 'work', NULL, NULL, NULL, NULL, NULL, NULL, '\x22736c656570657222', 5787148646943993614, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (3, '2017-01-04 07:23:49.968518+00', 8, 0, 'default', 'work', NULL, NULL, NULL, NULL, NULL, NULL, '\x22706172656e7422', -8011779792151542511, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (4, '2017-01-04 07:23:49.969265+00', 10, 0, 'default', 'work', NULL, NULL, NULL, NULL, NULL, NULL, '\x2266696e697368656422', -820375324584037386, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (5, '2017-01-04 07:23:49.969265+00', 9, 0, 'default', 'work', NULL, NULL, NULL, NULL, NULL, NULL, '\x2270656e64696e6722', -820375324584037386, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (6, '2017-01-04 07:23:49.972807+00', 9, 0, 'default', 'call', NULL, NULL, NULL, NULL, 'partner', NULL, '\x227265667573656422', -694646152112680482, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (7, '2017-01-04 07:23:49.974527+00', 11, 0, 'default', 'reserve', NULL, NULL, NULL, NULL, NULL, NULL, '\x2263616e63656c6c656422', -3502035711121656679, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (8, '2017-01-04 07:23:49.975626+00', 9, 0, 'default', 'reserve', NULL, NULL, NULL, NULL, NULL, NULL, '\x226578706972656422', 1324069131471051544, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (9, '2017-01-04 07:23:50.175509+00', 13, 0, 'default', 'work', NULL, NULL, NULL, NULL, NULL, NULL, '\x226669727374206368696c6422', 7494452905487048320, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (10, '2017-01-04 07:23:50.175509+00', 14, 0, 'default', 'work', NULL, NULL, NULL, NULL, NULL, NULL, '\x227365636f6e64206368696c6422', 7494452905487048320, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (11, '2017-01-04 07:23:50.33886+00', 11, 0, 'default', 'undo', NULL, NULL, NULL, NULL, NULL, NULL, '\x2263616e63656c6c656422', 1145585775029478139, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (12, '2017-01-04 07:23:50.342695+00', 11, 0, 'default', 'call', NULL, NULL, NULL, NULL, 'partner', NULL, '\x2268656c64206261636b22', 516139184720505692, false, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (13, '2017-01-04 07:23:50.388082+00', 5, 0, 'default', 'sync', 'profile', '00:00:00', NULL, NULL, NULL, NULL, '\x226f6c6422', -1759246930453690934, true, false);
INSERT INTO version_2.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload, salt, replaced, shared) VALUES (14, '2017-01-04 07:23:50.406687+00', 5, 0, 'default', 'sync', 'profile', '00:00:00', NULL, NULL, NULL, NULL, '\x226e657722', -3736390347952469035, false, false);

INSERT INTO version_2.task_key (task_id, held_for, kind, key) VALUES (14, '00:00:00', 'sync', 'profile');

INSERT INTO version_2.uptime (only_row, since) VALUES (true, '2017-01-04 07:23:49.941862+00');

INSERT INTO version_2.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (8, '2017-01-04 07:53:49.975626+00', 0, 0, 9, 0, 0, 0, false, 'backlog', 'delay', 'default', 'reserve', NULL);
INSERT INTO version_2.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (1, '2115-07-30 07:23:50.194431+00', 0, 0, 10, 0, 0, 0, false, 'backlog', 'wait', 'default', 'work', NULL);
INSERT INTO version_2.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (2, '2017-01-04 08:23:50.190083+00', 0, 0, 9, 0, 0, 0, false, 'backlog', 'wait', 'default', 'work', NULL);
INSERT INTO version_2.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (5, '2115-07-30 07:23:50.195018+00', 0, 0, 9, 0, 0, 0, false, 'backlog', 'wait', 'default', 'work', NULL);
INSERT INTO version_2.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (6, '2115-07-30 07:23:50.195161+00', 573076768148706937, 0, 9, 0, 0, 0, false, 'backlog', 'delay', 'default', 'call', '{"snoozes": 1, "strikes": [], "failures": 0, "convicted": false, "quarantines": 0}');
INSERT INTO version_2.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (3, '2017-01-05 07:23:50.232547+00', 0, 0, 8, 0, 0, 0, false, 'backlog', 'wait', 'default', 'work', NULL);
INSERT INTO version_2.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (10, '2115-07-30 07:23:50.245049+00', 0, 0, 14, 0, 0, 0, false, 'backlog', 'wait', 'default', 'work', NULL);
INSERT INTO version_2.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (14, '2017-01-04 07:23:50.406687+00', 0, 0, 5, 0, 0, 0, true, 'backlog', 'delay', 'default', 'sync', NULL);

INSERT INTO version_2.worker (id, era, name, host, pid, queues, kinds, at_most_once, heartbeat, lease, started_at, heartbeat_at, locked, heap_used, heap_max, stuck_runs, withheld, isolating, death_id, notice_types, notice_kinds, notices) VALUES (1099511627776, 1099511627776, 'worker.example:1099511627776', 'worker.example', 42, '{default}', '{sync}', '{}', '00:00:00.1', '00:00:01', '2017-01-04 07:23:50.368506+00', '2017-01-04 07:23:50.385962+00', true, 10000, 50000, 0, 0, NULL, NULL, '{}', '{}', '{}');

INSERT INTO version_2.worker_kind (worker_id, kind, settings) VALUES (1099511627776, 'sync', '{"name": "sync", "names": ["sync"], "queue": "default", "limits": {"order": "ANY", "rateLimit": null, "maxRunning": null, "rateLimitPerKey": null, "maxRunningPerKey": null}, "poison": {"failureCoolDown": "PT864000H", "interruptionCoolDown": "PT863976H", "giveUpAfterQuarantines": 4, "quarantineAfterFailures": 2, "quarantineAfterInterruptions": 3}, "cleanUp": null, "handling": {"backoff": {"max": "PT1H", "first": "PT2S", "jitter": 0.5}, "timeout": "PT1H", "atMostOnce": false, "circuitBreaker": null, "maxRunningPerWorker": null}, "retention": {"maxAge": "PT864000H", "maxBytes": 9223372036854775807, "maxCount": 9223372036854775807}, "disagreements": [], "maxPayloadBytes": 1048576}');

SELECT pg_catalog.setval('cordon.admission', 3, true);

SELECT pg_catalog.setval('cordon.batch_id_seq', 3, true);

SELECT pg_catalog.setval('cordon.death_id_seq', 6, true);

SELECT pg_catalog.setval('cordon.declaration_id_seq', 6, true);

SELECT pg_catalog.setval('cordon.event_id_seq', 17, true);

SELECT pg_catalog.setval('cordon.signal_id_seq', 1, false);

SELECT pg_catalog.setval('cordon.stack_frames_id_seq', 1, true);

SELECT pg_catalog.setval('cordon.task_id', 30, true);

SELECT pg_catalog.setval('cordon.woken_at', 1798874629674, true);

SELECT pg_catalog.setval('version_2.admission', 2, true);

SELECT pg_catalog.setval('version_2.batch_id_seq', 1, true);

SELECT pg_catalog.setval('version_2.death_id_seq', 1, false);

SELECT pg_catalog.setval('version_2.declaration_id_seq', 1, true);

SELECT pg_catalog.setval('version_2.event_id_seq', 2, true);

SELECT pg_catalog.setval('version_2.signal_id_seq', 1, true);

SELECT pg_catalog.setval('version_2.stack_frames_id_seq', 1, false);

SELECT pg_catalog.setval('version_2.task_id', 14, true);

SELECT pg_catalog.setval('version_2.woken_at', 1798874630409, true);

ALTER TABLE ONLY cordon.batch
    ADD CONSTRAINT batch_by_name UNIQUE (name);

ALTER TABLE ONLY cordon.batch_cancellation
    ADD CONSTRAINT batch_cancellation_pkey PRIMARY KEY (batch_id);

ALTER TABLE ONLY cordon.batch
    ADD CONSTRAINT batch_end_fence UNIQUE (id, cancelled_at, ended_at);

ALTER TABLE ONLY cordon.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (id);

ALTER TABLE ONLY cordon.checkpoint
    ADD CONSTRAINT checkpoint_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.child
    ADD CONSTRAINT child_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.child_result
    ADD CONSTRAINT child_result_pkey PRIMARY KEY (parent_id, task_id);

ALTER TABLE ONLY cordon.clean_up
    ADD CONSTRAINT clean_up_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.deadline
    ADD CONSTRAINT deadline_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.death
    ADD CONSTRAINT death_pkey PRIMARY KEY (id);

ALTER TABLE ONLY cordon.death_task
    ADD CONSTRAINT death_task_pkey PRIMARY KEY (death_id, task_id);

ALTER TABLE ONLY cordon.declaration
    ADD CONSTRAINT declaration_pkey PRIMARY KEY (name, id);

ALTER TABLE ONLY cordon.ended
    ADD CONSTRAINT ended_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (task_id, id);

ALTER TABLE ONLY cordon.kind
    ADD CONSTRAINT kind_pkey PRIMARY KEY (name);

ALTER TABLE ONLY cordon.member
    ADD CONSTRAINT member_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.pause
    ADD CONSTRAINT pause_pkey PRIMARY KEY (what, name);

ALTER TABLE ONLY cordon.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.rate
    ADD CONSTRAINT rate_pkey PRIMARY KEY (kind, flow);

ALTER TABLE ONLY cordon.ready
    ADD CONSTRAINT ready_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.replacement
    ADD CONSTRAINT replacement_pkey PRIMARY KEY (task_id, replaced_id);

ALTER TABLE ONLY cordon.running
    ADD CONSTRAINT running_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.schedule_lease
    ADD CONSTRAINT schedule_lease_pkey PRIMARY KEY (name, holder);

ALTER TABLE ONLY cordon.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);

ALTER TABLE ONLY cordon.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);

ALTER TABLE ONLY cordon.signal
    ADD CONSTRAINT signal_pkey PRIMARY KEY (task_id, id);

ALTER TABLE ONLY cordon.stack_frames
    ADD CONSTRAINT stack_frames_pkey PRIMARY KEY (id);

ALTER TABLE ONLY cordon.step
    ADD CONSTRAINT step_pkey PRIMARY KEY (task_id, name);

ALTER TABLE ONLY cordon.stuck_run
    ADD CONSTRAINT stuck_run_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.task_key
    ADD CONSTRAINT task_key_pkey PRIMARY KEY (key, kind);

ALTER TABLE ONLY cordon.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);

ALTER TABLE ONLY cordon.uptime
    ADD CONSTRAINT uptime_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY cordon.waiting
    ADD CONSTRAINT waiting_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.worker
    ADD CONSTRAINT worker_death_fence UNIQUE (death_id);

ALTER TABLE ONLY cordon.worker_kind
    ADD CONSTRAINT worker_kind_pkey PRIMARY KEY (worker_id, kind);

ALTER TABLE ONLY cordon.worker
    ADD CONSTRAINT worker_pkey PRIMARY KEY (id);

ALTER TABLE ONLY version_2.batch
    ADD CONSTRAINT batch_by_name UNIQUE (name);

ALTER TABLE ONLY version_2.batch_cancellation
    ADD CONSTRAINT batch_cancellation_pkey PRIMARY KEY (batch_id);

ALTER TABLE ONLY version_2.batch
    ADD CONSTRAINT batch_end_fence UNIQUE (id, cancelled_at, ended_at);

ALTER TABLE ONLY version_2.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (id);

ALTER TABLE ONLY version_2.checkpoint
    ADD CONSTRAINT checkpoint_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.child
    ADD CONSTRAINT child_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.child_result
    ADD CONSTRAINT child_result_pkey PRIMARY KEY (parent_id, task_id);

ALTER TABLE ONLY version_2.clean_up
    ADD CONSTRAINT clean_up_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.deadline
    ADD CONSTRAINT deadline_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.death
    ADD CONSTRAINT death_pkey PRIMARY KEY (id);

ALTER TABLE ONLY version_2.death_task
    ADD CONSTRAINT death_task_pkey PRIMARY KEY (death_id, task_id);

ALTER TABLE ONLY version_2.declaration
    ADD CONSTRAINT declaration_pkey PRIMARY KEY (name, id);

ALTER TABLE ONLY version_2.ended
    ADD CONSTRAINT ended_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.event
    ADD CONSTRAINT event_pkey PRIMARY KEY (task_id, id);

ALTER TABLE ONLY version_2.kind
    ADD CONSTRAINT kind_pkey PRIMARY KEY (name);

ALTER TABLE ONLY version_2.member
    ADD CONSTRAINT member_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.pause
    ADD CONSTRAINT pause_pkey PRIMARY KEY (what, name);

ALTER TABLE ONLY version_2.progress
    ADD CONSTRAINT progress_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.rate
    ADD CONSTRAINT rate_pkey PRIMARY KEY (kind, flow);

ALTER TABLE ONLY version_2.ready
    ADD CONSTRAINT ready_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.replacement
    ADD CONSTRAINT replacement_pkey PRIMARY KEY (task_id, replaced_id);

ALTER TABLE ONLY version_2.running
    ADD CONSTRAINT running_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.schedule_lease
    ADD CONSTRAINT schedule_lease_pkey PRIMARY KEY (name, holder);

ALTER TABLE ONLY version_2.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);

ALTER TABLE ONLY version_2.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);

ALTER TABLE ONLY version_2.signal
    ADD CONSTRAINT signal_pkey PRIMARY KEY (task_id, id);

ALTER TABLE ONLY version_2.stack_frames
    ADD CONSTRAINT stack_frames_pkey PRIMARY KEY (id);

ALTER TABLE ONLY version_2.step
    ADD CONSTRAINT step_pkey PRIMARY KEY (task_id, name);

ALTER TABLE ONLY version_2.stuck_run
    ADD CONSTRAINT stuck_run_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.task_key
    ADD CONSTRAINT task_key_pkey PRIMARY KEY (key, kind);

ALTER TABLE ONLY version_2.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);

ALTER TABLE ONLY version_2.uptime
    ADD CONSTRAINT uptime_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY version_2.waiting
    ADD CONSTRAINT waiting_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY version_2.worker
    ADD CONSTRAINT worker_death_fence UNIQUE (death_id);

ALTER TABLE ONLY version_2.worker_kind
    ADD CONSTRAINT worker_kind_pkey PRIMARY KEY (worker_id, kind);

ALTER TABLE ONLY version_2.worker
    ADD CONSTRAINT worker_pkey PRIMARY KEY (id);

CREATE INDEX activity_by_age ON cordon.activity USING btree (last_at);

CREATE INDEX activity_by_kind ON cordon.activity USING btree (kind, last_at);

CREATE INDEX batch_by_earlier_follow_up ON cordon.batch USING gin (earlier_follow_ups) WHERE (earlier_follow_ups IS NOT NULL);

CREATE INDEX batch_by_expiry ON cordon.batch USING btree (expires_at) WHERE (expires_at IS NOT NULL);

CREATE INDEX batch_by_follow_up ON cordon.batch USING btree (follow_up) WHERE (follow_up IS NOT NULL);

CREATE INDEX batch_spent ON cordon.batch USING btree (id) WHERE ((ended_at IS NULL) AND (total = ((succeeded + failed) + cancelled)));

CREATE INDEX cancellation_by_task ON cordon.cancellation USING btree (task_id);

CREATE INDEX child_by_parent ON cordon.child USING btree (parent_id, step, ((task_id + 0)));

CREATE INDEX clean_up_by_task ON cordon.clean_up USING btree (of_task);

CREATE INDEX completed_run_by_worker ON cordon.completed_run USING btree (worker_id, task_id);

CREATE INDEX deadline_by_time ON cordon.deadline USING btree (at);

CREATE INDEX death_by_era ON cordon.death USING btree (era);

CREATE INDEX death_task_by_schedule ON cordon.death_task USING btree (schedule, death_id) WHERE (schedule IS NOT NULL);

CREATE INDEX ended_by_age ON cordon.ended USING btree (cordon.digest(''::text, kind), aged_from, ((task_id + 0))) WHERE (state <> 'failed'::text);

CREATE INDEX ended_by_flow ON cordon.ended USING btree (kind, flow, ((task_id + 0))) WHERE ((flow > 0) AND (state = 'failed'::text));

CREATE INDEX ended_in_failure ON cordon.ended USING btree (ended_at) WHERE (state = 'failed'::text);

CREATE INDEX event_by_frames ON cordon.event USING btree (frames_id) WHERE (frames_id IS NOT NULL);

CREATE INDEX key_hold_by_end ON cordon.key_hold USING btree (until);

CREATE INDEX key_hold_by_flow ON cordon.key_hold USING btree (flow, kind);

CREATE INDEX kind_held ON cordon.kind USING btree (held_until) WHERE (held_until IS NOT NULL);

CREATE INDEX kind_restricted ON cordon.kind USING btree (name) WHERE (on_trial OR (max_running IS NOT NULL) OR (rate_starts IS NOT NULL));

CREATE INDEX kind_with_aliases ON cordon.kind USING btree (name) WHERE (cardinality(names) > 1);

CREATE INDEX kind_with_clean_up ON cordon.kind USING btree (name) WHERE (clean_up_kind IS NOT NULL);

CREATE INDEX kind_with_deaths ON cordon.kind USING btree (name) WHERE (deaths > 0);

CREATE INDEX kind_without_history ON cordon.kind USING btree (name) WHERE (retained_for = '00:00:00'::interval);

CREATE INDEX member_by_batch ON cordon.member USING btree (batch_id, task_id);

CREATE INDEX rate_by_expiry ON cordon.rate USING btree (expires_at);

CREATE INDEX ready_by_arrival ON cordon.ready USING btree (arrived) WHERE (arrived IS NOT NULL);

CREATE INDEX ready_in_line ON cordon.ready USING btree (cordon.digest(queue, kind), flow, ((0 - priority)), xid, ((task_id + 0)));

CREATE INDEX replacement_by_key ON cordon.replacement USING btree (key);

CREATE INDEX replacement_by_replaced ON cordon.replacement USING btree (replaced_id);

CREATE INDEX running_by_admission ON cordon.running USING btree (kind, admission) WHERE (flow IS NOT NULL);

CREATE UNIQUE INDEX schedule_by_tick ON cordon.schedule USING btree (task_id) WHERE (task_id IS NOT NULL);

CREATE INDEX schedule_by_time ON cordon.schedule USING btree (kind, queue, due_at) WHERE (due_at IS NOT NULL);

CREATE INDEX schedule_by_timing ON cordon.schedule USING btree (timed_at);

CREATE INDEX schedule_leased ON cordon.schedule USING btree (name) WHERE while_open;

CREATE INDEX schedule_removed ON cordon.schedule USING btree (removed) WHERE removed;

CREATE INDEX stack_frames_by_hash ON cordon.stack_frames USING btree (hashtextextended(frames, (0)::bigint));

CREATE INDEX success_by_time ON cordon.success USING btree (queue, kind, at);

CREATE INDEX tally_by_batch ON cordon.tally USING btree (batch_id);

CREATE INDEX task_by_schedule ON cordon.task USING btree (schedule) WHERE (schedule IS NOT NULL);

CREATE INDEX task_key_by_task ON cordon.task_key USING btree (task_id);

CREATE INDEX waiting_aside ON cordon.waiting USING btree (run_at) WHERE ((reason = 'quarantine'::text) OR parked);

CREATE INDEX waiting_by_flow ON cordon.waiting USING btree (flow, kind, ((task_id + 0))) WHERE (flow > 0);

CREATE INDEX waiting_by_time ON cordon.waiting USING btree (lane, run_at, ((task_id + 0))) WHERE (NOT parked);

CREATE INDEX wakeup_by_task ON cordon.wakeup USING btree (task_id);

CREATE INDEX activity_by_age ON version_2.activity USING btree (last_at);

CREATE INDEX activity_by_kind ON version_2.activity USING btree (kind, last_at);

CREATE INDEX batch_by_earlier_follow_up ON version_2.batch USING gin (earlier_follow_ups) WHERE (earlier_follow_ups IS NOT NULL);

CREATE INDEX batch_by_expiry ON version_2.batch USING btree (expires_at) WHERE (expires_at IS NOT NULL);

CREATE INDEX batch_by_follow_up ON version_2.batch USING btree (follow_up) WHERE (follow_up IS NOT NULL);

CREATE INDEX batch_spent ON version_2.batch USING btree (id) WHERE ((ended_at IS NULL) AND (total = ((succeeded + failed) + cancelled)));

CREATE INDEX cancellation_by_task ON version_2.cancellation USING btree (task_id);

CREATE INDEX child_by_parent ON version_2.child USING btree (parent_id, step, ((task_id + 0)));

CREATE INDEX clean_up_by_task ON version_2.clean_up USING btree (of_task);

CREATE INDEX completed_run_by_worker ON version_2.completed_run USING btree (worker_id, task_id);

CREATE INDEX deadline_by_time ON version_2.deadline USING btree (at);

CREATE INDEX death_by_era ON version_2.death USING btree (era);

CREATE INDEX death_task_by_schedule ON version_2.death_task USING btree (schedule, death_id) WHERE (schedule IS NOT NULL);

CREATE INDEX ended_by_age ON version_2.ended USING btree (version_2.digest(''::text, kind), aged_from, ((task_id + 0))) WHERE (state <> 'failed'::text);

CREATE INDEX ended_by_flow ON version_2.ended USING btree (kind, flow, ((task_id + 0))) WHERE ((flow > 0) AND (state = 'failed'::text));

CREATE INDEX ended_in_failure ON version_2.ended USING btree (ended_at) WHERE (state = 'failed'::text);

CREATE INDEX event_by_frames ON version_2.event USING btree (frames_id) WHERE (frames_id IS NOT NULL);

CREATE INDEX key_hold_by_end ON version_2.key_hold USING btree (until);

CREATE INDEX key_hold_by_flow ON version_2.key_hold USING btree (flow, kind);

CREATE INDEX kind_held ON version_2.kind USING btree (held_until) WHERE (held_until IS NOT NULL);

CREATE INDEX kind_restricted ON version_2.kind USING btree (name) WHERE (on_trial OR (max_running IS NOT NULL) OR (rate_starts IS NOT NULL));

CREATE INDEX kind_with_aliases ON version_2.kind USING btree (name) WHERE (cardinality(names) > 1);

CREATE INDEX kind_with_clean_up ON version_2.kind USING btree (name) WHERE (clean_up_kind IS NOT NULL);

CREATE INDEX kind_with_deaths ON version_2.kind USING btree (name) WHERE (deaths > 0);

CREATE INDEX kind_without_history ON version_2.kind USING btree (name) WHERE (retained_for = '00:00:00'::interval);

CREATE INDEX member_by_batch ON version_2.member USING btree (batch_id, task_id);

CREATE INDEX rate_by_expiry ON version_2.rate USING btree (expires_at);

CREATE INDEX ready_by_arrival ON version_2.ready USING btree (arrived) WHERE (arrived IS NOT NULL);

CREATE INDEX ready_in_line ON version_2.ready USING btree (version_2.digest(queue, kind), flow, ((0 - priority)), xid, ((task_id + 0)));

CREATE INDEX replacement_by_key ON version_2.replacement USING btree (key);

CREATE INDEX replacement_by_replaced ON version_2.replacement USING btree (replaced_id);

CREATE INDEX running_by_admission ON version_2.running USING btree (kind, admission) WHERE (flow IS NOT NULL);

CREATE UNIQUE INDEX schedule_by_tick ON version_2.schedule USING btree (task_id) WHERE (task_id IS NOT NULL);

CREATE INDEX schedule_by_time ON version_2.schedule USING btree (kind, queue, due_at) WHERE (due_at IS NOT NULL);

CREATE INDEX schedule_by_timing ON version_2.schedule USING btree (timed_at);

CREATE INDEX schedule_leased ON version_2.schedule USING btree (name) WHERE while_open;

CREATE INDEX schedule_removed ON version_2.schedule USING btree (removed) WHERE removed;

CREATE INDEX stack_frames_by_hash ON version_2.stack_frames USING btree (hashtextextended(frames, (0)::bigint));

CREATE INDEX success_by_time ON version_2.success USING btree (queue, kind, at);

CREATE INDEX tally_by_batch ON version_2.tally USING btree (batch_id);

CREATE INDEX task_by_schedule ON version_2.task USING btree (schedule) WHERE (schedule IS NOT NULL);

CREATE INDEX task_key_by_task ON version_2.task_key USING btree (task_id);

CREATE INDEX waiting_aside ON version_2.waiting USING btree (run_at) WHERE ((reason = 'quarantine'::text) OR parked);

CREATE INDEX waiting_by_flow ON version_2.waiting USING btree (flow, kind, ((task_id + 0))) WHERE (flow > 0);

CREATE INDEX waiting_by_time ON version_2.waiting USING btree (lane, run_at, ((task_id + 0))) WHERE (NOT parked);

CREATE INDEX wakeup_by_task ON version_2.wakeup USING btree (task_id);

ALTER TABLE ONLY cordon.death_task
    ADD CONSTRAINT death_task_of_death FOREIGN KEY (death_id) REFERENCES cordon.death(id) ON DELETE CASCADE;

ALTER TABLE ONLY cordon.stuck_run
    ADD CONSTRAINT stuck_run_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES cordon.worker(id) ON DELETE SET NULL;

ALTER TABLE ONLY cordon.worker_kind
    ADD CONSTRAINT worker_kind_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES cordon.worker(id) ON DELETE CASCADE;

ALTER TABLE ONLY version_2.death_task
    ADD CONSTRAINT death_task_of_death FOREIGN KEY (death_id) REFERENCES version_2.death(id) ON DELETE CASCADE;

ALTER TABLE ONLY version_2.stuck_run
    ADD CONSTRAINT stuck_run_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES version_2.worker(id) ON DELETE SET NULL;

ALTER TABLE ONLY version_2.worker_kind
    ADD CONSTRAINT worker_kind_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES version_2.worker(id) ON DELETE CASCADE;
