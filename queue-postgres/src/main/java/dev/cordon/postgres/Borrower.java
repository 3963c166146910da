package dev.cordon.postgres;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jdbi.v3.core.ConnectionFactory;
import org.postgresql.PGConnection;

/** Borrows connections that commit each statement and never hang, and gives them back as they were. */
final class Borrower implements ConnectionFactory {
    private final Source source;
    private final int timeoutMillis;
    private final Map<Connection, Original> borrowed = Collections.synchronizedMap(new IdentityHashMap<>());

    Borrower(Source source, Duration networkTimeout) {
        this.source = source;
        this.timeoutMillis = (int) Math.min(Integer.MAX_VALUE, networkTimeout.toMillis());
    }

    /** Ends the physical connection, so that no pool hands it out again. Any thread may call it. */
    static void discard(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException closedAlready) {
            // That is the aim.
        }
    }

    @Override
    public Connection openConnection() throws SQLException {
        if (source.dataSource() instanceof HikariDataSource pool && pool.isClosed()) {
            throw new StoreException("The queue is closed, or its connection pool is.");
        }
        Connection connection = source.dataSource().getConnection();
        try {
            PGConnection driver = connection.unwrap(PGConnection.class);
            Original original = new Original(
                    connection.getAutoCommit(), connection.getNetworkTimeout(), driver.getPrepareThreshold());
            // Behind a pooler a named statement would be left on whichever session served it. Otherwise the few
            // statements here are worth preparing at once, unless the application has turned that off.
            driver.setPrepareThreshold(source.direct() ? Math.min(1, original.prepareThreshold()) : 0);
            connection.setNetworkTimeout(Runnable::run, timeoutMillis);
            connection.setAutoCommit(true);
            borrowed.put(connection, original);
            return connection;
        } catch (SQLException | RuntimeException | Error e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public void closeConnection(Connection connection) {
        Original original = borrowed.remove(connection);
        try (connection) {
            if (original != null) {
                connection.unwrap(PGConnection.class).setPrepareThreshold(original.prepareThreshold());
                connection.setAutoCommit(original.autoCommit());
                connection.setNetworkTimeout(Runnable::run, original.networkTimeout());
            }
        } catch (SQLException broken) {
            // The work on it has committed or failed already, and must not be reported as anything else.
        }
    }

    private record Original(boolean autoCommit, int networkTimeout, int prepareThreshold) {}
}
