-- Replacing a task by a later one with the same unique key. put_task decides when that happens.
-- A task that has not started is rewritten. A running task is left to end, and its replacement is a new task.

-- Links a new task to the running task that it replaces. The new task is parked in `waiting` until the old one has ended, so
-- the old payload cannot run at the same time as the new one or after it, whatever the order of the commits. With this
-- table, an application's transaction need not lock the old task's row in `running`.
CREATE TABLE cordon.replacement (
    task_id     bigint NOT NULL,
    replaced_id bigint NOT NULL,
    kind        text   COLLATE "C" NOT NULL,
    key         text   COLLATE "C" NOT NULL,
    PRIMARY KEY (task_id, replaced_id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- Finds the replacements of a task that ends.
CREATE INDEX replacement_by_replaced ON cordon.replacement (replaced_id);
-- Finds the replaced run of a key, also when its replacement has been cancelled or deleted.
CREATE INDEX replacement_by_key ON cordon.replacement (key);

-- Updates a row of `task`. A different payload is new work, so it gets a new idempotency key, and no checkpoint, progress,
-- steps, children or signals.
CREATE FUNCTION cordon.rewrite_task(
    target bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea
) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    differs boolean := new_payload <> (SELECT payload FROM cordon.task WHERE id = target);
BEGIN
    IF differs THEN
        DELETE FROM cordon.checkpoint WHERE task_id = target;
        DELETE FROM cordon.progress WHERE task_id = target;
        DELETE FROM cordon.signal WHERE task_id = target;
        IF EXISTS (SELECT FROM cordon.step WHERE task_id = target) THEN
            PERFORM cordon.forget_steps(target, NULL);
            UPDATE cordon.waiting SET run_at = least(run_at, statement_timestamp()), reason = 'delay' WHERE task_id = target AND reason = 'wait';
        END IF;
    END IF;
    UPDATE cordon.task
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow_key = new_flow_key,
        payload_bytes = length(new_payload), payload = new_payload, salt = CASE WHEN differs THEN cordon.new_salt() ELSE salt END
    WHERE id = target;
END $$;

-- Gives a waiting or ready task a new payload, no deadline and, if one is given, a new time. Returns false if the task is in neither table.
-- It tries `waiting` first, so that a task which moves to `ready` meanwhile is still found.
CREATE FUNCTION cordon.replace_task(
    holder bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea,
    new_run_at timestamptz
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    old      record;
    new_flow bigint := cordon.flow(new_flow_key);
BEGIN
    UPDATE cordon.waiting
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow = new_flow, payload_bytes = length(new_payload),
        run_at = CASE WHEN reason = 'quarantine' THEN greatest(run_at, new_run_at) ELSE coalesce(new_run_at, run_at) END,
        reason = CASE WHEN reason IN ('retry', 'wait') AND new_run_at IS NOT NULL THEN 'delay' ELSE reason END
    WHERE task_id = holder;
    IF NOT FOUND THEN
        DELETE FROM cordon.ready WHERE task_id = holder RETURNING run_at, attempts, trouble INTO old;
        IF NOT FOUND THEN
            RETURN false;
        ELSIF new_run_at > statement_timestamp() THEN
            INSERT INTO cordon.waiting (task_id, run_at, payload_bytes, attempts, priority, lane, reason, queue, kind, trouble, flow)
            VALUES (holder, new_run_at, length(new_payload), old.attempts, new_priority, 'backlog', 'delay',
                    new_queue, new_kind, old.trouble, new_flow);
        ELSE
            INSERT INTO cordon.ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid)
            VALUES (holder, coalesce(new_run_at, old.run_at), length(new_payload), old.attempts, new_priority,
                    new_queue, new_kind, old.trouble, new_flow, cordon.turn(new_flow));
        END IF;
    END IF;
    DELETE FROM cordon.deadline WHERE task_id = holder;
    PERFORM cordon.rewrite_task(holder, new_queue, new_kind, new_priority, new_flow_key, new_payload);
    RETURN true;
END $$;

-- Gives a replacement the interruptions of the task that it replaced, with its lane and any quarantine, so that a lethal payload
-- cannot start afresh under its key. The caller has locked the replacement.
CREATE FUNCTION cordon.inherit_interruptions(replacement bigint, replaced bigint) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    UPDATE cordon.waiting w
    SET interruptions = old.interruptions, trouble = old.trouble, lane = old.lane,
        reason = CASE WHEN old.run_at > now() THEN 'quarantine' ELSE w.reason END,
        run_at = CASE WHEN old.run_at > now() THEN greatest(w.run_at, old.run_at) ELSE w.run_at END
    FROM cordon.ended old WHERE w.task_id = replacement AND old.task_id = replaced AND old.interruptions > 0;
    IF FOUND THEN
        INSERT INTO cordon.event (task_id, type, message)
        VALUES (replacement, 'interrupted', format('It inherits the interruptions of task %s, which it replaced.', replaced));
    END IF;
END $$;

-- Unparks the replacements of those given tasks that have ended, and returns how many became ready. It skips a replacement
-- that another transaction has locked.
CREATE FUNCTION cordon.start_replacements(ids bigint[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    link    record;
    started integer := 0;
BEGIN
    -- This is called for every group of successes, and there are seldom any replacements.
    IF NOT EXISTS (SELECT FROM cordon.replacement WHERE replaced_id > 0) THEN
        RETURN 0;
    END IF;
    FOR link IN
        SELECT task_id, replaced_id FROM cordon.replacement
        WHERE replaced_id BETWEEN (SELECT min(id) FROM unnest(ids) id) AND (SELECT max(id) FROM unnest(ids) id)
          AND array_position(ids, replaced_id) > 0
        FOR UPDATE SKIP LOCKED
    LOOP
        CONTINUE WHEN EXISTS (SELECT FROM cordon.place WHERE task_id = link.replaced_id AND NOT finished)
                   OR EXISTS (SELECT FROM cordon.stuck_run WHERE task_id = link.replaced_id);
        PERFORM FROM cordon.waiting WHERE task_id = link.task_id FOR UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND AND EXISTS (SELECT FROM cordon.waiting WHERE task_id = link.task_id);
        DELETE FROM cordon.replacement WHERE task_id = link.task_id AND replaced_id = link.replaced_id;
        PERFORM cordon.inherit_interruptions(link.task_id, link.replaced_id);
        CONTINUE WHEN EXISTS (SELECT FROM cordon.replacement WHERE task_id = link.task_id);
        IF cordon.make_ready(ARRAY(SELECT task_id FROM cordon.waiting WHERE task_id = link.task_id AND lane = 'backlog')) > 0 THEN
            started := started + 1;
        ELSE
            UPDATE cordon.waiting SET parked = false WHERE task_id = link.task_id;
        END IF;
    END LOOP;
    RETURN started;
END $$;
