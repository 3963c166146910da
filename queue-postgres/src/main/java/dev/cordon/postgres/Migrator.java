package dev.cordon.postgres;

import dev.cordon.StoreException;
import dev.cordon.migrations.Migration;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Installs, upgrades or checks the schema. The scripts record their own versions, so a schema that was installed by
 * hand counts as much as one that was installed here, and a current one costs two reads and no lock.
 */
record Migrator(Database database, Schema schema) {
    private static final int OLDEST_SERVER = 14;
    private static final Set<String> ENCODINGS = Set.of("UTF8", "SQL_ASCII");

    /** The scripts after the given version, as one. */
    static String script(Schema schema, int installed) {
        return pending(installed).stream()
                .map(migration -> schema.rewrite(migration.sql()))
                .collect(Collectors.joining("\n"));
    }

    void prepare(boolean migrate) {
        int installed = database.call(this::installedVersion);
        if (installed >= Migration.latestVersion()) {
            return;
        }
        if (!migrate) {
            List<String> files =
                    pending(installed).stream().map(Migration::fileName).toList();
            throw new StoreException(("Schema \"%s\" is %s, and this library needs version %d. Run %s from the "
                            + "migrations jar, or build the queue once with migrate(true) as a user with DDL rights.")
                    .formatted(
                            schema.name(),
                            installed == 0 ? "not installed" : "at version " + installed,
                            Migration.latestVersion(),
                            String.join(", ", files)));
        }
        try {
            database.transaction(this::migrate);
        } catch (StoreException e) {
            throw new StoreException(
                    ("Schema \"%s\" could not be brought up to date. %s If this user has no DDL rights, have "
                                    + "PostgresQueue.installSql(schema) run by one who has, and use migrate(false).")
                            .formatted(schema.name(), e.getMessage()),
                    e);
        }
    }

    /** Nodes that start together take turns, and all but the first find nothing left to run. */
    private boolean migrate(Handle handle) {
        handle.execute("SELECT pg_advisory_xact_lock(hashtext('Cordon'), hashtext(?))", schema.name());
        try (Statement statement = handle.getConnection().createStatement()) {
            return statement.execute(script(schema, installedVersion(handle)));
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    private int installedVersion(Handle handle) {
        boolean present = handle.createQuery("""
                        SELECT current_setting('server_version_num')::int / 10000 AS server,
                               current_setting('server_encoding') AS encoding,
                               EXISTS (SELECT FROM pg_tables WHERE schemaname = :schema AND tablename = 'schema_version') AS present
                        """)
                .bind("schema", schema.name())
                .map((row, context) -> {
                    checkServer(row.getInt("server"), row.getString("encoding"));
                    return row.getBoolean("present");
                })
                .one();
        if (!present) {
            return 0;
        }
        return handle.createQuery(
                        "SELECT version, oldest_user FROM cordon.schema_version ORDER BY version DESC LIMIT 1")
                .map((row, context) -> usable(row.getInt("version"), row.getInt("oldest_user")))
                .one();
    }

    private static void checkServer(int version, String encoding) {
        if (version < OLDEST_SERVER) {
            throw new StoreException(
                    "The server is PostgreSQL %d; Cordon needs %d or later.".formatted(version, OLDEST_SERVER));
        }
        if (!ENCODINGS.contains(encoding)) {
            throw new StoreException(
                    "The database's encoding is %s, which cannot store every key and error. Use a UTF8 database."
                            .formatted(encoding));
        }
    }

    private int usable(int version, int oldestUser) {
        if (oldestUser > Migration.latestVersion()) {
            throw new StoreException(
                    "Schema \"%s\" is at version %d, which this library (version %d) cannot use. Upgrade Cordon."
                            .formatted(schema.name(), version, Migration.latestVersion()));
        }
        return version;
    }

    private static List<Migration> pending(int installed) {
        return Migration.ALL.stream()
                .filter(migration -> migration.version() > installed)
                .toList();
    }
}
