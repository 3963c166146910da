package dev.cordon.postgres.schema;

import dev.cordon.StoreException;
import dev.cordon.migrations.Migration;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.spi.NewerSchemaException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/**
 * Refuses a server or a schema that this library cannot use. A schema can change under a running worker, so both of its
 * connections check when they open, and again with each heartbeat and poll. A refusal discards the connection, so that
 * it writes nothing more.
 */
public final class VersionChecks {

    private static final int OLDEST_SERVER = 14;
    private static final Set<String> ENCODINGS = Set.of("UTF8", "SQL_ASCII");

    private VersionChecks() {}

    /** The schema's version, or 0 if it is not installed. It costs two reads, or three with Citus, and no lock. */
    static int installed(Handle handle, SchemaName schema) {
        record Found(boolean schema, boolean citus) {}
        Found found = handle.createQuery("""
                        SELECT current_setting('server_version_num')::int / 10000 AS server,
                               current_setting('server_encoding') AS encoding,
                               EXISTS (SELECT FROM pg_tables WHERE schemaname = :schema AND tablename = 'schema_version') AS present,
                               %s AS citus
                        """.formatted(Citus.IS_PRESENT))
                .bind("schema", schema.name())
                .map((row, context) -> {
                    checkServer(row.getInt("server"), row.getString("encoding"));
                    return new Found(row.getBoolean("present"), row.getBoolean("citus"));
                })
                .one();
        if (found.citus()) {
            Citus.requireOrdinaryTables(handle, schema);
        }
        return found.schema() ? requireUsable(handle) : 0;
    }

    /** Returns the schema's version. */
    public static int requireUsable(Handle handle) {
        return handle.createQuery(
                        "SELECT max(version) AS version, max(usable_from) AS usable_from FROM cordon.schema_version")
                .map((row, context) -> {
                    requireUsable(row);
                    return row.getInt("version");
                })
                .one();
    }

    /** Checks the column {@code usable_from}, which a statement selects to save a round trip. */
    public static void requireUsable(ResultSet row) throws SQLException {
        int needed = row.getInt("usable_from");
        if (needed > Migration.latestVersion()) {
            throw new NewerSchemaException(
                    ("The schema was changed by a later release. It needs a library that knows schema version %s, "
                                    + "and this one knows %s. Upgrade Cordon.")
                            .formatted(needed, Migration.latestVersion()));
        }
    }

    private static void checkServer(int version, String encoding) {
        if (version < OLDEST_SERVER) {
            throw new StoreException(
                    "The server is PostgreSQL %s; Cordon needs %s or later.".formatted(version, OLDEST_SERVER));
        }
        if (!ENCODINGS.contains(encoding)) {
            throw new StoreException(
                    "The database's encoding is %s, which cannot store every key and error. Use a UTF8 database."
                            .formatted(encoding));
        }
    }
}
