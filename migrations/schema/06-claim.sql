-- The queues and kinds from which workers may claim. The claim statements are in queue-postgres.

-- The paused queues and kinds, whose tasks may not start.
CREATE TABLE cordon.pause (
    what text NOT NULL,
    name text COLLATE "C" NOT NULL,
    PRIMARY KEY (what, name),
    CONSTRAINT pause_what_known CHECK (what IN ('queue', 'kind'))
);

-- Returns those of the given queues that are not paused.
CREATE FUNCTION cordon.free_queues(queues text[]) RETURNS text[] LANGUAGE plpgsql STABLE AS $$ BEGIN
    RETURN ARRAY(SELECT queue FROM unnest(queues) queue
                 WHERE NOT EXISTS (SELECT FROM cordon.pause WHERE what = 'queue' AND name = queue));
END $$;

-- The kinds whose tasks may start: those that are neither held nor paused.
CREATE VIEW cordon.free_kind AS
SELECT name, on_trial, coalesce(max_running, rate_starts) IS NOT NULL AS limited FROM cordon.kind
WHERE coalesce(held_until <= now(), true) AND NOT names && ARRAY(SELECT name COLLATE "default" FROM cordon.pause WHERE what = 'kind');

-- Returns the rank of a task in `waiting`. The lowest rank is claimed first. A task's rank is its negated priority, as in
-- ready_in_line, except that an interrupted task goes before every priority.
CREATE FUNCTION cordon.waiting_rank(priority smallint, interruptions integer) RETURNS integer LANGUAGE sql IMMUTABLE
RETURN CASE interruptions WHEN 0 THEN 0 - priority ELSE -40000 END;
