package dev.cordon.postgres;

import dev.cordon.StoreException;
import dev.cordon.migrations.Migration;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Installs or upgrades the schema. The scripts record their own versions, so a schema that was installed by
 * hand counts as much as one that was installed here. One that is current, or newer, is only read.
 */
record Migrator(Database database, Schema schema) {
    /** The scripts after the given version, as one. */
    static String script(Schema schema, int installed) {
        return pending(installed).stream()
                .map(migration -> schema.rewrite(migration.sql()))
                .collect(Collectors.joining("\n"));
    }

    void prepare(boolean migrate) {
        int installed = database.call(handle -> Versions.installed(handle, schema));
        if (installed >= Migration.latestVersion()) {
            return;
        }
        if (!migrate) {
            List<String> files =
                    pending(installed).stream().map(Migration::fileName).toList();
            throw new StoreException(("Schema \"%s\" is %s, and this library needs version %s. Run %s from the "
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
            return statement.execute(script(schema, Versions.installed(handle, schema)));
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    private static List<Migration> pending(int installed) {
        return Migration.ALL.stream()
                .filter(migration -> migration.version() > installed)
                .toList();
    }
}
