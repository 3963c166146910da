-- The public interface, which docs/sql.md describes. Later versions keep these names and their meaning. They may append
-- columns, and arguments that have defaults.

-- Enqueues a task in the caller's transaction and returns its id or, for a duplicate, the id of the task that has its key.
-- The payload limit and the default queue are those of the kind, once a worker has stored them.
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
CREATE FUNCTION cordon.enqueue(
    kind text, payload json,
    queue text DEFAULT NULL, priority integer DEFAULT 0, run_at timestamptz DEFAULT NULL, unique_key text DEFAULT NULL,
    held_after_end interval DEFAULT '0', on_duplicate text DEFAULT 'keep', flow_key text DEFAULT NULL, batch text DEFAULT NULL,
    deadline timestamptz DEFAULT NULL
) RETURNS bigint LANGUAGE sql
RETURN cordon.enqueue(kind, payload::text, queue, priority, run_at, unique_key, held_after_end, on_duplicate, flow_key, batch, deadline);

CREATE FUNCTION cordon.enqueue(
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

-- Every schedule. `tick` is the id of its unfinished task.
CREATE VIEW cordon.schedules AS
SELECT name, kind, queue, timing, period, cron, zone, spread, catch_up, paused, last_fire_time,
       CASE WHEN timed_at IS NOT NULL THEN next_at END AS next_fire_time, task_id AS tick,
       while_open AND NOT cordon.is_leased(name) AS orphaned
FROM cordon.schedule WHERE NOT removed;

-- Every batch within its retention. It is stuck if all its unfinished tasks are quarantined or blocked, or if its follow-up is
-- blocked. See is_held_up.
CREATE VIEW cordon.batches AS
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

-- Every death of a worker, with the tasks that the worker owned.
CREATE VIEW cordon.deaths AS
SELECT id, worker, host, pid, cause, last_heartbeat, noticed_at, heap_used, heap_max,
       ARRAY(SELECT task_id FROM cordon.death_task WHERE death_id = d.id ORDER BY task_id) AS task_ids, culprit
FROM cordon.death d;
