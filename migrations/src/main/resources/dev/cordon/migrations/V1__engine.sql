-- Cordon's schema. Run it in one transaction: psql --single-transaction --file V1__engine.sql
-- For another schema, replace the schema's name wherever it stands as a word in lower case.
--
-- Public: the function enqueue, and the views tasks and deaths. Everything else is private.

SET LOCAL lock_timeout = '10s';

-- Not IF NOT EXISTS, which needs the right to create schemas even when there is nothing to create.
DO $$ BEGIN
    IF to_regnamespace('cordon') IS NULL THEN
        CREATE SCHEMA cordon;
    END IF;
END $$;

-- A library that knows at least version oldest_user can work with this schema.
CREATE TABLE cordon.schema_version (
    version     integer PRIMARY KEY,
    oldest_user integer NOT NULL
);
INSERT INTO cordon.schema_version VALUES (1, 1);


-- Tasks -------------------------------------------------------------------------------------------

CREATE SEQUENCE cordon.task_id AS bigint;

-- Written once. The payload is bytes, since jsonb refuses U+0000 and rewrites numbers.
CREATE TABLE cordon.task (
    id            bigint      PRIMARY KEY,
    created_at    timestamptz NOT NULL,
    payload_bytes integer     NOT NULL,
    priority      smallint    NOT NULL,
    queue         text        COLLATE "C" NOT NULL,
    kind          text        COLLATE "C" NOT NULL,
    unique_key    text,
    payload       bytea       NOT NULL
);

-- Each task has a row in exactly one of ready, waiting, running and ended, which carries its counters.
-- Whoever deletes that row moves the task, so it is the only lock and the only fence that a task needs.
-- `trouble` holds the rest of a task's standing, and is null for a task that has had none.
-- These tables turn over quickly, so they are vacuumed by count, and never truncated under an exclusive lock.

-- Due, and never interrupted since its last attempt.
CREATE TABLE cordon.ready (
    task_id       bigint      PRIMARY KEY,
    run_at        timestamptz NOT NULL,
    payload_bytes integer     NOT NULL,
    attempts      integer     NOT NULL DEFAULT 0,
    priority      smallint    NOT NULL,
    queue         text        COLLATE "C" NOT NULL,
    kind          text        COLLATE "C" NOT NULL,
    trouble       jsonb
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
-- The sum hides task_id: a plan made for an empty table would otherwise look ids up by reading all of this index.
CREATE INDEX ready_in_line ON cordon.ready (queue, kind, priority DESC, run_at, (task_id + 0));

-- Not due yet, or interrupted. The backlog lane is promoted to ready; the other two are claimed from here.
CREATE TABLE cordon.waiting (
    task_id       bigint           PRIMARY KEY,
    run_at        timestamptz      NOT NULL,
    suspicion     double precision NOT NULL DEFAULT 0,
    payload_bytes integer          NOT NULL,
    attempts      integer          NOT NULL DEFAULT 0,
    interruptions integer          NOT NULL DEFAULT 0,
    priority      smallint         NOT NULL,
    lane          text             COLLATE "C" NOT NULL CHECK (lane IN ('backlog', 'ahead', 'alone')),
    reason        text             NOT NULL CHECK (reason IN ('delay', 'retry', 'quarantine')),
    queue         text             COLLATE "C" NOT NULL,
    kind          text             COLLATE "C" NOT NULL,
    trouble       jsonb
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
CREATE INDEX waiting_by_time ON cordon.waiting (lane, run_at);

CREATE TABLE cordon.running (
    task_id       bigint      PRIMARY KEY,
    worker_id     bigint      NOT NULL,
    run_at        timestamptz NOT NULL,
    claimed_at    timestamptz NOT NULL DEFAULT now(),
    payload_bytes integer     NOT NULL,
    attempts      integer     NOT NULL,
    interruptions integer     NOT NULL,
    alone         boolean     NOT NULL DEFAULT false,
    lane          text        COLLATE "C" NOT NULL,
    queue         text        COLLATE "C" NOT NULL,
    kind          text        COLLATE "C" NOT NULL,
    trouble       jsonb
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
CREATE INDEX running_by_worker ON cordon.running (worker_id);

CREATE TABLE cordon.ended (
    task_id       bigint      PRIMARY KEY,
    run_at        timestamptz NOT NULL,
    ended_at      timestamptz NOT NULL DEFAULT now(),
    attempts      integer     NOT NULL,
    interruptions integer     NOT NULL,
    state         text        NOT NULL CHECK (state IN ('succeeded', 'failed')),
    trouble       jsonb
);
CREATE INDEX ended_in_failure ON cordon.ended (ended_at) WHERE state = 'failed';

-- The keys of unfinished tasks. They live apart so that no move of a task can meet a unique index.
CREATE TABLE cordon.task_key (
    task_id bigint NOT NULL UNIQUE,
    kind    text   COLLATE "C" NOT NULL,
    key     text   COLLATE "C" NOT NULL,
    PRIMARY KEY (kind, key)
);

-- A task's history, trimmed as it is written.
CREATE TABLE cordon.event (
    task_id     bigint      NOT NULL,
    id          bigint      GENERATED ALWAYS AS IDENTITY,
    at          timestamptz NOT NULL DEFAULT now(),
    type        text        NOT NULL,
    message     text        NOT NULL,
    stack_trace text,
    worker      text,
    PRIMARY KEY (task_id, id)
);


-- Kinds, workers and deaths -----------------------------------------------------------------------

-- The settings that workers store for a kind, then what it has been involved in since its last success.
CREATE TABLE cordon.kind (
    name                           text     COLLATE "C" PRIMARY KEY,
    queue                          text     COLLATE "C" NOT NULL,
    max_payload_bytes              integer  NOT NULL,
    quarantine_after_failures      integer  NOT NULL,
    failure_cool_down              interval NOT NULL,
    quarantine_after_interruptions integer  NOT NULL,
    interruption_cool_down         interval NOT NULL,
    give_up_after_quarantines      integer  NOT NULL,
    deaths                         integer  NOT NULL DEFAULT 0,
    fresh_deaths                   integer  NOT NULL DEFAULT 0,
    holds                          integer  NOT NULL DEFAULT 0,
    on_trial                       boolean  NOT NULL DEFAULT false,
    held_until                     timestamptz
);

-- The id is also the key of the advisory lock that a worker holds if `locked`.
-- A dead worker has a death_id, and keeps its row only while it still holds tasks.
-- Being unique makes death_id a key column, so setting it waits for, and fences, claims that share-lock the row.
CREATE TABLE cordon.worker (
    id           bigint      PRIMARY KEY,
    era          bigint      NOT NULL,
    name         text        NOT NULL,
    host         text        NOT NULL,
    pid          bigint      NOT NULL,
    queues       text[]      NOT NULL,
    kinds        text[]      NOT NULL,
    heartbeat    interval    NOT NULL,
    lease        interval    NOT NULL,
    started_at   timestamptz NOT NULL DEFAULT now(),
    heartbeat_at timestamptz NOT NULL DEFAULT now(),
    locked       boolean     NOT NULL DEFAULT false,
    heap_used    bigint      NOT NULL,
    heap_max     bigint      NOT NULL,
    stuck_runs   integer     NOT NULL,
    isolating    text,
    death_id     bigint      UNIQUE
) WITH (fillfactor = 50, vacuum_truncate = false);

CREATE TABLE cordon.death (
    id             bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    era            bigint      NOT NULL,
    worker         text        NOT NULL,
    host           text        NOT NULL,
    pid            bigint      NOT NULL,
    cause          text        NOT NULL,
    last_heartbeat timestamptz NOT NULL,
    noticed_at     timestamptz NOT NULL DEFAULT now(),
    heap_used      bigint      NOT NULL,
    heap_max       bigint      NOT NULL,
    culprit        bigint
);
CREATE INDEX death_by_era ON cordon.death (era);

-- A copy of what each task was, so that the log stays whole when tasks are deleted.
CREATE TABLE cordon.death_task (
    death_id      bigint   NOT NULL REFERENCES cordon.death ON DELETE CASCADE,
    task_id       bigint   NOT NULL,
    queue         text     COLLATE "C" NOT NULL,
    kind          text     COLLATE "C" NOT NULL,
    payload_bytes integer  NOT NULL,
    age           interval NOT NULL,
    alone         boolean  NOT NULL,
    PRIMARY KEY (death_id, task_id)
);

-- Crash recovery and failover empty an unlogged table, though neither changes pg_postmaster_start_time().
-- The first worker to connect afterwards writes its one row again.
CREATE UNLOGGED TABLE cordon.uptime (
    only_row boolean     PRIMARY KEY DEFAULT true CHECK (only_row),
    since    timestamptz NOT NULL DEFAULT now()
);


-- Enqueueing --------------------------------------------------------------------------------------

-- When workers were last woken, in epoch milliseconds. A sequence, so that it takes no lock and outlives rollbacks.
CREATE SEQUENCE cordon.woken_at AS bigint;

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

-- Stores checked tasks. Returns their ids in order, negated where the id is that of a task which holds the key.
CREATE FUNCTION cordon.put_tasks(
    queues text[], kinds text[], priorities smallint[], payloads bytea[], run_ats timestamptz[], keys text[], wake boolean
) RETURNS bigint[] LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    ids    bigint[] := ARRAY(SELECT nextval('cordon.task_id') FROM generate_series(1, cardinality(kinds)));
    keyed  record;
    holder bigint;
BEGIN
    -- Keys are taken in one order, so that two calls cannot deadlock. DO NOTHING leaves the holder's key
    -- unlocked, so the caller's transaction never holds up the worker that ends that task.
    FOR keyed IN
        SELECT * FROM unnest(kinds, keys) WITH ORDINALITY AS k (kind, key, place)
        WHERE key IS NOT NULL ORDER BY kind COLLATE "C", key COLLATE "C", place
    LOOP
        LOOP
            INSERT INTO cordon.task_key (task_id, kind, key) VALUES (ids[keyed.place], keyed.kind, keyed.key)
            ON CONFLICT (kind, key) DO NOTHING;
            EXIT WHEN FOUND;
            SELECT task_id INTO holder FROM cordon.task_key WHERE kind = keyed.kind AND key = keyed.key;
            IF FOUND THEN
                ids[keyed.place] := -holder;
                EXIT;
            END IF;
        END LOOP;
    END LOOP;

    WITH new_task AS (
        SELECT * FROM unnest(ids, queues, kinds, priorities, payloads, run_ats, keys)
            AS t (id, queue, kind, priority, payload, run_at, key)
        WHERE id > 0
    ), stored AS (
        INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, unique_key, payload)
        SELECT id, statement_timestamp(), length(payload), priority, queue, kind, key, payload FROM new_task
    ), due AS (
        INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind)
        SELECT id, run_at, length(payload), priority, queue, kind FROM new_task WHERE run_at <= statement_timestamp()
    )
    INSERT INTO cordon.waiting (task_id, run_at, payload_bytes, priority, lane, reason, queue, kind)
    SELECT id, run_at, length(payload), priority, 'backlog', 'delay', queue, kind FROM new_task
    WHERE run_at > statement_timestamp();

    IF wake AND statement_timestamp() >= ANY (run_ats) THEN
        PERFORM cordon.wake();
    END IF;
    RETURN ids;
END $$;

-- Enqueues a task in the caller's transaction and returns its id or, for a duplicate, that of the task with its key.
-- The payload cap and the default queue are the kind's, once a worker has stored them.
CREATE FUNCTION cordon.enqueue(
    kind       text,
    payload    text,
    queue      text        DEFAULT NULL,
    priority   integer     DEFAULT 0,
    run_at     timestamptz DEFAULT NULL,
    unique_key text        DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    stored  cordon.kind;
    cap     integer;
    problem text;
BEGIN
    SELECT * INTO stored FROM cordon.kind k WHERE k.name = enqueue.kind;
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
    END;
    IF problem IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = problem;
    END IF;

    RETURN abs((cordon.put_tasks(
        ARRAY[queue], ARRAY[kind], ARRAY[priority::smallint], ARRAY[convert_to(payload, 'UTF8')],
        ARRAY[run_at], ARRAY[unique_key], true))[1]);
END $$;

CREATE FUNCTION cordon.enqueue(
    kind text, payload json,
    queue text DEFAULT NULL, priority integer DEFAULT 0, run_at timestamptz DEFAULT NULL, unique_key text DEFAULT NULL
) RETURNS bigint LANGUAGE sql
RETURN cordon.enqueue(kind, payload::text, queue, priority, run_at, unique_key);

CREATE FUNCTION cordon.enqueue(
    kind text, payload jsonb,
    queue text DEFAULT NULL, priority integer DEFAULT 0, run_at timestamptz DEFAULT NULL, unique_key text DEFAULT NULL
) RETURNS bigint LANGUAGE sql
RETURN cordon.enqueue(kind, payload::text, queue, priority, run_at, unique_key);


-- Views -------------------------------------------------------------------------------------------

CREATE FUNCTION cordon.waiting_state(run_at timestamptz, reason text) RETURNS text LANGUAGE sql STABLE
RETURN CASE WHEN run_at <= now() THEN 'ready' WHEN reason = 'quarantine' THEN 'quarantined' ELSE 'delayed' END;

CREATE VIEW cordon.tasks AS
SELECT place.task_id AS id, t.queue, t.kind, place.state, t.priority, place.attempts, place.interruptions, place.suspect,
       t.created_at, place.run_at, place.ended_at, t.payload_bytes, t.unique_key,
       (SELECT name FROM cordon.worker WHERE id = place.worker_id) AS worker,
       (SELECT message FROM cordon.event e WHERE e.task_id = t.id AND e.type IN ('failed', 'timed_out')
        ORDER BY e.id DESC LIMIT 1) AS last_error
FROM (
    SELECT task_id, 'ready'::text AS state, attempts, 0 AS interruptions, false AS suspect, run_at,
           NULL::timestamptz AS ended_at, NULL::bigint AS worker_id
    FROM cordon.ready
    UNION ALL
    SELECT task_id, cordon.waiting_state(run_at, reason), attempts, interruptions, lane = 'alone', run_at,
           NULL::timestamptz, NULL::bigint
    FROM cordon.waiting
    UNION ALL
    SELECT task_id, 'running'::text, attempts, interruptions, lane = 'alone', run_at, NULL::timestamptz, worker_id
    FROM cordon.running
    UNION ALL
    SELECT task_id, state, attempts, interruptions, false, run_at, ended_at, NULL::bigint
    FROM cordon.ended
) place
JOIN cordon.task t ON t.id = place.task_id;

CREATE VIEW cordon.deaths AS
SELECT id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max,
       ARRAY(SELECT task_id FROM cordon.death_task WHERE death_id = d.id ORDER BY task_id) AS task_ids, culprit
FROM cordon.death d;
