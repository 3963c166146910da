-- What has happened to each task.

-- The frames of stack traces, which events share. They have no messages, and so none of a task's data.
-- There is no unique index on the text, so that no writer waits for another. Two that store the same frames at once add two rows.
CREATE TABLE cordon.stack_frames (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    frames text   COLLATE "C" NOT NULL  -- a trace in which every line that is not a frame is empty
);
-- Finds the rows that have a given text.
CREATE INDEX stack_frames_by_hash ON cordon.stack_frames (hashtextextended(frames, 0));

-- The history of each task: its failures, and operators' actions on it. Each write deletes the task's oldest events.
CREATE TABLE cordon.event (
    task_id     bigint      NOT NULL,
    id          bigint      GENERATED ALWAYS AS IDENTITY,
    at          timestamptz NOT NULL DEFAULT now(),
    type        text        NOT NULL,  -- a TaskEvent.Type, in lower case
    message     text        NOT NULL,
    -- With frames_id, the lines of the trace that are not frames, or null if they equal the message. Without, the whole trace.
    stack_trace text,
    worker      text,
    frames_id   bigint,                -- a row of stack_frames
    PRIMARY KEY (task_id, id)
);
-- Tells whether a row of stack_frames is still used.
CREATE INDEX event_by_frames ON cordon.event (frames_id) WHERE frames_id IS NOT NULL;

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
