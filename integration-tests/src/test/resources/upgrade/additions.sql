-- Every kind of change that a later migration may make without raising usable_from, made to everything at once.

SET LOCAL lock_timeout = '10s';

-- Takes all of its locks or none. If it waited for one while it held others, it could deadlock with a publisher, who might lose.
DO $$
DECLARE
    everything text := (
        SELECT string_agg(oid::regclass::text, ', ') FROM pg_class
        WHERE relnamespace = 'cordon'::regnamespace AND relkind IN ('r', 'v'));
BEGIN
    FOR try IN 1 .. 5000 LOOP
        BEGIN
            EXECUTE format('LOCK %s NOWAIT', everything);
            RETURN;
        EXCEPTION WHEN lock_not_available THEN
            PERFORM pg_sleep(0.005);
        END;
    END LOOP;
    RAISE 'The queue was never quiet for a moment. Try again.';
END $$;

DO $$
DECLARE
    old record;
BEGIN
    FOR old IN SELECT oid::regclass AS name, relkind FROM pg_class WHERE relnamespace = 'cordon'::regnamespace AND relkind IN ('r', 'v') LOOP
        IF old.relkind = 'r' THEN
            EXECUTE format('ALTER TABLE %s ADD added_note text, ADD added_flag boolean NOT NULL DEFAULT true', old.name);
            EXECUTE format('CREATE INDEX ON %s (added_note) WHERE added_note IS NOT NULL', old.name);
        ELSE
            EXECUTE format(
                'CREATE OR REPLACE VIEW %s AS SELECT *, 1 AS added_number FROM (%s) before', old.name, rtrim(pg_get_viewdef(old.name), ';'));
        END IF;
    END LOOP;
END $$;

CREATE TABLE cordon.added_table (id bigint PRIMARY KEY);
CREATE FUNCTION cordon.added_function() RETURNS integer LANGUAGE sql RETURN 1;

INSERT INTO cordon.schema_version (version, usable_from) SELECT max(version) + 1, max(usable_from) FROM cordon.schema_version;
