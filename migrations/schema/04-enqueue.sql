-- Storing new tasks, taking their unique keys, and waking workers. The function `enqueue` is in 18-public.sql.

-- The last task to take each unique key, under each name of its kind. Whether the task still has the key is read from
-- `ended`, so ending a task never writes to this table, and never waits for a publisher's transaction.
CREATE TABLE cordon.task_key (
    task_id  bigint   NOT NULL,
    held_for interval NOT NULL,  -- how long the task keeps the key after it ends
    kind     text     COLLATE "C" NOT NULL,
    key      text     COLLATE "C" NOT NULL,
    PRIMARY KEY (key, kind)  -- keys differ far more often than kinds, so comparisons end at the first column
);
-- Finds the keys of a task that is deleted.
CREATE INDEX task_key_by_task ON cordon.task_key (task_id);

-- Finds the kinds that have aliases. There are seldom any.
CREATE INDEX kind_with_aliases ON cordon.kind (name) WHERE cardinality(names) > 1;

-- Returns the task that has a unique key, ignoring the task `other_than`. `names` are the names of the kind.
CREATE FUNCTION cordon.key_holder(names text[], wanted text, other_than bigint) RETURNS bigint
LANGUAGE plpgsql AS $$ BEGIN
    RETURN (
        SELECT task_id FROM cordon.task_key k WHERE kind = ANY (names) AND key = wanted AND task_id <> other_than
        AND coalesce((SELECT ended_at + held_for > clock_timestamp() FROM cordon.ended WHERE task_id = k.task_id), true)
        LIMIT 1);
END $$;

-- Takes a unique key for the task `taker` and returns null, or returns the holder: the task that has the key already.
-- `hold` is how long the task keeps the key after it ends. The holder is found without a lock, so that duplicates do not wait
-- for each other, unless `to_change` says that the caller will replace it. In that case a failed task that last had the key
-- is marked as replaced, so that it cannot be retried.
CREATE FUNCTION cordon.take_key(names text[], wanted text, taker bigint, hold interval, to_change boolean)
RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    taken  integer;
    holder bigint;
BEGIN
    INSERT INTO cordon.task_key (task_id, held_for, kind, key)
    SELECT taker, hold, name, wanted FROM unnest(names) name ORDER BY name
    ON CONFLICT (kind, key) DO NOTHING;
    GET DIAGNOSTICS taken = ROW_COUNT;
    IF taken = cardinality(names) THEN
        RETURN NULL;
    END IF;
    holder := cordon.key_holder(names, wanted, taker);
    IF holder IS NULL OR to_change THEN
        INSERT INTO cordon.task_key AS k (task_id, held_for, kind, key)
        SELECT taker, hold, name, wanted FROM unnest(names) name ORDER BY name
        ON CONFLICT (kind, key) DO UPDATE SET task_id = k.task_id;
        holder := cordon.key_holder(names, wanted, taker);
    END IF;
    IF holder IS NOT NULL THEN
        DELETE FROM cordon.task_key WHERE task_id = taker;
        RETURN holder;
    END IF;
    IF to_change THEN
        UPDATE cordon.task SET replaced = true WHERE id = ANY (ARRAY(
            SELECT task_id FROM cordon.task_key k WHERE kind = ANY (names) AND key = wanted
            AND (SELECT state = 'failed' FROM cordon.ended WHERE task_id = k.task_id)));
    END IF;
    UPDATE cordon.task_key SET task_id = taker, held_for = hold WHERE kind = ANY (names) AND key = wanted;
    RETURN NULL;
END $$;

-- Stores one validated task under the given id, unless another task has its unique key. `outcome` is 0 if the task was added,
-- 1 if it was a duplicate and nothing changed, and 2 if it replaced the holder's payload. For 1 and 2, `id` is the holder's.
-- `aliases` has each name of the task's kind once.
CREATE FUNCTION cordon.put_task(
    INOUT id bigint, queue text, kind text, priority smallint, payload bytea, run_at timestamptz,
    key text, aliases text[], hold interval, on_duplicate text, flow_key text, trace text, OUT outcome integer
) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    holder    bigint;
    cancelled bigint;
    behind    boolean;
    flow      bigint := cordon.flow(flow_key);
BEGIN
    IF key IS NOT NULL THEN
        holder := cordon.take_key(aliases, key, id, hold, on_duplicate <> 'keep');
    END IF;
    IF holder IS NOT NULL THEN
        -- A cancelled task that still runs releases its key, unless it is to keep the key after it ends.
        -- Since take_key found it, a worker may have ended it and deleted its row in `cancellation`.
        cancelled := coalesce(
            (SELECT task_id FROM cordon.cancellation WHERE task_id = holder LIMIT 1),
            (SELECT CASE WHEN state = 'cancelled' THEN task_id END FROM cordon.ended WHERE task_id = holder));
        IF cancelled IS NOT NULL AND on_duplicate = 'keep' THEN
            cancelled := (SELECT t.id FROM cordon.task t WHERE t.id = holder AND key_held_for = '0');
            holder := cordon.take_key(aliases, key, id, hold, cancelled IS NOT NULL);
        END IF;
    END IF;
    outcome := CASE
        WHEN holder IS NULL OR holder = cancelled THEN 0
        WHEN on_duplicate = 'keep' THEN 1
        WHEN cordon.replace_task(
            holder, queue, kind, priority, flow_key, payload, CASE WHEN on_duplicate = 'debounce' THEN run_at END) THEN 2
        ELSE 0 END;
    IF holder IS NOT NULL AND outcome = 0 THEN
        -- The holder cannot be rewritten: the key passes to a new task, unless the holder has ended and keeps it for longer.
        UPDATE cordon.task_key k SET task_id = id, held_for = hold WHERE task_id = holder AND NOT EXISTS (
            SELECT FROM cordon.ended WHERE task_id = holder AND ended_at + k.held_for > clock_timestamp());
        IF FOUND THEN
            UPDATE cordon.task t SET replaced = true WHERE t.id = holder;
        ELSE
            outcome := 1;
        END IF;
    END IF;
    IF outcome > 0 THEN
        id := holder;
        RETURN;
    END IF;

    INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, flow_key, trace, payload)
    VALUES (id, statement_timestamp(), length(payload), priority, queue, kind, key, hold, flow_key, trace, payload)
    -- Checking here lets most tasks skip the next statement.
    RETURNING holder IS NOT NULL OR EXISTS (SELECT FROM cordon.replacement r WHERE r.key = put_task.key) INTO behind;
    IF behind THEN
        INSERT INTO cordon.replacement (task_id, replaced_id, kind, key)
        SELECT id, holder, kind, key WHERE holder IS NOT NULL
        UNION
        SELECT id, replaced_id, put_task.kind, put_task.key FROM cordon.replacement r
        WHERE r.key = put_task.key AND r.kind = ANY (aliases);
        behind := FOUND;
    END IF;
    IF run_at <= statement_timestamp() AND NOT behind THEN
        INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        VALUES (id, run_at, length(payload), priority, queue, kind, flow, cordon.turn(flow));
    ELSE
        INSERT INTO cordon.waiting (task_id, run_at, payload_bytes, priority, parked, lane, reason, queue, kind, flow)
        VALUES (id, run_at, length(payload), priority, behind, 'backlog', 'delay', queue, kind, flow);
    END IF;
END $$;

-- Stores validated tasks, one for each payload. It does nothing if `wanted` is false, as for the tasks of a batch that exists
-- already. If a task's batch is not open, it stores nothing and returns that batch's name as `closed`, since an error would abort
-- the caller's transaction. Unless `may_wait` is true, it fails when another transaction keeps a key or its task locked for 10 ms.
--
-- An array of only nulls may be empty. A value that all tasks have may be given once, except in keys, flow_keys, batches and
-- traces. Each task's aliases are separated by spaces.
CREATE FUNCTION cordon.put_tasks(
    queues text[], kinds text[], priorities smallint[], payloads bytea[], run_ats timestamptz[],
    keys text[], aliases text[], holds interval[], on_duplicates text[], flow_keys text[], batches text[], traces text[],
    wake boolean, may_wait boolean, wanted boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text
) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    total     integer := cardinality(payloads);
    salt      bigint := cordon.new_salt();  -- tasks can share it, since their ids differ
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
        WHERE name IS NOT NULL AND NOT cordon.hold_batch(name) LIMIT 1;
        IF FOUND THEN
            RETURN;
        END IF;
    END IF;

    ids := ARRAY(SELECT nextval('cordon.task_id') FROM generate_series(1, total));
    outcomes := array_fill(0, ARRAY[total]);

    -- Takes all unused keys at once. Their tasks are then stored like those with no key.
    -- Unused keys and then the others are each taken in one order, so that two calls do not deadlock.
    IF cardinality(keys) > 0 THEN
        IF NOT may_wait THEN
            SET LOCAL lock_timeout = '10ms';
        END IF;
        IF '' <> ANY (aliases) OR EXISTS (SELECT FROM cordon.kind k WHERE cardinality(k.names) > 1 AND array_position(kinds, name) > 0) THEN
            names := ARRAY(
                SELECT (SELECT string_agg(DISTINCT name, ' ') FROM unnest(
                    string_to_array(coalesce(aliases[n], aliases[1]), ' ') || coalesce(kinds[n], kinds[1])
                    || (SELECT k.names FROM cordon.kind k WHERE k.name = coalesce(kinds[n], kinds[1]))) name)
                FROM generate_series(1, greatest(cardinality(kinds), cardinality(aliases))) n);
        END IF;
        INSERT INTO cordon.task_key (task_id, held_for, kind, key)
        SELECT ids[n], coalesce(holds[n], holds[1]), name, key FROM (
            SELECT n, keys[n] COLLATE "C" AS key, string_to_table(coalesce(names[n], names[1]), ' ') COLLATE "C" AS name
            FROM generate_series(1, total) n WHERE keys[n] IS NOT NULL ORDER BY key, name, n) sorted
        ON CONFLICT (kind, key) DO NOTHING;
        GET DIAGNOSTICS taken = ROW_COUNT;
        -- A replaced run may go on after the task that had its key was deleted.
        IF names <> kinds OR taken < cardinality(array_remove(keys, NULL))
            OR EXISTS (SELECT FROM cordon.replacement WHERE replaced_id > 0)
        THEN
            contested := ARRAY(
                SELECT keys[n] IS NOT NULL AND (
                    (SELECT count(*) FROM cordon.task_key WHERE task_id = ids[n])
                        < cardinality(string_to_array(coalesce(names[n], names[1]), ' '))
                    OR EXISTS (SELECT FROM cordon.replacement WHERE key = keys[n] COLLATE "C" OFFSET 0))
                FROM generate_series(1, total) n);
        END IF;
    END IF;

    INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, flow_key, trace, payload, salt)
    SELECT ids[n], statement_timestamp(), length(payloads[n]), coalesce(priorities[n], priorities[1]), coalesce(queues[n], queues[1]),
           coalesce(kinds[n], kinds[1]), keys[n], CASE WHEN keys[n] IS NOT NULL THEN coalesce(holds[n], holds[1]) END,
           flow_keys[n], traces[n], payloads[n], salt
    FROM generate_series(1, total) n WHERE contested[n] IS NOT TRUE;
    IF statement_timestamp() >= ANY (run_ats) THEN
        INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        SELECT ids[n], coalesce(run_ats[n], run_ats[1]), length(payloads[n]), coalesce(priorities[n], priorities[1]),
               coalesce(queues[n], queues[1]), coalesce(kinds[n], kinds[1]), flow, cordon.turn(flow)
        FROM (SELECT n, cordon.flow(flow_keys[n]) AS flow FROM generate_series(1, total) n OFFSET 0) hashed
        WHERE contested[n] IS NOT TRUE AND coalesce(run_ats[n], run_ats[1]) <= statement_timestamp();
    END IF;
    IF statement_timestamp() < ANY (run_ats) THEN
        INSERT INTO cordon.waiting (task_id, run_at, payload_bytes, priority, queue, kind, flow, lane, reason)
        SELECT ids[n], coalesce(run_ats[n], run_ats[1]), length(payloads[n]), coalesce(priorities[n], priorities[1]),
               coalesce(queues[n], queues[1]), coalesce(kinds[n], kinds[1]), cordon.flow(flow_keys[n]), 'backlog', 'delay'
        FROM generate_series(1, total) n WHERE contested[n] IS NOT TRUE AND coalesce(run_ats[n], run_ats[1]) > statement_timestamp();
    END IF;

    IF true = ANY (contested) THEN
        -- A task that took its key under only some names is not stored yet, so it must not be found as a holder.
        DELETE FROM cordon.task_key WHERE task_id = ANY (ARRAY(SELECT ids[n] FROM generate_series(1, total) n WHERE contested[n]));
        FOR i IN
            SELECT n FROM generate_series(1, total) n, coalesce(kinds[n], kinds[1]) AS own_name WHERE contested[n]
            -- A kind's aliases sort as the kind.
            ORDER BY keys[n] COLLATE "C", coalesce((SELECT k.names[1] FROM cordon.kind k WHERE name = own_name), own_name) COLLATE "C", n
        LOOP
            put := cordon.put_task(
                ids[i], coalesce(queues[i], queues[1]), coalesce(kinds[i], kinds[1]), coalesce(priorities[i], priorities[1]), payloads[i],
                coalesce(run_ats[i], run_ats[1]), keys[i], string_to_array(coalesce(names[i], names[1]), ' '),
                coalesce(holds[i], holds[1]), coalesce(on_duplicates[i], on_duplicates[1]), flow_keys[i], traces[i]);
            ids[i] := put.id;
            outcomes[i] := put.outcome;
        END LOOP;
    END IF;

    IF cardinality(batches) > 0 THEN
        PERFORM cordon.join_batch(batch, array_agg(id))
        FROM unnest(ids, outcomes, batches) AS t (id, outcome, batch) WHERE outcome = 0 AND batch IS NOT NULL GROUP BY batch;
    END IF;
    IF true = ANY (contested) AND 'keep' <> ANY (on_duplicates) THEN
        PERFORM cordon.share_replacement(ids[n], outcomes[n], batches[n]) FROM generate_series(1, total) n
        WHERE contested[n] AND coalesce(on_duplicates[n], on_duplicates[1]) <> 'keep' AND CASE outcomes[n]
            WHEN 0 THEN EXISTS (SELECT FROM cordon.replacement WHERE task_id = ids[n] OFFSET 0)
            WHEN 2 THEN batches[n] IS NOT NULL OR EXISTS (SELECT FROM cordon.member WHERE task_id = ids[n] OFFSET 0) END;
    END IF;
    IF wake AND statement_timestamp() >= ANY (run_ats) THEN
        PERFORM cordon.wake();
    END IF;
END $$;

-- When workers were last woken, in milliseconds since 1970. It is a sequence because that takes no lock and ignores rollbacks.
CREATE SEQUENCE cordon.woken_at AS bigint;

-- Returns the channel on which workers listen. It contains an oid, so that each schema has its own, however long its name.
CREATE FUNCTION cordon.wake_channel() RETURNS text LANGUAGE sql STABLE
RETURN 'cordon_wake_' || 'cordon.woken_at'::regclass::oid::text;

-- Notifies idle workers, at most once in 10 ms, because every commit that notifies takes a lock for the whole cluster.
-- A woken worker polls again 10 ms later, and so finds the tasks that sent no notification.
CREATE FUNCTION cordon.wake() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    now_ms bigint := extract(epoch FROM clock_timestamp()) * 1000;
BEGIN
    IF abs(now_ms - coalesce(pg_sequence_last_value('cordon.woken_at'), 0)) >= 10 THEN
        PERFORM setval('cordon.woken_at', now_ms), pg_notify(cordon.wake_channel(), '');
    END IF;
END $$;
