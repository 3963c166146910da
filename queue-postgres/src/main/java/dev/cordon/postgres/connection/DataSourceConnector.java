package dev.cordon.postgres.connection;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.StoreException;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.util.DaemonThreads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgConnection;

/**
 * Gets connections from a data source, and detects whether each one belongs to the caller's transaction.
 *
 * <p>A transaction-aware data source hands out the connection of the current thread's transaction: Spring's {@code
 * TransactionAwareDataSourceProxy}, Micronaut's data sources and JTA pools do. Auto-commit being off does not prove such
 * a transaction, since it may be the pool's default, and joining without proof would lose tasks that nobody commits.
 *
 * <p>Work that must not join moves to a new thread, which has no transaction. All of the work moves, because JTA pools
 * check the thread's transaction at each use of a connection.
 */
final class DataSourceConnector implements Connector {
    /** Set on the threads that work moves to: the URL of the original thread's connection, or empty if it is not known. */
    private static final ThreadLocal<@Nullable String> movedFrom = new ThreadLocal<>();

    private final DataSource dataSource;
    private final @Nullable KnownPool pool;
    private final boolean neverTransactionAware;

    /** Whether a connection that is in no transaction has auto-commit on. Null until that first matters. */
    private volatile @Nullable Boolean autoCommitByDefault;

    DataSourceConnector(DataSource dataSource) {
        this.dataSource = dataSource;
        this.pool = KnownPool.behind(dataSource);
        this.neverTransactionAware = pool != null && pool.dataSource() == dataSource && !pool.usesJta();
    }

    @Nullable
    KnownPool pool() {
        return pool;
    }

    @Override
    public Connection connect() throws SQLException {
        return acquire(false).connection();
    }

    @Override
    public Acquired connectOrJoin() throws SQLException {
        return acquire(true);
    }

    @Override
    public @Nullable Connection callersTransaction() throws SQLException {
        if (neverTransactionAware) {
            return null;
        }
        try {
            Acquired acquired = acquire(true);
            if (acquired.joined()) {
                return acquired.connection();
            }
            acquired.connection().close();
            return null;
        } catch (NeedsAnotherThread notJoinable) {
            return null;
        }
    }

    @Override
    public boolean isSameForAllThreads() {
        return neverTransactionAware && pool != null && pool.isSameForAllThreads();
    }

    @Override
    public <T> T run(Supplier<T> work) {
        try {
            return work.get();
        } catch (NeedsAnotherThread e) {
            return onNewThread(e.url, work);
        }
    }

    @Override
    public <T> T runDetached(Supplier<T> work) {
        return neverTransactionAware ? work.get() : onNewThread("", work);
    }

    @Override
    public void evict(Connection connection) throws SQLException {
        if (pool != null) {
            pool.evict(connection);
        }
    }

    private Acquired acquire(boolean mayJoin) throws SQLException {
        Connection connection = take();
        try {
            return neverTransactionAware ? new Acquired(connection, false) : examine(connection, mayJoin);
        } catch (SQLException | RuntimeException | Error e) {
            Connections.closeQuietly(connection);
            throw e;
        }
    }

    private Acquired examine(Connection connection, boolean mayJoin) throws SQLException {
        String url = Connections.url(connection);
        String expectedUrl = movedFrom.get();
        if (expectedUrl != null && !expectedUrl.isEmpty() && !expectedUrl.equals(url)) {
            throw new StoreException("Cordon needs a connection outside your transaction, and the data source leads "
                    + "other threads to another database. Build the queue on the data source of one database.");
        }
        boolean open = Connections.hasOpenTransaction(connection);
        if (expectedUrl != null || (connection.getAutoCommit() && !open)) {
            return new Acquired(connection, false);
        }
        boolean enlisted = pool != null && pool.isEnlisted(connection);
        if (!enlisted && autoCommitByDefault == null) {
            connection.close();
            autoCommitByDefault = onNewThread("", this::readAutoCommit);
            return acquire(mayJoin);
        }
        if (enlisted || Boolean.TRUE.equals(autoCommitByDefault)) {
            if (mayJoin && (enlisted || isHandedOutAgain(connection))) {
                return new Acquired(connection, true);
            }
            throw new NeedsAnotherThread(url);
        }
        // With auto-commit off by default every call comes here, and asking for a second connection could deadlock a
        // busy pool.
        boolean bound = staysUsableWhenClosed(connection);
        if (bound && mayJoin) {
            throw new StoreException(
                    "The data source handed out a connection that belongs to this thread, and its pool "
                            + "has auto-commit off, so Cordon cannot tell whether it will be committed. To write in your "
                            + "transaction, pass its connection to within(connection). To commit at once, build the queue on "
                            + "the pool itself.");
        }
        if (bound || open) {
            throw new NeedsAnotherThread(url);
        }
        return new Acquired(take(), false);
    }

    private Connection take() throws SQLException {
        if (dataSource instanceof HikariDataSource hikari && hikari.isClosed()) {
            throw new StoreException("The queue is closed, or its connection pool is.");
        }
        Connection connection = dataSource.getConnection();
        try {
            connection.getAutoCommit();
            return connection;
        } catch (SQLException broken) {
            Connections.closeQuietly(connection);
            throw broken;
        } catch (RuntimeException noTransaction) {
            // Micronaut's connections throw on every call, close() included, unless the thread is in a transaction.
            DataSource target = KnownPool.targetOf(dataSource);
            if (target == null) {
                throw noTransaction;
            }
            return target.getConnection();
        }
    }

    private boolean readAutoCommit() {
        try (Connection connection = take()) {
            return connection.getAutoCommit();
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** No pool hands out a physical connection that is still in use, unless it belongs to this thread's transaction. */
    private boolean isHandedOutAgain(Connection connection) throws SQLException {
        try (Connection second = take()) {
            PgConnection driver = Connections.driver(connection);
            return driver != null && driver == Connections.driver(second);
        }
    }

    /** Closes it. One that stays usable is bound to the thread, though perhaps by a scope that never commits. */
    private static boolean staysUsableWhenClosed(Connection connection) throws SQLException {
        connection.close();
        try {
            connection.getAutoCommit();
            return true;
        } catch (SQLException closed) {
            return false;
        }
    }

    /** Waits for the work to end, and passes an interrupt on to it. */
    private static <T> T onNewThread(String url, Supplier<T> work) {
        FutureTask<T> task = new FutureTask<>(() -> {
            movedFrom.set(url);
            return work.get();
        });
        Thread thread = DaemonThreads.create("cordon-call", task);
        thread.start();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return task.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                    thread.interrupt();
                }
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : SqlErrors.translate(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Thrown before the work has used any connection, and caught by {@link #run}. */
    private static final class NeedsAnotherThread extends RuntimeException {
        private final String url;

        NeedsAnotherThread(String url) {
            super(null, null, false, false);
            this.url = url;
        }
    }
}
