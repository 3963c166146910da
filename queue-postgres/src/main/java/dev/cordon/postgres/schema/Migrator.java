package dev.cordon.postgres.schema;

import dev.cordon.StoreException;
import dev.cordon.migrations.Migration;
import dev.cordon.postgres.connection.ConnectionSource;
import dev.cordon.postgres.connection.ConnectionSources;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.jdbc.JdbiFactory;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SessionSettings;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.spi.NewerSchemaException;
import dev.cordon.spi.OutdatedSchemaException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.Cleanable;

/**
 * Installs or upgrades the schema. The scripts record their own versions, so a schema that was installed by
 * hand is treated like one that was installed here. One that is current, or newer, is only read.
 */
public record Migrator(ConnectionSources sources, SchemaName schema) {
    /** The scripts set a lock timeout of their own. Servers before version 17 have no transaction timeout. */
    private static final String TIMEOUTS = """
            SELECT name FROM pg_settings WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout')
            """;

    private static final String OWNERSHIP = "The role that migrates must be allowed to create "
            + "the schema, or be its owner or a member of the owner's role.";

    /** Migrates on a migration tool's connection, and in its transaction if it has one. The connection stays open. */
    public static void migrateOn(Connection connection, SchemaName schema) {
        try (Handle handle =
                JdbiFactory.create(new ToolConnection(connection), schema).open()) {
            int networkTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, 0);
            try (Cleanable restore = () -> connection.setNetworkTimeout(Runnable::run, networkTimeout)) {
                handle.useTransaction(
                        transaction -> withoutTimeouts(transaction, unused -> migrate(transaction, schema)));
            }
        } catch (SQLException e) {
            throw failed(schema, SqlErrors.translate(e), OWNERSHIP);
        } catch (JdbiException e) {
            throw failed(schema, SqlErrors.translate(e), OWNERSHIP);
        } catch (NewerSchemaException e) {
            throw e;
        } catch (StoreException e) {
            throw failed(schema, e, OWNERSHIP);
        }
    }

    public void prepare(boolean migrate) {
        int installed = installed();
        if (installed >= Migration.latestVersion()) {
            return;
        }
        if (!migrate) {
            List<String> files = SchemaScript.toLatest(schema, installed).files().stream()
                    .map(Migration::fileName)
                    .toList();
            throw new OutdatedSchemaException(
                    ("Schema \"%s\" is %s, and this library needs version %s. Run %s from the "
                                    + "migrations jar or the command \"cordon migrate\" as a user with DDL rights, "
                                    + "or have Flyway run a CordonMigration on this database.")
                            .formatted(
                                    schema.name(),
                                    installed == 0 ? "not installed" : "at version " + installed,
                                    Migration.latestVersion(),
                                    String.join(", ", files)));
        }
        try {
            withoutTimeouts(sources.unpooled(), handle -> migrate(handle, schema));
        } catch (StoreException e) {
            throw failed(
                    schema,
                    e,
                    ("If this user has no DDL rights, have one who has run the command \"cordon migrate\", "
                                    + "or the SQL that PostgresQueue.%s returns.")
                            .formatted(
                                    installed == 0 ? "installSql(schema)" : "upgradeSql(schema, " + installed + ")"));
        }
    }

    /** This too may wait for another node's migration, which can lock the table of versions. */
    private int installed() {
        try {
            return withoutTimeouts(sources.shared(), handle -> VersionChecks.installed(handle, schema));
        } catch (StoreException e) {
            if (!SqlErrors.isMissingRight(e)) {
                throw e;
            }
            throw new StoreException(
                    ("This user may not read schema \"%s\". %s It needs CONNECT on the database, and the grants under \"Rights\" in "
                                    + "docs/sql.md. To upgrade the schema, a user must be a member of the owner's role.")
                            .formatted(schema.name(), e.getMessage()),
                    e);
        }
    }

    private <T> T withoutTimeouts(ConnectionSource source, Function<Handle, T> work) {
        return new PooledExecutor(source, schema, Duration.ZERO).transaction(handle -> withoutTimeouts(handle, work));
    }

    /**
     * A migration takes as long as the data requires, so no timeout of the URL, the pool or the role applies to it. The
     * timeouts are put back afterwards, since a migration tool may run more in the same transaction.
     */
    private static <T> T withoutTimeouts(Handle transaction, Function<Handle, T> work) {
        Map<String, String> none = transaction
                .createQuery(TIMEOUTS)
                .mapTo(String.class)
                .collect(Collectors.toMap(name -> name, name -> "0"));
        Map<String, String> timeouts = SessionSettings.apply(transaction, none, true);
        T result = work.apply(transaction);
        SessionSettings.apply(transaction, timeouts, true);
        return result;
    }

    /** Nodes that start together migrate one at a time, and all but the first find nothing left to run. */
    private static boolean migrate(Handle handle, SchemaName schema) {
        try (Statement statement = handle.getConnection().createStatement()) {
            statement.execute("SELECT " + SchemaScript.lock(schema));
            int installed = VersionChecks.installed(handle, schema);
            if (installed >= Migration.latestVersion()) {
                return false;
            }
            Map<String, String> original = SessionSettings.apply(handle, Citus.migrationSettings(handle), true);
            statement.execute(SchemaScript.toLatest(schema, installed).sql());
            SessionSettings.apply(handle, original, true);
            return true;
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** The advice on {@code rights} is given only if one is missing. */
    private static StoreException failed(SchemaName schema, StoreException cause, String rights) {
        return new StoreException(
                "Schema \"%s\" could not be brought up to date. %s%s"
                        .formatted(
                                schema.name(), cause.getMessage(), SqlErrors.isMissingRight(cause) ? " " + rights : ""),
                cause);
    }

    private record ToolConnection(Connection openConnection) implements ConnectionFactory {
        @Override
        public void closeConnection(Connection connection) {
            // The migration tool closes it.
        }
    }
}
