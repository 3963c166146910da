-- The evidence from which workers find the task that kills them. A task's own counters are described in 02-tasks.sql, and a
-- kind's in 03-worker.sql.

-- The log of workers' deaths.
CREATE TABLE cordon.death (
    id             bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    era            bigint      NOT NULL,  -- the worker's epoch
    worker         text        NOT NULL,
    host           text        NOT NULL,
    pid            bigint      NOT NULL,
    cause          text        NOT NULL,  -- a Death.Cause, in lower case
    started_at     timestamptz NOT NULL,
    last_heartbeat timestamptz NOT NULL,
    noticed_at     timestamptz NOT NULL DEFAULT now(),
    heap_used      bigint      NOT NULL,
    heap_max       bigint      NOT NULL,
    culprit        bigint,                -- the task that was later found to have caused it
    survived       interval               -- how long its epoch's suspects have run in isolation without a death, if any has
);
-- Finds the deaths that a task's interruptions name by epoch.
CREATE INDEX death_by_era ON cordon.death (era);

-- The tasks that each worker owned when it died. They are copies, so that the log stays complete when tasks are deleted.
CREATE TABLE cordon.death_task (
    death_id      bigint   NOT NULL,
    task_id       bigint   NOT NULL,
    queue         text     COLLATE "C" NOT NULL,
    kind          text     COLLATE "C" NOT NULL,
    payload_bytes integer  NOT NULL,
    age           interval NOT NULL,     -- from its claim to the last heartbeat
    alone         boolean  NOT NULL,
    schedule      text     COLLATE "C",  -- the schedule that the death counts against, if any
    at_most_once  boolean  NOT NULL DEFAULT false,
    PRIMARY KEY (death_id, task_id),
    CONSTRAINT death_task_of_death FOREIGN KEY (death_id) REFERENCES cordon.death ON DELETE CASCADE
);
-- For schedule_deaths.
CREATE INDEX death_task_by_schedule ON cordon.death_task (schedule, death_id) WHERE schedule IS NOT NULL;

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

-- Resets the counters of kinds that have had a run that ended by itself. It writes only to kinds that have deaths, which is rare.
CREATE FUNCTION cordon.reset_kinds(kinds text[]) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
    UPDATE cordon.kind SET deaths = 0, fresh_deaths = 0, holds = 0, on_trial = false, last_era = 0, held_until = NULL
    WHERE name = ANY (ARRAY(SELECT name FROM cordon.kind WHERE name = ANY (kinds) AND deaths > 0 ORDER BY name FOR UPDATE));
END $$;
