package dev.cordon.postgres.schema;

import dev.cordon.migrations.Migration;
import dev.cordon.postgres.jdbc.SchemaName;
import java.util.List;
import java.util.stream.Collectors;

/** The SQL that takes a schema from one version to another. Version 0 is a schema that is not installed. */
public record SchemaScript(SchemaName schema, int from, int to) {
    private static final String VERSION_CHECK = """
            -- Takes Cordon's schema "%1$s" from version %2$s to version %3$s. Run it in one transaction:
            --     psql --single-transaction --set ON_ERROR_STOP=1 --file FILE
            DO $$
            DECLARE
                installed integer := 0;
            BEGIN
                PERFORM %4$s;
                IF EXISTS (SELECT FROM pg_tables WHERE schemaname = '%1$s' AND tablename = 'schema_version') THEN
                    SELECT max(version) INTO installed FROM "%1$s".schema_version;
                ELSIF to_regclass('"%1$s".schema_version') IS NOT NULL THEN
                    RAISE 'Another migration installed schema "%1$s" after this transaction took its snapshot. Migrate again in a new transaction.';
                END IF;
                IF installed <> %2$s THEN
                    RAISE 'This script is for version %2$s, but schema "%1$s" is at version %%. Print the right one with: cordon migrate --sql --schema %1$s --from %%',
                        installed, installed;
                END IF;
                PERFORM set_config('cordon_upgrade.checked', 'yes', true);
            END $$;
            -- That setting lasts only to the end of its transaction.
            DO $$ BEGIN
                IF current_setting('cordon_upgrade.checked', true) IS DISTINCT FROM 'yes' THEN
                    RAISE 'Run this script in one transaction, as with: psql --single-transaction --set ON_ERROR_STOP=1 --file FILE';
                END IF;
            END $$;
            """;

    public SchemaScript {
        int latest = Migration.latestVersion();
        if (from < 0 || from > latest || to < 0 || to > latest) {
            throw new IllegalArgumentException(
                    "This release has no schema version %s. Use 1 to %s, or 0 for a schema that is not installed."
                            .formatted(from < 0 || from > latest ? from : to, latest));
        }
        if (to < from) {
            throw new IllegalArgumentException(
                    "There is no SQL from version %s back to version %s. To go back, restore a backup."
                            .formatted(from, to));
        }
    }

    public static SchemaScript toLatest(SchemaName schema, int from) {
        return new SchemaScript(schema, from, Migration.latestVersion());
    }

    /** The call that makes other migrations of the schema wait until this transaction ends. */
    static String lock(SchemaName schema) {
        return "pg_advisory_xact_lock(hashtext('Cordon'), hashtext('%s'))".formatted(schema.name());
    }

    List<Migration> files() {
        return Migration.ALL.stream()
                .filter(file -> file.version() > from && file.version() <= to)
                .toList();
    }

    /** The files, after statements that fail if the schema is not at version {@code from}, or if each is committed alone. */
    public String sql() {
        String files =
                files().stream().map(file -> "\n" + schema.rewrite(file.sql())).collect(Collectors.joining());
        return VERSION_CHECK.formatted(schema.name(), from, to, lock(schema)) + files;
    }
}
