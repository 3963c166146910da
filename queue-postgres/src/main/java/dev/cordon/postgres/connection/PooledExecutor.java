package dev.cordon.postgres.connection;

import dev.cordon.StoreException;
import dev.cordon.postgres.jdbc.JdbiFactory;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlErrors;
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

/**
 * Borrows a connection for each call. Its own transactions run at {@code READ COMMITTED}. Where the connection's
 * default is stricter, that needs an explicit transaction, which costs more round trips.
 */
public final class PooledExecutor implements SqlExecutor {
    private static final Duration NETWORK_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private final ConnectionSource source;
    private final SchemaName schema;
    private final ConnectionBorrower borrower;
    private final Jdbi jdbi;
    private final CallerTransaction.Handles handles;

    /** The default can change after the queue is built, or differ between connections. A serialization failure shows that. */
    private volatile boolean stricterByDefault;

    public PooledExecutor(ConnectionSource source, SchemaName schema) {
        this(source, schema, NETWORK_TIMEOUT);
    }

    /** A timeout of zero is none. */
    public PooledExecutor(ConnectionSource source, SchemaName schema, Duration timeout) {
        this.source = source;
        this.schema = schema;
        this.borrower = new ConnectionBorrower(source, timeout);
        this.jdbi = JdbiFactory.create(borrower, schema).addCustomizer(new NoCachedPlan());
        this.handles = new CallerTransaction.Handles(schema);
        this.stricterByDefault = !source.readCommitted();
    }

    public SqlExecutor within(Connection callers) {
        return new CallerTransaction(callers, handles);
    }

    /** See {@link Connector#isSameForAllThreads}. */
    boolean isSameForAllThreads() {
        return source.connector().isSameForAllThreads();
    }

    /** Returns an executor on the same connections whose calls wait no longer than this for an answer. */
    public PooledExecutor waitingAtMost(Duration timeout) {
        return timeout.compareTo(NETWORK_TIMEOUT) < 0 ? new PooledExecutor(source, schema, timeout) : this;
    }

    @Override
    public <T> T withConnection(Function<Connection, T> work) {
        return withConnection(work, work);
    }

    /** Runs {@code joined} in the caller's transaction if the data source hands that out, and otherwise runs {@code own}. */
    public <T> T withConnection(Function<Connection, T> joined, Function<Connection, T> own) {
        return joinOr(
                joined,
                connection -> atReadCommitted(() -> own.apply(connection), () -> {
                    try (Handle handle = handles.on(connection)) {
                        return ReadCommitted.transaction(handle, transaction -> own.apply(connection));
                    } catch (JdbiException e) {
                        throw SqlErrors.translate(e);
                    }
                }));
    }

    @Override
    public <T> T insert(Function<Connection, T> work) {
        return joinOr(work, work);
    }

    @Override
    public <T> T joining(Function<SqlExecutor, T> work) {
        Connection callers;
        try {
            callers = source.connector().callersTransaction();
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
        if (callers == null) {
            return work.apply(this);
        }
        try {
            return work.apply(within(callers));
        } finally {
            Connections.closeQuietly(callers);
        }
    }

    /** Never in the caller's transaction. The work may be repeated. */
    @Override
    public <T> T call(Function<Handle, T> work) {
        return withHandle(
                handle -> atReadCommitted(() -> work.apply(handle), () -> ReadCommitted.transaction(handle, work)));
    }

    /** Retries after a deadlock, since two operators can lock a schedule and its tick in opposite orders. */
    @Override
    public <T> T transaction(Function<Handle, T> work) {
        return Deadlocks.retrying(
                () -> withHandle(handle -> ReadCommitted.transaction(handle, IDLE_LIMIT, work)), () -> true);
    }

    private <T> T joinOr(Function<Connection, T> joined, Function<Connection, T> own) {
        return source.connector().run(() -> joinOrOnThisThread(joined, own));
    }

    private <T> T joinOrOnThisThread(Function<Connection, T> joined, Function<Connection, T> own) {
        try {
            Connector.Acquired acquired = source.connector().connectOrJoin();
            Connection connection = acquired.connection();
            if (acquired.joined()) {
                try {
                    return joined.apply(connection);
                } finally {
                    Connections.closeQuietly(connection);
                }
            }
            try (ConnectionBorrower.BorrowedConnection borrowed = borrower.borrow(connection)) {
                return discardingIfReadOnly(connection, () -> own.apply(connection));
            }
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    private <T> T withHandle(Function<Handle, T> work) {
        return source.connector().run(() -> {
            try (Handle handle = jdbi.open()) {
                return discardingIfReadOnly(handle.getConnection(), () -> work.apply(handle));
            } catch (JdbiException e) {
                throw SqlErrors.translate(e);
            }
        });
    }

    private <T> T atReadCommitted(Supplier<T> byDefault, Supplier<T> explicitly) {
        if (!stricterByDefault) {
            try {
                return byDefault.get();
            } catch (StoreException | JdbiException e) {
                if (!SqlErrors.isSerializationFailure(e)) {
                    throw e;
                }
                stricterByDefault = true;
            }
        }
        return explicitly.get();
    }

    private static <T> T discardingIfReadOnly(Connection connection, Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            if (SqlErrors.isReadOnlyServer(e)) {
                Connections.abort(connection);
            }
            throw e;
        }
    }

    /**
     * Makes the server plan each execution. These connections have none of a worker's planner settings, so a plan that
     * was cached while the tables were nearly empty would scan one of them for each row of another once they are full.
     */
    static final class NoCachedPlan implements StatementCustomizer {
        @Override
        public void beforeBinding(PreparedStatement statement, StatementContext context) {
            try {
                statement.unwrap(PGStatement.class).setPrepareThreshold(0);
            } catch (SQLException | UnsupportedOperationException hidden) {
                // A wrapper hides the driver's statement, which then keeps the connection's threshold.
            }
        }
    }
}
