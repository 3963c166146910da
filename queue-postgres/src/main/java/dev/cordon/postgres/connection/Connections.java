package dev.cordon.postgres.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgConnection;

/** Operations on a JDBC connection that work whichever pools and proxies wrap it. None sends a statement. */
final class Connections {
    private Connections() {}

    /** The driver's own connection, or null if a wrapper hides it or the driver is in another class loader. */
    static @Nullable PgConnection driver(Connection connection) throws SQLException {
        PgConnection driver = unwrap(connection);
        return driver != null ? driver : unwrap(connection.getMetaData().getConnection());
    }

    private static @Nullable PgConnection unwrap(Connection connection) {
        try {
            return connection.unwrap(PgConnection.class);
        } catch (SQLException | UnsupportedOperationException | ClassCastException hidden) {
            return null;
        }
    }

    /** It asks the driver where it can, because HikariCP rolls back a connection that was asked for its metadata. */
    static String url(Connection connection) throws SQLException {
        PgConnection driver = driver(connection);
        return driver == null ? Objects.toString(connection.getMetaData().getURL(), "") : driver.getURL();
    }

    /** Whether the server has a transaction open. Without the driver's connection, whether it may have. */
    static boolean hasOpenTransaction(Connection connection) throws SQLException {
        PgConnection driver = driver(connection);
        return driver == null ? !connection.getAutoCommit() : driver.getTransactionState() != TransactionState.IDLE;
    }

    /**
     * Ends the physical connection. Any thread may call it. It bypasses the pool where it can, because Agroal before 3.2
     * neither ends nor takes back a connection that is aborted through it.
     */
    static void abort(Connection connection) {
        try {
            PgConnection driver = driver(connection);
            (driver == null ? connection : driver).abort(Runnable::run);
        } catch (SQLException closedAlready) {
            // It is closed either way.
        }
    }

    /** For a connection whose work has committed or failed already, and must not be reported as anything else. */
    static void closeQuietly(Connection connection) {
        try {
            connection.close();
        } catch (SQLException broken) {
            // Pools report here that the connection is broken, after they have taken it back.
        }
    }
}
