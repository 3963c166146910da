-- Workers, and the settings of the kinds that they handle.

-- The settings of each kind. Workers store them, so that SQL, the console and a worker that recovers another's tasks all
-- apply the same ones. A kind has a row under each of its names.
CREATE TABLE cordon.kind (
    name                           text     COLLATE "C" PRIMARY KEY,
    queue                          text     COLLATE "C" NOT NULL,
    names                          text[]   NOT NULL,  -- its name and its aliases
    max_payload_bytes              integer  NOT NULL,
    -- Retention. The greatest bigint means no limit.
    retained_for                   interval NOT NULL,
    retained_count                 bigint   NOT NULL,
    retained_bytes                 bigint   NOT NULL,
    -- The poison policy.
    quarantine_after_failures      integer  NOT NULL,
    failure_cool_down              interval NOT NULL,
    quarantine_after_interruptions integer  NOT NULL,
    interruption_cool_down         interval NOT NULL,
    give_up_after_quarantines      integer  NOT NULL,
    -- Limits. Null means no limit.
    max_running                    integer,
    max_running_per_key            integer,
    rate_starts                    integer,
    rate_period                    interval,
    key_rate_starts                integer,
    key_rate_period                interval,
    key_order                      text     NOT NULL,
    -- Its counters since its last run that ended by itself.
    deaths                         integer  NOT NULL DEFAULT 0,      -- deaths of workers that owned one of its tasks
    fresh_deaths                   integer  NOT NULL DEFAULT 0,      -- those, while on trial, with a task never interrupted before
    holds                          integer  NOT NULL DEFAULT 0,      -- how often it has been held
    on_trial                       boolean  NOT NULL DEFAULT false,  -- its tasks run only in isolation
    last_era                       bigint   NOT NULL DEFAULT 0,      -- the epoch of the last death counted, so that it counts once
    held_until                     timestamptz,                      -- it is held: none of its tasks starts before this time
    -- The kind that cleans up after it, and the queue for those tasks until that kind is stored.
    clean_up_kind                  text     COLLATE "C",
    clean_up_queue                 text     COLLATE "C",
    -- For operators to read. No worker acts on these.
    handling                       jsonb,                            -- a KindStatus.Handling; null if 0.1.0 stored the kind
    disagreements                  text[]   NOT NULL DEFAULT '{}',   -- each KindStatus.Setting in which live workers differ
    CONSTRAINT kind_key_order_known CHECK (key_order IN ('any', 'strict', 'skip_stuck'))
);
-- Find the few kinds that a claim must treat specially.
CREATE INDEX kind_held ON cordon.kind (held_until) WHERE held_until IS NOT NULL;
CREATE INDEX kind_restricted ON cordon.kind (name) WHERE on_trial OR max_running IS NOT NULL OR rate_starts IS NOT NULL;

-- The live workers, and dead ones that still own tasks. Half of each page stays free for the updates of heartbeats.
CREATE TABLE cordon.worker (
    id           bigint      PRIMARY KEY,             -- random, and the key of its advisory lock
    era          bigint      NOT NULL,                -- the epoch: shared by the workers of one process, which die together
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
    locked       boolean     NOT NULL DEFAULT false,  -- it has taken its advisory lock, so a free lock means that it has died
    heap_used    bigint      NOT NULL,
    heap_max     bigint      NOT NULL,
    stuck_runs   integer     NOT NULL,                -- handlers that still run though they were told to stop
    withheld     integer     NOT NULL DEFAULT 0,      -- slots that it leaves empty after deaths from overload
    isolating    text,                                -- the kind of the task that it is about to run in isolation
    death_id     bigint,                              -- set when it is declared dead
    notice_types text[]      NOT NULL DEFAULT '{}',   -- the Finding.Type of each notice
    notice_kinds text[]      NOT NULL DEFAULT '{}',   -- the kind of each notice, or ''
    notices      text[]      NOT NULL DEFAULT '{}',   -- what only the worker can see, such as a full heap
    -- This makes death_id a key column, so that setting it waits for the claims that have a share lock on the row.
    CONSTRAINT worker_death_fence UNIQUE (death_id)
) WITH (fillfactor = 50, vacuum_truncate = false);

-- The settings with which each worker handles its kinds. While live workers disagree, `kind` has the safest of them.
CREATE TABLE cordon.worker_kind (
    worker_id bigint NOT NULL REFERENCES cordon.worker ON DELETE CASCADE,
    kind      text   COLLATE "C" NOT NULL,
    settings  jsonb  NOT NULL,
    PRIMARY KEY (worker_id, kind)
);

-- The runs that ignored their stop, and whose threads go on though their outcomes are stored. The task stays parked, and its
-- replacement too, until upkeep deletes the row.
CREATE TABLE cordon.stuck_run (
    task_id   bigint PRIMARY KEY,
    worker_id bigint REFERENCES cordon.worker ON DELETE SET NULL,  -- null once the thread has ended, or its worker is gone
    flow      bigint,                                              -- as in `running`
    kind      text   COLLATE "C" NOT NULL
);

-- The runs that count against limits. A stuck run counts from every admission.
CREATE VIEW cordon.limited_run AS
SELECT kind, flow, admission FROM cordon.running WHERE flow IS NOT NULL
UNION ALL
SELECT kind, flow, 9223372036854775807 FROM cordon.stuck_run WHERE task_id > 0 AND worker_id IS NOT NULL AND flow IS NOT NULL;

-- The time since which the database has been available without a break. No worker is declared dead for heartbeats that it
-- missed during an outage. Crash recovery and failover empty an unlogged table, though neither changes
-- pg_postmaster_start_time(). The first worker to connect afterwards writes the one row again.
CREATE UNLOGGED TABLE cordon.uptime (
    only_row boolean     PRIMARY KEY DEFAULT true,
    since    timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT uptime_one_row CHECK (only_row)
);

-- The workers that have not been declared dead and whose lease has not expired.
CREATE VIEW cordon.live_worker AS
SELECT id, queues, kinds, stuck_runs FROM cordon.worker WHERE death_id IS NULL AND heartbeat_at + lease > now();
