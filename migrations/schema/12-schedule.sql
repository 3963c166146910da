-- Schedules, and the changes to them that are not yet applied. A tick is a task that a schedule has made.

-- A schedule fires only while it has no unfinished tick, so its runs never overlap.
CREATE TABLE cordon.schedule (
    name           text        COLLATE "C" PRIMARY KEY,
    timing         text        NOT NULL,
    period         interval,                            -- for the timings interval and delay
    cron           text,                                -- with zone, for the timing calendar
    zone           text,
    spread         interval    NOT NULL,
    catch_up       integer     NOT NULL,                -- how many missed times still fire
    -- The task that it makes.
    queue          text        COLLATE "C" NOT NULL,
    kind           text        COLLATE "C" NOT NULL,
    priority       smallint    NOT NULL,
    flow_key       text,
    payload        bytea       NOT NULL,
    -- Its state.
    paused         boolean     NOT NULL DEFAULT false,
    removed        boolean     NOT NULL DEFAULT false,  -- the row stays until its tick has ended
    revised        boolean     NOT NULL DEFAULT false,  -- the task above has changed, and its tick is not yet updated
    task_id        bigint,                              -- its unfinished tick
    next_at        timestamptz,
    triggered_at   timestamptz,                         -- when an extra run was requested
    due_at         timestamptz GENERATED ALWAYS AS (
        CASE WHEN task_id IS NULL AND NOT removed THEN least(CASE WHEN NOT paused THEN next_at END, triggered_at) END
    ) STORED,
    -- When next_at was computed. If this is in the future, the clock has been set back. It is null if the schedule was stored
    -- by a JVM that could not read its timing. next_at is then due at once, so that another JVM computes it.
    timed_at       timestamptz DEFAULT now(),
    while_open     boolean     NOT NULL DEFAULT false,  -- it fires only while it has an unexpired row in schedule_lease
    last_fire_time timestamptz,
    last_ended_at  timestamptz,
    -- The counters that the next tick inherits from one that ended without success.
    lane           text        COLLATE "C" NOT NULL DEFAULT 'backlog',
    suspicion      double precision NOT NULL DEFAULT 0,
    interruptions  integer     NOT NULL DEFAULT 0,
    cools_until    timestamptz,                         -- the next tick is quarantined until then
    trouble        jsonb,
    CONSTRAINT schedule_timing_known CHECK (timing IN ('interval', 'delay', 'calendar'))
);
-- Finds the schedules that fire next, among the kinds and queues of one worker.
CREATE INDEX schedule_by_time ON cordon.schedule (kind, queue, due_at) WHERE due_at IS NOT NULL;
-- Finds the schedule of a task that ends.
CREATE UNIQUE INDEX schedule_by_tick ON cordon.schedule (task_id) WHERE task_id IS NOT NULL;
-- Finds the few removed schedules that upkeep has yet to delete.
CREATE INDEX schedule_removed ON cordon.schedule (removed) WHERE removed;
-- Detects that the clock was set back.
CREATE INDEX schedule_by_timing ON cordon.schedule (timed_at);
-- Lists the schedules that may be orphaned.
CREATE INDEX schedule_leased ON cordon.schedule (name) WHERE while_open;

-- The changes to schedules that are not yet applied. A publisher's transaction may stay open for long, so it writes here and
-- locks nothing that a worker needs. After its commit, the next worker or operator applies the changes in the order of their
-- ids. Only a row with the action 'declare' has values in the columns of a schedule.
CREATE TABLE cordon.declaration (
    name       text    COLLATE "C" NOT NULL,
    id         bigint  GENERATED ALWAYS AS IDENTITY,
    action     text    NOT NULL DEFAULT 'declare',
    timing     text,
    period     interval,
    cron       text,
    zone       text,
    spread     interval,
    catch_up   integer,
    queue      text    COLLATE "C",
    kind       text    COLLATE "C",
    priority   smallint,
    flow_key   text,
    payload    bytea,
    while_open boolean NOT NULL DEFAULT false,
    PRIMARY KEY (name, id),
    CONSTRAINT declaration_action_known CHECK (action IN ('declare', 'pause', 'resume', 'trigger', 'delete'))
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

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

-- Lets the schedules of ticks that have ended fire again, and resets their counters.
CREATE FUNCTION cordon.end_ticks(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    UPDATE cordon.schedule
    SET task_id = NULL, revised = false, last_ended_at = statement_timestamp(),
        next_at = CASE timing WHEN 'delay' THEN statement_timestamp() + period ELSE next_at END,
        timed_at = CASE timing WHEN 'delay' THEN statement_timestamp() ELSE timed_at END,
        lane = 'backlog', suspicion = 0, interruptions = 0, cools_until = NULL, trouble = NULL
    WHERE task_id = ANY (ids);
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
