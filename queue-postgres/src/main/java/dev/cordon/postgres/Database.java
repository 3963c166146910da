package dev.cordon.postgres;

import dev.cordon.StoreException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.postgresql.PGStatement;

/** Calls that borrow a connection for their duration. */
final class Database implements Calls {
    private static final Duration NETWORK_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private static final int TRIES = 3;

    private final Source source;
    private final Schema schema;
    private final Borrower borrower;
    private final Jdbi jdbi;

    Database(Source source, Schema schema) {
        this(source, schema, NETWORK_TIMEOUT);
    }

    private Database(Source source, Schema schema, Duration timeout) {
        this.source = source;
        this.schema = schema;
        this.borrower = new Borrower(source, timeout);
        this.jdbi = Sql.jdbi(borrower, schema).addCustomizer(new PlannedAfresh());
    }

    /** The same connections, for calls that wait no longer than this for an answer. */
    Database waitingAtMost(Duration timeout) {
        return timeout.compareTo(NETWORK_TIMEOUT) < 0 ? new Database(source, schema, timeout) : this;
    }

    @Override
    public <T> T borrow(Function<Connection, T> work) {
        Connection connection;
        try {
            connection = borrower.openConnection();
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
        try {
            return discardingIfReadOnly(connection, () -> work.apply(connection));
        } finally {
            borrower.closeConnection(connection);
        }
    }

    @Override
    public <T> T call(Function<Handle, T> work) {
        try (Handle handle = jdbi.open()) {
            return discardingIfReadOnly(handle.getConnection(), () -> work.apply(handle));
        } catch (JdbiException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** Two operators can reach a schedule and its tick in opposite orders, so a deadlock is tried again. */
    @Override
    public <T> T transaction(Function<Handle, T> work) {
        for (int tries = 1; ; tries++) {
            try {
                return call(handle -> Sql.transaction(handle, IDLE_LIMIT, work));
            } catch (StoreException e) {
                if (tries == TRIES || !SqlErrors.isDeadlock(e)) {
                    throw e;
                }
            }
        }
    }

    private static <T> T discardingIfReadOnly(Connection connection, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            if (SqlErrors.isReadOnlyServer(e)) {
                Borrower.discard(connection);
            }
            throw e;
        }
    }

    /**
     * These connections have none of a worker's planner settings. A plan that was cached while the tables were nearly empty
     * would scan one of them for each row of another once they are full.
     */
    static final class PlannedAfresh implements StatementCustomizer {
        @Override
        public void beforeBinding(PreparedStatement statement, StatementContext context) throws SQLException {
            statement.unwrap(PGStatement.class).setPrepareThreshold(0);
        }
    }
}
