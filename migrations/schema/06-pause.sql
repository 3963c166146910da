-- The queues and kinds from which workers may claim.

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

-- The kinds that are held or paused.
CREATE VIEW cordon.stopped_kind AS
SELECT name FROM cordon.kind WHERE held_until > now()
UNION ALL
SELECT unnest(ARRAY(SELECT k.name FROM cordon.kind k WHERE p.name COLLATE "default" = ANY (k.names)))
FROM cordon.pause p WHERE what = 'kind';

-- The kinds whose tasks may start.
CREATE VIEW cordon.free_kind AS
SELECT name, on_trial FROM cordon.kind WHERE name NOT IN (SELECT name FROM cordon.stopped_kind);
