package dev.cordon.postgres.connection;

import dev.cordon.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.statement.Cleanable;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PgConnection;

/** Sets auto-commit and a network timeout on borrowed connections, and restores their settings when they are closed. */
final class ConnectionBorrower implements ConnectionFactory {
    /** Not a map by connection, since Micronaut hands the same connection object to every thread. */
    private static final ThreadLocal<@Nullable BorrowedConnection> opening = new ThreadLocal<>();

    private final ConnectionSource source;
    private final int timeoutMillis;

    /** A network timeout of zero is none. */
    ConnectionBorrower(ConnectionSource source, Duration networkTimeout) {
        this.source = source;
        this.timeoutMillis = (int) Math.min(Integer.MAX_VALUE, networkTimeout.toMillis());
    }

    @Override
    public Connection openConnection() throws SQLException {
        BorrowedConnection borrowed = borrow(source.connector().connect());
        opening.set(borrowed);
        return borrowed.connection();
    }

    /** Jdbi calls this right after {@link #openConnection}, on the same thread. */
    @Override
    public Cleanable getCleanableFor(Connection connection) {
        BorrowedConnection borrowed = Objects.requireNonNull(opening.get());
        opening.remove();
        return borrowed::close;
    }

    /** Sets up a connection that is in no transaction of the caller's, or closes it and throws. */
    BorrowedConnection borrow(Connection connection) throws SQLException {
        BorrowedConnection borrowed = null;
        try {
            PgConnection driver = Connections.driver(connection);
            DriverOptions options = driver == null ? null : DriverOptions.of(driver);
            borrowed = new BorrowedConnection(
                    source.connector(),
                    connection,
                    connection.getAutoCommit(),
                    connection.getNetworkTimeout(),
                    options);
            connection.setNetworkTimeout(Runnable::run, timeoutMillis);
            if (options != null) {
                options.forCordon(source.direct()).apply();
            }
            if (Connections.hasOpenTransaction(connection)) {
                endPoolsTransaction(connection);
            }
            connection.setAutoCommit(true);
            return borrowed;
        } catch (SQLException | RuntimeException | Error e) {
            if (borrowed == null) {
                Connections.closeQuietly(connection);
            } else {
                borrowed.close();
            }
            throw e;
        }
    }

    /**
     * With auto-commit off, a pool's initial SQL or validation query leaves a transaction open. It is committed, so that its
     * settings last. One that has written or locked rows was left by the application, so Cordon must not end it.
     */
    private static void endPoolsTransaction(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            try (ResultSet row = statement.executeQuery("SELECT pg_current_xact_id_if_assigned() IS NOT NULL")) {
                if (row.next() && row.getBoolean(1)) {
                    throw new StoreException("The pool handed out a connection with uncommitted writes, which Cordon "
                            + "will not commit. Commit or roll back each connection before closing it, or have the "
                            + "pool roll back on return.");
                }
            }
            statement.execute("COMMIT");
        }
    }

    /** A borrowed connection, and the settings that closing restores. */
    record BorrowedConnection(
            Connector connector,
            Connection connection,
            boolean autoCommit,
            int networkTimeout,
            @Nullable DriverOptions options)
            implements AutoCloseable {
        @Override
        public void close() {
            try {
                if (options != null) {
                    options.apply();
                }
                if (connection.getAutoCommit() != autoCommit) {
                    connection.setAutoCommit(autoCommit);
                }
                connection.setNetworkTimeout(Runnable::run, networkTimeout);
            } catch (SQLException broken) {
                evict();
            } finally {
                Connections.closeQuietly(connection);
            }
        }

        private void evict() {
            Connections.abort(connection);
            try {
                connector.evict(connection);
            } catch (SQLException evictedAlready) {
                // The pool has noticed that the connection is broken.
            }
        }
    }

    record DriverOptions(
            PgConnection driver, int prepareThreshold, boolean forceBinary, AutoSave autosave, int fetchSize) {
        static DriverOptions of(PgConnection driver) {
            return new DriverOptions(
                    driver,
                    driver.getPrepareThreshold(),
                    driver.getForceBinary(),
                    driver.getAutosave(),
                    driver.getDefaultFetchSize());
        }

        /**
         * Behind a pooler a named statement would be left on whichever session served it, and forced binary transfer names
         * every statement. Otherwise each statement is prepared at its first use, unless the application has turned
         * that off. A savepoint would keep the isolation level from being set, and a fetch size would let a statement stop
         * before its last row.
         */
        DriverOptions forCordon(boolean direct) {
            return new DriverOptions(driver, direct && prepareThreshold != 0 ? 1 : 0, false, AutoSave.NEVER, 0);
        }

        void apply() throws SQLException {
            driver.setPrepareThreshold(prepareThreshold);
            driver.setForceBinary(forceBinary);
            driver.setAutosave(autosave);
            driver.setDefaultFetchSize(fetchSize);
        }
    }
}
