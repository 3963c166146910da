-- Cordon's schema, version 2. Run it in one transaction, after version 1, with the nodes of release 0.1.0 stopped.
-- It rewrites no table. It reads `task`, `ready` and `event` once, and rebuilds an index of `waiting` and one of `task_key`.
-- The folder migrations/schema shows the resulting schema.
--
--    1. Runs and idempotency keys      running.claim, task.salt
--    2. Replacing and cancelling       stuck_run, task.replaced, task.shared, replacement, cancellation, batch_cancellation
--    3. Schedules                      declaration.action, schedule.timed_at, schedule_lease
--    4. Kinds                          worker_kind, misordered
--    5. Shared parts of statements     views and functions only
--    6. Claims                         ready.arrived, running.admission, claim
--    7. Histories and upkeep           stack_frames, event.frames_id, promote
--    8. Enqueues and handlers' writes  task_key, put_tasks, succeed, complete
--    9. Containment                    worker.notices, death_task.at_most_once, completed_run
--   10. Work of several steps          step, signal, wakeup, child, child_result, deadline, clean_up, batch.counts
--   11. What operators see             activity, kind.handling, kind.disagreements
--   12. Nodes of release 0.1.0         functions that refuse their calls

SET LOCAL lock_timeout = '10s';

-- Upgrades as the role that installed the schema. An old view could not read a new table of another owner.
DO $$
DECLARE
    installed record;
BEGIN
    SELECT pg_get_userbyid(relowner) AS owner, relnamespace::regnamespace AS schema INTO installed
    FROM pg_class WHERE oid = 'cordon.schema_version'::regclass;
    IF NOT has_schema_privilege(installed.owner, installed.schema::oid, 'CREATE') THEN
        RAISE insufficient_privilege USING MESSAGE = format(
            'An upgrade runs as the owner of the queue''s tables, who needs this right: GRANT CREATE ON SCHEMA %s TO %I.',
            installed.schema, installed.owner);
    END IF;
    PERFORM set_config('cordon_upgrade.role', current_setting('role'), true);
    IF installed.owner <> current_user THEN
        PERFORM set_config('role', installed.owner, true);
    END IF;
END $$;

-- The setting above lasts only to the end of its transaction.
DO $$ BEGIN
    IF current_setting('cordon_upgrade.role') = '' THEN
        RAISE 'Run this script in one transaction, as with: psql --single-transaction --set ON_ERROR_STOP=1 --file FILE';
    END IF;
END $$;

-- At a stricter level, the snapshot would be older than the locks below, and could lack rows. A schema that this transaction has
-- installed has none to miss.
DO $$ BEGIN
    IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable')
        AND NOT EXISTS (SELECT FROM cordon.schema_version WHERE installed_at = now())
    THEN
        RAISE USING MESSAGE = format('An upgrade at the isolation level %s could miss tasks. Upgrade with the console''s command '
            'migrate, or on a connection that the application does not use, after: '
            'SET default_transaction_isolation = ''read committed''.', current_setting('transaction_isolation'));
    END IF;
END $$;

-- Takes all of its locks or none. If it waited for one while it had others, it could deadlock with a publisher.
DO $$ BEGIN
    FOR try IN 1 .. 5000 LOOP
        BEGIN
            LOCK cordon.place, cordon.task, cordon.task_key, cordon.event, cordon.worker, cordon.free_kind, cordon.blocked_flow,
                 cordon.schedules, cordon.schedule, cordon.declaration, cordon.death_task, cordon.tasks, cordon.batches NOWAIT;
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.005);
        END;
    END LOOP;
    RAISE lock_not_available USING MESSAGE =
        'Other transactions kept the tables of the queue locked. Stop the nodes of the old release, and try again.';
END $$;


-- 1. Runs and idempotency keys --------------------------------------------------------------------

-- A worker numbers its claims. A task's id alone does not identify a run, because a server that has lost its last commits
-- gives the same ids to other tasks. Every write by a run must match the task, the worker and this number.
ALTER TABLE cordon.running ADD claim bigint NOT NULL DEFAULT 0;

-- Returns a random number for task.salt. The time is mixed in because an application may have seeded its session's generator.
CREATE FUNCTION cordon.new_salt() RETURNS bigint LANGUAGE sql
RETURN hashfloat8extended(random(), (date_part('epoch', statement_timestamp()) * 1000000)::bigint);

-- The id and the salt make the task's idempotency key. The tasks that exist now share one salt, so the table is not rewritten.
DO $$ BEGIN
    EXECUTE format('ALTER TABLE cordon.task ADD salt bigint NOT NULL DEFAULT %L', cordon.new_salt());
END $$;
ALTER TABLE cordon.task ALTER salt SET DEFAULT cordon.new_salt();

-- Updates a row of `task`. A different payload is new work, so it gets a new idempotency key, and no checkpoint, progress,
-- steps, children or signals.
CREATE OR REPLACE FUNCTION cordon.rewrite_task(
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


-- 2. Replacing and cancelling ---------------------------------------------------------------------

-- The runs that ignored their stop, and whose threads go on though their outcomes are stored. The task stays parked, and its
-- replacement too, until upkeep deletes the row.
CREATE TABLE cordon.stuck_run (
    task_id   bigint PRIMARY KEY,
    worker_id bigint REFERENCES cordon.worker ON DELETE SET NULL,  -- null once the thread has ended, or its worker is gone
    flow      bigint,                                              -- as in `running`
    kind      text   COLLATE "C" NOT NULL
);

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

-- An application's transaction may stay open for long, so it never locks a running task, whose worker would have to wait.
-- It writes to the next two tables instead. If the task has stopped running by the commit, a worker completes the change.

-- Whether a later task has taken this task's unique key, to replace it. Once workers see that, they never start it again.
ALTER TABLE cordon.task ADD replaced boolean NOT NULL DEFAULT false;

-- Whether enqueues from inside and outside the task's batch both rely on it. Cancelling the batch does not cancel such a task.
ALTER TABLE cordon.task ADD shared boolean NOT NULL DEFAULT false;

-- Links a new task to the running task that it replaces. The new task is parked in `waiting` until the old one has ended, so
-- the old payload cannot run at the same time as the new one or after it, whatever the order of the commits.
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

-- Tasks that were cancelled while they ran. Upkeep deletes the rows of tasks that have ended.
-- There is no unique index, so that a second cancellation never waits for the transaction of the first.
CREATE TABLE cordon.cancellation (
    task_id bigint NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.cancellation REPLICA IDENTITY FULL;
CREATE INDEX cancellation_by_task ON cordon.cancellation (task_id);
INSERT INTO cordon.cancellation (task_id) SELECT task_id FROM cordon.running WHERE cancelled;

-- Returns the state of a task in `waiting`.
CREATE FUNCTION cordon.waiting_state(run_at timestamptz, reason text, parked boolean) RETURNS text LANGUAGE sql STABLE
RETURN CASE WHEN run_at > now() AND reason = 'quarantine' THEN 'quarantined'
            WHEN run_at > now() OR parked THEN 'delayed' ELSE 'ready' END;

-- Moves those of the given tasks that are due from `waiting` to `ready`, and returns how many. The caller has locked them.
CREATE FUNCTION cordon.make_ready(ids bigint[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    moved integer;
BEGIN
    WITH due AS (
        DELETE FROM cordon.waiting WHERE task_id = ANY (ids) AND run_at <= now()
        RETURNING task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, cordon.turn(flow)
    )
    INSERT INTO cordon.ready (task_id, run_at, payload_bytes, attempts, priority, queue, kind, trouble, flow, xid) TABLE due;
    GET DIAGNOSTICS moved = ROW_COUNT;
    RETURN moved;
END $$;

-- As in version 1, except that it calls waiting_state, and reads the column `cancelled` from the new table.
CREATE OR REPLACE VIEW cordon.place AS
SELECT task_id, 'ready'::text AS state, run_at, attempts, 0 AS interruptions, trouble,
       'backlog'::text COLLATE "C" AS lane, 'retry'::text AS reason, NULL::bigint AS worker_id,
       EXISTS (SELECT FROM cordon.cancellation WHERE task_id = ready.task_id OFFSET 0) AS cancelled,
       NULL::timestamptz AS ended_at, false AS outcome_unknown, false AS finished
FROM cordon.ready
UNION ALL
SELECT task_id, cordon.waiting_state(run_at, reason, parked),
       run_at, attempts, interruptions, trouble, lane, reason, NULL::bigint,
       EXISTS (SELECT FROM cordon.cancellation WHERE task_id = waiting.task_id OFFSET 0), NULL::timestamptz, false, false
FROM cordon.waiting
UNION ALL
SELECT task_id, 'running'::text, run_at, attempts, interruptions, trouble, lane, 'retry'::text, worker_id,
       EXISTS (SELECT FROM cordon.cancellation WHERE task_id = running.task_id OFFSET 0), NULL::timestamptz, false, false
FROM cordon.running
UNION ALL
SELECT task_id, state, run_at, attempts, interruptions, trouble, coalesce(lane, 'backlog'), 'retry'::text,
       NULL::bigint, state = 'failed' AND EXISTS (SELECT FROM cordon.cancellation WHERE task_id = ended.task_id OFFSET 0),
       ended_at, outcome_unknown, true
FROM cordon.ended;
ALTER TABLE cordon.running DROP cancelled;

-- Batches that were cancelled by a transaction whose snapshot may have lacked their newest tasks. A worker cancels those tasks.
CREATE TABLE cordon.batch_cancellation (
    batch_id bigint PRIMARY KEY
) WITH (vacuum_truncate = false);

-- In version 1, a replaced task was one with no row in task_key. It could run again if its run had ended before the
-- replacement committed. This marks such tasks as replaced, and cancels them.
WITH keyless AS (
    UPDATE cordon.task t SET replaced = true
    WHERE unique_key IS NOT NULL AND id IN (SELECT task_id FROM cordon.place WHERE NOT finished)
      AND NOT EXISTS (SELECT FROM cordon.task_key WHERE task_id = t.id)
    RETURNING id
)
INSERT INTO cordon.cancellation (task_id) SELECT id FROM keyless;

-- Stores one validated task under the given id, unless another task has its unique key. `outcome` is 0 if the task was added,
-- 1 if it was a duplicate and nothing changed, and 2 if it replaced the holder's payload. For 1 and 2, `id` is the holder's.
-- `aliases` has each name of the task's kind once.
CREATE OR REPLACE FUNCTION cordon.put_task(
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

-- Decides the batch of a task that has replaced a payload. Call it after put_task, with its outcome, and after an added task
-- has joined `new_batch`, the batch named by the enqueue.
--   * A rewritten task (outcome 2) stays in its batch. If it has none, or that has ended, it joins new_batch.
--   * An added task (outcome 0) stays in new_batch. If that is null, it joins the batch of the run that it replaces.
-- The task is marked as shared if the old and the new batch differ, or if the task that it replaces was shared.
CREATE FUNCTION cordon.share_replacement(new_task bigint, outcome integer, new_batch text) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    old_task  bigint := new_task;
    old_batch text;
BEGIN
    IF outcome = 0 THEN
        -- A cancelled or deleted task does not count. Once it has ended, upkeep may delete its row in `cancellation` at any time.
        SELECT max(replaced_id) INTO old_task FROM cordon.replacement r
        WHERE task_id = new_task AND NOT EXISTS (SELECT FROM cordon.cancellation WHERE task_id = r.replaced_id)
          AND (SELECT state <> 'cancelled' FROM cordon.place WHERE task_id = r.replaced_id);
    END IF;
    SELECT name INTO old_batch FROM cordon.batch
    WHERE id = (SELECT batch_id FROM cordon.member WHERE task_id = old_task) AND ended_at IS NULL;
    IF old_task IS NULL OR old_batch IS NULL AND new_batch IS NULL THEN
        RETURN;
    END IF;
    UPDATE cordon.task SET shared = true
    WHERE id = new_task AND NOT shared AND (old_batch IS DISTINCT FROM new_batch OR (SELECT shared FROM cordon.task WHERE id = old_task));
    IF outcome = 2 AND old_batch IS NULL THEN
        DELETE FROM cordon.member WHERE task_id = new_task;
        PERFORM cordon.join_batch(new_batch, ARRAY[new_task]);
    ELSIF outcome = 0 AND new_batch IS NULL
        -- Only the first replacement joins, or enqueues from outside could keep the batch open for ever.
        AND NOT (SELECT shared FROM cordon.task WHERE id = old_task) AND cordon.hold_batch(old_batch)
    THEN
        PERFORM cordon.join_batch(old_batch, ARRAY[new_task]);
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

-- The failed tasks that block their flow, if its order is strict. A replaced task cannot be retried, so it blocks nothing.
CREATE VIEW cordon.failed_in_flow AS
SELECT kind, flow, task_id FROM cordon.ended
WHERE flow > 0 AND state = 'failed' AND NOT (SELECT replaced FROM cordon.task WHERE id = task_id);

-- The flows of strictly ordered kinds that have a quarantined or failed task. `blocker` is the first such task.
CREATE OR REPLACE VIEW cordon.blocked_flow AS
SELECT k.queue, k.names, aside.flow, min(aside.task_id) AS blocker
FROM (
    SELECT kind, flow, task_id FROM cordon.waiting WHERE reason = 'quarantine' AND run_at > now() AND flow + 0 > 0
    UNION ALL
    SELECT kind, flow, task_id FROM cordon.failed_in_flow
) aside JOIN cordon.kind k ON k.name = aside.kind AND k.key_order = 'strict'
GROUP BY k.queue, k.names, aside.flow;


-- 3. Schedules ------------------------------------------------------------------------------------

-- Every change to a schedule is a row here, so that any of them can be part of an application's transaction. They are
-- applied in the order of their ids. Only a row with the action 'declare' has values in the columns of a schedule.
ALTER TABLE cordon.declaration
    ADD action     text    NOT NULL DEFAULT 'declare',
    ADD while_open boolean NOT NULL DEFAULT false,
    ALTER timing DROP NOT NULL, ALTER spread DROP NOT NULL, ALTER catch_up DROP NOT NULL, ALTER queue DROP NOT NULL,
    ALTER kind DROP NOT NULL, ALTER priority DROP NOT NULL, ALTER payload DROP NOT NULL,
    ADD CONSTRAINT declaration_action_known CHECK (action IN ('declare', 'pause', 'resume', 'trigger', 'delete'));

ALTER TABLE cordon.schedule
    -- It fires only while it has a row in schedule_lease that has not expired.
    ADD while_open boolean NOT NULL DEFAULT false,
    -- When next_at was computed. If this is in the future, the clock has been set back. It is null if the schedule was stored
    -- by a JVM that could not read its timing. next_at is then due at once, so that another JVM computes it.
    ADD timed_at timestamptz DEFAULT now();
-- Detects that the clock was set back.
CREATE INDEX schedule_by_timing ON cordon.schedule (timed_at);
-- Lists the schedules that may be orphaned.
CREATE INDEX schedule_leased ON cordon.schedule (name) WHERE while_open;

-- Each open WorkQueue renews a row here for every schedule that it has declared with while_open.
CREATE TABLE cordon.schedule_lease (
    name       text        COLLATE "C" NOT NULL,
    holder     bigint      NOT NULL,  -- identifies the WorkQueue
    expires_at timestamptz NOT NULL,
    -- Whether another WorkQueue has since declared the schedule differently. When only such rows are left, the owner of one
    -- of them declares the schedule again.
    overridden boolean     NOT NULL DEFAULT false,
    PRIMARY KEY (name, holder)
) WITH (fillfactor = 50, vacuum_truncate = false);

-- Tells whether a schedule has a lease that has not expired.
CREATE FUNCTION cordon.is_leased(of_schedule text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN EXISTS (SELECT FROM cordon.schedule_lease WHERE name = of_schedule AND expires_at > now());
END $$;

CREATE OR REPLACE VIEW cordon.schedules AS
SELECT name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time,
       CASE WHEN timed_at IS NOT NULL THEN next_at END AS next_fire_time, task_id AS tick,
       while_open AND NOT cordon.is_leased(name) AS orphaned
FROM cordon.schedule WHERE NOT removed;

-- Each schedule as it will be once its pending changes have been applied.
CREATE VIEW cordon.declared_schedule AS
SELECT name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open
FROM cordon.declaration d WHERE action = 'declare' AND NOT EXISTS (
    SELECT FROM cordon.declaration WHERE name = d.name AND id > d.id AND action IN ('declare', 'delete'))
UNION ALL
SELECT name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open
FROM cordon.schedule s WHERE NOT removed AND NOT EXISTS (
    SELECT FROM cordon.declaration WHERE name = s.name AND action IN ('declare', 'delete'));

-- Adds a declaration, unless the schedule already has these settings or is about to get them. Tells whether it added one.
DROP FUNCTION cordon.declare_schedule;
CREATE FUNCTION cordon.declare_schedule(
    new_name text, new_timing text, new_period interval, new_cron text, new_zone text, new_spread interval, new_catch_up integer,
    new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea, new_while_open boolean
) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    INSERT INTO cordon.declaration
        (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open)
    SELECT new_name, new_timing, new_period, new_cron, new_zone, new_spread,
           new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload, new_while_open
    WHERE NOT EXISTS (
        SELECT FROM cordon.declared_schedule WHERE name = new_name
        AND (timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open)
            IS NOT DISTINCT FROM (new_timing, new_period, new_cron, new_zone, new_spread,
                                  new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload, new_while_open));
    RETURN FOUND;
END $$;

-- Lets the schedules of ticks that have ended fire again, and resets their counters.
CREATE OR REPLACE FUNCTION cordon.end_ticks(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    UPDATE cordon.schedule
    SET task_id = NULL, revised = false, last_ended_at = statement_timestamp(),
        next_at = CASE timing WHEN 'delay' THEN statement_timestamp() + period ELSE next_at END,
        timed_at = CASE timing WHEN 'delay' THEN statement_timestamp() ELSE timed_at END,
        lane = 'backlog', suspicion = 0, interruptions = 0, cools_until = NULL, trouble = NULL
    WHERE task_id = ANY (ids);
END $$;


-- 4. Kinds ----------------------------------------------------------------------------------------

-- The settings with which each worker handles its kinds. While live workers disagree, `kind` has the safest of them.
CREATE TABLE cordon.worker_kind (
    worker_id bigint NOT NULL REFERENCES cordon.worker ON DELETE CASCADE,
    kind      text   COLLATE "C" NOT NULL,
    settings  jsonb  NOT NULL,
    PRIMARY KEY (worker_id, kind)
);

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


-- 5. Shared parts of statements -------------------------------------------------------------------

-- The digest of each kind that has succeeded or cancelled tasks. It reads one entry of ended_by_age for each.
CREATE VIEW cordon.kind_in_history AS
WITH RECURSIVE found AS (
    (SELECT cordon.digest('', kind) AS digest FROM cordon.ended WHERE state <> 'failed' ORDER BY 1 DESC LIMIT 1)
    UNION ALL
    SELECT next.digest FROM found, LATERAL (
        SELECT cordon.digest('', kind) AS digest FROM cordon.ended
        WHERE state <> 'failed' AND cordon.digest('', kind) < found.digest ORDER BY 1 DESC LIMIT 1) next
)
SELECT digest FROM found;

-- The workers that have not been declared dead and whose lease has not expired.
CREATE VIEW cordon.live_worker AS
SELECT id, queues, kinds, stuck_runs FROM cordon.worker WHERE death_id IS NULL AND heartbeat_at + lease > now();

-- Returns the rank of a task in `waiting`. The lowest rank is claimed first. A task's rank is its negated priority, as in
-- ready_in_line, except that an interrupted task goes before every priority.
CREATE FUNCTION cordon.waiting_rank(priority smallint, interruptions integer) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN CASE interruptions WHEN 0 THEN 0 - priority ELSE -40000 END;

-- Resets the counters of kinds that have had a success. It writes only to kinds that have deaths, which is rare.
CREATE FUNCTION cordon.reset_kinds(kinds text[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    UPDATE cordon.kind SET deaths = 0, fresh_deaths = 0, holds = 0, on_trial = false, last_era = 0, held_until = NULL
    WHERE name = ANY (ARRAY(SELECT name FROM cordon.kind WHERE name = ANY (kinds) AND deaths > 0 ORDER BY name FOR UPDATE));
END $$;

-- The schedules that will fire at due_at. One whose leases have expired fires only when it is triggered.
-- A worker uses cron_and_zone to skip the timings that its JVM cannot read.
CREATE VIEW cordon.fireable_schedule AS
SELECT name, kind, queue, due_at, concat_ws(' ', cron, zone) AS cron_and_zone FROM cordon.schedule
WHERE due_at IS NOT NULL AND (NOT while_open OR triggered_at IS NOT NULL OR cordon.is_leased(name));

-- The schedules whose next time was computed before the clock was set back.
CREATE VIEW cordon.mistimed_schedule AS
SELECT name, timed_at, concat_ws(' ', cron, zone) AS cron_and_zone FROM cordon.schedule
WHERE timed_at > statement_timestamp() + interval '1 second' AND NOT removed;

-- Returns one row: the seconds until a worker can apply a change to a schedule, correct its time or fire it, or null if never.
-- It reads one entry of schedule_by_time for each kind and queue. It returns a table so that the planner inlines it.
CREATE FUNCTION cordon.next_firing(queues text[], kinds text[], unreadable text[])
RETURNS TABLE (seconds numeric) LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN EXISTS (SELECT FROM cordon.declaration WHERE name > '')
                  OR EXISTS (SELECT FROM cordon.mistimed_schedule WHERE cron_and_zone <> ALL (unreadable)) THEN 0
                ELSE extract(epoch FROM min(due_at) - now()) END
    FROM cordon.free_kind k, unnest(cordon.free_queues(queues)) AS q (queue), LATERAL (
        SELECT due_at FROM cordon.fireable_schedule
        WHERE kind = k.name AND queue = q.queue AND cron_and_zone <> ALL (unreadable)
        ORDER BY due_at LIMIT 1
    ) first WHERE k.name = ANY (kinds)
$$;


-- 6. Claims ---------------------------------------------------------------------------------------

-- Tasks that are ready already have no value here. Workers find them when they start.
ALTER TABLE cordon.ready ADD arrived xid8;
ALTER TABLE cordon.ready ALTER arrived SET DEFAULT pg_current_xact_id();
-- Finds the tasks that have become ready since a worker's last claim.
CREATE INDEX ready_by_arrival ON cordon.ready (arrived) WHERE arrived IS NOT NULL;

ALTER TABLE cordon.running ADD admission bigint;
UPDATE cordon.running SET admission = 0 WHERE flow IS NOT NULL;
DROP INDEX cordon.running_by_flow;
-- Counts the runs of a kind and of a flow. Limits count these rows, so there is no separate counter that could become wrong.
CREATE INDEX running_by_admission ON cordon.running (kind, admission) WHERE flow IS NOT NULL;

-- Find the few kinds that a claim must treat specially.
CREATE INDEX kind_held ON cordon.kind (held_until) WHERE held_until IS NOT NULL;
CREATE INDEX kind_restricted ON cordon.kind (name) WHERE on_trial OR max_running IS NOT NULL OR rate_starts IS NOT NULL;

-- The kinds that are held or paused.
CREATE VIEW cordon.stopped_kind AS
SELECT name FROM cordon.kind WHERE held_until > now()
UNION ALL
SELECT unnest(ARRAY(SELECT k.name FROM cordon.kind k WHERE p.name COLLATE "default" = ANY (k.names)))
FROM cordon.pause p WHERE what = 'kind';

DROP VIEW cordon.free_kind;
-- The kinds whose tasks may start.
CREATE VIEW cordon.free_kind AS
SELECT name, on_trial FROM cordon.kind WHERE name NOT IN (SELECT name FROM cordon.stopped_kind);

-- Numbers the claims that are made under kinds' locks, in the order in which they got them.
CREATE SEQUENCE cordon.admission AS bigint;

DROP FUNCTION cordon.enter_gate;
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

-- Tells whether a task must wait for an earlier task of its flow.
CREATE OR REPLACE FUNCTION cordon.is_behind(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN EXISTS (SELECT FROM cordon.earlier_tasks(task, in_flow, in_queue, names, lines, key_order));
END $$;


-- 7. Histories and upkeep -------------------------------------------------------------------------

-- The frames of stack traces, which events share. They have no messages, and so none of a task's data.
-- There is no unique index on the text, so that no writer waits for another. Two that store the same frames at once add two rows.
CREATE TABLE cordon.stack_frames (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    frames text   COLLATE "C" NOT NULL  -- a trace in which every line that is not a frame is empty
);
-- Finds the rows that have a given text.
CREATE INDEX stack_frames_by_hash ON cordon.stack_frames (hashtextextended(frames, 0));

ALTER TABLE cordon.event ADD COLUMN frames_id bigint;
CREATE INDEX event_by_frames ON cordon.event (frames_id) WHERE frames_id IS NOT NULL;

ALTER TABLE cordon.batch_cancellation ADD COLUMN before_task bigint NOT NULL DEFAULT 9223372036854775807;

ALTER FUNCTION cordon.count_in_batches SET enable_seqscan = off SET jit = off;

DROP INDEX cordon.waiting_by_time;
CREATE INDEX waiting_by_time ON cordon.waiting (lane, run_at, (task_id + 0)) WHERE NOT parked;

-- Returns the id of a row of stack_frames that has the given text, and that cannot be deleted until this transaction ends.
-- If delete_unused_frames has locked the row, it adds another instead of waiting.
CREATE FUNCTION cordon.share_frames(wanted text) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    shared bigint;
BEGIN
    SELECT id INTO shared FROM cordon.stack_frames
    WHERE hashtextextended(frames, 0) = hashtextextended(wanted COLLATE "C", 0) AND frames = wanted COLLATE "C"
    LIMIT 1 FOR KEY SHARE SKIP LOCKED;
    IF NOT FOUND THEN
        INSERT INTO cordon.stack_frames (frames) VALUES (wanted) RETURNING id INTO shared;
    END IF;
    RETURN shared;
END $$;

-- Adds events, in the order given, and then deletes all but the latest `kept` events of the tasks in to_trim.
-- The first five arrays have one element for each event. An element of frames_numbers is a position in distinct_frames, or 0
-- for an event with no stack trace.
CREATE FUNCTION cordon.add_events(
    task_ids bigint[], types text[], messages text[], traces text[], frames_numbers integer[], distinct_frames text[],
    by_worker text, to_trim bigint[], kept integer
) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off AS $$
DECLARE
    frames_ids bigint[] := ARRAY(SELECT cordon.share_frames(frames) FROM unnest(distinct_frames) frames);
    -- Checking the range of ids first often avoids a lookup for each task.
    had_events boolean := EXISTS (
        SELECT FROM cordon.event
        WHERE task_id BETWEEN (SELECT min(task) FROM unnest(to_trim) task) AND (SELECT max(task) FROM unnest(to_trim) task));
BEGIN
    INSERT INTO cordon.event (task_id, type, message, stack_trace, frames_id, worker)
    SELECT unnest(task_ids), unnest(types), unnest(messages), unnest(traces), frames_ids[unnest(frames_numbers)], by_worker;
    IF had_events THEN
        DELETE FROM cordon.event WHERE ctid = ANY (ARRAY(
            SELECT older.ctid FROM unnest(to_trim) task, LATERAL (
                SELECT ctid FROM cordon.event WHERE task_id = task ORDER BY id DESC OFFSET kept) older));
    END IF;
END $$;

-- Deletes up to `most` rows of stack_frames that no event uses. It skips those that share_frames has locked.
CREATE FUNCTION cordon.delete_unused_frames(most integer) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    locked bigint[] := ARRAY(
        SELECT id FROM cordon.stack_frames f WHERE id > 0 AND NOT EXISTS (SELECT FROM cordon.event WHERE frames_id = f.id OFFSET 0)
        LIMIT most FOR UPDATE SKIP LOCKED);
BEGIN
    -- A writer may have committed after the snapshot of the search and before its lock. This statement has a later snapshot.
    DELETE FROM cordon.stack_frames f
    WHERE id = ANY (locked) AND NOT EXISTS (SELECT FROM cordon.event WHERE frames_id = f.id OFFSET 0);
END $$;

-- Checks up to `most` tasks of the batches in batch_cancellation, newest first, and marks the unfinished ones as cancelled.
-- Returns how many it checked, counting the end of a batch as one. It skips a batch that another worker is checking.
CREATE FUNCTION cordon.cancel_late_members(most integer) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    pending record;
    page    bigint[];
    checked integer := 0;
BEGIN
    WHILE checked < most LOOP
        SELECT batch_id, before_task INTO pending FROM cordon.batch_cancellation WHERE batch_id > 0 LIMIT 1 FOR UPDATE SKIP LOCKED;
        EXIT WHEN NOT FOUND;
        -- The row comparison and the order fit only member_by_batch.
        page := ARRAY(
            SELECT task_id FROM cordon.member
            WHERE batch_id >= pending.batch_id AND (batch_id, task_id) < (pending.batch_id, pending.before_task)
            ORDER BY batch_id DESC, task_id DESC LIMIT most - checked);
        INSERT INTO cordon.cancellation (task_id)
        SELECT member_id FROM unnest(page) member_id
        WHERE (SELECT NOT finished AND NOT cancelled FROM cordon.place WHERE task_id = member_id)
          AND NOT (SELECT shared FROM cordon.task WHERE id = member_id);
        checked := checked + cardinality(page);
        IF checked < most THEN
            DELETE FROM cordon.batch_cancellation WHERE batch_id = pending.batch_id;
            checked := checked + 1;
        ELSE
            UPDATE cordon.batch_cancellation SET before_task = page[cardinality(page)] WHERE batch_id = pending.batch_id;
        END IF;
    END LOOP;
    RETURN checked;
END $$;

-- Moves up to `most` due tasks to `ready`. It walks waiting_by_time from after the given position, and skips locked rows.
-- It returns the position at which it stopped, and the cost of the search: its time, and the number of index entries that it
-- passed over. That leaves out the entries which no snapshot needs and an earlier search has marked as dead.
CREATE FUNCTION cordon.promote(
    after_run_at timestamptz, after_task_id bigint, most integer,
    OUT promoted integer, OUT last_run_at timestamptz, OUT last_task_id bigint, OUT search_time interval, OUT passed_over bigint
) LANGUAGE plpgsql AS $$
DECLARE
    began       timestamptz := clock_timestamp();
    read_before bigint := pg_stat_get_xact_tuples_returned('cordon.waiting_by_time'::regclass);
    due         bigint[];
BEGIN
    due := ARRAY(
        SELECT task_id FROM cordon.waiting
        WHERE lane = 'backlog' AND NOT parked AND (run_at, task_id + 0) > (after_run_at, after_task_id) AND run_at <= now()
        ORDER BY run_at, task_id + 0 LIMIT most FOR UPDATE SKIP LOCKED);
    search_time := clock_timestamp() - began;
    passed_over := pg_stat_get_xact_tuples_returned('cordon.waiting_by_time'::regclass) - read_before - cardinality(due);
    last_task_id := coalesce(due[most], 0);
    last_run_at := coalesce((SELECT run_at FROM cordon.waiting WHERE task_id = due[most]), now());
    promoted := cordon.make_ready(due);
END $$;


-- 8. Enqueues and handlers' writes -----------------------------------------------------------------

-- Keys differ far more often than kinds, so comparisons end at the first column.
ALTER TABLE cordon.task_key DROP CONSTRAINT task_key_pkey, ADD PRIMARY KEY (key, kind);

-- Finds the kinds that have aliases. There are seldom any.
CREATE INDEX kind_with_aliases ON cordon.kind (name) WHERE cardinality(names) > 1;

-- Takes a unique key for the task `taker` and returns null, or returns the holder: the task that has the key already.
-- `hold` is how long the task keeps the key after it ends. The holder is found without a lock, so that duplicates do not wait
-- for each other, unless `to_change` says that the caller will replace it. In that case a failed task that last had the key
-- is marked as replaced, so that it cannot be retried.
CREATE OR REPLACE FUNCTION cordon.take_key(names text[], wanted text, taker bigint, hold interval, to_change boolean)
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

-- Stores validated tasks, one for each payload. It does nothing if `wanted` is false, as for the tasks of a batch that exists
-- already. If a task's batch is not open, it stores nothing and returns that batch's name as `closed`, since an error would abort
-- the caller's transaction. Unless `may_wait` is true, it fails when another transaction keeps a key or its task locked for 10 ms.
--
-- An array of only nulls may be empty. A value that all tasks have may be given once, except in keys, flow_keys, batches and
-- traces. Each task's aliases are separated by spaces.
DROP FUNCTION cordon.put_tasks;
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

-- Marks this transaction with an advisory lock, so that end_transactions can find it.
CREATE FUNCTION cordon.mark_transaction(mark bigint) RETURNS void LANGUAGE sql
RETURN pg_advisory_xact_lock_shared((mark >> 32)::integer, (mark & 2147483647)::integer);

-- Fails this transaction if the run no longer owns its task. Otherwise the task cannot be taken from it until the transaction ends.
-- It marks the transaction with its worker and its task.
DROP FUNCTION cordon.fence;
CREATE FUNCTION cordon.fence(worker bigint, task bigint, claim bigint) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM cordon.mark_transaction(worker), cordon.mark_transaction(worker # task);
    PERFORM FROM cordon.running r
    WHERE task_id = fence.task AND worker_id = fence.worker AND r.claim = fence.claim
      AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = fence.worker AND death_id IS NULL)
    FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'P0C01' USING MESSAGE = format('This run no longer owns task %s', task);
    END IF;
END $$;

-- Saves the checkpoints of those runs that lock_runs locks, and returns their tasks.
CREATE FUNCTION cordon.save_checkpoints(worker bigint, ids bigint[], claims bigint[], states bytea[]) RETURNS bigint[]
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    saved bigint[] := cordon.lock_runs(worker, ids, claims);
BEGIN
    INSERT INTO cordon.checkpoint AS old (task_id, changed_at, state)
    SELECT id, clock_timestamp(), states[array_position(ids, id)] FROM unnest(saved) id
    ON CONFLICT (task_id) DO UPDATE SET changed_at = excluded.changed_at, state = excluded.state WHERE old.state <> excluded.state;
    RETURN saved;
END $$;

-- Finds the kinds whose tasks are deleted when they succeed. There are seldom any.
CREATE INDEX kind_without_history ON cordon.kind (name) WHERE retained_for = '0';

-- Records the given runs as succeeded, if their worker is alive and still owns them: deleting the row in `running` is the fence.
-- It returns the queue and the kind of each run that it recorded, or nulls if there was none.
-- A task with a unique key always gets a row in `ended`, which says when the key is free.
-- It relies on its caller's planner settings: those of a worker's connection, or of `complete`.
DROP FUNCTION cordon.succeed;
-- Records the given runs as succeeded, if their worker is alive and still owns them: deleting the row in `running` is the fence.
-- It returns the queue and the kind of each run that it recorded, or nulls if there was none, and how many parents became ready.
-- A task with a unique key always gets a row in `ended`, which says when the key is free.
-- It relies on its caller's planner settings: those of a worker's connection, or of `complete`.
CREATE FUNCTION cordon.succeed(worker bigint, ids bigint[], claims bigint[], OUT queues text[], OUT kinds text[], OUT resumed integer)
LANGUAGE plpgsql AS $$
DECLARE
    done_ids bigint[];
    gone_ids bigint[];
    first_id bigint;
    last_id  bigint;
    has      record;
BEGIN
    WITH done AS (
        DELETE FROM cordon.running r
        WHERE task_id = ANY (ids) AND worker_id = worker
          -- IS TRUE keeps this a hash table lookup, which the planner would otherwise turn into a join.
          AND ((task_id, claim) IN (SELECT unnest(ids), unnest(claims))) IS TRUE
          AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = succeed.worker AND death_id IS NULL)
        RETURNING task_id, run_at, payload_bytes, attempts, queue, kind,
            CASE WHEN EXISTS (SELECT FROM cordon.kind WHERE retained_for = '0')  -- checked once, to avoid a lookup for each run
                  AND EXISTS (SELECT FROM cordon.kind WHERE retained_for = '0' AND name = r.kind OFFSET 0)
                 THEN (SELECT unique_key IS NULL FROM cordon.task WHERE id = task_id) END AS gone
    ), kept AS (
        INSERT INTO cordon.ended (task_id, run_at, payload_bytes, attempts, interruptions, state, queue, kind)
        SELECT task_id, run_at, payload_bytes, least(attempts, 2147483646) + 1, 0, 'succeeded', queue, kind FROM done
        WHERE gone IS NOT TRUE
    )
    SELECT array_agg(queue), array_agg(kind), array_agg(task_id), array_agg(task_id) FILTER (WHERE gone), min(task_id), max(task_id)
    INTO queues, kinds, done_ids, gone_ids, first_id, last_id FROM done;

    -- Checking the range of ids first usually avoids a lookup for each task.
    SELECT EXISTS (SELECT FROM cordon.checkpoint WHERE task_id BETWEEN first_id AND last_id) AS checkpoints,
           EXISTS (SELECT FROM cordon.schedule WHERE task_id BETWEEN first_id AND last_id) AS ticks,
           EXISTS (SELECT FROM cordon.member WHERE task_id BETWEEN first_id AND last_id) AS members,
           EXISTS (SELECT FROM cordon.child WHERE task_id BETWEEN first_id AND last_id) AS children,
           EXISTS (SELECT FROM cordon.deadline WHERE task_id BETWEEN first_id AND last_id) AS deadlines
    INTO has;
    IF has.checkpoints THEN
        DELETE FROM cordon.checkpoint WHERE task_id = ANY (done_ids);
    END IF;
    IF has.ticks THEN
        PERFORM cordon.end_ticks(done_ids);
    END IF;
    IF has.members THEN
        PERFORM cordon.count_in_batches(done_ids, 1, 0, 0);
        INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled, counts)
        SELECT batch_id, 0, 0, 0, 0, cordon.sum_counts(array_agg(counts))
        FROM cordon.step s, LATERAL (SELECT batch_id FROM cordon.member WHERE task_id = s.task_id OFFSET 0) m
        WHERE EXISTS (SELECT FROM cordon.step WHERE task_id BETWEEN first_id AND last_id)
          AND task_id = ANY (done_ids) AND name = '' AND counts IS NOT NULL GROUP BY batch_id;
    END IF;
    IF has.children THEN
        INSERT INTO cordon.child_result (parent_id, task_id, ended_at, result)
        SELECT parent_id, task_id, statement_timestamp(), (SELECT value FROM cordon.step WHERE task_id = c.task_id AND name = '')
        FROM cordon.child c WHERE task_id = ANY (done_ids);
        resumed := cordon.wake_parents(done_ids);
    END IF;
    IF has.deadlines THEN
        DELETE FROM cordon.deadline WHERE task_id = ANY (done_ids);
    END IF;
    IF gone_ids IS NOT NULL THEN
        PERFORM cordon.forget(gone_ids);
    END IF;
END $$;

-- Records a run as succeeded in its handler's transaction, and returns that transaction's id. It has the effect of `fence` too.
CREATE FUNCTION cordon.complete(worker bigint, task bigint, claim bigint) RETURNS text LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$ BEGIN
    PERFORM cordon.mark_transaction(worker), cordon.mark_transaction(worker # task);
    INSERT INTO cordon.completed_run (worker_id, task_id, claimed_at, payload_bytes, alone, lane, queue, kind)
    SELECT worker, task, claimed_at, payload_bytes, alone, lane, queue, kind FROM cordon.running WHERE task_id = task;
    IF (cordon.succeed(worker, ARRAY[task], ARRAY[claim])).kinds IS NULL THEN
        PERFORM cordon.fence(worker, task, claim);  -- raises the error
    END IF;
    RETURN pg_current_xact_id();
END $$;

-- Writes to `success`, at most once a second for each pair of queue and kind. Only workers' own connections call it.
-- The delete begins just before the newest row, so it never scans the dead rows that an old snapshot keeps.
CREATE OR REPLACE FUNCTION cordon.note_success(queues text[], kinds text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    earliest timestamptz := statement_timestamp() - interval '1 second';
    latest   timestamptz := statement_timestamp() + interval '1 second';  -- a later row is from before the clock was set back
BEGIN
    SELECT array_agg(queue), array_agg(kind) INTO queues, kinds
    FROM (SELECT DISTINCT unnest(queues) AS queue, unnest(kinds) AS kind OFFSET 0) pair
    WHERE NOT EXISTS (SELECT FROM cordon.success WHERE queue = pair.queue AND kind = pair.kind AND at > earliest AND at < latest OFFSET 0);
    IF kinds IS NULL THEN
        RETURN;
    END IF;
    DELETE FROM cordon.success WHERE ctid = ANY (ARRAY(
        SELECT old.ctid FROM unnest(queues, kinds) AS pair (queue, kind), LATERAL (
            SELECT ctid FROM cordon.success WHERE queue = pair.queue AND kind = pair.kind
            AND at >= (SELECT max(at) FROM cordon.success WHERE queue = pair.queue AND kind = pair.kind) - interval '1 minute'
            FOR UPDATE SKIP LOCKED) old));
    INSERT INTO cordon.success (queue, kind) SELECT * FROM unnest(queues, kinds);
END $$;

-- Finds the kinds that reset_kinds has to change. There are seldom any.
CREATE INDEX kind_with_deaths ON cordon.kind (name) WHERE deaths > 0;

-- Records successes on a worker's own connection, with all that follows from them. Returns how many passed the fence.
CREATE FUNCTION cordon.record_successes(worker bigint, ids bigint[], claims bigint[]) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    done record;
BEGIN
    IF cardinality(ids) = 0 THEN
        RETURN 0;
    END IF;
    done := cordon.succeed(worker, ids, claims);
    PERFORM cordon.note_success(done.queues, done.kinds), cordon.start_replacements(ids),
            CASE WHEN EXISTS (SELECT FROM cordon.kind WHERE deaths > 0) THEN cordon.reset_kinds(done.kinds) END,
            CASE WHEN done.resumed > 0 THEN cordon.wake() END;
    RETURN coalesce(cardinality(done.kinds), 0);
END $$;


-- 9. Containment ----------------------------------------------------------------------------------

-- What only a worker can see, such as a full heap, and the Finding.Type and the kind of each.
ALTER TABLE cordon.worker ADD notice_types text[] NOT NULL DEFAULT '{}', ADD notice_kinds text[] NOT NULL DEFAULT '{}',
    ADD notices text[] NOT NULL DEFAULT '{}';

ALTER TABLE cordon.death_task ADD at_most_once boolean NOT NULL DEFAULT false;

-- The runs that count against limits. A stuck run counts from every admission.
CREATE VIEW cordon.limited_run AS
SELECT kind, flow, admission FROM cordon.running WHERE flow IS NOT NULL
UNION ALL
SELECT kind, flow, 9223372036854775807 FROM cordon.stuck_run WHERE task_id > 0 AND worker_id IS NOT NULL AND flow IS NOT NULL;

-- The runs that have completed their tasks in their own transactions, until their workers see the handlers return. A handler that
-- kills its worker after the commit still counts against its kind. The rows last for milliseconds, so losing them does no harm.
CREATE UNLOGGED TABLE cordon.completed_run (
    worker_id     bigint      NOT NULL,
    task_id       bigint      NOT NULL,
    claimed_at    timestamptz NOT NULL,
    payload_bytes integer     NOT NULL,
    alone         boolean     NOT NULL,
    lane          text        NOT NULL,
    queue         text        NOT NULL,
    kind          text        NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.completed_run REPLICA IDENTITY FULL;
CREATE INDEX completed_run_by_worker ON cordon.completed_run (worker_id, task_id);

DROP FUNCTION cordon.recent_deaths;
-- Of the latest deaths since a time that have no known culprit, returns how many involved a schedule's ticks, the greatest age of
-- a tick at one of those, and how many there are in all. The last is 0 if the first is.
CREATE FUNCTION cordon.schedule_deaths(of_schedule text, since timestamptz, OUT during_ticks integer, OUT longest_age interval, OUT total integer)
LANGUAGE plpgsql STABLE AS $$ BEGIN
    SELECT count(*), coalesce(max(age), '0'), 0 INTO during_ticks, longest_age, total
    FROM (SELECT death_id, age FROM cordon.death_task WHERE schedule = of_schedule ORDER BY death_id DESC LIMIT 1000) latest
    WHERE (SELECT noticed_at > since AND culprit IS NULL FROM cordon.death WHERE id = death_id);
    IF during_ticks > 0 THEN
        SELECT count(*) INTO total FROM cordon.death WHERE id > 0 AND noticed_at > since AND culprit IS NULL;
    END IF;
END $$;


-- 10. Work of several steps -----------------------------------------------------------------------

ALTER TABLE cordon.waiting
    DROP CONSTRAINT waiting_reason_known, ADD CONSTRAINT waiting_reason_known CHECK (reason IN ('delay', 'wait', 'retry', 'quarantine'));
ALTER TABLE cordon.kind ADD clean_up_kind text COLLATE "C", ADD clean_up_queue text COLLATE "C",
    ADD handling jsonb, ADD disagreements text[] NOT NULL DEFAULT '{}';
ALTER TABLE cordon.batch ADD earlier_follow_ups bigint[], ADD counts jsonb;
ALTER TABLE cordon.tally ADD counts jsonb;

-- Version 1 dropped the payload of a follow-up at the end of its batch. A batch that is reopened needs it again.
UPDATE cordon.batch SET follow_up_payload = (SELECT payload FROM cordon.task WHERE id = follow_up) WHERE follow_up IS NOT NULL AND failed > 0;

DROP FUNCTION cordon.enqueue(text, json, text, integer, timestamptz, text, interval, text, text, text),
              cordon.enqueue(text, jsonb, text, integer, timestamptz, text, interval, text, text, text),
              cordon.enqueue(text, text, text, integer, timestamptz, text, interval, text, text, text);

-- Gives a waiting or ready task a new payload, no deadline and, if one is given, a new time. Returns false if the task is in neither table.
-- It tries `waiting` first, so that a task which moves to `ready` meanwhile is still found.
CREATE OR REPLACE FUNCTION cordon.replace_task(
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

-- Does what `fence` does for several of a worker's runs, each of a different task, and returns their tasks. It leaves out a run that
-- would fail and, so that it never waits, one that another transaction has marked or locked.
-- It relies on its caller's planner settings.
CREATE FUNCTION cordon.lock_runs(worker bigint, ids bigint[], claims bigint[]) RETURNS bigint[] LANGUAGE plpgsql AS $$ BEGIN
    PERFORM cordon.mark_transaction(worker);
    RETURN ARRAY(
        SELECT task_id FROM cordon.running
        WHERE task_id = ANY (ids) AND worker_id = worker AND claim = claims[array_position(ids, task_id)]
          AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = lock_runs.worker AND death_id IS NULL)
          -- The lock of mark_transaction, but exclusive.
          AND pg_try_advisory_xact_lock(((worker # task_id) >> 32)::integer, ((worker # task_id) & 2147483647)::integer)
        FOR KEY SHARE SKIP LOCKED);
END $$;

-- Adds up JSON objects of numbers, name by name. Returns null if there is nothing to add.
CREATE FUNCTION cordon.sum_counts(parts jsonb[]) RETURNS jsonb LANGUAGE plpgsql IMMUTABLE AS $$ BEGIN
    RETURN (SELECT jsonb_object_agg(key, total) FROM (
        SELECT key, greatest(least(sum(value::numeric), 9223372036854775807), -9223372036854775807) AS total
        FROM unnest(parts) part, jsonb_each(part) GROUP BY key) by_name);
END $$;

-- Keeps the batches of the given tasks open, which had failed and are retried. It reopens those that have ended, unless they were
-- cancelled. The share lock stops one from ending now. Updating first spares two callers a deadlock over that lock.
CREATE FUNCTION cordon.reopen_batches(ids bigint[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batches bigint[] := ARRAY(SELECT DISTINCT batch_id FROM cordon.member WHERE task_id = ANY (ids));
BEGIN
    FOR pass IN 1 .. 2 LOOP
        UPDATE cordon.batch SET ended_at = NULL, expires_at = NULL WHERE id = ANY (batches) AND ended_at IS NOT NULL AND cancelled_at IS NULL;
        PERFORM FROM cordon.batch WHERE id = ANY (batches) FOR KEY SHARE;
    END LOOP;
END $$;

-- Adds the rows of `tally` to their batches' counts. Then it ends the batches that have no unfinished task, enqueues their
-- follow-ups, and returns how many it ended. It skips locked rows, and so never waits.
CREATE OR REPLACE FUNCTION cordon.settle_batches() RETURNS integer LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    changed bigint;
    spent   bigint;
    ended   integer := 0;
BEGIN
    FOR changed IN SELECT DISTINCT batch_id FROM cordon.tally ORDER BY 1 LIMIT 1000 LOOP
        PERFORM FROM cordon.batch WHERE id = changed FOR NO KEY UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND AND EXISTS (SELECT FROM cordon.batch WHERE id = changed);
        WITH folded AS (
            DELETE FROM cordon.tally WHERE ctid = ANY (ARRAY(SELECT ctid FROM cordon.tally WHERE batch_id = changed FOR UPDATE SKIP LOCKED))
            RETURNING total, succeeded, failed, cancelled, counts
        )
        UPDATE cordon.batch b SET (total, succeeded, failed, cancelled, counts) = (
            SELECT b.total + sum(total), b.succeeded + sum(succeeded), b.failed + sum(failed), b.cancelled + sum(cancelled),
                   cordon.sum_counts(array_agg(counts) FILTER (WHERE counts IS NOT NULL) || b.counts)
            FROM folded)
        WHERE id = changed AND ended_at IS NULL AND EXISTS (TABLE folded);
    END LOOP;

    FOR spent IN
        SELECT id FROM cordon.batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled
        ORDER BY id LIMIT 1000 FOR UPDATE SKIP LOCKED
    LOOP
        -- The lock excludes transactions that add tasks, so this sees every task that was added.
        CONTINUE WHEN EXISTS (SELECT FROM cordon.tally WHERE batch_id = spent);
        UPDATE cordon.batch
        SET ended_at = statement_timestamp(), expires_at = statement_timestamp() + retained_for, 
            earlier_follow_ups = CASE WHEN follow_up IS NOT NULL THEN earlier_follow_ups || follow_up END,
            follow_up = CASE WHEN follow_up_payload IS NOT NULL THEN (cordon.put_task(
                nextval('cordon.task_id'), follow_up_queue, follow_up_kind, follow_up_priority, follow_up_payload,
                statement_timestamp(), key => NULL, aliases => NULL, hold => NULL, on_duplicate => NULL,
                flow_key => follow_up_flow_key, trace => NULL)).id END
        WHERE id = spent;
        ended := ended + 1;
    END LOOP;
    RETURN ended;
END $$;

-- A row for each step and wait that a task has reached. The row with an empty name has what counts once the task succeeds.
CREATE TABLE cordon.step (
    task_id     bigint      NOT NULL,
    started_at  timestamptz NOT NULL,
    ended_at    timestamptz,
    due_at      timestamptz,           -- the end of a sleep, or the timeout of a wait for signals
    child_id    bigint,                -- the child that ended a wait for any
    number      integer     NOT NULL,  -- its place among the task's steps
    name        text        COLLATE "C" NOT NULL,
    type        text        NOT NULL,  -- a StepStatus.Type, in lower case
    state       text        NOT NULL,  -- a StepStatus.State. A task has at most one row that is waiting.
    signals     text[],                -- the names that it waits for
    signal      text,                  -- the one that came, whose value it has
    children_of text        COLLATE "C",  -- the step whose children it waits for
    counts      jsonb,                 -- what it adds to the counts of the task's batch
    value       bytea,
    PRIMARY KEY (task_id, name)
);

-- The signals that tasks have not read yet.
CREATE TABLE cordon.signal (
    task_id bigint NOT NULL,
    id      bigint GENERATED ALWAYS AS IDENTITY,
    sent_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    name    text   NOT NULL,
    value   bytea  NOT NULL,
    PRIMARY KEY (task_id, id)
);

-- The tasks whose waits may be over. Whoever sends a signal or ends a child adds a row, because the task may begin to wait before
-- that commits. Rows are never updated, so that no writer waits for another.
CREATE TABLE cordon.wakeup (
    task_id bigint NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.wakeup REPLICA IDENTITY FULL;
CREATE INDEX wakeup_by_task ON cordon.wakeup (task_id);

-- Saves steps of a worker's runs, each of a different task, and returns the tasks whose runs passed the fence. With `may_wait`
-- there is one step, and it fails as `fence` does. Without, it leaves out the runs that lock_runs does.
CREATE FUNCTION cordon.save_steps(
    worker bigint, ids bigint[], claims bigint[], names text[], numbers integer[], states text[], took_micros bigint[],
    step_values bytea[], step_counts text[], may_wait boolean
) RETURNS bigint[] LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    owned bigint[] := ids;
    saved timestamptz := clock_timestamp();
    counted integer;
BEGIN
    IF may_wait THEN
        PERFORM cordon.fence(worker, ids[1], claims[1]);
    ELSE
        owned := cordon.lock_runs(worker, ids, claims);
    END IF;
    WITH written AS (
        INSERT INTO cordon.step AS old (task_id, name, number, type, state, started_at, ended_at, counts, value)
        SELECT id, names[n], numbers[n], 'work', states[n], saved - took_micros[n] * interval '1 microsecond',
               CASE WHEN states[n] <> 'running' THEN saved END, step_counts[n]::jsonb, step_values[n]
        FROM unnest(owned) id, array_position(ids, id) n
        ON CONFLICT (task_id, name) DO UPDATE
        SET (type, state, started_at, ended_at, counts, value) =
            (excluded.type, excluded.state, excluded.started_at, excluded.ended_at, excluded.counts, excluded.value)
        WHERE old.state <> 'done' OR old.name = ''
        RETURNING task_id, name, counts
    )
    SELECT count(cordon.add_counts(task_id, counts)::text) INTO counted FROM written WHERE counts IS NOT NULL AND name <> '';
    RETURN owned;
END $$;

-- Returns what ends a wait before its time: the id of a signal or a child, or 0 for all children. It is null if nothing does.
CREATE FUNCTION cordon.awaited(wait cordon.step) RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN
    CASE wait.type
    WHEN 'signal' THEN
        RETURN (SELECT id FROM cordon.signal WHERE task_id = wait.task_id AND name = ANY (wait.signals) AND sent_at <= wait.due_at
                ORDER BY id LIMIT 1);
    WHEN 'all_children' THEN
        -- The newest child is the likeliest to be unfinished, so this seldom reads more than one.
        RETURN CASE WHEN NOT EXISTS (
            SELECT FROM (SELECT task_id FROM cordon.child WHERE parent_id = wait.task_id AND step = wait.children_of
                         ORDER BY task_id + 0 DESC OFFSET 0) c
            WHERE EXISTS (SELECT FROM cordon.place WHERE task_id = c.task_id AND NOT finished OFFSET 0)) THEN 0 END;
    WHEN 'any_child' THEN
        IF wait.child_id IS NOT NULL THEN
            RETURN (SELECT task_id FROM cordon.child_status WHERE task_id = wait.child_id AND finished);
        END IF;
        RETURN (SELECT task_id FROM cordon.child_status
                WHERE parent_id = wait.task_id AND step = wait.children_of AND finished AND task_id NOT IN (
                    SELECT child_id FROM cordon.step WHERE task_id = wait.task_id AND children_of = wait.children_of AND child_id > 0)
                ORDER BY ended_at NULLS FIRST, task_id LIMIT 1);
    ELSE
        RETURN NULL;
    END CASE;
END $$;

-- Ends a run's wait if it is over, and otherwise stores it as what the task waits for. It returns the step, and fails as `fence` does.
-- A wait for children that is done begins again if one of those children has been retried.
CREATE FUNCTION cordon.await(
    worker bigint, task bigint, claim bigint, wait_name text, wait_number integer, wait_type text, timeout interval,
    wanted text[], of_step text
) RETURNS cordon.step LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    wait    cordon.step;
    reached timestamptz := clock_timestamp();
    ended_by bigint;
BEGIN
    PERFORM cordon.fence(worker, task, claim);
    SELECT * INTO wait FROM cordon.step WHERE task_id = task AND name = wait_name AND type = wait_type;
    IF wait.state = 'done' AND (of_step IS NULL OR cordon.awaited(wait) IS NOT NULL) THEN
        RETURN wait;
    END IF;
    wait := ROW(task, coalesce(wait.started_at, reached), NULL, coalesce(wait.due_at, reached + timeout), wait.child_id, wait_number,
                wait_name, wait_type, 'waiting', wanted, NULL, of_step, NULL, NULL);
    ended_by := cordon.awaited(wait);
    IF ended_by IS NOT NULL OR wait.due_at <= reached THEN
        wait.state := 'done';
        wait.ended_at := reached;
        IF wait_type = 'signal' THEN
            DELETE FROM cordon.signal WHERE task_id = task AND id = ended_by RETURNING name, value INTO wait.signal, wait.value;
        ELSIF wait_type = 'any_child' THEN
            wait.child_id := ended_by;
        END IF;
    ELSE
        UPDATE cordon.step SET state = 'interrupted' WHERE task_id = task AND state = 'waiting' AND name <> wait_name;
    END IF;
    DELETE FROM cordon.step WHERE task_id = task AND name = wait_name;
    INSERT INTO cordon.step SELECT wait.*;
    RETURN wait;
END $$;

-- Makes those of the given tasks ready whose waits are over, and returns how many. It skips a task that is locked or does not wait
-- yet, and does nothing in a transaction with an old snapshot. Their rows in `wakeup` then stay for settle_wakeups.
CREATE FUNCTION cordon.resume(ids bigint[]) RETURNS integer LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    locked bigint[];
BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RETURN 0;
    END IF;
    locked := ARRAY(SELECT task_id FROM cordon.waiting WHERE task_id = ANY (ids) AND reason = 'wait' FOR UPDATE SKIP LOCKED);
    IF locked = '{}' THEN
        RETURN 0;
    END IF;
    -- The wakeups go first, so that the next statement sees the cause of each.
    DELETE FROM cordon.wakeup WHERE ctid = ANY (ARRAY(SELECT ctid FROM cordon.wakeup WHERE task_id = ANY (locked) FOR UPDATE SKIP LOCKED));
    WITH resumed AS (
        UPDATE cordon.waiting w SET run_at = least(run_at, now()), reason = 'delay' WHERE task_id = ANY (locked) AND NOT EXISTS (
            SELECT FROM cordon.step s WHERE task_id = w.task_id AND CASE WHEN state = 'waiting' THEN cordon.awaited(s) IS NULL END OFFSET 0)
        RETURNING task_id, parked
    )
    SELECT ARRAY(SELECT task_id FROM resumed WHERE NOT parked) INTO locked;
    RETURN cordon.make_ready(locked);
END $$;

-- Resumes the tasks of up to `most` wakeups, and returns how many it resumed and how many wakeups it is done with. A task that
-- neither waits nor runs needs none, since its next run looks for itself.
CREATE FUNCTION cordon.settle_wakeups(most integer, OUT resumed integer, OUT settled integer) LANGUAGE plpgsql AS $$
DECLARE
    ids bigint[] := ARRAY(SELECT DISTINCT task_id FROM (
        SELECT task_id FROM cordon.wakeup w
        WHERE task_id > 0 AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = w.task_id OFFSET 0) LIMIT most) page);
BEGIN
    resumed := cordon.resume(ids);
    DELETE FROM cordon.wakeup WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM cordon.wakeup w WHERE task_id = ANY (ids)
        AND NOT EXISTS (SELECT FROM cordon.place WHERE task_id = w.task_id AND NOT finished AND (state = 'running' OR reason = 'wait') OFFSET 0)
        FOR UPDATE SKIP LOCKED));
    -- A task may have been deleted before a signal or a child's result for it committed.
    PERFORM cordon.forget_work(ARRAY(SELECT gone FROM unnest(ids) gone WHERE NOT EXISTS (SELECT FROM cordon.task WHERE id = gone OFFSET 0)));
    settled := (SELECT count(*) FROM unnest(ids) id WHERE NOT EXISTS (SELECT FROM cordon.wakeup WHERE task_id = id OFFSET 0));
END $$;

-- Stores a signal, and ends the task's wait for it. It returns false if the task is gone, has succeeded or was cancelled, and null
-- if the task has too many unread signals, since an error would abort the caller's transaction.
CREATE FUNCTION cordon.put_signal(task bigint, signal_name text, signal_value bytea, wake boolean) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$ BEGIN
    IF NOT EXISTS (SELECT FROM cordon.place WHERE task_id = task AND state NOT IN ('succeeded', 'cancelled')) THEN
        RETURN false;
    ELSIF (SELECT count(*) FROM cordon.signal WHERE task_id = task) >= 1000 THEN
        RETURN NULL;
    END IF;
    INSERT INTO cordon.signal (task_id, name, value) VALUES (task, signal_name, signal_value);
    INSERT INTO cordon.wakeup (task_id) VALUES (task);
    IF cordon.resume(ARRAY[task]) > 0 AND wake THEN
        PERFORM cordon.wake();
    END IF;
    RETURN true;
END $$;

-- Deletes a task's step and all later ones or, for null, all its steps. What they counted is taken back, and a checkpoint that was
-- saved since that step began is deleted.
-- It marks the children of those steps as cancelled, and returns what cancel_trees does. The caller has locked the task.
CREATE FUNCTION cordon.forget_steps(task bigint, from_step text) RETURNS bigint[]
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    first record;
    names text[];
    roots bigint[];
BEGIN
    SELECT number, started_at INTO first FROM cordon.step WHERE task_id = task AND name = from_step;
    IF from_step IS NOT NULL AND NOT FOUND THEN
        RETURN '{}';
    END IF;
    DELETE FROM cordon.checkpoint WHERE task_id = task AND changed_at >= first.started_at;
    PERFORM cordon.add_counts(task, cordon.sum_counts(array_agg(jsonb_build_object(key, 0 - amount::numeric))))
    FROM cordon.step, jsonb_each(counts) AS counted (key, amount) WHERE task_id = task AND number >= coalesce(first.number, 0) AND name <> '';
    WITH forgotten AS (DELETE FROM cordon.step WHERE task_id = task AND number >= coalesce(first.number, 0) RETURNING name)
    SELECT array_agg(name) INTO names FROM forgotten;
    WITH unlinked AS (DELETE FROM cordon.child WHERE parent_id = task AND step = ANY (names) RETURNING task_id)
    SELECT array_agg(task_id) INTO roots FROM unlinked;
    DELETE FROM cordon.child_result WHERE parent_id = task AND task_id = ANY (roots);
    RETURN cordon.cancel_trees(roots);
END $$;

-- Links each child to the step that started it. The row is deleted with the parent, and so outlasts the child.
CREATE TABLE cordon.child (
    task_id   bigint PRIMARY KEY,
    parent_id bigint NOT NULL,
    step      text   COLLATE "C" NOT NULL,
    kind      text   COLLATE "C" NOT NULL
);
-- Lists the children of a task, and of one of its steps.
CREATE INDEX child_by_parent ON cordon.child (parent_id, step, (task_id + 0));

-- The children that have succeeded, with copies of their results, which retention therefore cannot take from a parent. It is apart
-- from `child`, so that a success never waits for a transaction that is deleting the parent.
CREATE TABLE cordon.child_result (
    parent_id bigint      NOT NULL,
    task_id   bigint      NOT NULL,
    ended_at  timestamptz NOT NULL,
    result    bytea,
    PRIMARY KEY (parent_id, task_id)
);

-- Each child as its parent sees it. One that was deleted without having succeeded counts as cancelled.
CREATE VIEW cordon.child_status AS
SELECT c.parent_id, c.step, c.task_id, c.kind, coalesce(r.state, p.state, 'cancelled') AS state, p.finished IS NOT FALSE AS finished,
       coalesce(r.ended_at, p.ended_at) AS ended_at, r.result
FROM cordon.child c
LEFT JOIN LATERAL (
    SELECT 'succeeded' AS state, ended_at, result FROM cordon.child_result WHERE parent_id = c.parent_id AND task_id = c.task_id OFFSET 0
) r ON true
LEFT JOIN LATERAL (SELECT state, finished, ended_at FROM cordon.place WHERE task_id = c.task_id AND r.state IS NULL OFFSET 0) p ON true;

-- Stores a step that starts children, and tells whether it is new. If so, the caller enqueues and links them in this transaction.
CREATE FUNCTION cordon.begin_children(worker bigint, task bigint, claim bigint, step_name text, step_number integer) RETURNS boolean
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM cordon.fence(worker, task, claim);
    DELETE FROM cordon.step WHERE task_id = task AND name = step_name AND state <> 'done';
    INSERT INTO cordon.step (task_id, name, number, type, state, started_at, ended_at)
    VALUES (task, step_name, step_number, 'children', 'done', clock_timestamp(), clock_timestamp()) ON CONFLICT DO NOTHING;
    RETURN FOUND;
END $$;

-- Ends the waits that were for the given tasks, which have just ended or been deleted. Returns how many parents became ready.
CREATE FUNCTION cordon.wake_parents(ids bigint[]) RETURNS integer LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    parents bigint[] := ARRAY(SELECT DISTINCT parent_id FROM cordon.child WHERE task_id = ANY (ids));
BEGIN
    IF parents = '{}' THEN
        RETURN 0;
    END IF;
    INSERT INTO cordon.wakeup (task_id) SELECT unnest(parents);
    RETURN cordon.resume(parents);
END $$;

-- Marks the given tasks and all their descendants as cancelled, if they are unfinished, and returns those that it marked. It locks
-- none. Workers complete the cancellations that the caller does not. It leaves out the descendants of a task that has succeeded,
-- since retention may have deleted their links.
CREATE FUNCTION cordon.cancel_trees(roots bigint[]) RETURNS bigint[] LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    marked bigint[] := ARRAY(
        WITH RECURSIVE tree AS (
            SELECT unnest(roots) AS id
            UNION
            SELECT c.task_id FROM tree, LATERAL (SELECT task_id FROM cordon.child WHERE parent_id = tree.id OFFSET 0) c
            WHERE NOT EXISTS (SELECT FROM cordon.ended WHERE task_id = tree.id AND state = 'succeeded' OFFSET 0)

        )
        SELECT id FROM tree WHERE (SELECT NOT finished AND NOT cancelled FROM cordon.place WHERE task_id = id) ORDER BY id);
BEGIN
    INSERT INTO cordon.cancellation (task_id) SELECT unnest(marked);
    INSERT INTO cordon.event (task_id, type, message) SELECT unnest(marked), 'cancelled', 'Cancelled, since the task that caused it no longer needs it.';
    RETURN marked;
END $$;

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

-- The changes that workers have yet to complete:
--   * a null for each row of batch_cancellation, and for each wakeup of a task that does not run;
--   * each task that does not run, and whose deadline has passed;
--   * each replaced task that no longer runs, whose replacement is to be unparked;
--   * each task whose stuck run has ended, which is to be unparked;
--   * each task that was cancelled while it ran, but went back to waiting, or failed for good, before that committed.
CREATE VIEW cordon.unsettled AS
SELECT NULL::bigint AS task_id FROM cordon.batch_cancellation WHERE batch_id > 0
UNION ALL
SELECT NULL FROM cordon.wakeup w WHERE task_id > 0 AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = w.task_id OFFSET 0)
UNION ALL
SELECT task_id FROM cordon.deadline d WHERE at <= now() AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = d.task_id OFFSET 0)
UNION ALL
SELECT replaced_id FROM cordon.replacement r
WHERE NOT EXISTS (SELECT FROM cordon.running WHERE task_id = r.replaced_id OFFSET 0)
  AND NOT EXISTS (SELECT FROM cordon.stuck_run WHERE task_id = r.replaced_id OFFSET 0)
UNION ALL
SELECT task_id FROM cordon.stuck_run s
WHERE task_id > 0 AND worker_id IS NULL AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = s.task_id OFFSET 0)
UNION ALL
SELECT task_id FROM cordon.cancellation c
WHERE (SELECT state FROM cordon.place WHERE task_id = c.task_id) NOT IN ('running', 'succeeded', 'cancelled');

-- Deletes the steps, signals, deadlines and links of tasks. Checking the range of ids first usually avoids a lookup for each task.
CREATE FUNCTION cordon.forget_work(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    first_id bigint := (SELECT min(id) FROM unnest(ids) id);
    last_id  bigint := (SELECT max(id) FROM unnest(ids) id);
BEGIN
    IF EXISTS (SELECT FROM cordon.step WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM cordon.signal WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM cordon.child_result WHERE parent_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM cordon.deadline WHERE task_id BETWEEN first_id AND last_id)
        OR EXISTS (SELECT FROM cordon.clean_up WHERE task_id BETWEEN first_id AND last_id)
    THEN
        DELETE FROM cordon.step WHERE task_id = ANY (ids);
        DELETE FROM cordon.signal WHERE task_id = ANY (ids);
        DELETE FROM cordon.child WHERE parent_id = ANY (ids);
        DELETE FROM cordon.child_result WHERE parent_id = ANY (ids);
        DELETE FROM cordon.deadline WHERE task_id = ANY (ids);
        DELETE FROM cordon.clean_up WHERE task_id = ANY (ids);
    END IF;
END $$;

-- Deletes tasks, and every row that refers to them. The caller has deleted their rows in the state tables.
CREATE OR REPLACE FUNCTION cordon.forget(ids bigint[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    DELETE FROM cordon.task_key WHERE task_id = ANY (ids);
    DELETE FROM cordon.event WHERE task_id = ANY (ids);
    DELETE FROM cordon.checkpoint WHERE task_id = ANY (ids);
    DELETE FROM cordon.progress WHERE task_id = ANY (ids);
    PERFORM cordon.forget_work(ids);
    IF (SELECT max(task_id) FROM cordon.member) >= ANY (ids) THEN
        DELETE FROM cordon.member WHERE task_id = ANY (ids);
    END IF;
    DELETE FROM cordon.task WHERE id = ANY (ids);
END $$;

-- Enqueues a task in the caller's transaction and returns its id or, for a duplicate, the id of the task that has its key.
-- The payload limit and the default queue are those of the kind, once a worker has stored them.
CREATE OR REPLACE FUNCTION cordon.enqueue(
    kind       text,
    payload    text,
    queue      text        DEFAULT NULL,
    priority   integer     DEFAULT 0,
    run_at     timestamptz DEFAULT NULL,
    unique_key text        DEFAULT NULL,
    held_after_end interval DEFAULT '0',
    on_duplicate   text     DEFAULT 'keep',
    flow_key       text     DEFAULT NULL,
    batch          text     DEFAULT NULL,
    deadline       timestamptz DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    put     record;
    stored  record;
    cap     integer;
    problem text;
BEGIN
    SELECT k.queue, k.names, k.max_payload_bytes, k.max_running_per_key, k.key_rate_starts, k.key_order
    INTO stored FROM cordon.kind k WHERE k.name = enqueue.kind;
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
        WHEN batch IS NOT NULL AND NOT cordon.hold_batch(batch) THEN format(
            'Batch %s does not exist, has ended or was cancelled, so nothing was enqueued.', to_json(left(batch, 60)))
    END;
    IF problem IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = problem;
    END IF;

    put := cordon.put_task(
        nextval('cordon.task_id'), queue, kind, priority::smallint, convert_to(payload, 'UTF8'), run_at,
        unique_key, coalesce(stored.names, ARRAY[kind]), extract(epoch FROM held_after_end) * interval '1 second',
        on_duplicate, flow_key, NULL);
    IF deadline IS NOT NULL THEN
        PERFORM cordon.set_deadlines(ARRAY[put.id], ARRAY[put.outcome], ARRAY[deadline]);
    END IF;
    IF batch IS NOT NULL AND put.outcome = 0 THEN
        PERFORM cordon.join_batch(batch, ARRAY[put.id]);
    END IF;
    IF on_duplicate <> 'keep' AND put.outcome <> 1 THEN
        PERFORM cordon.share_replacement(put.id, put.outcome, batch);
    END IF;
    IF run_at <= statement_timestamp() THEN
        PERFORM cordon.wake();
    END IF;
    RETURN put.id;
END $$;

-- The same for json and jsonb payloads, since PostgreSQL does not cast them to text implicitly.
CREATE OR REPLACE FUNCTION cordon.enqueue(
    kind text, payload json,
    queue text DEFAULT NULL, priority integer DEFAULT 0, run_at timestamptz DEFAULT NULL, unique_key text DEFAULT NULL,
    held_after_end interval DEFAULT '0', on_duplicate text DEFAULT 'keep', flow_key text DEFAULT NULL, batch text DEFAULT NULL,
    deadline timestamptz DEFAULT NULL
) RETURNS bigint LANGUAGE sql
RETURN cordon.enqueue(kind, payload::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch, deadline);

CREATE OR REPLACE FUNCTION cordon.enqueue(
    kind text, payload jsonb,
    queue text DEFAULT NULL, priority integer DEFAULT 0, run_at timestamptz DEFAULT NULL, unique_key text DEFAULT NULL,
    held_after_end interval DEFAULT '0', on_duplicate text DEFAULT 'keep', flow_key text DEFAULT NULL, batch text DEFAULT NULL,
    deadline timestamptz DEFAULT NULL
) RETURNS bigint LANGUAGE sql
RETURN cordon.enqueue(kind, payload::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch, deadline);

-- Sends a signal in the caller's transaction. Returns false if the task has succeeded, was cancelled or does not exist.
CREATE FUNCTION cordon.signal(task_id bigint, name text, value text) RETURNS boolean LANGUAGE plpgsql AS $$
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
    stored := cordon.put_signal(task_id, name, convert_to(value, 'UTF8'), true);
    IF stored IS NULL THEN
        RAISE program_limit_exceeded USING MESSAGE = format(
            'Task %s has 1000 signals that it has not read, which is the limit. Check that its handler awaits them by these names.', task_id);
    END IF;
    RETURN stored;
END $$;

-- The same for json and jsonb values.
CREATE FUNCTION cordon.signal(task_id bigint, name text, value json) RETURNS boolean LANGUAGE sql
RETURN cordon.signal(task_id, name, value::text);

CREATE FUNCTION cordon.signal(task_id bigint, name text, value jsonb) RETURNS boolean LANGUAGE sql
RETURN cordon.signal(task_id, name, value::text);

-- Every stored task. With a filter on NOT finished, the finished tasks are not read.
CREATE OR REPLACE VIEW cordon.tasks AS
SELECT p.task_id AS id, t.queue, t.kind, p.state, p.finished, t.priority, p.attempts, p.interruptions, p.lane = 'alone' AS suspect,
       t.created_at, p.run_at, p.ended_at, t.payload_bytes, t.unique_key,
       (SELECT name FROM cordon.worker WHERE id = p.worker_id) AS worker,
       (SELECT claimed_at FROM cordon.running WHERE task_id = t.id AND p.state = 'running') AS running_since,
       (SELECT message FROM cordon.event e WHERE e.task_id = t.id AND e.type IN ('failed', 'timed_out')
        ORDER BY e.id DESC LIMIT 1) AS last_error,
       p.outcome_unknown, t.schedule, t.fire_time, t.flow_key,
       (SELECT name FROM cordon.batch WHERE id = (SELECT batch_id FROM cordon.member WHERE task_id = t.id)) AS batch,
       (SELECT done FROM cordon.progress WHERE task_id = t.id AND p.state <> 'succeeded') AS progress_done,
       (SELECT total FROM cordon.progress WHERE task_id = t.id AND p.state <> 'succeeded') AS progress_total,
       coalesce((p.trouble ->> 'snoozes')::integer, 0) AS snoozes,
       (SELECT name FROM cordon.step WHERE task_id = t.id AND state = 'waiting' AND p.reason = 'wait' AND p.state = 'delayed') AS waiting_at,
       (SELECT parent_id FROM cordon.child WHERE task_id = t.id) AS parent,
       (SELECT at FROM cordon.deadline WHERE task_id = t.id AND NOT p.finished) AS deadline
FROM cordon.place p JOIN cordon.task t ON t.id = p.task_id;

-- Every step and wait of a stored task. Work that was running in a run that is over was interrupted.
CREATE VIEW cordon.steps AS
SELECT task_id, number, name, type,
       CASE WHEN state = 'running' AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = s.task_id AND claimed_at <= started_at)
              OR state = 'waiting' AND NOT EXISTS (SELECT FROM cordon.place WHERE task_id = s.task_id AND NOT finished)
            THEN 'interrupted' ELSE state END AS state,
       started_at, ended_at, due_at, coalesce(signals, '{}') AS signals, signal AS received, coalesce(length(value), 0) AS value_bytes
FROM cordon.step s WHERE name <> '';

-- Every batch within its retention. It is stuck if all its unfinished tasks are quarantined or blocked, or if its follow-up is
-- blocked. See is_held_up.
CREATE OR REPLACE VIEW cordon.batches AS
SELECT id, name, created_at, cancelled_at, ended_at, t.total, t.succeeded, t.failed, t.cancelled, quarantined,
       CASE WHEN ended_at IS NOT NULL THEN follow_up IS NOT NULL AND cordon.is_held_up(follow_up)
            WHEN unfinished = 0 THEN false
            ELSE unfinished = quarantined OR cordon.are_held_up(id, unfinished - quarantined) END AS stuck,
       follow_up, coalesce(cordon.sum_counts(t.counts || b.counts), '{}') AS counts

FROM cordon.batch b, LATERAL (
    SELECT b.total + coalesce(sum(total), 0)::bigint AS total, b.succeeded + coalesce(sum(succeeded), 0)::bigint AS succeeded,
           b.failed + coalesce(sum(failed), 0)::bigint AS failed, b.cancelled + coalesce(sum(cancelled), 0)::bigint AS cancelled,
           array_agg(counts) FILTER (WHERE counts IS NOT NULL) AS counts

    FROM cordon.tally WHERE batch_id = b.id AND b.ended_at IS NULL
) t, LATERAL (
    SELECT t.total - t.succeeded - t.failed - t.cancelled AS unfinished, count(*) AS quarantined
    FROM cordon.waiting w WHERE b.ended_at IS NULL AND reason = 'quarantine' AND run_at > now()
    AND b.id = (SELECT batch_id FROM cordon.member WHERE task_id = w.task_id)
) rest;
CREATE INDEX batch_by_earlier_follow_up ON cordon.batch USING gin (earlier_follow_ups) WHERE earlier_follow_ups IS NOT NULL;

-- Adds to the named counts of a task's batch, if it has one.
CREATE FUNCTION cordon.add_counts(task bigint, amounts jsonb) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled, counts)
    SELECT batch_id, 0, 0, 0, 0, amounts FROM cordon.member WHERE task_id = task AND amounts IS NOT NULL;
END $$;

-- Returns a task's steps, without its result. As a function it keeps its plan on any connection.
CREATE FUNCTION cordon.steps_of(task bigint) RETURNS SETOF cordon.step LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$ BEGIN
    RETURN QUERY SELECT * FROM cordon.step WHERE task_id = task AND name <> '';
END $$;
-- Finds the clean-ups for which retention keeps a task.
CREATE INDEX clean_up_by_task ON cordon.clean_up (of_task);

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

-- Saves the results of runs whose successes their worker records next. 
CREATE FUNCTION cordon.save_results(worker bigint, ids bigint[], claims bigint[], results bytea[], result_counts text[]) RETURNS void
LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO cordon.step (task_id, name, number, type, state, started_at, ended_at, counts, value)
    SELECT id, '', 2147483647, 'work', 'done', now(), now(), counts::jsonb, result
    FROM unnest(ids, claims, results, result_counts) AS ended (id, claim_number, result, counts)
    WHERE EXISTS (SELECT FROM cordon.running WHERE task_id = id AND worker_id = worker AND claim = claim_number FOR KEY SHARE)
    ON CONFLICT (task_id, name) DO UPDATE SET counts = excluded.counts, value = excluded.value;
END $$;

-- The sums of ended runs. A worker inserts one row for each kind that it ran, every few seconds. Upkeep deletes old rows.
CREATE TABLE cordon.activity (
    first_at       timestamptz NOT NULL,  -- when the first run of the worker's report ended, of whatever kind
    last_at        timestamptz NOT NULL,  -- when its last did
    succeeded      bigint      NOT NULL,
    failed         bigint      NOT NULL,
    timed_out      bigint      NOT NULL,
    deferred       bigint      NOT NULL,
    stopped        bigint      NOT NULL,
    longest_micros bigint      NOT NULL,
    kind           text        COLLATE "C" NOT NULL,
    buckets        smallint[]  NOT NULL,  -- the buckets of RunTimeHistogram that have runs
    bucket_runs    integer[]   NOT NULL   -- how many each has
) WITH (vacuum_truncate = false);
ALTER TABLE cordon.activity REPLICA IDENTITY FULL;
-- Finds the recent rows of a kind.
CREATE INDEX activity_by_kind ON cordon.activity (kind, last_at);
-- Finds the rows to delete.
CREATE INDEX activity_by_age ON cordon.activity (last_at);


-- 12. Nodes of release 0.1.0 ----------------------------------------------------------------------

-- Release 0.1.0 checks the version only when a publisher starts. These are the functions that it calls and version 2 has changed.
-- They tell a node that is still running why its call fails.
DO $$
DECLARE
    signature text;
BEGIN
    FOREACH signature IN ARRAY ARRAY[
        'put_tasks(text[], text[], smallint[], bytea[], timestamptz[], text[], text[], interval[], text[], text[], text[], text[],
            boolean, boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text)',
        'declare_schedule(text, text, interval, text, text, interval, integer, text, text, smallint, text, bytea) RETURNS boolean',
        'recent_deaths(text, timestamptz) RETURNS integer',
        'succeed(bigint, bigint[], OUT passed integer, OUT queues text[], OUT kinds text[])',
        'fence(bigint, bigint) RETURNS void']
    LOOP
        EXECUTE format('CREATE FUNCTION cordon.%s LANGUAGE plpgsql AS %L', signature,
            'BEGIN RAISE ''The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon''; END');
    END LOOP;
END $$;


INSERT INTO cordon.schema_version (version, usable_from) VALUES (2, 2);

-- Restores the role. The setting is empty if a JDBC driver in auto-commit mode has committed part of a long script.
DO $$ BEGIN
    PERFORM set_config('role', role, true) FROM current_setting('cordon_upgrade.role') role WHERE role <> '';
END $$;
