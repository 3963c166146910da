package dev.cordon.postgres.connection;

import dev.cordon.postgres.jdbc.JdbiFactory;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;

/** Runs statements on the caller's connection, which it never commits, rolls back, closes or reconfigures. */
public record CallerTransaction(Connection connection, Handles handles) implements SqlExecutor {
    /** Refuses a connection on which several statements would not commit together. */
    public static Connection requireOpen(Connection connection) {
        try {
            if (connection.getAutoCommit()) {
                throw new IllegalStateException(
                        "The connection is in no transaction, so nothing would commit together. Turn auto-commit off first.");
            }
            return connection;
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public <T> T withConnection(Function<Connection, T> work) {
        return work.apply(connection);
    }

    @Override
    public <T> T call(Function<Handle, T> work) {
        try (Handle handle = handles.on(connection)) {
            return work.apply(handle);
        } catch (JdbiException e) {
            throw SqlErrors.translate(e);
        }
    }

    @Override
    public <T> T transaction(Function<Handle, T> work) {
        requireOpen(connection);
        return call(work);
    }

    @Override
    public boolean isCallersTransaction() {
        return true;
    }

    /**
     * Opens handles on connections that someone else closes. They share one Jdbi, which is costly to make and caches
     * what it has parsed.
     */
    static final class Handles implements ConnectionFactory {
        @SuppressWarnings("ThreadLocalUsage") // It is set only for the length of one call.
        private final ThreadLocal<Connection> opening = new ThreadLocal<>();

        private final Jdbi jdbi;

        Handles(SchemaName schema) {
            this.jdbi = JdbiFactory.create(this, schema).addCustomizer(new PooledExecutor.NoCachedPlan());
        }

        Handle on(Connection connection) {
            opening.set(connection);
            try {
                return jdbi.open();
            } finally {
                opening.remove();
            }
        }

        @Override
        public Connection openConnection() {
            return Objects.requireNonNull(opening.get());
        }

        @Override
        public void closeConnection(Connection connection) {
            // It is the caller's to close.
        }
    }
}
