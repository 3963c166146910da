package dev.cordon.postgres.schema;

import dev.cordon.StoreException;
import dev.cordon.migrations.Migration;
import dev.cordon.postgres.connection.ConnectionSource;
import dev.cordon.postgres.connection.ConnectionSources;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlErrors;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Installs or upgrades the schema. The scripts record their own versions, so a schema that was installed by
 * hand is treated like one that was installed here. One that is current, or newer, is only read.
 */
public record Migrator(ConnectionSources sources, SchemaName schema) {
    /** The scripts set a lock timeout of their own. Servers before version 17 have no transaction timeout. */
    private static final String LIFT_TIMEOUTS = """
            SELECT set_config(name, '0', true) FROM pg_settings
            WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout')
            """;

    /** The scripts after the given version, as one. */
    public static String script(SchemaName schema, int installed) {
        return pending(installed).stream()
                .map(migration -> schema.rewrite(migration.sql()))
                .collect(Collectors.joining("\n"));
    }

    public void prepare(boolean migrate) {
        // This too may wait for another node's migration, which can lock the table of versions.
        int installed = withoutTimeouts(sources.shared(), handle -> VersionChecks.installed(handle, schema));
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
            withoutTimeouts(sources.unpooled(), this::migrate);
        } catch (StoreException e) {
            throw new StoreException(
                    ("Schema \"%s\" could not be brought up to date. %s If this user has no DDL rights, have "
                                    + "PostgresQueue.installSql(schema) run by one who has, and use migrate(false).")
                            .formatted(schema.name(), e.getMessage()),
                    e);
        }
    }

    /** A migration takes as long as the data requires, so no timeout of the URL, the pool or the role applies to it. */
    private <T> T withoutTimeouts(ConnectionSource source, Function<Handle, T> work) {
        return new PooledExecutor(source, schema, Duration.ZERO).transaction(handle -> {
            handle.execute(LIFT_TIMEOUTS);
            return work.apply(handle);
        });
    }

    /** Nodes that start together migrate one at a time, and all but the first find nothing left to run. */
    private boolean migrate(Handle handle) {
        handle.execute("SELECT pg_advisory_xact_lock(hashtext('Cordon'), hashtext(?))", schema.name());
        try (Statement statement = handle.getConnection().createStatement()) {
            return statement.execute(script(schema, VersionChecks.installed(handle, schema)));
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
