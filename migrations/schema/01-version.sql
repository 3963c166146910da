-- The version of the schema.

-- One row for each migration that has run. A library may use this schema if its newest migration is at least every
-- usable_from, even if it does not know the later versions. Any other library refuses to start.
CREATE TABLE cordon.schema_version (
    version      integer     PRIMARY KEY,
    usable_from  integer     NOT NULL,
    installed_at timestamptz NOT NULL DEFAULT now()
);
