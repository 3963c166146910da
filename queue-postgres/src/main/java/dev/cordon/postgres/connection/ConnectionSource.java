package dev.cordon.postgres.connection;

import dev.cordon.StoreException;
import dev.cordon.postgres.jdbc.SqlErrors;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.jdbc.PreferQueryMode;

/**
 * A connector, with the properties of the server and session that it connects to.
 *
 * @param behindPooler the application's setting, or null if it is to be detected
 * @param direct whether each connection has a server session to itself, as it does not behind a transaction pooler
 * @param readCommitted whether that is the default isolation level
 * @param role it may change while the queue is open, if the pool's credentials do
 */
public record ConnectionSource(
        Connector connector,
        @Nullable Boolean behindPooler,
        boolean direct,
        boolean readCommitted,
        String database,
        String role) {
    private static final Duration PROBE_TIMEOUT = Duration.ofMinutes(2);

    static ConnectionSource probe(Connector connector, @Nullable Boolean behindPooler) {
        return connector.run(() -> probeOnThisThread(connector, behindPooler));
    }

    private static ConnectionSource probeOnThisThread(Connector connector, @Nullable Boolean behindPooler) {
        ConnectionSource unprobed = new ConnectionSource(connector, behindPooler, false, false, "", "");
        try (ConnectionBorrower.BorrowedConnection borrowed =
                        new ConnectionBorrower(unprobed, PROBE_TIMEOUT).borrow(connector.connect());
                Statement statement = borrowed.connection().createStatement();
                ResultSet row = statement.executeQuery("""
                            SELECT current_setting('default_transaction_isolation') = 'read committed' AS read_committed,
                                   current_database() AS database, current_user AS role
                            """)) {
            requireIntactBytes(Connections.driver(borrowed.connection()));
            row.next();
            return new ConnectionSource(
                    connector,
                    behindPooler,
                    unprobed.isDirect(borrowed.connection()),
                    row.getBoolean("read_committed"),
                    row.getString("database"),
                    row.getString("role"));
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** With this pair of settings the driver writes bytes in a form that the server reads as other bytes. */
    private static void requireIntactBytes(@Nullable PgConnection driver) {
        if (driver != null
                && driver.getPreferQueryMode() == PreferQueryMode.SIMPLE
                && !driver.getStandardConformingStrings()) {
            throw new StoreException("The driver would corrupt payloads, because preferQueryMode is simple and "
                    + "standard_conforming_strings is off. Change either setting.");
        }
    }

    /** Returns a source for the same server with another connector. */
    ConnectionSource through(Connector other) {
        return new ConnectionSource(other, behindPooler, direct, readCommitted, database, role);
    }

    ConnectionSource behindPooler(boolean behind) {
        return new ConnectionSource(connector, behind, !behind, readCommitted, database, role);
    }

    boolean hasLoginOf(ConnectionSource other) {
        return role.equals(other.role) && database.equals(other.database);
    }

    /** Most poolers make up the process id that they report on connecting. When in doubt, a pooler is the safe guess. */
    boolean isDirect(Connection connection) throws SQLException {
        if (behindPooler != null) {
            return !behindPooler;
        }
        PgConnection driver = Connections.driver(connection);
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
            return row.next() && driver != null && row.getInt(1) == driver.getBackendPID();
        }
    }
}
