-- Cordon's schema, version 1, for PostgreSQL 14 and later. It needs no extension and no superuser.
--
-- Run it in one transaction:  psql --single-transaction --file V1__initial_schema.sql
-- For another schema, replace the schema's name wherever it stands as a word in lower case.
-- This file is released, and so never changes. Each later change is a file of its own.
--
-- Only section 11 is public. All else may change in any release, so do not read, write or depend on it.
--
--    1. The schema and its version     schema_version
--    2. Tasks                          task; its place in ready, waiting, running or ended; what hangs on it
--    3. Schedules, pauses and rates    schedule, declaration, pause, rate
--    4. Batches                        batch, member, tally
--    5. Kinds, workers and deaths      kind, worker, death, death_task, uptime
--    6. Private views                  place, free_kind, blocked_flow
--    7. Functions that enqueue
--    8. Functions that choose and hold back
--    9. Functions that end tasks and batches
--   10. Functions that fence runs and count deaths
--   11. The public interface           the function enqueue; the views tasks, schedules, batches and deaths
--
-- A task's life:   enqueue --> waiting --> ready --> running --> ended --> deleted after its retention
--                                 ^                     |
--                                 +---------------------+   a retry, an interruption or a quarantine
--
-- Throughout:
--   * Nothing that each task passes through has a foreign key or a trigger, and only `waiting` has checks. Every task would
--     pay for them. Rows that belong together are written in one transaction, and the function forget removes them.
--   * Names are COLLATE "C", so that they compare quickly and no change of locale can corrupt an index.
--   * Times come from this server's clock. Intervals hold hours and less, never days, whose length depends on the zone.
--   * Tables that turn over quickly are vacuumed after few dead rows, and never truncated, which takes an exclusive lock.
--   * Tables swing between empty and huge faster than their statistics follow, so each statement is written for one index.
--     An index on `task_id + 0` cannot be mistaken for a way to look ids up. Functions that applications' connections call
--     turn sequential scans off for themselves, and with them JIT, which the resulting costs would set off.
--   * No function is SECURITY DEFINER, and none depends on the search path to find Cordon's objects.
--   * Advisory locks: one for each live worker, and short ones in enter_gate, in fence, to isolate and to migrate.


-- 1. The schema and its version -------------------------------------------------------------------

SET LOCAL lock_timeout = '10s';

-- Not IF NOT EXISTS, which needs the right to create schemas even when there is nothing to create.
DO $$ BEGIN
    IF to_regnamespace('cordon') IS NULL THEN
        CREATE SCHEMA cordon;
    END IF;
END $$;

-- A row for each file that has run. A library whose newest file is at least every usable_from can use this schema, even if
-- it has never heard of the later versions. Any other refuses to.
CREATE TABLE cordon.schema_version (
    version      integer     PRIMARY KEY,
    usable_from  integer     NOT NULL,
    installed_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO cordon.schema_version (version, usable_from) VALUES (1, 1);


-- 2. Tasks ----------------------------------------------------------------------------------------

-- Not an identity column, since a unique key or a schedule takes a task's id before its row is written.
CREATE SEQUENCE cordon.task_id AS bigint;

-- Hot indexes begin with this in place of names, since an integer is far cheaper to compare than text. No table stores it.
CREATE FUNCTION cordon.digest(queue text, kind text) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN hashtextextended(kind COLLATE "C", hashtextextended(queue COLLATE "C", 0));

-- The number that stands for a flow key: 0 for none, and otherwise one more than the first 60 bits of its SHA-256.
CREATE FUNCTION cordon.flow(key text) RETURNS bigint LANGUAGE sql STABLE
RETURN coalesce(('x' || left(encode(sha256(convert_to(key, 'UTF8')), 'hex'), 15))::bit(60)::bigint + 1, 0);

-- What orders a task that becomes ready now. Those with a key go by id alone, so that a retry keeps its place.
CREATE FUNCTION cordon.turn(flow bigint) RETURNS xid8 LANGUAGE sql STABLE
RETURN CASE flow WHEN 0 THEN pg_current_xact_id() ELSE '0' END;

-- What was enqueued. It is written once, unless its payload is replaced while it waits.
CREATE TABLE cordon.task (
    id            bigint      PRIMARY KEY,
    created_at    timestamptz NOT NULL,
    payload_bytes integer     NOT NULL,
    priority      smallint    NOT NULL,             -- higher goes first
    queue         text        COLLATE "C" NOT NULL,
    kind          text        COLLATE "C" NOT NULL,
    unique_key    text,                             -- with key_held_for, what a retry by hand takes again in task_key
    key_held_for  interval,
    schedule      text        COLLATE "C",          -- for a tick, which is a task that a schedule made
    fire_time     timestamptz,                      -- the time that a tick serves
    flow_key      text,
    trace         text,                             -- the publisher's tracing headers
    payload       bytea       NOT NULL              -- not jsonb, which refuses U+0000 and rewrites numbers
);
-- Lists a schedule's ticks.
CREATE INDEX task_by_schedule ON cordon.task (schedule) WHERE schedule IS NOT NULL;

-- Each task has a row in exactly one of the next four tables, its place. Whoever deletes that row moves the task, so it is
-- the only lock and the only fence that a task needs. The row repeats what claims and counts ask about, so that they never
-- read `task`, and carries the task's standing:
--   attempts       runs that ended in success, an exception or a timeout
--   interruptions  runs in a row that a worker's death cut off
--   lane           backlog; ahead of the backlog, once interrupted or handed back; or alone, as a suspect
--   trouble        null for a task that has had none, and otherwise
--                  {failures, quarantines, convicted, strikes: [{era, ageMillis, alone, accused, pardoned}]}

-- Due, and waiting for its turn. Ordering by the inserting transaction lets a claim resume from a cursor, and still find a
-- task that commits late. Rows are never updated, since claims delete them by ctid. After a restore on another server,
-- workers put the rows whose xid lies in that server's future at the front.
CREATE TABLE cordon.ready (
    task_id       bigint      PRIMARY KEY,
    xid           xid8        NOT NULL DEFAULT pg_current_xact_id(),
    flow          bigint      NOT NULL DEFAULT 0,
    run_at        timestamptz NOT NULL,
    payload_bytes integer     NOT NULL,
    attempts      integer     NOT NULL DEFAULT 0,
    priority      smallint    NOT NULL,
    queue         text        COLLATE "C" NOT NULL,
    kind          text        COLLATE "C" NOT NULL,
    trouble       jsonb
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- The order of claims: a line for each queue, kind and flow.
CREATE INDEX ready_in_line ON cordon.ready (cordon.digest(queue, kind), flow, (0 - priority), xid, (task_id + 0));

-- Not due yet, interrupted or handed back. The backlog lane is promoted to ready; the other two are claimed from here.
CREATE TABLE cordon.waiting (
    task_id       bigint           PRIMARY KEY,
    run_at        timestamptz      NOT NULL,
    flow          bigint           NOT NULL DEFAULT 0,
    suspicion     double precision NOT NULL DEFAULT 0,      -- the likeliest killer is the first to run alone
    payload_bytes integer          NOT NULL,
    attempts      integer          NOT NULL DEFAULT 0,
    interruptions integer          NOT NULL DEFAULT 0,
    priority      smallint         NOT NULL,
    parked        boolean          NOT NULL DEFAULT false,  -- the tick of a paused schedule
    lane          text             COLLATE "C" NOT NULL,
    reason        text             NOT NULL,
    queue         text             COLLATE "C" NOT NULL,
    kind          text             COLLATE "C" NOT NULL,
    trouble       jsonb,
    CONSTRAINT waiting_lane_known   CHECK (lane IN ('backlog', 'ahead', 'alone')),
    CONSTRAINT waiting_reason_known CHECK (reason IN ('delay', 'retry', 'quarantine'))
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- What falls due next.
CREATE INDEX waiting_by_time ON cordon.waiting (lane, run_at) WHERE NOT parked;
-- The few that are set aside, among perhaps millions that are only delayed.
CREATE INDEX waiting_aside ON cordon.waiting (run_at) WHERE reason = 'quarantine' OR parked;
-- The earlier tasks of a flow key, for kinds that run in order.
CREATE INDEX waiting_by_flow ON cordon.waiting (flow, kind, (task_id + 0)) WHERE flow > 0;

-- Held by a worker. It has no index by worker, which every task would pay for and only a death needs.
CREATE TABLE cordon.running (
    task_id       bigint      PRIMARY KEY,
    worker_id     bigint      NOT NULL,
    run_at        timestamptz NOT NULL,
    claimed_at    timestamptz NOT NULL DEFAULT now(),
    flow          bigint,                              -- only if taken at its kind's gate, and so counted against its limits
    payload_bytes integer     NOT NULL,
    attempts      integer     NOT NULL,
    interruptions integer     NOT NULL,
    alone         boolean     NOT NULL DEFAULT false,  -- nothing else has run in its process since its claim
    cancelled     boolean     NOT NULL DEFAULT false,  -- its handler is to be told to stop
    lane          text        COLLATE "C" NOT NULL,
    queue         text        COLLATE "C" NOT NULL,
    kind          text        COLLATE "C" NOT NULL,
    trouble       jsonb
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- A permit is nothing but one of these rows, so there is no count to drift.
CREATE INDEX running_by_flow ON cordon.running (kind, flow) WHERE flow IS NOT NULL;

-- History. A task that did not succeed keeps its lane, for a retry, and its flow, which it may hold up.
CREATE TABLE cordon.ended (
    task_id         bigint      PRIMARY KEY,
    run_at          timestamptz NOT NULL,
    ended_at        timestamptz NOT NULL DEFAULT statement_timestamp(),
    aged_from       timestamptz NOT NULL DEFAULT statement_timestamp(),  -- its end, or the end of its hold on its key
    flow            bigint,
    payload_bytes   integer     NOT NULL,
    attempts        integer     NOT NULL,
    interruptions   integer     NOT NULL,
    outcome_unknown boolean     NOT NULL DEFAULT false,                  -- it may run at most once, and was cut off
    state           text        NOT NULL,                                -- succeeded, failed or cancelled
    lane            text        COLLATE "C",
    queue           text        COLLATE "C" NOT NULL,
    kind            text        COLLATE "C" NOT NULL,
    trouble         jsonb
);
-- Retention, kind by kind. Failed tasks stay until someone deals with them.
CREATE INDEX ended_by_age ON cordon.ended (cordon.digest('', kind), aged_from, (task_id + 0)) WHERE state <> 'failed';
-- Lists and counts failures without reading successes.
CREATE INDEX ended_in_failure ON cordon.ended (ended_at) WHERE state = 'failed';
-- The failed tasks that hold up a flow key.
CREATE INDEX ended_by_flow ON cordon.ended (kind, flow, (task_id + 0)) WHERE flow > 0 AND state = 'failed';

-- When each kind last succeeded in each queue. Rows are added and never updated, so no worker waits for another.
CREATE TABLE cordon.success (
    at    timestamptz NOT NULL DEFAULT statement_timestamp(),
    queue text        COLLATE "C" NOT NULL,
    kind  text        COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.success REPLICA IDENTITY FULL;  -- It has no key, and a publication of all tables would forbid deletes.
-- The newest row of each.
CREATE INDEX success_by_time ON cordon.success (queue, kind, at);

-- The last task to take each key, under each name of its kind. Whether it still holds the key is read from
-- `ended`, so ending a task never touches this table, and never waits for a publisher's transaction.
CREATE TABLE cordon.task_key (
    task_id  bigint   NOT NULL,
    held_for interval NOT NULL,
    kind     text     COLLATE "C" NOT NULL,
    key      text     COLLATE "C" NOT NULL,
    PRIMARY KEY (kind, key)
);
-- Frees the keys of a task that is deleted.
CREATE INDEX task_key_by_task ON cordon.task_key (task_id);

-- What a task's next run resumes from. It goes when the task succeeds.
CREATE TABLE cordon.checkpoint (
    task_id    bigint      PRIMARY KEY,
    changed_at timestamptz NOT NULL,
    state      bytea       NOT NULL
);

-- How far a task says that it has got. Apart from checkpoint, since handlers' transactions write that and workers this.
CREATE TABLE cordon.progress (
    task_id bigint PRIMARY KEY,
    done    bigint NOT NULL,
    total   bigint NOT NULL
);

-- What has gone wrong with a task, and what was done to it by hand. Each write trims the task's oldest events.
CREATE TABLE cordon.event (
    task_id     bigint      NOT NULL,
    id          bigint      GENERATED ALWAYS AS IDENTITY,
    at          timestamptz NOT NULL DEFAULT now(),
    type        text        NOT NULL,  -- a TaskEvent.Type, in lower case
    message     text        NOT NULL,
    stack_trace text,
    worker      text,
    PRIMARY KEY (task_id, id)
);


-- 3. Schedules, pauses and rates ------------------------------------------------------------------

-- A schedule fires only while it has no tick, which is why its runs never overlap.
CREATE TABLE cordon.schedule (
    name           text        COLLATE "C" PRIMARY KEY,
    timing         text        NOT NULL,
    period         interval,                            -- for the timings interval and delay
    cron           text,                                -- with zone, for the timing calendar
    zone           text,
    spread         interval    NOT NULL,
    catch_up       integer     NOT NULL,                -- how many missed times are made up for
    -- The task that it makes.
    queue          text        COLLATE "C" NOT NULL,
    kind           text        COLLATE "C" NOT NULL,
    priority       smallint    NOT NULL,
    flow_key       text,
    payload        bytea       NOT NULL,
    -- Where it stands.
    paused         boolean     NOT NULL DEFAULT false,
    removed        boolean     NOT NULL DEFAULT false,  -- the row stays until its tick has ended
    revised        boolean     NOT NULL DEFAULT false,  -- its tick has yet to take on a change to the task
    task_id        bigint,                              -- its unfinished tick
    next_at        timestamptz,
    triggered_at   timestamptz,                         -- when an extra run was asked for
    due_at         timestamptz GENERATED ALWAYS AS (
        CASE WHEN task_id IS NULL AND NOT removed THEN least(CASE WHEN NOT paused THEN next_at END, triggered_at) END
    ) STORED,
    last_fire_time timestamptz,
    last_ended_at  timestamptz,
    -- What the next tick inherits from one that ended without success.
    lane           text        COLLATE "C" NOT NULL DEFAULT 'backlog',
    suspicion      double precision NOT NULL DEFAULT 0,
    interruptions  integer     NOT NULL DEFAULT 0,
    cools_until    timestamptz,
    trouble        jsonb,
    CONSTRAINT schedule_timing_known CHECK (timing IN ('interval', 'delay', 'calendar'))
);
-- What fires next, among the kinds and queues of one worker.
CREATE INDEX schedule_by_time ON cordon.schedule (kind, queue, due_at) WHERE due_at IS NOT NULL;
-- Finds the schedule of a task that ends.
CREATE UNIQUE INDEX schedule_by_tick ON cordon.schedule (task_id) WHERE task_id IS NOT NULL;
-- The few that upkeep has yet to delete.
CREATE INDEX schedule_removed ON cordon.schedule (removed) WHERE removed;

-- What has been declared of a schedule and not yet copied to it. A publisher's transaction may stay open for long, so it
-- writes here and locks nothing that a worker needs. Once it has committed, the next worker or operator to come by does the
-- copying. The newest of a name counts.
CREATE TABLE cordon.declaration (
    name     text     COLLATE "C" NOT NULL,
    id       bigint   GENERATED ALWAYS AS IDENTITY,
    timing   text     NOT NULL,
    period   interval,
    cron     text,
    zone     text,
    spread   interval NOT NULL,
    catch_up integer  NOT NULL,
    queue    text     COLLATE "C" NOT NULL,
    kind     text     COLLATE "C" NOT NULL,
    priority smallint NOT NULL,
    flow_key text,
    payload  bytea    NOT NULL,
    PRIMARY KEY (name, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);

-- The queues and kinds whose tasks may not start.
CREATE TABLE cordon.pause (
    what text NOT NULL,
    name text COLLATE "C" NOT NULL,
    PRIMARY KEY (what, name),
    CONSTRAINT pause_what_known CHECK (what IN ('queue', 'kind'))
);

-- The starts that count against a rate: counts[i] of them until untils[i].
CREATE TABLE cordon.rate (
    flow       bigint        NOT NULL,              -- or -1, for the kind as a whole
    kind       text          COLLATE "C" NOT NULL,  -- the first in order of the kind's names
    expires_at timestamptz   NOT NULL,              -- the last of untils
    counts     integer[]     NOT NULL,
    untils     timestamptz[] NOT NULL,
    PRIMARY KEY (kind, flow)
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- Upkeep deletes the rows of keys that have gone quiet.
CREATE INDEX rate_by_expiry ON cordon.rate (expires_at);


-- 4. Batches --------------------------------------------------------------------------------------

-- Whoever adds tasks share-locks the row. A share lock never queues, so whoever means to wait for those first sets
-- `closing`, which keeps newcomers out.
CREATE TABLE cordon.batch (
    id                 bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name               text        COLLATE "C" NOT NULL,
    created_at         timestamptz NOT NULL DEFAULT statement_timestamp(),
    closing            boolean     NOT NULL DEFAULT false,
    cancelled_at       timestamptz,
    ended_at           timestamptz,
    expires_at         timestamptz,
    retained_for       interval    NOT NULL,
    -- Its counts, but for what is still in tally.
    total              bigint      NOT NULL DEFAULT 0,
    succeeded          bigint      NOT NULL DEFAULT 0,
    failed             bigint      NOT NULL DEFAULT 0,
    cancelled          bigint      NOT NULL DEFAULT 0,
    -- The task to enqueue at its end, if any, and from then on that task's id.
    follow_up_queue    text        COLLATE "C",
    follow_up_kind     text        COLLATE "C",
    follow_up_priority smallint,
    follow_up_flow_key text,
    follow_up_payload  bytea,
    follow_up          bigint,
    CONSTRAINT batch_by_name UNIQUE (name),
    -- It makes the two times key columns, so that setting either waits for the share locks.
    CONSTRAINT batch_end_fence UNIQUE (id, cancelled_at, ended_at)
);
-- Those that may be ready to end.
CREATE INDEX batch_spent ON cordon.batch (id) WHERE ended_at IS NULL AND total = succeeded + failed + cancelled;
-- Those whose retention has passed.
CREATE INDEX batch_by_expiry ON cordon.batch (expires_at) WHERE expires_at IS NOT NULL;
-- Tells a follow-up how its batch ended.
CREATE INDEX batch_by_follow_up ON cordon.batch (follow_up) WHERE follow_up IS NOT NULL;

-- Which batch a task is in. It is no column of task, so that tasks outside batches pay nothing.
CREATE TABLE cordon.member (
    task_id  bigint PRIMARY KEY,
    batch_id bigint NOT NULL
);
-- Lists and cancels a batch's tasks.
CREATE INDEX member_by_batch ON cordon.member (batch_id, task_id);

-- Changes to a batch's counts. They are only added, so that its tasks never wait for each other, and workers fold them in.
CREATE TABLE cordon.tally (
    batch_id  bigint NOT NULL,
    total     bigint NOT NULL,
    succeeded bigint NOT NULL,
    failed    bigint NOT NULL,
    cancelled bigint NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.tally REPLICA IDENTITY FULL;  -- As for success.
-- Folds and sums the changes of one batch.
CREATE INDEX tally_by_batch ON cordon.tally (batch_id);


-- 5. Kinds, workers and deaths --------------------------------------------------------------------

-- The settings that workers store for the kinds that they handle, so that SQL, the console and any recovering worker apply
-- the same ones. A kind has a row under each of its names.
CREATE TABLE cordon.kind (
    name                           text     COLLATE "C" PRIMARY KEY,
    queue                          text     COLLATE "C" NOT NULL,
    names                          text[]   NOT NULL,  -- its name and its aliases
    max_payload_bytes              integer  NOT NULL,
    -- Retention. The greatest bigint stands for no bound.
    retained_for                   interval NOT NULL,
    retained_count                 bigint   NOT NULL,
    retained_bytes                 bigint   NOT NULL,
    -- The poison policy.
    quarantine_after_failures      integer  NOT NULL,
    failure_cool_down              interval NOT NULL,
    quarantine_after_interruptions integer  NOT NULL,
    interruption_cool_down         interval NOT NULL,
    give_up_after_quarantines      integer  NOT NULL,
    -- Limits. Null stands for none.
    max_running                    integer,
    max_running_per_key            integer,
    rate_starts                    integer,
    rate_period                    interval,
    key_rate_starts                integer,
    key_rate_period                interval,
    key_order                      text     NOT NULL,
    -- What it has been involved in since its last success.
    deaths                         integer  NOT NULL DEFAULT 0,
    fresh_deaths                   integer  NOT NULL DEFAULT 0,      -- of tasks that had never been interrupted
    holds                          integer  NOT NULL DEFAULT 0,
    on_trial                       boolean  NOT NULL DEFAULT false,  -- its tasks start only alone
    last_era                       bigint   NOT NULL DEFAULT 0,      -- so that a process's death counts once
    held_until                     timestamptz,                      -- none of its tasks starts before
    CONSTRAINT kind_key_order_known CHECK (key_order IN ('any', 'strict', 'skip_stuck'))
);

-- The live workers, and dead ones for as long as they hold tasks. Half of each page stays free for heartbeats.
CREATE TABLE cordon.worker (
    id           bigint      PRIMARY KEY,             -- random, and the key of its advisory lock
    era          bigint      NOT NULL,                -- shared by the workers of one process, which die together
    name         text        NOT NULL,
    host         text        NOT NULL,
    pid          bigint      NOT NULL,
    queues       text[]      NOT NULL,
    kinds        text[]      NOT NULL,
    at_most_once text[]      NOT NULL,                -- those of its kinds whose tasks never run again
    heartbeat    interval    NOT NULL,
    lease        interval    NOT NULL,
    started_at   timestamptz NOT NULL DEFAULT now(),
    heartbeat_at timestamptz NOT NULL DEFAULT now(),
    locked       boolean     NOT NULL DEFAULT false,  -- it holds its lock, so a free lock means that it has died
    heap_used    bigint      NOT NULL,
    heap_max     bigint      NOT NULL,
    stuck_runs   integer     NOT NULL,                -- handlers that go on though they were told to stop
    withheld     integer     NOT NULL DEFAULT 0,      -- slots that it leaves empty after deaths from overload
    isolating    text,                                -- the kind of which it is to run a task alone
    death_id     bigint,
    -- It makes death_id a key column, so that setting it waits for, and fences, claims that share-lock the row.
    CONSTRAINT worker_death_fence UNIQUE (death_id)
) WITH (fillfactor = 50, vacuum_truncate = false);

-- The log of deaths.
CREATE TABLE cordon.death (
    id             bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    era            bigint      NOT NULL,
    worker         text        NOT NULL,
    host           text        NOT NULL,
    pid            bigint      NOT NULL,
    cause          text        NOT NULL,  -- a Death.Cause, in lower case
    started_at     timestamptz NOT NULL,
    last_heartbeat timestamptz NOT NULL,
    noticed_at     timestamptz NOT NULL DEFAULT now(),
    heap_used      bigint      NOT NULL,
    heap_max       bigint      NOT NULL,
    culprit        bigint,                -- the task that was later found to explain it
    survived       interval               -- how long the suspects of its era have run alone without a death, once any has
);
-- A task's strikes name deaths by era.
CREATE INDEX death_by_era ON cordon.death (era);

-- What each death held. It is a copy, so that the log stays whole when tasks are deleted.
CREATE TABLE cordon.death_task (
    death_id      bigint   NOT NULL,
    task_id       bigint   NOT NULL,
    queue         text     COLLATE "C" NOT NULL,
    kind          text     COLLATE "C" NOT NULL,
    payload_bytes integer  NOT NULL,
    age           interval NOT NULL,     -- from its claim to the last heartbeat
    alone         boolean  NOT NULL,
    schedule      text     COLLATE "C",  -- the schedule that the death counts against, if any
    PRIMARY KEY (death_id, task_id),
    CONSTRAINT death_task_of_death FOREIGN KEY (death_id) REFERENCES cordon.death ON DELETE CASCADE
);
-- For recent_deaths.
CREATE INDEX death_task_by_schedule ON cordon.death_task (schedule, death_id) WHERE schedule IS NOT NULL;

-- Since when the database has served without a break: nobody is declared dead for a silence that an outage explains.
-- Crash recovery and failover empty an unlogged table, though neither changes pg_postmaster_start_time().
-- The first worker to connect afterwards writes its one row again.
CREATE UNLOGGED TABLE cordon.uptime (
    only_row boolean     PRIMARY KEY DEFAULT true,
    since    timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT uptime_one_row CHECK (only_row)
);


-- 6. Private views --------------------------------------------------------------------------------

-- The four places in one shape. A filter on the constant `finished` leaves the history unread.
CREATE VIEW cordon.place AS
SELECT task_id, 'ready'::text AS state, run_at, attempts, 0 AS interruptions, trouble,
       'backlog'::text COLLATE "C" AS lane, 'retry'::text AS reason,
       NULL::bigint AS worker_id, false AS cancelled, NULL::timestamptz AS ended_at, false AS outcome_unknown,
       false AS finished
FROM cordon.ready
UNION ALL
SELECT task_id,
       CASE WHEN run_at > now() AND reason = 'quarantine' THEN 'quarantined'
            WHEN run_at > now() OR parked THEN 'delayed' ELSE 'ready' END,
       run_at, attempts, interruptions, trouble, lane, reason, NULL::bigint, false, NULL::timestamptz, false, false
FROM cordon.waiting
UNION ALL
SELECT task_id, 'running'::text, run_at, attempts, interruptions, trouble, lane, 'retry'::text,
       worker_id, cancelled, NULL::timestamptz, false, false
FROM cordon.running
UNION ALL
SELECT task_id, state, run_at, attempts, interruptions, trouble, coalesce(lane, 'backlog'), 'retry'::text,
       NULL::bigint, false, ended_at, outcome_unknown, true
FROM cordon.ended;

-- The kinds whose tasks may start: neither held nor paused.
CREATE VIEW cordon.free_kind AS
SELECT name, on_trial, coalesce(max_running, rate_starts) IS NOT NULL AS limited FROM cordon.kind
WHERE coalesce(held_until <= now(), true) AND NOT names && ARRAY(SELECT name COLLATE "default" FROM cordon.pause WHERE what = 'kind');

-- The flows of strictly ordered kinds that have a task which is quarantined or has failed, and the first such task.
CREATE VIEW cordon.blocked_flow AS
SELECT k.queue, k.names, aside.flow, min(aside.task_id) AS blocker
FROM (
    SELECT kind, flow, task_id FROM cordon.waiting WHERE reason = 'quarantine' AND run_at > now() AND flow + 0 > 0
    UNION ALL
    SELECT kind, flow, task_id FROM cordon.ended WHERE flow > 0 AND state = 'failed'
) aside JOIN cordon.kind k ON k.name = aside.kind AND k.key_order = 'strict'
GROUP BY k.queue, k.names, aside.flow;


-- 7. Functions that enqueue -----------------------------------------------------------------------

-- When workers were last woken, in epoch milliseconds. A sequence, so that it takes no lock and outlives rollbacks.
CREATE SEQUENCE cordon.woken_at AS bigint;

-- What workers listen to. It is made of an oid, so that each schema has its own, however long its name.
CREATE FUNCTION cordon.wake_channel() RETURNS text LANGUAGE sql STABLE
RETURN 'cordon_wake_' || 'cordon.woken_at'::regclass::oid::text;

-- Hurries idle workers. Every commit that notifies takes one lock for the whole cluster, so at most one in
-- 10 ms does; a woken worker looks again after that long, and so finds the tasks that sent no notice.
CREATE FUNCTION cordon.wake() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    now_ms bigint := extract(epoch FROM clock_timestamp()) * 1000;
BEGIN
    IF abs(now_ms - coalesce(pg_sequence_last_value('cordon.woken_at'), 0)) >= 10 THEN
        PERFORM setval('cordon.woken_at', now_ms), pg_notify(cordon.wake_channel(), '');
    END IF;
END $$;

-- The task, other than the given one, that holds a key.
CREATE FUNCTION cordon.key_holder(names text[], wanted text, other_than bigint) RETURNS bigint
LANGUAGE plpgsql AS $$ BEGIN
    RETURN (
        SELECT task_id FROM cordon.task_key k WHERE kind = ANY (names) AND key = wanted AND task_id <> other_than
        AND coalesce((SELECT ended_at + held_for > clock_timestamp() FROM cordon.ended WHERE task_id = k.task_id), true)
        LIMIT 1);
END $$;

-- Takes a key for a task and returns null, or returns the task that holds it. A holder is found without a lock,
-- so that duplicates do not queue up, unless the caller means to change it.
CREATE FUNCTION cordon.take_key(names text[], wanted text, taker bigint, hold interval, to_change boolean)
RETURNS bigint LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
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
    IF holder IS NULL THEN
        UPDATE cordon.task_key SET task_id = taker, held_for = hold WHERE kind = ANY (names) AND key = wanted;
    ELSE
        DELETE FROM cordon.task_key WHERE task_id = taker;
    END IF;
    RETURN holder;
END $$;

-- Changes what a task is. What was done of the old payload says nothing about the new.
CREATE FUNCTION cordon.rewrite_task(
    target bigint, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea
) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    IF new_payload <> (SELECT payload FROM cordon.task WHERE id = target) THEN
        DELETE FROM cordon.checkpoint WHERE task_id = target;
        DELETE FROM cordon.progress WHERE task_id = target;
    END IF;
    UPDATE cordon.task
    SET queue = new_queue, kind = new_kind, priority = new_priority, flow_key = new_flow_key,
        payload_bytes = length(new_payload), payload = new_payload
    WHERE id = target;
END $$;

-- Gives a task that waits a new payload and, if one is given, a new time. Returns false if it does not wait.
-- Waiting comes first, so that a task which is promoted meanwhile is found in ready.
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
        reason = CASE WHEN reason = 'retry' AND new_run_at IS NOT NULL THEN 'delay' ELSE reason END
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
    PERFORM cordon.rewrite_task(holder, new_queue, new_kind, new_priority, new_flow_key, new_payload);
    RETURN true;
END $$;

-- Whether tasks may be added to a batch. If so, it cannot end or be cancelled until this transaction has ended.
CREATE FUNCTION cordon.hold_batch(wanted text) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM FROM cordon.batch WHERE name = wanted AND ended_at IS NULL AND cancelled_at IS NULL AND NOT closing FOR KEY SHARE;
    RETURN FOUND;
END $$;

-- Adds tasks to a batch that this transaction holds.
CREATE FUNCTION cordon.join_batch(held text, ids bigint[]) RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    batch bigint := (SELECT id FROM cordon.batch WHERE name = held);
BEGIN
    INSERT INTO cordon.member (task_id, batch_id) SELECT unnest(ids), batch;
    INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled) VALUES (batch, cardinality(ids), 0, 0, 0);
END $$;

-- Creates a batch, and tells whether it is new. It looks first, since under REPEATABLE READ a conflict with a row that was
-- just updated is an error.
CREATE FUNCTION cordon.create_batch(
    new_name text, retention interval, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea
) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO cordon.batch
        (name, retained_for, follow_up_queue, follow_up_kind, follow_up_priority, follow_up_flow_key, follow_up_payload)
    SELECT new_name, retention, new_queue, new_kind, new_priority, new_flow_key, new_payload
    WHERE NOT EXISTS (SELECT FROM cordon.batch WHERE name = new_name) ON CONFLICT (name) DO NOTHING;
    RETURN FOUND;
END $$;

-- Stores one checked task under the given id, unless its key is taken. The outcome is 0 for added, 1 for turned
-- away and 2 for replaced. The task's kind has the given aliases and any that a worker has stored.
CREATE FUNCTION cordon.put_task(
    INOUT id bigint, queue text, kind text, priority smallint, payload bytea, run_at timestamptz,
    key text, aliases text[], hold interval, on_duplicate text, flow_key text, trace text, OUT outcome integer
) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    holder bigint;
    flow   bigint := cordon.flow(flow_key);
BEGIN
    IF key IS NOT NULL THEN
        holder := cordon.take_key(
            ARRAY(SELECT DISTINCT unnest(aliases || kind || (SELECT names FROM cordon.kind k WHERE k.name = put_task.kind))),
            key, id, hold, on_duplicate <> 'keep');
    END IF;
    outcome := CASE
        WHEN holder IS NULL THEN 0
        WHEN on_duplicate = 'keep' THEN 1
        WHEN cordon.replace_task(
            holder, queue, kind, priority, flow_key, payload, CASE WHEN on_duplicate = 'debounce' THEN run_at END) THEN 2
        ELSE 0 END;
    IF holder IS NOT NULL AND outcome = 0 THEN
        -- Too late to replace: the key passes to a new task, unless the holder has ended and keeps it for longer.
        UPDATE cordon.task_key k SET task_id = id, held_for = hold WHERE task_id = holder AND NOT EXISTS (
            SELECT FROM cordon.ended WHERE task_id = holder AND ended_at + k.held_for > clock_timestamp());
        outcome := CASE WHEN FOUND THEN 0 ELSE 1 END;
    END IF;
    IF outcome > 0 THEN
        id := holder;
        RETURN;
    END IF;

    INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, key_held_for, flow_key, trace, payload)
    VALUES (id, statement_timestamp(), length(payload), priority, queue, kind, key, hold, flow_key, trace, payload);
    IF run_at <= statement_timestamp() THEN
        INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        VALUES (id, run_at, length(payload), priority, queue, kind, flow, cordon.turn(flow));
    ELSE
        INSERT INTO cordon.waiting (task_id, run_at, payload_bytes, priority, lane, reason, queue, kind, flow)
        VALUES (id, run_at, length(payload), priority, 'backlog', 'delay', queue, kind, flow);
    END IF;
END $$;

-- The same for many, unless `wanted` is false, as it is for the tasks of a batch that exists already. Each task's aliases are
-- separated by spaces. If a task's batch is not open it stores nothing and returns that batch's name as `closed`, since an
-- error would spoil the caller's transaction.
CREATE FUNCTION cordon.put_tasks(
    queues text[], kinds text[], priorities smallint[], payloads bytea[], run_ats timestamptz[],
    keys text[], aliases text[], holds interval[], on_duplicates text[], flow_keys text[], batches text[], traces text[],
    wake boolean, wanted boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text
) LANGUAGE plpgsql AS $$
DECLARE
    keyed record;
    put   record;
BEGIN
    IF NOT wanted THEN
        RETURN;
    END IF;
    SELECT name INTO closed FROM (SELECT DISTINCT unnest(batches) AS name OFFSET 0) named
    WHERE name IS NOT NULL AND NOT cordon.hold_batch(name) LIMIT 1;
    IF FOUND THEN
        RETURN;
    END IF;

    ids := ARRAY(SELECT nextval('cordon.task_id') FROM generate_series(1, cardinality(kinds)));
    outcomes := array_fill(0, ARRAY[cardinality(kinds)]);

    WITH new_task AS (
        SELECT *, cordon.flow(flow_key) AS flow FROM unnest(ids, queues, kinds, priorities, payloads, run_ats, keys, flow_keys, traces)
            AS t (id, queue, kind, priority, payload, run_at, key, flow_key, trace)
        WHERE key IS NULL
    ), stored AS (
        INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, flow_key, trace, payload)
        SELECT id, statement_timestamp(), length(payload), priority, queue, kind, flow_key, trace, payload FROM new_task
    ), due AS (
        INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind, flow, xid)
        SELECT id, run_at, length(payload), priority, queue, kind, flow, cordon.turn(flow) FROM new_task
        WHERE run_at <= statement_timestamp()
    )
    INSERT INTO cordon.waiting (task_id, run_at, payload_bytes, priority, lane, reason, queue, kind, flow)
    SELECT id, run_at, length(payload), priority, 'backlog', 'delay', queue, kind, flow FROM new_task
    WHERE run_at > statement_timestamp();

    -- Keys are taken in one order, so that two calls cannot deadlock. A kind's aliases sort as the kind.
    IF cardinality(keys) > 0 THEN
        FOR keyed IN
            SELECT * FROM unnest(ids, queues, kinds, priorities, payloads, run_ats, keys, aliases, holds, on_duplicates, flow_keys, traces)
                WITH ORDINALITY AS t (id, queue, kind, priority, payload, run_at, key, alias, hold, on_duplicate, flow_key, trace, place)
            WHERE key IS NOT NULL
            ORDER BY key COLLATE "C", coalesce((SELECT names[1] FROM cordon.kind k WHERE k.name = t.kind), kind) COLLATE "C", place
        LOOP
            put := cordon.put_task(keyed.id, keyed.queue, keyed.kind, keyed.priority, keyed.payload, keyed.run_at,
                                   keyed.key, string_to_array(keyed.alias, ' '), keyed.hold, keyed.on_duplicate,
                                   keyed.flow_key, keyed.trace);
            ids[keyed.place] := put.id;
            outcomes[keyed.place] := put.outcome;
        END LOOP;
    END IF;

    IF cardinality(batches) > 0 THEN
        PERFORM cordon.join_batch(batch, array_agg(id))
        FROM unnest(ids, outcomes, batches) AS t (id, outcome, batch) WHERE outcome = 0 AND batch IS NOT NULL GROUP BY batch;
    END IF;
    IF wake AND statement_timestamp() >= ANY (run_ats) THEN
        PERFORM cordon.wake();
    END IF;
END $$;

-- Adds a declaration unless it is what the schedule already is, or is about to become, and tells whether it did.
CREATE FUNCTION cordon.declare_schedule(
    new_name text, new_timing text, new_period interval, new_cron text, new_zone text, new_spread interval,
    new_catch_up integer, new_queue text, new_kind text, new_priority smallint, new_flow_key text, new_payload bytea
) RETURNS boolean LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    INSERT INTO cordon.declaration (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload)
    SELECT new_name, new_timing, new_period, new_cron, new_zone, new_spread,
           new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload
    WHERE NOT EXISTS (
        SELECT FROM (
            (SELECT timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload
             FROM cordon.declaration WHERE name = new_name ORDER BY id DESC LIMIT 1)
            UNION ALL
            SELECT timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload
            FROM cordon.schedule
            WHERE name = new_name AND NOT removed AND NOT EXISTS (SELECT FROM cordon.declaration WHERE name = new_name)
        ) latest
        WHERE (timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload) IS NOT DISTINCT FROM
              (new_timing, new_period, new_cron, new_zone, new_spread,
               new_catch_up, new_queue, new_kind, new_priority, new_flow_key, new_payload));
    RETURN FOUND;
END $$;


-- 8. Functions that choose and hold back ----------------------------------------------------------

-- Those of the given queues that are not paused.
CREATE FUNCTION cordon.free_queues(queues text[]) RETURNS text[] LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN ARRAY(SELECT queue FROM unnest(queues) queue
                 WHERE NOT EXISTS (SELECT FROM cordon.pause WHERE what = 'queue' AND name = queue));
END $$;

-- A kind with limits or flow keys is claimed by one worker at a time, at its gate. This waits briefly for the gate, and tells
-- whether the transaction has it now. A frozen worker may have it for a lease.
CREATE FUNCTION cordon.enter_gate(names text[]) RETURNS boolean LANGUAGE plpgsql SET lock_timeout = '200ms' AS $$ BEGIN
    PERFORM pg_advisory_xact_lock('cordon.rate'::regclass::oid::integer, (SELECT hashtext(min(name COLLATE "C")) FROM unnest(names) name));
    RETURN true;
EXCEPTION WHEN lock_not_available THEN
    RETURN false;
END $$;

-- Whether a task has to wait for any earlier one of its flow. Walks the indexes by flow, and the lines of the given names.
CREATE FUNCTION cordon.is_behind(task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN EXISTS (
            SELECT FROM cordon.waiting WHERE flow > 0 AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
            AND (key_order = 'strict' OR reason <> 'quarantine' OR run_at <= now()))
        OR key_order = 'strict' AND EXISTS (
            SELECT FROM cordon.ended WHERE flow > 0 AND state = 'failed' AND flow = in_flow AND kind = ANY (names) AND task_id + 0 < task
            -- Only ended_by_flow has this order. A plan made for an empty table could otherwise read every failure.
            ORDER BY kind, task_id + 0 OFFSET 0)
        OR EXISTS (
            SELECT FROM unnest(lines) name WHERE task > (
                SELECT task_id FROM cordon.ready WHERE cordon.digest(queue, kind) = cordon.digest(in_queue, name) AND flow = in_flow
                ORDER BY 0 - priority, xid, task_id + 0 LIMIT 1));
END $$;

-- The first in line of each flow after the given one. It skips through ready_in_line, only as far as it is read.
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

-- Whether a ready task will not get its turn by waiting: it is behind one that is quarantined or has failed.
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

-- Whether that is so for at least so many of a batch's tasks. It reads the backlogs of blocked flows, which are usually far
-- smaller than the batch, and first rules out a batch that is at work.
CREATE FUNCTION cordon.are_held_up(batch bigint, tasks bigint) RETURNS boolean
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off AS $$ BEGIN
    IF NOT EXISTS (SELECT FROM cordon.kind WHERE key_order = 'strict') OR EXISTS (
        SELECT FROM cordon.running r WHERE batch = (SELECT batch_id FROM cordon.member WHERE task_id = r.task_id))
    THEN
        RETURN false;
    END IF;
    RETURN tasks <= (
        SELECT count(*) FROM cordon.blocked_flow blocked, unnest(blocked.names) name, LATERAL (
            SELECT task_id FROM cordon.ready
            WHERE cordon.digest(queue, kind) = cordon.digest(blocked.queue, name) AND flow = blocked.flow OFFSET 0
        ) behind
        WHERE behind.task_id > blocked.blocker AND batch = (SELECT batch_id FROM cordon.member WHERE task_id = behind.task_id));
END $$;


-- 9. Functions that end tasks and batches ---------------------------------------------------------

-- Lets the schedules of tasks that have ended fire again, with a clean standing.
CREATE FUNCTION cordon.end_ticks(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    UPDATE cordon.schedule
    SET task_id = NULL, revised = false, last_ended_at = statement_timestamp(),
        next_at = CASE timing WHEN 'delay' THEN statement_timestamp() + period ELSE next_at END,
        lane = 'backlog', suspicion = 0, interruptions = 0, cools_until = NULL, trouble = NULL
    WHERE task_id = ANY (ids);
END $$;

-- Adds to the counts of the tasks' batches, so much for each task.
CREATE FUNCTION cordon.count_in_batches(ids bigint[], succeeded integer, failed integer, cancelled integer)
RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    INSERT INTO cordon.tally (batch_id, total, succeeded, failed, cancelled)
    SELECT batch_id, 0, count(*) * succeeded, count(*) * failed, count(*) * cancelled
    FROM cordon.member WHERE task_id = ANY (ids) GROUP BY batch_id;
END $$;

-- Folds the tallies in, ends the batches that have no unfinished task, and returns how many. It waits for nobody.
CREATE FUNCTION cordon.settle_batches() RETURNS integer LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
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
            RETURNING total, succeeded, failed, cancelled
        )
        UPDATE cordon.batch b SET (total, succeeded, failed, cancelled) = (
            SELECT b.total + sum(total), b.succeeded + sum(succeeded), b.failed + sum(failed), b.cancelled + sum(cancelled) FROM folded)
        WHERE id = changed AND ended_at IS NULL AND EXISTS (TABLE folded);
    END LOOP;

    FOR spent IN
        SELECT id FROM cordon.batch WHERE ended_at IS NULL AND total = succeeded + failed + cancelled
        ORDER BY id LIMIT 1000 FOR UPDATE SKIP LOCKED
    LOOP
        -- With the lock taken, this sees all that was ever added.
        CONTINUE WHEN EXISTS (SELECT FROM cordon.tally WHERE batch_id = spent);
        UPDATE cordon.batch
        SET ended_at = statement_timestamp(), expires_at = statement_timestamp() + retained_for, follow_up_payload = NULL,
            follow_up = CASE WHEN follow_up_kind IS NOT NULL THEN (cordon.put_task(
                nextval('cordon.task_id'), follow_up_queue, follow_up_kind, follow_up_priority, follow_up_payload,
                statement_timestamp(), key => NULL, aliases => NULL, hold => NULL, on_duplicate => NULL,
                flow_key => follow_up_flow_key, trace => NULL)).id END
        WHERE id = spent;
        ended := ended + 1;
    END LOOP;
    RETURN ended;
END $$;

-- Removes tasks that have no row of their state any more, with everything that refers to them.
CREATE FUNCTION cordon.forget(ids bigint[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    DELETE FROM cordon.task_key WHERE task_id = ANY (ids);
    DELETE FROM cordon.event WHERE task_id = ANY (ids);
    DELETE FROM cordon.checkpoint WHERE task_id = ANY (ids);
    DELETE FROM cordon.progress WHERE task_id = ANY (ids);
    IF (SELECT max(task_id) FROM cordon.member) >= ANY (ids) THEN
        DELETE FROM cordon.member WHERE task_id = ANY (ids);
    END IF;
    DELETE FROM cordon.task WHERE id = ANY (ids);
END $$;

-- Ends the runs that a live worker holds, as succeeded. Deleting the running row is the fence.
-- It returns each pair of queue and kind that had a success.
-- A task with a key always goes through `ended`, which says when the key is free.
CREATE FUNCTION cordon.succeed(worker bigint, ids bigint[], OUT passed integer, OUT queues text[], OUT kinds text[])
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    done_ids bigint[];
    gone_ids bigint[];
    first_id bigint;
    last_id  bigint;
BEGIN
    WITH done AS (
        DELETE FROM cordon.running
        WHERE task_id = ANY (ids) AND worker_id = worker
          AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = succeed.worker AND death_id IS NULL)
        RETURNING task_id, run_at, payload_bytes, attempts, queue, kind,
            CASE WHEN kind = ANY (ARRAY(SELECT name FROM cordon.kind WHERE retained_for = '0'))
                 THEN (SELECT unique_key IS NULL FROM cordon.task WHERE id = task_id) END AS gone
    ), kept AS (
        INSERT INTO cordon.ended (task_id, run_at, payload_bytes, attempts, interruptions, state, queue, kind)
        SELECT task_id, run_at, payload_bytes, least(attempts, 2147483646) + 1, 0, 'succeeded', queue, kind FROM done
        WHERE gone IS NOT TRUE
    ), pair AS (
        SELECT queue, kind FROM done GROUP BY queue, kind
    )
    SELECT count(*), ARRAY(SELECT queue FROM pair), ARRAY(SELECT kind FROM pair),
           array_agg(task_id), array_agg(task_id) FILTER (WHERE gone), min(task_id), max(task_id)
    INTO passed, queues, kinds, done_ids, gone_ids, first_id, last_id FROM done;

    -- One look at a range usually spares a look for each task.
    IF EXISTS (SELECT FROM cordon.checkpoint WHERE task_id BETWEEN first_id AND last_id) THEN
        DELETE FROM cordon.checkpoint WHERE task_id = ANY (done_ids);
    END IF;
    IF EXISTS (SELECT FROM cordon.schedule WHERE task_id BETWEEN first_id AND last_id) THEN
        PERFORM cordon.end_ticks(done_ids);
    END IF;
    IF EXISTS (SELECT FROM cordon.member WHERE task_id BETWEEN first_id AND last_id) THEN
        PERFORM cordon.count_in_batches(done_ids, 1, 0, 0);
    END IF;
    IF gone_ids IS NOT NULL THEN
        PERFORM cordon.forget(gone_ids);
    END IF;
END $$;

-- Writes at most once a second for each pair of queue and kind. Only workers' own connections call it.
-- The delete begins just before the newest row, and so never walks the dead ones that an old snapshot keeps.
CREATE FUNCTION cordon.note_success(queues text[], kinds text[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    newest timestamptz;
BEGIN
    FOR i IN 1 .. cardinality(kinds) LOOP
        SELECT at INTO newest FROM cordon.success WHERE queue = queues[i] AND kind = kinds[i] ORDER BY at DESC LIMIT 1;
        CONTINUE WHEN abs(extract(epoch FROM statement_timestamp() - newest)) < 1;
        DELETE FROM cordon.success WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM cordon.success WHERE queue = queues[i] AND kind = kinds[i] AND at >= newest - interval '1 minute'
            FOR UPDATE SKIP LOCKED));
        INSERT INTO cordon.success (queue, kind) VALUES (queues[i], kinds[i]);
    END LOOP;
END $$;


-- 10. Functions that fence runs and count deaths --------------------------------------------------

-- Keeps a task with its worker until this transaction ends, or spoils the transaction if the worker has lost it.
-- The advisory locks mark the transaction as the worker's and as this run's, for end_transactions to find.
CREATE FUNCTION cordon.fence(worker bigint, task bigint) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$ BEGIN
    PERFORM pg_advisory_xact_lock_shared((mark >> 32)::integer, (mark & 2147483647)::integer)
    FROM unnest(ARRAY[worker, worker # task]) mark;
    PERFORM FROM cordon.running
    WHERE task_id = fence.task AND worker_id = fence.worker
      AND EXISTS (SELECT FROM cordon.worker w WHERE w.id = fence.worker AND death_id IS NULL)
    FOR KEY SHARE;
    IF NOT FOUND THEN
        RAISE SQLSTATE 'P0C01' USING MESSAGE = format('This run no longer holds task %s', task);
    END IF;
END $$;

-- Ends the open transactions that bear one of fence's marks, and tells whether there were any. A frozen worker would
-- otherwise keep its tasks, and could still commit when it wakes. Those of another role have to end by themselves.
CREATE FUNCTION cordon.end_transactions(mark bigint) RETURNS boolean LANGUAGE plpgsql AS $$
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

-- The deaths since a time that count against a schedule. No policy needs to know of more than a hundred.
CREATE FUNCTION cordon.recent_deaths(of_schedule text, since timestamptz) RETURNS integer LANGUAGE plpgsql STABLE STRICT AS $$ BEGIN
    RETURN (
        SELECT count(*) FROM (
            SELECT death_id FROM cordon.death_task WHERE schedule = of_schedule ORDER BY death_id DESC LIMIT 100) latest
        WHERE (SELECT noticed_at > since AND culprit IS NULL FROM cordon.death WHERE id = death_id));
END $$;


-- 11. The public interface ------------------------------------------------------------------------
-- Later versions keep these names and their meaning. They may append columns, and arguments that have defaults.

-- Enqueues a task in the caller's transaction and returns its id or, for a duplicate, that of the task with its key.
-- The payload cap and the default queue are the kind's, once a worker has stored them.
CREATE FUNCTION cordon.enqueue(
    kind       text,
    payload    text,
    queue      text        DEFAULT NULL,
    priority   integer     DEFAULT 0,
    run_at     timestamptz DEFAULT NULL,
    unique_key text        DEFAULT NULL,
    held_after_end interval DEFAULT '0',
    on_duplicate   text     DEFAULT 'keep',
    flow_key       text     DEFAULT NULL,
    batch          text     DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    put     record;
    stored  record;
    cap     integer;
    problem text;
BEGIN
    SELECT k.queue, k.max_payload_bytes, k.max_running_per_key, k.key_rate_starts, k.key_order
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
        unique_key, '{}', extract(epoch FROM held_after_end) * interval '1 second', on_duplicate, flow_key, NULL);
    IF batch IS NOT NULL AND put.outcome = 0 THEN
        PERFORM cordon.join_batch(batch, ARRAY[put.id]);
    END IF;
    IF run_at <= statement_timestamp() THEN
        PERFORM cordon.wake();
    END IF;
    RETURN put.id;
END $$;

-- The same for a payload of either JSON type, since PostgreSQL casts neither to text unasked.
CREATE FUNCTION cordon.enqueue(
    kind text, payload json,
    queue text DEFAULT NULL, priority integer DEFAULT 0, run_at timestamptz DEFAULT NULL, unique_key text DEFAULT NULL,
    held_after_end interval DEFAULT '0', on_duplicate text DEFAULT 'keep', flow_key text DEFAULT NULL, batch text DEFAULT NULL
) RETURNS bigint LANGUAGE sql
RETURN cordon.enqueue(kind, payload::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch);

CREATE FUNCTION cordon.enqueue(
    kind text, payload jsonb,
    queue text DEFAULT NULL, priority integer DEFAULT 0, run_at timestamptz DEFAULT NULL, unique_key text DEFAULT NULL,
    held_after_end interval DEFAULT '0', on_duplicate text DEFAULT 'keep', flow_key text DEFAULT NULL, batch text DEFAULT NULL
) RETURNS bigint LANGUAGE sql
RETURN cordon.enqueue(kind, payload::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch);

-- Every stored task. Filter by NOT finished to leave the history unread.
CREATE VIEW cordon.tasks AS
SELECT p.task_id AS id, t.queue, t.kind, p.state, p.finished, t.priority, p.attempts, p.interruptions, p.lane = 'alone' AS suspect,
       t.created_at, p.run_at, p.ended_at, t.payload_bytes, t.unique_key,
       (SELECT name FROM cordon.worker WHERE id = p.worker_id) AS worker,
       (SELECT claimed_at FROM cordon.running WHERE task_id = t.id AND p.state = 'running') AS running_since,
       (SELECT message FROM cordon.event e WHERE e.task_id = t.id AND e.type IN ('failed', 'timed_out')
        ORDER BY e.id DESC LIMIT 1) AS last_error,
       p.outcome_unknown, t.schedule, t.fire_time, t.flow_key,
       (SELECT name FROM cordon.batch WHERE id = (SELECT batch_id FROM cordon.member WHERE task_id = t.id)) AS batch,
       (SELECT done FROM cordon.progress WHERE task_id = t.id AND p.state <> 'succeeded') AS progress_done,
       (SELECT total FROM cordon.progress WHERE task_id = t.id AND p.state <> 'succeeded') AS progress_total
FROM cordon.place p JOIN cordon.task t ON t.id = p.task_id;

-- Every schedule. `tick` is the id of its unfinished task.
CREATE VIEW cordon.schedules AS
SELECT name, kind, queue, timing, period, cron, zone, spread, catch_up, paused,
       last_fire_time, next_at AS next_fire_time, task_id AS tick
FROM cordon.schedule WHERE NOT removed;

-- Every batch within its retention. It is stuck if all that is left of it is quarantined or held up, or its follow-up is held up.
CREATE VIEW cordon.batches AS
SELECT id, name, created_at, cancelled_at, ended_at, t.total, t.succeeded, t.failed, t.cancelled, quarantined,
       CASE WHEN ended_at IS NOT NULL THEN follow_up IS NOT NULL AND cordon.is_held_up(follow_up)
            WHEN unfinished = 0 THEN false
            ELSE unfinished = quarantined OR cordon.are_held_up(id, unfinished - quarantined) END AS stuck,
       follow_up
FROM cordon.batch b, LATERAL (
    SELECT b.total + coalesce(sum(total), 0)::bigint AS total, b.succeeded + coalesce(sum(succeeded), 0)::bigint AS succeeded,
           b.failed + coalesce(sum(failed), 0)::bigint AS failed, b.cancelled + coalesce(sum(cancelled), 0)::bigint AS cancelled
    FROM cordon.tally WHERE batch_id = b.id AND b.ended_at IS NULL
) t, LATERAL (
    SELECT t.total - t.succeeded - t.failed - t.cancelled AS unfinished, count(*) AS quarantined
    FROM cordon.waiting w WHERE b.ended_at IS NULL AND reason = 'quarantine' AND run_at > now()
    AND b.id = (SELECT batch_id FROM cordon.member WHERE task_id = w.task_id)
) rest;

-- Every death of a worker, with the tasks that it held.
CREATE VIEW cordon.deaths AS
SELECT id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max,
       ARRAY(SELECT task_id FROM cordon.death_task WHERE death_id = d.id ORDER BY task_id) AS task_ids, culprit
FROM cordon.death d;
