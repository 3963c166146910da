-- The version of the schema.

-- One row for each migration that has run. A library may use this schema if its newest migration is at least every
-- usable_from, even if it does not know the later versions. Any other library refuses to start.
CREATE TABLE cordon.schema_version (
    version      integer     PRIMARY KEY,
    usable_from  integer     NOT NULL,
    installed_at timestamptz NOT NULL DEFAULT now()
);

-- Release 0.1.0 checks the version only when a publisher starts. These are the functions that it calls and version 2 has changed.
-- They tell a node that is still running why its call fails.
DO $$
DECLARE
    signature text;
BEGIN
    FOREACH signature IN ARRAY ARRAY[
        'put_tasks(text[], text[], smallint[], bytea[], timestamptz[], text[], text[], interval[], text[], text[], text[], text[],
            boolean, boolean, OUT ids bigint[], OUT outcomes integer[], OUT closed text)',
        'declare_schedule(text, text, interval, text, text, interval, integer, text, text, smallint, text, bytea) RETURNS boolean',
        'recent_deaths(text, timestamptz) RETURNS integer',
        'succeed(bigint, bigint[], OUT passed integer, OUT queues text[], OUT kinds text[])',
        'fence(bigint, bigint) RETURNS void']
    LOOP
        EXECUTE format('CREATE FUNCTION cordon.%s LANGUAGE plpgsql AS %L', signature,
            'BEGIN RAISE ''The schema was changed by a later release, and Cordon 0.1.0 cannot use it. Upgrade Cordon''; END');
    END LOOP;
END $$;
