-- Tasks, and the four tables that record their state.
--
--   enqueue --> waiting --> ready --> running --> ended --> deleted after its retention
--                  ^                     |
--                  +---------------------+   a retry, an interruption or a quarantine

-- Not an identity column, since a unique key or a schedule takes a task's id before its row is written.
CREATE SEQUENCE cordon.task_id AS bigint;

-- Hashes a queue and a kind. The busiest indexes begin with this hash, since an integer is far cheaper to compare than
-- text. No table stores it.
CREATE FUNCTION cordon.digest(queue text, kind text) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN hashtextextended(kind COLLATE "C", hashtextextended(queue COLLATE "C", 0));

-- Hashes a flow key to its flow: 0 for no key, and otherwise one more than the first 60 bits of the key's SHA-256.
CREATE FUNCTION cordon.flow(key text) RETURNS bigint LANGUAGE sql STABLE
RETURN coalesce(('x' || left(encode(sha256(convert_to(key, 'UTF8')), 'hex'), 15))::bit(60)::bigint + 1, 0);

-- Returns the value of ready.xid for a task that becomes ready now. It is 0 for a task with a flow key, so those are ordered
-- by id alone and a retry keeps its position.
CREATE FUNCTION cordon.turn(flow bigint) RETURNS xid8 LANGUAGE sql STABLE
RETURN CASE flow WHEN 0 THEN pg_current_xact_id() ELSE '0' END;

-- Returns a random number for task.salt. The time is mixed in because an application may have seeded its session's generator.
CREATE FUNCTION cordon.new_salt() RETURNS bigint LANGUAGE sql
RETURN hashfloat8extended(random(), (date_part('epoch', statement_timestamp()) * 1000000)::bigint);

-- What was enqueued. Running a task does not change its row; replacing it does.
CREATE TABLE cordon.task (
    id            bigint      PRIMARY KEY,
    created_at    timestamptz NOT NULL,
    payload_bytes integer     NOT NULL,
    priority      smallint    NOT NULL,             -- higher goes first
    queue         text        COLLATE "C" NOT NULL,
    kind          text        COLLATE "C" NOT NULL,
    unique_key    text,                             -- kept so that a manual retry can take it again in task_key
    key_held_for  interval,                         -- how long it keeps its unique key after it ends
    schedule      text        COLLATE "C",          -- for a tick, which is a task that a schedule made
    fire_time     timestamptz,                      -- the scheduled time of a tick
    flow_key      text,
    trace         text,                             -- the publisher's tracing headers
    payload       bytea       NOT NULL,             -- not jsonb, which refuses U+0000 and rewrites numbers
    -- The id and the salt make the task's idempotency key.
    salt          bigint      NOT NULL DEFAULT cordon.new_salt(),
    -- Whether a later task has taken its unique key, to replace it. Once workers see that, they never start it again.
    replaced      boolean     NOT NULL DEFAULT false,
    -- Whether enqueues from inside and outside its batch both rely on it. Cancelling the batch does not cancel such a task.
    shared        boolean     NOT NULL DEFAULT false
);
-- Lists a schedule's ticks.
CREATE INDEX task_by_schedule ON cordon.task (schedule) WHERE schedule IS NOT NULL;

-- Each task has a row in exactly one of the state tables: ready, waiting, running and ended. A transition deletes that row
-- and inserts another, so the row is the only lock and the only fence that a task needs. It repeats the columns that claims
-- and counts need, so that they never read `task`. It also stores the task's counters:
--   attempts       runs that ended in success, an exception or a timeout
--   interruptions  consecutive runs that a worker's death cut off
--   lane           how the task is claimed:
--                    backlog  in the normal order
--                    ahead    before the backlog, because it was interrupted or its worker returned it
--                    alone    in isolation, because it is a suspect
--   trouble        the other counters as JSON, or null if nothing has gone wrong:
--                    failures     failed attempts that count towards the next quarantine
--                    quarantines  how often the task was quarantined
--                    snoozes      how often it has snoozed
--                    convicted    whether the current series of interruptions has led to a quarantine
--                    strikes      the latest of those interruptions, oldest first, each with:
--                      era        the epoch of the worker that died; see worker.era
--                      ageMillis  how long the task had been running
--                      alone      whether it was the only task in its process
--                      accused    whether its own thread ran out of memory or called exit
--                      progress   whether the run had saved a new checkpoint or finished a step
--                      sandboxed  whether only a child JVM of a sandbox died

-- Tasks that are due and not yet claimed. Those without a flow key are ordered by the transaction that inserted them, so a
-- task that comes back is last. Rows are never updated, since claims delete them by ctid. After a restore on another server,
-- workers move the rows whose xid is in that server's future to the front.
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
    trouble       jsonb,
    arrived       xid8        DEFAULT pg_current_xact_id()  -- the inserting transaction, also for a task with a flow key
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- The order of claims within each queue, kind and flow.
CREATE INDEX ready_in_line ON cordon.ready (cordon.digest(queue, kind), flow, (0 - priority), xid, (task_id + 0));
-- Finds the tasks that have become ready since a worker's last claim.
CREATE INDEX ready_by_arrival ON cordon.ready (arrived) WHERE arrived IS NOT NULL;

-- Tasks that are not yet due, were interrupted, or were returned by their worker. Those in the backlog lane move to `ready`
-- when they are due. Those in the other two lanes are claimed from here.
CREATE TABLE cordon.waiting (
    task_id       bigint           PRIMARY KEY,
    run_at        timestamptz      NOT NULL,
    flow          bigint           NOT NULL DEFAULT 0,
    suspicion     double precision NOT NULL DEFAULT 0,      -- the suspect with the highest value is isolated first
    payload_bytes integer          NOT NULL,
    attempts      integer          NOT NULL DEFAULT 0,
    interruptions integer          NOT NULL DEFAULT 0,
    priority      smallint         NOT NULL,
    parked        boolean          NOT NULL DEFAULT false,  -- may not start: a paused tick, a replacement, or a task with a stuck run
    lane          text             COLLATE "C" NOT NULL,
    reason        text             NOT NULL,
    queue         text             COLLATE "C" NOT NULL,
    kind          text             COLLATE "C" NOT NULL,
    trouble       jsonb,
    CONSTRAINT waiting_lane_known   CHECK (lane IN ('backlog', 'ahead', 'alone')),
    CONSTRAINT waiting_reason_known CHECK (reason IN ('delay', 'wait', 'retry', 'quarantine'))
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- Finds the tasks that are due next.
CREATE INDEX waiting_by_time ON cordon.waiting (lane, run_at, (task_id + 0)) WHERE NOT parked;
-- Finds the few quarantined or parked tasks among perhaps millions of delayed ones.
CREATE INDEX waiting_aside ON cordon.waiting (run_at) WHERE reason = 'quarantine' OR parked;
-- Finds the earlier tasks of a flow, for kinds that run in order.
CREATE INDEX waiting_by_flow ON cordon.waiting (flow, kind, (task_id + 0)) WHERE flow > 0;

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

-- Tasks that a worker owns. There is no index by worker: it would slow every task, and only a death needs it.
CREATE TABLE cordon.running (
    task_id       bigint      PRIMARY KEY,
    worker_id     bigint      NOT NULL,
    -- A worker numbers its claims. A task's id alone does not identify a run, because a server that has lost its last commits
    -- gives the same ids to other tasks. Every write by a run must match the task, the worker and this number.
    claim         bigint      NOT NULL DEFAULT 0,
    run_at        timestamptz NOT NULL,
    claimed_at    timestamptz NOT NULL DEFAULT now(),
    flow          bigint,                              -- null unless claimed under the kind's lock, and so counted by limits
    admission     bigint,                              -- the number of that claim, from the sequence of this name
    payload_bytes integer     NOT NULL,
    attempts      integer     NOT NULL,
    interruptions integer     NOT NULL,
    alone         boolean     NOT NULL DEFAULT false,  -- nothing else has run in its process since its claim
    lane          text        COLLATE "C" NOT NULL,
    queue         text        COLLATE "C" NOT NULL,
    kind          text        COLLATE "C" NOT NULL,
    trouble       jsonb
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- Counts the runs of a kind and of a flow. Limits count these rows, so there is no separate counter that could become wrong.
CREATE INDEX running_by_admission ON cordon.running (kind, admission) WHERE flow IS NOT NULL;

-- Finished tasks. One that did not succeed keeps its lane, for a retry, and its flow, which it may block.
CREATE TABLE cordon.ended (
    task_id         bigint      PRIMARY KEY,
    run_at          timestamptz NOT NULL,
    ended_at        timestamptz NOT NULL DEFAULT statement_timestamp(),
    aged_from       timestamptz NOT NULL DEFAULT statement_timestamp(),  -- retention starts: at its end, or when its key is free
    flow            bigint,
    payload_bytes   integer     NOT NULL,
    attempts        integer     NOT NULL,
    interruptions   integer     NOT NULL,
    outcome_unknown boolean     NOT NULL DEFAULT false,                  -- it may run at most once, and was interrupted
    state           text        NOT NULL,                                -- succeeded, failed or cancelled
    lane            text        COLLATE "C",
    queue           text        COLLATE "C" NOT NULL,
    kind            text        COLLATE "C" NOT NULL,
    trouble         jsonb
);
-- Finds the tasks of each kind whose retention has passed. Failed tasks stay until someone retries, cancels or deletes them.
CREATE INDEX ended_by_age ON cordon.ended (cordon.digest('', kind), aged_from, (task_id + 0)) WHERE state <> 'failed';
-- Lists and counts failures without reading successes.
CREATE INDEX ended_in_failure ON cordon.ended (ended_at) WHERE state = 'failed';
-- Finds the failed tasks that block a flow.
CREATE INDEX ended_by_flow ON cordon.ended (kind, flow, (task_id + 0)) WHERE flow > 0 AND state = 'failed';

-- Tasks that were cancelled while they ran. An application's transaction may stay open for long, so it writes here and never
-- locks a running task, whose worker would have to wait. If the task has stopped running by the commit, a worker cancels it
-- (see the view `unsettled`). Upkeep deletes the rows of tasks that have ended.
-- There is no unique index, so that a second cancellation never waits for the transaction of the first.
CREATE TABLE cordon.cancellation (
    task_id bigint NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE cordon.cancellation REPLICA IDENTITY FULL;
CREATE INDEX cancellation_by_task ON cordon.cancellation (task_id);

-- The row of each task in the four state tables, with common columns. With a filter on NOT finished, `ended` is not read.
CREATE VIEW cordon.place AS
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
