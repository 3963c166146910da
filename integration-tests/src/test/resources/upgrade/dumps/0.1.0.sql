-- A database of Cordon 0.1.0, written by DumpMaker for UpgradeTest. Never edit or replace it.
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

CREATE FUNCTION cordon.count_in_batches(ids bigint[], succeeded integer, failed integer, cancelled integer) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    INSERT INTO "cordon".tally (batch_id, total, succeeded, failed, cancelled)
    SELECT batch_id, 0, count(*) * succeeded, count(*) * failed, count(*) * cancelled
    FROM "cordon".member WHERE task_id = ANY (ids) GROUP BY batch_id;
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

CREATE FUNCTION cordon.declare_schedule(new_name text, new_timing text, new_period interval, new_cron text, new_zone text, new_spread interval, new_catch_up integer, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea) RETURNS boolean
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    INSERT INTO "cordon".declaration (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload)
    SELECT new_name, new_timing, new_period, new_cron, new_zone, new_spread,
           new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload
    WHERE NOT EXISTS (
        SELECT FROM (
            (SELECT timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload
             FROM "cordon".declaration WHERE name = new_name ORDER BY id DESC LIMIT 1)
            UNION ALL
            SELECT timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload
            FROM "cordon".schedule
            WHERE name = new_name AND NOT removed AND NOT EXISTS (SELECT FROM "cordon".declaration WHERE name = new_name)
        ) latest
        WHERE (timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload) IS NOT DISTINCT FROM
              (new_timing, new_period, new_cron, new_zone, new_spread,
               new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload));
    RETURN FOUND;
END $$;

CREATE FUNCTION cordon.digest(queue text, kind text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended((kind COLLATE "C"), hashtextextended((queue COLLATE "C"), (0)::bigint));

CREATE FUNCTION cordon.end_ticks(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    UPDATE "cordon".schedule
    SET task_id = NULL, revised = false, last_ended_at = statement_timestamp(),
        next_at = CASE timing WHEN 'delay' THEN statement_timestamp() + period ELSE next_at END,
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

CREATE FUNCTION cordon.enqueue(kind text, payload text, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE plpgsql
    AS $_$
DECLARE
    put     record;
    stored  record;
    cap     integer;
    problem text;
BEGIN
    SELECT k.queue, k.max_payload_bytes, k.max_running_per_key, k.key_rate_starts, k.key_order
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
        unique_key, '{}', extract(epoch FROM held_after_end) * interval '1 second', on_duplicate, flow_key, NULL);
    IF batch IS NOT NULL AND put.outcome = 0 THEN
        PERFORM "cordon".join_batch(batch, ARRAY[put.id]);
    END IF;
    IF run_at <= statement_timestamp() THEN
        PERFORM "cordon".wake();
    END IF;
    RETURN put.id;
END $_$;

CREATE FUNCTION cordon.enqueue(kind text, payload json, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE sql
    RETURN cordon.enqueue(kind, (payload)::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch);

CREATE FUNCTION cordon.enqueue(kind text, payload jsonb, queue text DEFAULT NULL::text, priority integer DEFAULT 0, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, unique_key text DEFAULT NULL::text, held_after_end interval DEFAULT '00:00:00'::interval, on_duplicate text DEFAULT 'keep'::text, flow_key text DEFAULT NULL::text, batch text DEFAULT NULL::text) RETURNS bigint
    LANGUAGE sql
    RETURN cordon.enqueue(kind, (payload)::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch);

CREATE FUNCTION cordon.enter_gate(names text[]) RETURNS boolean
    LANGUAGE plpgsql
    SET lock_timeout TO '200ms'
    AS $$ BEGIN
    PERFORM pg_advisory_xact_lock('"cordon".rate'::regclass::oid::integer, (SELECT hashtext(min(name COLLATE "C")) FROM unnest(names) name));
    RETURN true;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;

CREATE FUNCTION cordon.fence(worker bigint, task bigint) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared((mark >> 32)::integer, (mark & 2147483647)::integer)
    FROM unnest(ARRAY[worker, worker # task]) mark;
    PERFORM FROM "cordon".running
    WHERE task_id = fence.task AND worker_id = fence.worker
      AND EXISTS (SELECT FROM "cordon".worker w WHERE w.id = fence.worker AND death_id IS NULL)
    FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'P0C01' USING MESSAGE = format('This run no longer holds task %s', task);
    END IF;
END $$;

CREATE FUNCTION cordon.flow(key text) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN COALESCE((((('x'::text || "left"(encode(sha256(convert_to(key, 'UTF8'::name)), 'hex'::text), 15)))::bit(60))::bigint + 1), (0)::bigint);

CREATE FUNCTION cordon.forget(ids bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    DELETE FROM "cordon".task_key WHERE task_id = ANY (ids);
    DELETE FROM "cordon".event WHERE task_id = ANY (ids);
    DELETE FROM "cordon".checkpoint WHERE task_id = ANY (ids);
    DELETE FROM "cordon".progress WHERE task_id = ANY (ids);
    IF (SELECT max(task_id) FROM "cordon".member) >= ANY (ids) THEN
        DELETE FROM "cordon".member WHERE task_id = ANY (ids);
    END IF;
    DELETE FROM "cordon".task WHERE id = ANY (ids);
END $$;

CREATE FUNCTION cordon.free_queues(queues text[]) RETURNS text[]
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN ARRAY(SELECT queue FROM unnest(queues) queue
                 WHERE NOT EXISTS (SELECT FROM "cordon".pause WHERE what = 'queue' AND name = queue));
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
    trouble jsonb
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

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

CREATE FUNCTION cordon.is_behind(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$ BEGIN
    RETURN EXISTS (
            SELECT FROM "cordon".waiting WHERE flow > 0 AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
            AND (key_order = 'strict' OR reason <> 'quarantine' OR run_at <= now()))
        OR key_order = 'strict' AND EXISTS (
            SELECT FROM "cordon".ended WHERE flow > 0 AND state = 'failed' AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
            -- Only ended_by_flow has this order. A plan made for an empty table could otherwise read every failure.
            ORDER BY kind, task_id + 0 OFFSET 0)
        OR EXISTS (
            SELECT FROM unnest(lines) name WHERE task > (
                SELECT task_id FROM "cordon".ready WHERE "cordon".digest(queue, kind) = "cordon".digest(in_queue, name) AND flow = in_flow
                ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1));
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

CREATE FUNCTION cordon.note_success(queues text[], kinds text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    newest timestamptz;
BEGIN
    FOR i IN 1 .. cardinality(kinds) LOOP
        SELECT at INTO newest FROM "cordon".success WHERE queue = queues[i] AND kind = kinds[i] ORDER BY at DESC LIMIT 1;
        CONTINUE WHEN abs(extract(epoch FROM statement_timestamp() - newest)) < 1;
        DELETE FROM "cordon".success WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM "cordon".success WHERE queue = queues[i] AND kind = kinds[i] AND at >= newest - interval '1 minute'
            FOR UPDATE SKIP LOCKED));
        INSERT INTO "cordon".success (queue, kind) VALUES (queues[i], kinds[i]);
    END LOOP;
END $$;

CREATE FUNCTION cordon.put_task(INOUT id bigint, queue text, kind text, priority smallint, payload bytea, run_at timestamp with time zone, key text, aliases text[], hold interval, on_duplicate text, flow_key text, trace text, OUT outcome integer) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    holder bigint;
    flow   bigint := "cordon".flow(flow_key);
BEGIN
    IF key IS NOT NULL THEN
        holder := "cordon".take_key(
            ARRAY(SELECT DISTINCT unnest(aliases || kind || (SELECT names FROM "cordon".kind k WHERE k.name = put_task.kind))),
            key, id, hold, on_duplicate <> 'keep');
    END IF;
    outcome := CASE
        WHEN holder IS NULL THEN 0
        WHEN on_duplicate = 'keep' THEN 1
        WHEN "cordon".replace_task(
            holder, queue, kind, priority, flow_key, payload, CASE WHEN on_duplicate = 'debounce' THEN run_at END) THEN 2
        ELSE 0 END;
    IF holder IS NOT NULL AND outcome = 0 THEN
        -- Too late to replace: the key passes to a new task, unless the holder has ended and keeps it for longer.
        UPDATE "cordon".task_key k SET task_id = id, held_for = hold WHERE task_id = holder AND NOT EXISTS (
            SELECT FROM "cordon".ended WHERE task_id = holder AND ended_at + k.held_for > clock_timestamp());
        outcome := CASE WHEN FOUND THEN 0 ELSE 1 END;
    END IF;
    IF outcome > 0 THEN
        id := holder;
        RETURN;
    END IF;

    INSERT INTO "cordon".task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, flow_key, trace, payload)
    VALUES (id, statement_timestamp(), length(payload), priority, queue, kind, key, hold, flow_key, trace, payload);
    IF run_at <= statement_timestamp() THEN
        INSERT INTO "cordon".ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        VALUES (id, run_at, length(payload), priority, queue, kind, flow, "cordon".turn(flow));
    ELSE
        INSERT INTO "cordon".waiting (task_id, run_at, payload_bytes, priority, lane, reason, queue, kind, flow)
        VALUES (id, run_at, length(payload), priority, 'backlog', 'delay', queue, kind, flow);
    END IF;
END $$;

CREATE FUNCTION cordon.put_tasks(queues text[], kinds text[], priorities smallint[], payloads bytea[], run_ats timestamp with time zone[], keys text[], aliases text[], holds interval[], on_duplicates text[], flow_keys text[], batches text[], traces text[], wake boolean, wanted boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    keyed record;
    put   record;
BEGIN
    IF NOT wanted THEN
        RETURN;
    END IF;
    SELECT name INTO closed FROM (SELECT DISTINCT unnest(batches) AS name OFFSET 0) named
    WHERE name IS NOT NULL AND NOT "cordon".hold_batch(name) LIMIT 1;
    IF FOUND THEN
        RETURN;
    END IF;

    ids := ARRAY(SELECT nextval('"cordon".task_id') FROM generate_series(1, cardinality(kinds)));
    outcomes := array_fill(0, ARRAY[cardinality(kinds)]);

    WITH new_task AS (
        SELECT *, "cordon".flow(flow_key) AS flow FROM unnest(ids, queues, kinds, priorities, payloads, run_ats, keys, flow_keys, traces)
            AS t (id, queue, kind, priority, payload, run_at, key, flow_key, trace)
        WHERE key IS NULL
    ), stored AS (
        INSERT INTO "cordon".task (id, created_at, payload_bytes, priority, queue, kind, flow_key, trace, payload)
        SELECT id, statement_timestamp(), length(payload), priority, queue, kind, flow_key, trace, payload FROM new_task
    ), due AS (
        INSERT INTO "cordon".ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        SELECT id, run_at, length(payload), priority, queue, kind, flow, "cordon".turn(flow) FROM new_task
        WHERE run_at <= statement_timestamp()
    )
    INSERT INTO "cordon".waiting (task_id, run_at, payload_bytes, priority, lane, reason, queue, kind, flow)
    SELECT id, run_at, length(payload), priority, 'backlog', 'delay', queue, kind, flow FROM new_task
    WHERE run_at > statement_timestamp();

    -- Keys are taken in one order, so that two calls cannot deadlock. A kind's aliases sort as the kind.
    IF cardinality(keys) > 0 THEN
        FOR keyed IN
            SELECT * FROM unnest(ids, queues, kinds, priorities, payloads, run_ats, keys, aliases, holds, on_duplicates, flow_keys, traces)
                WITH ORDINALITY AS t (id, queue, kind, priority, payload, run_at, key, alias, hold, on_duplicate, flow_key, trace, place)
            WHERE key IS NOT NULL
            ORDER BY key COLLATE "C", coalesce((SELECT names[1] FROM "cordon".kind k WHERE k.name = t.kind), kind) COLLATE "C", place
        LOOP
            put := "cordon".put_task(keyed.id, keyed.queue, keyed.kind, keyed.priority, keyed.payload, keyed.run_at,
                                   keyed.key, string_to_array(keyed.alias, ' '), keyed.hold, keyed.on_duplicate,
                                   keyed.flow_key, keyed.trace);
            ids[keyed.place] := put.id;
            outcomes[keyed.place] := put.outcome;
        END LOOP;
    END IF;

    IF cardinality(batches) > 0 THEN
        PERFORM "cordon".join_batch(batch, array_agg(id))
        FROM unnest(ids, outcomes, batches) AS t (id, outcome, batch) WHERE outcome = 0 AND batch IS NOT NULL GROUP BY batch;
    END IF;
    IF wake AND statement_timestamp() >= ANY (run_ats) THEN
        PERFORM "cordon".wake();
    END IF;
END $$;

CREATE FUNCTION cordon.recent_deaths(of_schedule text, since timestamp with time zone) RETURNS integer
    LANGUAGE plpgsql STABLE STRICT
    AS $$ BEGIN
    RETURN (
        SELECT count(*) FROM (
            SELECT death_id FROM "cordon".death_task WHERE schedule = of_schedule ORDER BY death_id DESC LIMIT 100) latest
        WHERE (SELECT noticed_at > since AND culprit IS NULL FROM "cordon".death WHERE id = death_id));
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
        reason = CASE WHEN reason = 'retry' AND new_run_at IS NOT NULL THEN 'delay' ELSE reason END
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
    PERFORM "cordon".rewrite_task(holder, new_queue, new_kind, new_priority, new_flow_key, new_payload);
    RETURN true;
END $$;

CREATE FUNCTION cordon.rewrite_task(target bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
    IF new_payload <> (SELECT payload FROM "cordon".task WHERE id = target) THEN
        DELETE FROM "cordon".checkpoint WHERE task_id = target;
        DELETE FROM "cordon".progress WHERE task_id = target;
    END IF;
    UPDATE "cordon".task
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow_key = new_flow_key,
        payload_bytes = length(new_payload), payload = new_payload
    WHERE id = target;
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
            RETURNING total, succeeded, failed, cancelled
        )
        UPDATE "cordon".batch b SET (total, succeeded, failed, cancelled) = (
            SELECT b.total + sum(total), b.succeeded + sum(succeeded), b.failed + sum(failed), b.cancelled + sum(cancelled) FROM folded)
        WHERE id = changed AND ended_at IS NULL AND EXISTS (TABLE folded);
    END LOOP;

    FOR spent IN
        SELECT id FROM "cordon".batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled
        ORDER BY id LIMIT 1000 FOR UPDATE SKIP LOCKED
    LOOP
        -- With the lock taken, this sees all that was ever added.
        CONTINUE WHEN EXISTS (SELECT FROM "cordon".tally WHERE batch_id = spent);
        UPDATE "cordon".batch
        SET ended_at = statement_timestamp(), expires_at = statement_timestamp() + retained_for, follow_up_payload = NULL,
            follow_up = CASE WHEN follow_up_kind IS NOT NULL THEN ("cordon".put_task(
                nextval('"cordon".task_id'), follow_up_queue, follow_up_kind, follow_up_priority, follow_up_payload,
                statement_timestamp(), key => NULL, aliases => NULL, hold => NULL, on_duplicate => NULL,
                flow_key => follow_up_flow_key, trace => NULL)).id END
        WHERE id = spent;
        ended := ended + 1;
    END LOOP;
    RETURN ended;
END $$;

CREATE FUNCTION cordon.succeed(worker bigint, ids bigint[], OUT passed integer, OUT queues text[], OUT kinds text[]) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    done_ids bigint[];
    gone_ids bigint[];
    first_id bigint;
    last_id  bigint;
BEGIN
    WITH done AS (
        DELETE FROM "cordon".running
        WHERE task_id = ANY (ids) AND worker_id = worker
          AND EXISTS (SELECT FROM "cordon".worker w WHERE w.id = succeed.worker AND death_id IS NULL)
        RETURNING task_id, run_at, payload_bytes, attempts, queue, kind,
            CASE WHEN kind = ANY (ARRAY(SELECT name FROM "cordon".kind WHERE retained_for = '0'))
                 THEN (SELECT unique_key IS NULL FROM "cordon".task WHERE id = task_id) END AS gone
    ), kept AS (
        INSERT INTO "cordon".ended (task_id, run_at, payload_bytes, attempts, interruptions, state, queue, kind)
        SELECT task_id, run_at, payload_bytes, least(attempts, 2147483646) + 1, 0, 'succeeded', queue, kind FROM done
        WHERE gone IS NOT TRUE
    ), pair AS (
        SELECT queue, kind FROM done GROUP BY queue, kind
    )
    SELECT count(*), ARRAY(SELECT queue FROM pair), ARRAY(SELECT kind FROM pair),
           array_agg(task_id), array_agg(task_id) FILTER (WHERE gone), min(task_id), max(task_id)
    INTO passed, queues, kinds, done_ids, gone_ids, first_id, last_id FROM done;

    -- One look at a range usually spares a look for each task.
    IF EXISTS (SELECT FROM "cordon".checkpoint WHERE task_id BETWEEN first_id AND last_id) THEN
        DELETE FROM "cordon".checkpoint WHERE task_id = ANY (done_ids);
    END IF;
    IF EXISTS (SELECT FROM "cordon".schedule WHERE task_id BETWEEN first_id AND last_id) THEN
        PERFORM "cordon".end_ticks(done_ids);
    END IF;
    IF EXISTS (SELECT FROM "cordon".member WHERE task_id BETWEEN first_id AND last_id) THEN
        PERFORM "cordon".count_in_batches(done_ids, 1, 0, 0);
    END IF;
    IF gone_ids IS NOT NULL THEN
        PERFORM "cordon".forget(gone_ids);
    END IF;
END $$;

CREATE FUNCTION cordon.take_key(names text[], wanted text, taker bigint, hold interval, to_change boolean) RETURNS bigint
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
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
    IF holder IS NULL THEN
        UPDATE "cordon".task_key SET task_id = taker, held_for = hold WHERE kind = ANY (names) AND key = wanted;
    ELSE
        DELETE FROM "cordon".task_key WHERE task_id = taker;
    END IF;
    RETURN holder;
END $$;

CREATE FUNCTION cordon.turn(flow bigint) RETURNS xid8
    LANGUAGE sql STABLE
    RETURN CASE flow WHEN 0 THEN pg_current_xact_id() ELSE '0'::xid8 END;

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
    follow_up bigint
);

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
    cancelled bigint NOT NULL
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
    CONSTRAINT waiting_reason_known CHECK ((reason = ANY (ARRAY['delay'::text, 'retry'::text, 'quarantine'::text])))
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
    b.follow_up
   FROM cordon.batch b,
    LATERAL ( SELECT (b.total + (COALESCE(sum(tally.total), (0)::numeric))::bigint) AS total,
            (b.succeeded + (COALESCE(sum(tally.succeeded), (0)::numeric))::bigint) AS succeeded,
            (b.failed + (COALESCE(sum(tally.failed), (0)::numeric))::bigint) AS failed,
            (b.cancelled + (COALESCE(sum(tally.cancelled), (0)::numeric))::bigint) AS cancelled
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
         SELECT ended.kind,
            ended.flow,
            ended.task_id
           FROM cordon.ended
          WHERE ((ended.flow > 0) AND (ended.state = 'failed'::text))) aside
     JOIN cordon.kind k ON (((k.name = aside.kind) AND (k.key_order = 'strict'::text))))
  GROUP BY k.queue, k.names, aside.flow;

CREATE TABLE cordon.checkpoint (
    task_id bigint NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    state bytea NOT NULL
);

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
    schedule text COLLATE pg_catalog."C"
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
    payload bytea NOT NULL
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

CREATE TABLE cordon.event (
    task_id bigint NOT NULL,
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    type text NOT NULL,
    message text NOT NULL,
    stack_trace text,
    worker text
);

ALTER TABLE cordon.event ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME cordon.event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE cordon.pause (
    what text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT pause_what_known CHECK ((what = ANY (ARRAY['queue'::text, 'kind'::text])))
);

CREATE VIEW cordon.free_kind AS
 SELECT kind.name,
    kind.on_trial,
    (COALESCE(kind.max_running, kind.rate_starts) IS NOT NULL) AS limited
   FROM cordon.kind
  WHERE (COALESCE((kind.held_until <= now()), true) AND (NOT (kind.names && ARRAY( SELECT (pause.name COLLATE "default") AS name
           FROM cordon.pause
          WHERE (pause.what = 'kind'::text)))));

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
    cancelled boolean DEFAULT false NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    trouble jsonb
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
    false AS cancelled,
    NULL::timestamp with time zone AS ended_at,
    false AS outcome_unknown,
    false AS finished
   FROM cordon.ready
UNION ALL
 SELECT waiting.task_id,
        CASE
            WHEN ((waiting.run_at > now()) AND (waiting.reason = 'quarantine'::text)) THEN 'quarantined'::text
            WHEN ((waiting.run_at > now()) OR waiting.parked) THEN 'delayed'::text
            ELSE 'ready'::text
        END AS state,
    waiting.run_at,
    waiting.attempts,
    waiting.interruptions,
    waiting.trouble,
    waiting.lane,
    waiting.reason,
    NULL::bigint AS worker_id,
    false AS cancelled,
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
    running.cancelled,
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
    false AS cancelled,
    ended.ended_at,
    ended.outcome_unknown,
    true AS finished
   FROM cordon.ended;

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
    CONSTRAINT schedule_timing_known CHECK ((timing = ANY (ARRAY['interval'::text, 'delay'::text, 'calendar'::text])))
);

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
    schedule.next_at AS next_fire_time,
    schedule.task_id AS tick
   FROM cordon.schedule
  WHERE (NOT schedule.removed);

CREATE TABLE cordon.schema_version (
    version integer NOT NULL,
    usable_from integer NOT NULL,
    installed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE cordon.success (
    at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    queue text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');

ALTER TABLE ONLY cordon.success REPLICA IDENTITY FULL;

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
    payload bytea NOT NULL
);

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
    death_id bigint
)
WITH (fillfactor='50', vacuum_truncate='false');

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
          WHERE ((progress.task_id = t.id) AND (p.state <> 'succeeded'::text))) AS progress_total
   FROM (cordon.place p
     JOIN cordon.task t ON ((t.id = p.task_id)));

CREATE UNLOGGED TABLE cordon.uptime (
    only_row boolean DEFAULT true NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT uptime_one_row CHECK (only_row)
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
    follow_up bigint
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
    tick bigint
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
    progress_total bigint
);

INSERT INTO cordon.batch (id, name, created_at, closing, cancelled_at, ended_at, expires_at, retained_for, total, succeeded, failed, cancelled, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload, follow_up) OVERRIDING SYSTEM VALUE VALUES (1, 'stuck', '2017-01-03 02:10:09.190737+00', false, NULL, NULL, NULL, '864000:00:00', 1, 0, 0, 0, 'default', 'report', 0, NULL, '\x22616674657220737475636b22', NULL);
INSERT INTO cordon.batch (id, name, created_at, closing, cancelled_at, ended_at, expires_at, retained_for, total, succeeded, failed, cancelled, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload, follow_up) OVERRIDING SYSTEM VALUE VALUES (2, 'ended', '2017-01-03 02:10:09.193938+00', false, NULL, '2017-01-03 02:10:09.199206+00', '2115-07-29 02:10:09.199206+00', '864000:00:00', 1, 1, 0, 0, 'default', 'report', 0, NULL, NULL, 17);
INSERT INTO cordon.batch (id, name, created_at, closing, cancelled_at, ended_at, expires_at, retained_for, total, succeeded, failed, cancelled, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload, follow_up) OVERRIDING SYSTEM VALUE VALUES (3, 'open', '2017-01-03 02:10:09.210356+00', false, NULL, NULL, NULL, '864000:00:00', 0, 0, 0, 0, 'default', 'report', 0, NULL, '\x226166746572206f70656e22', NULL);

INSERT INTO cordon.checkpoint (task_id, changed_at, state) VALUES (20, '2017-01-03 02:10:09.224391+00', '\x2270616765203722');

INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (1, 1099511627776, 'worker.example:1099511627776', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.370169+00', '2017-01-03 02:10:08.391546+00', '2017-01-03 02:10:08.479564+00', 10000, 50000, NULL, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (2, 2199023255552, 'worker.example:2199023255552', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.635464+00', '2017-01-03 02:10:08.641703+00', '2017-01-03 02:10:08.645497+00', 10000, 50000, NULL, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (3, 3298534883328, 'worker.example:3298534883328', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.693165+00', '2017-01-03 02:10:08.698692+00', '2017-01-03 02:10:08.701709+00', 10000, 50000, 2, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (4, 4398046511104, 'worker.example:4398046511104', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.725642+00', '2017-01-03 02:10:08.728266+00', '2017-01-03 02:10:08.730408+00', 10000, 50000, 2, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (5, 5497558138880, 'worker.example:5497558138880', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.745965+00', '2017-01-03 02:10:08.750539+00', '2017-01-03 02:10:08.808571+00', 10000, 50000, 2, NULL);
INSERT INTO cordon.death (id, era, worker, host, pid, cause, started_at, last_heartbeat, noticed_at, heap_used, heap_max, culprit, survived) OVERRIDING SYSTEM VALUE VALUES (6, 7696581394432, 'worker.example:7696581394432', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:09.271996+00', '2017-01-03 02:10:09.276811+00', '2017-01-03 02:10:09.279442+00', 10000, 50000, NULL, NULL);

INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule) VALUES (1, 1, 'default', 'mail', 9, '00:00:00', false, NULL);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule) VALUES (2, 1, 'default', 'mail', 9, '00:00:00', false, NULL);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule) VALUES (3, 2, 'default', 'render', 8, '00:00:00', false, NULL);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule) VALUES (4, 2, 'default', 'render', 8, '00:00:00', false, NULL);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule) VALUES (5, 2, 'default', 'render', 8, '00:00:00', true, NULL);
INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone, schedule) VALUES (6, 24, 'default', 'mail', 13, '00:00:00', false, NULL);

INSERT INTO cordon.declaration (name, id, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload) OVERRIDING SYSTEM VALUE VALUES ('unadopted', 5, 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, 'default', 'tick', 0, NULL, '\x226465636c6172656422');

INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (3, '2017-01-03 02:10:08.858082+00', '2017-01-03 02:10:08.885856+00', '2017-01-03 02:10:08.885856+00', NULL, 8, 1, 0, false, 'succeeded', NULL, 'default', 'tick', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (6, '2017-01-03 02:10:08.967235+00', '2017-01-03 02:10:08.970093+00', '2017-01-03 02:10:08.970093+00', NULL, 9, 1, 0, false, 'succeeded', NULL, 'default', 'brief', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (7, '2017-01-03 02:10:08.982171+00', '2017-01-03 02:10:08.991014+00', '2017-01-03 02:10:08.991014+00', NULL, 11, 1, 0, false, 'succeeded', NULL, 'default', 'mail', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (8, '2017-01-03 02:10:08.992343+00', '2017-01-03 02:10:09.014522+00', '2017-01-03 02:10:09.014522+00', 0, 8, 1, 0, false, 'failed', 'backlog', 'default', 'mail', '{"strikes": [], "failures": 1, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (9, '2017-01-03 02:10:09.023965+00', '2017-01-03 02:10:09.05698+00', '2017-01-03 02:10:09.05698+00', 0, 11, 0, 0, false, 'cancelled', 'backlog', 'default', 'mail', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (11, '2017-01-03 02:10:09.125958+00', '2017-01-03 02:10:09.160635+00', '2017-01-03 02:10:09.160635+00', NULL, 15, 1, 0, false, 'succeeded', NULL, 'web', 'crawl', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (14, '2017-01-03 02:10:09.166398+00', '2017-01-03 02:10:09.186598+00', '2017-01-03 02:10:09.186598+00', 480533936572187950, 9, 1, 0, false, 'failed', 'backlog', 'default', 'post', '{"strikes": [], "failures": 1, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (16, '2017-01-03 02:10:09.193938+00', '2017-01-03 02:10:09.196457+00', '2017-01-03 02:10:09.196457+00', NULL, 13, 1, 0, false, 'succeeded', NULL, 'default', 'report', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (17, '2017-01-03 02:10:09.199206+00', '2017-01-03 02:10:09.209072+00', '2017-01-03 02:10:09.209072+00', NULL, 13, 1, 0, false, 'succeeded', NULL, 'default', 'report', NULL);
INSERT INTO cordon.ended (task_id, run_at, ended_at, aged_from, flow, payload_bytes, attempts, interruptions, outcome_unknown, state, lane, queue, kind, trouble) VALUES (18, '2017-01-03 02:10:09.210356+00', '2017-01-03 02:10:09.212903+00', '2017-01-03 02:10:09.212903+00', NULL, 14, 1, 0, false, 'succeeded', NULL, 'default', 'report', NULL);

INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (1, 1, '2017-01-03 02:10:08.479564+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:1099511627776');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (1, 2, '2017-01-03 02:10:08.645497+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:2199023255552');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (1, 3, '2017-01-03 02:10:08.645497+00', 'suspected', 'A suspect: its next run is alone.', NULL, 'worker.example:2199023255552');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (2, 4, '2017-01-03 02:10:08.701709+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:3298534883328');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (2, 5, '2017-01-03 02:10:08.730408+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:4398046511104');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (2, 6, '2017-01-03 02:10:08.730408+00', 'suspected', 'A suspect: its next run is alone.', NULL, 'worker.example:4398046511104');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (2, 7, '2017-01-03 02:10:08.808571+00', 'interrupted', 'Its worker died within a heartbeat of starting the run, which ran alone.', NULL, 'worker.example:5497558138880');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (2, 8, '2017-01-03 02:10:08.808571+00', 'quarantined', 'Quarantined for 863976 h after 3 interruptions in a row.', NULL, 'worker.example:5497558138880');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (8, 9, '2017-01-03 02:10:08.997515+00', 'failed', 'It broke', 'It broke
    at here', 'worker.example:6597069766656');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (9, 10, '2017-01-03 02:10:09.041244+00', 'cancelled', 'Cancelled.', NULL, NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (10, 11, '2017-01-03 02:10:09.065263+00', 'failed', 'It broke', 'It broke
    at here', 'worker.example:6597069766656');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (10, 12, '2017-01-03 02:10:09.107731+00', 'failed', 'It broke', 'It broke
    at here', 'worker.example:6597069766656');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (10, 13, '2017-01-03 02:10:09.107731+00', 'quarantined', 'Quarantined for 864000 h after 2 failures.', NULL, 'worker.example:6597069766656');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (14, 14, '2017-01-03 02:10:09.181349+00', 'failed', 'It broke', 'It broke
    at here', 'worker.example:6597069766656');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (21, 15, '2017-01-03 02:10:09.238797+00', 'cancelled', 'Cancelled.', NULL, NULL);
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (23, 16, '2017-01-03 02:10:09.263601+00', 'failed', 'It broke', 'It broke
    at here', 'worker.example:6597069766656');
INSERT INTO cordon.event (task_id, id, at, type, message, stack_trace, worker) OVERRIDING SYSTEM VALUE VALUES (24, 17, '2017-01-03 02:10:09.279442+00', 'interrupted', 'Its worker died within a heartbeat of starting the run.', NULL, 'worker.example:7696581394432');

INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('brief', 'default', '{brief}', 1048576, '24:00:00', 9223372036854775807, 9223372036854775807, 10, '06:00:00', 3, '24:00:00', 3, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL);
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('charge', 'default', '{charge}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL);
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('crawl', 'web', '{crawl}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, 3, 2, 1000, '00:01:00', 1, '864000:00:00', 'any', 0, 0, 0, false, 0, NULL);
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('email', 'default', '{mail,email}', 4096, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL);
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('post', 'default', '{post}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'strict', 0, 0, 0, false, 0, NULL);
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('render', 'default', '{render}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 3, 0, 0, true, 5497558138880, NULL);
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('report', 'default', '{report}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL);
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('tick', 'default', '{tick}', 1048576, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 0, 0, 0, false, 0, NULL);
INSERT INTO cordon.kind (name, queue, names, max_payload_bytes, retained_for, retained_count, retained_bytes, quarantine_after_failures, failure_cool_down, quarantine_after_interruptions, interruption_cool_down, give_up_after_quarantines, max_running, max_running_per_key, rate_starts, rate_period, key_rate_starts, key_rate_period, key_order, deaths, fresh_deaths, holds, on_trial, last_era, held_until) VALUES ('mail', 'default', '{mail,email}', 4096, '864000:00:00', 9223372036854775807, 9223372036854775807, 2, '864000:00:00', 3, '863976:00:00', 4, NULL, NULL, NULL, NULL, NULL, NULL, 'any', 1, 0, 0, false, 7696581394432, NULL);

INSERT INTO cordon.member (task_id, batch_id) VALUES (15, 1);
INSERT INTO cordon.member (task_id, batch_id) VALUES (16, 2);
INSERT INTO cordon.member (task_id, batch_id) VALUES (18, 3);
INSERT INTO cordon.member (task_id, batch_id) VALUES (19, 3);

INSERT INTO cordon.pause (what, name) VALUES ('kind', 'report');
INSERT INTO cordon.pause (what, name) VALUES ('queue', 'bulk');

INSERT INTO cordon.progress (task_id, done, total) VALUES (20, 7, 20);

INSERT INTO cordon.rate (flow, kind, expires_at, counts, untils) VALUES (-1, 'crawl', '2017-01-03 02:11:09.133015+00', '{1}', '{"2017-01-03 02:11:09.133015+00"}');
INSERT INTO cordon.rate (flow, kind, expires_at, counts, untils) VALUES (832730881865679438, 'crawl', '2115-07-29 02:10:09.133015+00', '{1}', '{"2115-07-29 02:10:09.133015+00"}');

INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (4, '100768', 0, '2017-01-03 02:10:08.91242+00', 9, 0, 0, 'default', 'tick', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (12, '0', 832730881865679438, '2017-01-03 02:10:09.162094+00', 15, 0, 0, 'web', 'crawl', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (13, '0', 1048557121115974483, '2017-01-03 02:10:09.164756+00', 17, 0, 0, 'web', 'crawl', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (15, '0', 480533936572187950, '2017-01-03 02:10:09.190737+00', 9, 0, 0, 'default', 'post', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (19, '100803', 0, '2017-01-03 02:10:09.210356+00', 18, 0, 0, 'default', 'report', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (25, '100824', 0, '2017-01-03 02:10:09.298355+00', 7, 0, 0, 'default', 'mail', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (26, '100825', 0, '2017-01-03 02:10:09.300333+00', 8, 0, 5, 'default', 'mail', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (27, '100826', 0, '2017-01-03 02:10:09.302263+00', 40, 0, 0, 'default', 'mail', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (28, '100827', 0, '2017-01-03 02:10:09.303475+00', 16, 0, 0, 'default', 'email', NULL);
INSERT INTO cordon.ready (task_id, xid, flow, run_at, payload_bytes, attempts, priority, queue, kind, trouble) VALUES (30, '100829', 0, '2017-01-03 02:10:09.308112+00', 19, 0, 0, 'bulk', 'mail', NULL);

INSERT INTO cordon.running (task_id, worker_id, run_at, claimed_at, flow, payload_bytes, attempts, interruptions, alone, cancelled, lane, queue, kind, trouble) VALUES (20, 6597069766656, '2017-01-03 02:10:09.217895+00', '2017-01-03 02:10:09.218487+00', NULL, 9, 0, 0, false, false, 'backlog', 'default', 'mail', NULL);
INSERT INTO cordon.running (task_id, worker_id, run_at, claimed_at, flow, payload_bytes, attempts, interruptions, alone, cancelled, lane, queue, kind, trouble) VALUES (21, 6597069766656, '2017-01-03 02:10:09.2287+00', '2017-01-03 02:10:09.229625+00', NULL, 17, 0, 0, false, true, 'backlog', 'default', 'mail', NULL);
INSERT INTO cordon.running (task_id, worker_id, run_at, claimed_at, flow, payload_bytes, attempts, interruptions, alone, cancelled, lane, queue, kind, trouble) VALUES (22, 6597069766656, '2017-01-03 02:10:09.257205+00', '2017-01-03 02:10:09.259042+00', NULL, 14, 0, 0, false, false, 'backlog', 'default', 'charge', NULL);

INSERT INTO cordon.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble) VALUES ('hourly', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, 'default', 'tick', 0, NULL, '\x22686f75726c7922', false, false, false, NULL, '2017-01-03 03:10:08.826775+00', NULL, '2017-01-03 02:10:08.826775+00', '2017-01-03 02:10:08.885856+00', 'backlog', 0, 0, NULL, NULL);
INSERT INTO cordon.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble) VALUES ('polling', 'delay', '02:00:00', NULL, NULL, '00:00:00', 1, 'default', 'tick', 0, NULL, '\x22706f6c6c696e6722', false, false, false, 4, NULL, NULL, '2017-01-03 02:10:08.889067+00', NULL, 'backlog', 0, 0, NULL, NULL);
INSERT INTO cordon.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble) VALUES ('paused', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, 'default', 'tick', 0, NULL, '\x227061726b656422', true, false, false, 5, '2017-01-03 03:10:08.901308+00', NULL, '2017-01-03 02:10:08.901308+00', NULL, 'backlog', 0, 0, NULL, NULL);
INSERT INTO cordon.schedule (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, paused, removed, revised, task_id, next_at, triggered_at, last_fire_time, last_ended_at, lane, suspicion, interruptions, cools_until, trouble) VALUES ('nightly', 'calendar', NULL, '30 2 * * *', 'Europe/Berlin', '00:05:00', 2, 'default', 'tick', 0, NULL, '\x226e696768746c7922', false, false, false, NULL, '2017-01-04 01:33:31.077+00', NULL, NULL, NULL, 'backlog', 0, 0, NULL, NULL);

INSERT INTO cordon.schema_version (version, usable_from, installed_at) VALUES (1, 1, '2017-01-03 02:10:08.085895+00');

INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-03 02:10:08.885856+00', 'default', 'tick');
INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-03 02:10:08.970093+00', 'default', 'brief');
INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-03 02:10:08.991014+00', 'default', 'mail');
INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-03 02:10:09.160635+00', 'web', 'crawl');
INSERT INTO cordon.success (at, queue, kind) VALUES ('2017-01-03 02:10:09.196457+00', 'default', 'report');

INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled) VALUES (3, 2, 0, 0, 0);
INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled) VALUES (3, 0, 1, 0, 0);

INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (1, '2017-01-03 02:10:08.332685+00', 9, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x227375737065637422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (2, '2017-01-03 02:10:08.69071+00', 8, 0, 'default', 'render', NULL, NULL, NULL, NULL, NULL, NULL, '\x226b696c6c657222');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (3, '2017-01-03 02:10:08.858082+00', 8, 0, 'default', 'tick', NULL, NULL, 'hourly', '2017-01-03 02:10:08.826775+00', NULL, NULL, '\x22686f75726c7922');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (4, '2017-01-03 02:10:08.91242+00', 9, 0, 'default', 'tick', NULL, NULL, 'polling', '2017-01-03 02:10:08.889067+00', NULL, NULL, '\x22706f6c6c696e6722');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (5, '2017-01-03 02:10:08.91242+00', 8, 0, 'default', 'tick', NULL, NULL, 'paused', '2017-01-03 02:10:08.901308+00', NULL, NULL, '\x227061726b656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (6, '2017-01-03 02:10:08.967235+00', 9, 0, 'default', 'brief', NULL, NULL, NULL, NULL, NULL, NULL, '\x226578706972656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (7, '2017-01-03 02:10:08.982171+00', 11, 0, 'default', 'mail', 'held', '864000:00:00', NULL, NULL, NULL, NULL, '\x2273756363656564656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (8, '2017-01-03 02:10:08.992343+00', 8, 0, 'default', 'mail', 'freed', '00:00:00', NULL, NULL, NULL, NULL, '\x226661696c656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (9, '2017-01-03 02:10:09.023965+00', 11, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x2263616e63656c6c656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (10, '2017-01-03 02:10:09.061962+00', 13, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x2271756172616e74696e656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (11, '2017-01-03 02:10:09.125958+00', 15, 0, 'web', 'crawl', NULL, NULL, NULL, NULL, 'a.example', NULL, '\x227573656420746865207261746522');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (12, '2017-01-03 02:10:09.162094+00', 15, 0, 'web', 'crawl', NULL, NULL, NULL, NULL, 'a.example', NULL, '\x226f76657220746865207261746522');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (13, '2017-01-03 02:10:09.164756+00', 17, 0, 'web', 'crawl', NULL, NULL, NULL, NULL, 'b.example', NULL, '\x2277697468696e20746865207261746522');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (14, '2017-01-03 02:10:09.166398+00', 9, 0, 'default', 'post', NULL, NULL, NULL, NULL, 'account 1', NULL, '\x22626c6f636b657222');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (15, '2017-01-03 02:10:09.190737+00', 9, 0, 'default', 'post', NULL, NULL, NULL, NULL, 'account 1', NULL, '\x22626c6f636b656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (16, '2017-01-03 02:10:09.193938+00', 13, 0, 'default', 'report', NULL, NULL, NULL, NULL, NULL, NULL, '\x226f6e6c79206d656d62657222');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (17, '2017-01-03 02:10:09.199206+00', 13, 0, 'default', 'report', NULL, NULL, NULL, NULL, NULL, NULL, '\x22616674657220656e64656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (18, '2017-01-03 02:10:09.210356+00', 14, 0, 'default', 'report', NULL, NULL, NULL, NULL, NULL, NULL, '\x226669727374206d656d62657222');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (19, '2017-01-03 02:10:09.210356+00', 18, 0, 'default', 'report', NULL, NULL, NULL, NULL, NULL, NULL, '\x226f66206120706175736564206b696e6422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (20, '2017-01-03 02:10:09.217895+00', 9, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x2272756e6e696e6722');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (21, '2017-01-03 02:10:09.2287+00', 17, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x226265696e672063616e63656c6c656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (22, '2017-01-03 02:10:09.257205+00', 14, 0, 'default', 'charge', NULL, NULL, NULL, NULL, NULL, NULL, '\x226174206d6f7374206f6e636522');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (23, '2017-01-03 02:10:09.260401+00', 10, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x227265747279696e6722');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (24, '2017-01-03 02:10:09.277412+00', 13, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x22696e74657272757074656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (25, '2017-01-03 02:10:09.298355+00', 7, 0, 'default', 'mail', 'taken', '00:00:00', NULL, NULL, NULL, NULL, '\x22726561647922');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (26, '2017-01-03 02:10:09.300333+00', 8, 5, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x22757267656e7422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (27, '2017-01-03 02:10:09.302263+00', 40, 0, 'default', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x2261776b77617264205c75303030302027205c5c205c2220c3a9205c75443833445c754445303022');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (28, '2017-01-03 02:10:09.303475+00', 16, 0, 'default', 'email', NULL, NULL, NULL, NULL, NULL, NULL, '\x22756e64657220616e20616c69617322');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (29, '2017-01-03 02:10:09.306246+00', 9, 0, 'default', 'mail', 'later', '00:00:00', NULL, NULL, NULL, NULL, '\x2264656c6179656422');
INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, schedule, fire_time, flow_key, trace, payload) VALUES (30, '2017-01-03 02:10:09.308112+00', 19, 0, 'bulk', 'mail', NULL, NULL, NULL, NULL, NULL, NULL, '\x22696e20612070617573656420717565756522');

INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (7, '864000:00:00', 'email', 'held');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (7, '864000:00:00', 'mail', 'held');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (8, '00:00:00', 'email', 'freed');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (8, '00:00:00', 'mail', 'freed');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (25, '00:00:00', 'email', 'taken');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (25, '00:00:00', 'mail', 'taken');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (29, '00:00:00', 'email', 'later');
INSERT INTO cordon.task_key (task_id, held_for, kind, key) VALUES (29, '00:00:00', 'mail', 'later');

INSERT INTO cordon.uptime (only_row, since) VALUES (true, '2017-01-03 02:10:08.285732+00');

INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (1, '2017-01-03 02:10:08.645497+00', 0, 0.00019811041094291336, 9, 0, 2, 0, false, 'alone', 'retry', 'default', 'mail', '{"strikes": [{"era": 1099511627776, "alone": false, "accused": false, "pardoned": false, "ageMillis": 0}, {"era": 2199023255552, "alone": false, "accused": false, "pardoned": false, "ageMillis": 0}], "failures": 0, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (2, '2115-07-28 02:10:08.808571+00', 0, 100000.0001760995, 8, 0, 3, 0, false, 'alone', 'quarantine', 'default', 'render', '{"strikes": [{"era": 3298534883328, "alone": false, "accused": false, "pardoned": false, "ageMillis": 0}, {"era": 4398046511104, "alone": false, "accused": false, "pardoned": false, "ageMillis": 0}, {"era": 5497558138880, "alone": true, "accused": false, "pardoned": false, "ageMillis": 0}], "failures": 0, "convicted": true, "quarantines": 1}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (5, '2017-01-03 02:10:08.91242+00', 0, 0, 8, 0, 0, 0, true, 'backlog', 'retry', 'default', 'tick', NULL);
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (10, '2115-07-29 02:10:09.107731+00', 0, 0, 13, 2, 0, 0, false, 'backlog', 'quarantine', 'default', 'mail', '{"strikes": [], "failures": 0, "convicted": false, "quarantines": 1}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (23, '2017-01-03 02:10:09.264601+00', 0, 0, 10, 1, 0, 0, false, 'backlog', 'retry', 'default', 'mail', '{"strikes": [], "failures": 1, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (24, '2017-01-03 02:10:09.279442+00', 0, 0.00028615075093325215, 13, 0, 1, 0, false, 'ahead', 'retry', 'default', 'mail', '{"strikes": [{"era": 7696581394432, "alone": false, "accused": false, "pardoned": false, "ageMillis": 0}], "failures": 0, "convicted": false, "quarantines": 0}');
INSERT INTO cordon.waiting (task_id, run_at, flow, suspicion, payload_bytes, attempts, interruptions, priority, parked, lane, reason, queue, kind, trouble) VALUES (29, '2115-07-29 02:10:09.306246+00', 0, 0, 9, 0, 0, 0, false, 'backlog', 'delay', 'default', 'mail', NULL);

INSERT INTO cordon.worker (id, era, name, host, pid, queues, kinds, at_most_once, heartbeat, lease, started_at, heartbeat_at, locked, heap_used, heap_max, stuck_runs, withheld, isolating, death_id) VALUES (6597069766656, 6597069766656, 'worker.example:6597069766656', 'worker.example', 42, '{default,web,bulk}', '{mail,email,crawl,post,charge,render,report,tick,brief}', '{charge}', '00:00:00.1', '00:00:01', '2017-01-03 02:10:08.822307+00', '2017-01-03 02:10:08.824683+00', true, 10000, 50000, 0, 0, NULL, NULL);

INSERT INTO expected.batches (id, name, created_at, cancelled_at, ended_at, total, succeeded, failed, cancelled, quarantined, stuck, follow_up) VALUES (1, 'stuck', '2017-01-03 02:10:09.190737+00', NULL, NULL, 1, 0, 0, 0, 0, true, NULL);
INSERT INTO expected.batches (id, name, created_at, cancelled_at, ended_at, total, succeeded, failed, cancelled, quarantined, stuck, follow_up) VALUES (2, 'ended', '2017-01-03 02:10:09.193938+00', NULL, '2017-01-03 02:10:09.199206+00', 1, 1, 0, 0, 0, false, 17);
INSERT INTO expected.batches (id, name, created_at, cancelled_at, ended_at, total, succeeded, failed, cancelled, quarantined, stuck, follow_up) VALUES (3, 'open', '2017-01-03 02:10:09.210356+00', NULL, NULL, 2, 1, 0, 0, 0, false, NULL);

INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (1, 'worker.example:1099511627776', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.391546+00', '2017-01-03 02:10:08.479564+00', 10000, 50000, '{1}', NULL);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (2, 'worker.example:2199023255552', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.641703+00', '2017-01-03 02:10:08.645497+00', 10000, 50000, '{1}', NULL);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (3, 'worker.example:3298534883328', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.698692+00', '2017-01-03 02:10:08.701709+00', 10000, 50000, '{2}', 2);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (4, 'worker.example:4398046511104', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.728266+00', '2017-01-03 02:10:08.730408+00', 10000, 50000, '{2}', 2);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (5, 'worker.example:5497558138880', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:08.750539+00', '2017-01-03 02:10:08.808571+00', 10000, 50000, '{2}', 2);
INSERT INTO expected.deaths (id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max, task_ids, culprit) VALUES (6, 'worker.example:7696581394432', 'worker.example', 42, 'lock_freed', '2017-01-03 02:10:09.276811+00', '2017-01-03 02:10:09.279442+00', 10000, 50000, '{24}', NULL);

INSERT INTO expected.schedules (name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time, next_fire_time, tick) VALUES ('hourly', 'tick', 'default', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, false, '2017-01-03 02:10:08.826775+00', '2017-01-03 03:10:08.826775+00', NULL);
INSERT INTO expected.schedules (name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time, next_fire_time, tick) VALUES ('polling', 'tick', 'default', 'delay', '02:00:00', NULL, NULL, '00:00:00', 1, false, '2017-01-03 02:10:08.889067+00', NULL, 4);
INSERT INTO expected.schedules (name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time, next_fire_time, tick) VALUES ('paused', 'tick', 'default', 'interval', '01:00:00', NULL, NULL, '00:00:00', 1, true, '2017-01-03 02:10:08.901308+00', '2017-01-03 03:10:08.901308+00', 5);
INSERT INTO expected.schedules (name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time, next_fire_time, tick) VALUES ('nightly', 'tick', 'default', 'calendar', NULL, '30 2 * * *', 'Europe/Berlin', '00:05:00', 2, false, NULL, '2017-01-04 01:33:31.077+00', NULL);

INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (4, 'default', 'tick', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:08.91242+00', '2017-01-03 02:10:08.91242+00', NULL, 9, NULL, NULL, NULL, NULL, false, 'polling', '2017-01-03 02:10:08.889067+00', NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (12, 'web', 'crawl', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:09.162094+00', '2017-01-03 02:10:09.162094+00', NULL, 15, NULL, NULL, NULL, NULL, false, NULL, NULL, 'a.example', NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (13, 'web', 'crawl', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:09.164756+00', '2017-01-03 02:10:09.164756+00', NULL, 17, NULL, NULL, NULL, NULL, false, NULL, NULL, 'b.example', NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (15, 'default', 'post', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:09.190737+00', '2017-01-03 02:10:09.190737+00', NULL, 9, NULL, NULL, NULL, NULL, false, NULL, NULL, 'account 1', 'stuck', NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (19, 'default', 'report', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:09.210356+00', '2017-01-03 02:10:09.210356+00', NULL, 18, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, 'open', NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (25, 'default', 'mail', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:09.298355+00', '2017-01-03 02:10:09.298355+00', NULL, 7, 'taken', NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (26, 'default', 'mail', 'ready', false, 5, 0, 0, false, '2017-01-03 02:10:09.300333+00', '2017-01-03 02:10:09.300333+00', NULL, 8, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (27, 'default', 'mail', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:09.302263+00', '2017-01-03 02:10:09.302263+00', NULL, 40, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (28, 'default', 'email', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:09.303475+00', '2017-01-03 02:10:09.303475+00', NULL, 16, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (30, 'bulk', 'mail', 'ready', false, 0, 0, 0, false, '2017-01-03 02:10:09.308112+00', '2017-01-03 02:10:09.308112+00', NULL, 19, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (1, 'default', 'mail', 'ready', false, 0, 0, 2, true, '2017-01-03 02:10:08.332685+00', '2017-01-03 02:10:08.645497+00', NULL, 9, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (2, 'default', 'render', 'quarantined', false, 0, 0, 3, true, '2017-01-03 02:10:08.69071+00', '2115-07-28 02:10:08.808571+00', NULL, 8, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (5, 'default', 'tick', 'delayed', false, 0, 0, 0, false, '2017-01-03 02:10:08.91242+00', '2017-01-03 02:10:08.91242+00', NULL, 8, NULL, NULL, NULL, NULL, false, 'paused', '2017-01-03 02:10:08.901308+00', NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (10, 'default', 'mail', 'quarantined', false, 0, 2, 0, false, '2017-01-03 02:10:09.061962+00', '2115-07-29 02:10:09.107731+00', NULL, 13, NULL, NULL, NULL, 'It broke', false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (23, 'default', 'mail', 'ready', false, 0, 1, 0, false, '2017-01-03 02:10:09.260401+00', '2017-01-03 02:10:09.264601+00', NULL, 10, NULL, NULL, NULL, 'It broke', false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (24, 'default', 'mail', 'ready', false, 0, 0, 1, false, '2017-01-03 02:10:09.277412+00', '2017-01-03 02:10:09.279442+00', NULL, 13, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (29, 'default', 'mail', 'delayed', false, 0, 0, 0, false, '2017-01-03 02:10:09.306246+00', '2115-07-29 02:10:09.306246+00', NULL, 9, 'later', NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (20, 'default', 'mail', 'running', false, 0, 0, 0, false, '2017-01-03 02:10:09.217895+00', '2017-01-03 02:10:09.217895+00', NULL, 9, NULL, 'worker.example:6597069766656', '2017-01-03 02:10:09.218487+00', NULL, false, NULL, NULL, NULL, NULL, 7, 20);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (21, 'default', 'mail', 'running', false, 0, 0, 0, false, '2017-01-03 02:10:09.2287+00', '2017-01-03 02:10:09.2287+00', NULL, 17, NULL, 'worker.example:6597069766656', '2017-01-03 02:10:09.229625+00', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (22, 'default', 'charge', 'running', false, 0, 0, 0, false, '2017-01-03 02:10:09.257205+00', '2017-01-03 02:10:09.257205+00', NULL, 14, NULL, 'worker.example:6597069766656', '2017-01-03 02:10:09.259042+00', NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (3, 'default', 'tick', 'succeeded', true, 0, 1, 0, false, '2017-01-03 02:10:08.858082+00', '2017-01-03 02:10:08.858082+00', '2017-01-03 02:10:08.885856+00', 8, NULL, NULL, NULL, NULL, false, 'hourly', '2017-01-03 02:10:08.826775+00', NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (6, 'default', 'brief', 'succeeded', true, 0, 1, 0, false, '2017-01-03 02:10:08.967235+00', '2017-01-03 02:10:08.967235+00', '2017-01-03 02:10:08.970093+00', 9, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (7, 'default', 'mail', 'succeeded', true, 0, 1, 0, false, '2017-01-03 02:10:08.982171+00', '2017-01-03 02:10:08.982171+00', '2017-01-03 02:10:08.991014+00', 11, 'held', NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (8, 'default', 'mail', 'failed', true, 0, 1, 0, false, '2017-01-03 02:10:08.992343+00', '2017-01-03 02:10:08.992343+00', '2017-01-03 02:10:09.014522+00', 8, 'freed', NULL, NULL, 'It broke', false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (9, 'default', 'mail', 'cancelled', true, 0, 0, 0, false, '2017-01-03 02:10:09.023965+00', '2017-01-03 02:10:09.023965+00', '2017-01-03 02:10:09.05698+00', 11, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (11, 'web', 'crawl', 'succeeded', true, 0, 1, 0, false, '2017-01-03 02:10:09.125958+00', '2017-01-03 02:10:09.125958+00', '2017-01-03 02:10:09.160635+00', 15, NULL, NULL, NULL, NULL, false, NULL, NULL, 'a.example', NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (14, 'default', 'post', 'failed', true, 0, 1, 0, false, '2017-01-03 02:10:09.166398+00', '2017-01-03 02:10:09.166398+00', '2017-01-03 02:10:09.186598+00', 9, NULL, NULL, NULL, 'It broke', false, NULL, NULL, 'account 1', NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (16, 'default', 'report', 'succeeded', true, 0, 1, 0, false, '2017-01-03 02:10:09.193938+00', '2017-01-03 02:10:09.193938+00', '2017-01-03 02:10:09.196457+00', 13, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, 'ended', NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (17, 'default', 'report', 'succeeded', true, 0, 1, 0, false, '2017-01-03 02:10:09.199206+00', '2017-01-03 02:10:09.199206+00', '2017-01-03 02:10:09.209072+00', 13, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO expected.tasks (id, queue, kind, state, finished, priority, attempts, interruptions, suspect, created_at, run_at, ended_at, payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, fire_time, flow_key, batch, progress_done, progress_total) VALUES (18, 'default', 'report', 'succeeded', true, 0, 1, 0, false, '2017-01-03 02:10:09.210356+00', '2017-01-03 02:10:09.210356+00', '2017-01-03 02:10:09.212903+00', 14, NULL, NULL, NULL, NULL, false, NULL, NULL, NULL, 'open', NULL, NULL);

SELECT pg_catalog.setval('cordon.batch_id_seq', 3, true);

SELECT pg_catalog.setval('cordon.death_id_seq', 6, true);

SELECT pg_catalog.setval('cordon.declaration_id_seq', 5, true);

SELECT pg_catalog.setval('cordon.event_id_seq', 17, true);

SELECT pg_catalog.setval('cordon.task_id', 30, true);

SELECT pg_catalog.setval('cordon.woken_at', 1798769409304, true);

ALTER TABLE ONLY cordon.batch
    ADD CONSTRAINT batch_by_name UNIQUE (name);

ALTER TABLE ONLY cordon.batch
    ADD CONSTRAINT batch_end_fence UNIQUE (id, cancelled_at, ended_at);

ALTER TABLE ONLY cordon.batch
    ADD CONSTRAINT batch_pkey PRIMARY KEY (id);

ALTER TABLE ONLY cordon.checkpoint
    ADD CONSTRAINT checkpoint_pkey PRIMARY KEY (task_id);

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

ALTER TABLE ONLY cordon.running
    ADD CONSTRAINT running_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);

ALTER TABLE ONLY cordon.schema_version
    ADD CONSTRAINT schema_version_pkey PRIMARY KEY (version);

ALTER TABLE ONLY cordon.task_key
    ADD CONSTRAINT task_key_pkey PRIMARY KEY (kind, key);

ALTER TABLE ONLY cordon.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);

ALTER TABLE ONLY cordon.uptime
    ADD CONSTRAINT uptime_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY cordon.waiting
    ADD CONSTRAINT waiting_pkey PRIMARY KEY (task_id);

ALTER TABLE ONLY cordon.worker
    ADD CONSTRAINT worker_death_fence UNIQUE (death_id);

ALTER TABLE ONLY cordon.worker
    ADD CONSTRAINT worker_pkey PRIMARY KEY (id);

CREATE INDEX batch_by_expiry ON cordon.batch USING btree (expires_at) WHERE (expires_at IS NOT NULL);

CREATE INDEX batch_by_follow_up ON cordon.batch USING btree (follow_up) WHERE (follow_up IS NOT NULL);

CREATE INDEX batch_spent ON cordon.batch USING btree (id) WHERE ((ended_at IS NULL) AND (total = ((succeeded + failed) + cancelled)));

CREATE INDEX death_by_era ON cordon.death USING btree (era);

CREATE INDEX death_task_by_schedule ON cordon.death_task USING btree (schedule, death_id) WHERE (schedule IS NOT NULL);

CREATE INDEX ended_by_age ON cordon.ended USING btree (cordon.digest(''::text, kind), aged_from, ((task_id + 0))) WHERE (state <> 'failed'::text);

CREATE INDEX ended_by_flow ON cordon.ended USING btree (kind, flow, ((task_id + 0))) WHERE ((flow > 0) AND (state = 'failed'::text));

CREATE INDEX ended_in_failure ON cordon.ended USING btree (ended_at) WHERE (state = 'failed'::text);

CREATE INDEX member_by_batch ON cordon.member USING btree (batch_id, task_id);

CREATE INDEX rate_by_expiry ON cordon.rate USING btree (expires_at);

CREATE INDEX ready_in_line ON cordon.ready USING btree (cordon.digest(queue, kind), flow, ((0 - priority)), xid, ((task_id + 0)));

CREATE INDEX running_by_flow ON cordon.running USING btree (kind, flow) WHERE (flow IS NOT NULL);

CREATE UNIQUE INDEX schedule_by_tick ON cordon.schedule USING btree (task_id) WHERE (task_id IS NOT NULL);

CREATE INDEX schedule_by_time ON cordon.schedule USING btree (kind, queue, due_at) WHERE (due_at IS NOT NULL);

CREATE INDEX schedule_removed ON cordon.schedule USING btree (removed) WHERE removed;

CREATE INDEX success_by_time ON cordon.success USING btree (queue, kind, at);

CREATE INDEX tally_by_batch ON cordon.tally USING btree (batch_id);

CREATE INDEX task_by_schedule ON cordon.task USING btree (schedule) WHERE (schedule IS NOT NULL);

CREATE INDEX task_key_by_task ON cordon.task_key USING btree (task_id);

CREATE INDEX waiting_aside ON cordon.waiting USING btree (run_at) WHERE ((reason = 'quarantine'::text) OR parked);

CREATE INDEX waiting_by_flow ON cordon.waiting USING btree (flow, kind, ((task_id + 0))) WHERE (flow > 0);

CREATE INDEX waiting_by_time ON cordon.waiting USING btree (lane, run_at) WHERE (NOT parked);

ALTER TABLE ONLY cordon.death_task
    ADD CONSTRAINT death_task_of_death FOREIGN KEY (death_id) REFERENCES cordon.death(id) ON DELETE CASCADE;
