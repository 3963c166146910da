-- The tasks that other tasks have started.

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
