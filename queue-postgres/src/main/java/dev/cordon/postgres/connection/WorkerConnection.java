package dev.cordon.postgres.connection;

import dev.cordon.StoreException;
import dev.cordon.postgres.jdbc.JdbiFactory;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SessionSettings;
import dev.cordon.postgres.jdbc.SqlErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * A connection that a worker keeps outside the handlers' pool. Any failure except a busy server's error discards it,
 * since a timeout, a failover or an {@link OutOfMemoryError} may have left it in any state. The next call then opens
 * another.
 *
 * <p>Session state is used only on a direct connection. Behind a transaction pooler, each call is a transaction that
 * applies its own settings.
 */
public final class WorkerConnection implements SqlExecutor {
    private final ConnectionSource source;
    private final Jdbi jdbi;
    private final Duration timeout;
    private final Consumer<Handle> checkSchema;
    private final Map<String, String> settings;
    private final ReentrantLock inUse = new ReentrantLock();
    private volatile @Nullable Session session;
    private volatile boolean closed;

    /**
     * An open connection.
     *
     * @param driver null if a wrapper hides it, and notifications cannot be read
     * @param direct whether it has one server session to itself
     * @param originalSettings what to restore before a pool gets it back
     */
    public record Session(
            Handle handle, @Nullable PGConnection driver, boolean direct, Map<String, String> originalSettings) {}

    /** @param checkSchema runs on each new connection, and throws to refuse it */
    public WorkerConnection(
            ConnectionSource source, SchemaName schema, Duration timeout, Consumer<Handle> checkSchema) {
        this.checkSchema = checkSchema;
        this.source = source;
        this.jdbi = JdbiFactory.create(new ConnectionBorrower(source, timeout), schema);
        this.timeout = timeout;
        this.settings = SessionSettings.forWorker(timeout);
    }

    /** The open connection, if there is one. It is a new object after each reconnection. */
    public @Nullable Session session() {
        return session;
    }

    /** For work that sends one statement, or none. */
    @Override
    public <T> T call(Function<Handle, T> work) {
        return use(open -> open.direct() ? work.apply(open.handle()) : inTransaction(open, work));
    }

    /** The session is at that level already. With no explicit transaction, a worker that freezes keeps no locks. */
    @Override
    public <T> T callAtReadCommitted(Function<Handle, T> work) {
        return call(work);
    }

    @Override
    public <T> T withConnection(Function<Connection, T> work) {
        return call(handle -> work.apply(handle.getConnection()));
    }

    @Override
    public <T> T transaction(Function<Handle, T> work) {
        return use(open -> inTransaction(open, work));
    }

    public <T> T use(Function<Session, T> work) {
        inUse.lock();
        boolean usable = false;
        try {
            Session open = session;
            T result = work.apply(open == null ? source.connector().runDetached(this::connect) : open);
            usable = true;
            return result;
        } catch (JdbiException | StoreException e) {
            // The server answered, and closing the session would free the lock that shows that this worker is alive.
            usable = SqlErrors.isBusy(e);
            throw e instanceof StoreException translated ? translated : SqlErrors.translate(e);
        } finally {
            try {
                if (!usable || closed) {
                    discard();
                }
            } finally {
                inUse.unlock();
            }
        }
    }

    /** Closes the connection, which frees its session's locks. */
    private void discard() {
        Session open = session;
        session = null;
        if (open != null) {
            discard(open.handle());
        }
    }

    /** Cleans up and closes the connection if it is idle, and otherwise aborts the call that is using it. */
    public void close(Consumer<Session> cleanUp) {
        closed = true;
        Session open = session;
        if (open == null) {
            return;
        }
        if (!inUse.tryLock()) {
            Connections.abort(open.handle().getConnection());
            return;
        }
        try {
            open.handle().getConnection().setNetworkTimeout(Runnable::run, 1000);
            cleanUp.accept(open);
            SessionSettings.apply(open.handle(), open.originalSettings(), false);
            open.handle().close();
            session = null;
        } catch (JdbiException | SQLException e) {
            discard();
        } finally {
            inUse.unlock();
        }
    }

    private <T> T inTransaction(Session open, Function<Handle, T> work) {
        if (open.direct()) {
            return open.handle().inTransaction(work::apply);
        }
        return ReadCommitted.transaction(open.handle(), timeout, handle -> {
            SessionSettings.apply(handle, settings, true);
            return work.apply(handle);
        });
    }

    private Session connect() {
        if (closed) {
            throw new StoreException("The worker has stopped.");
        }
        Handle handle = jdbi.open();
        try {
            boolean direct = source.isDirect(handle.getConnection());
            Session open = new Session(
                    handle,
                    Connections.driver(handle.getConnection()),
                    direct,
                    direct ? SessionSettings.apply(handle, settings, false) : Map.of());
            inTransaction(open, opened -> {
                requireSameDatabase(opened);
                checkSchema.accept(opened);
                // This also fails on a server that is read-only now.
                return opened.execute("INSERT INTO cordon.uptime DEFAULT VALUES ON CONFLICT DO NOTHING");
            });
            session = open;
            return open;
        } catch (SQLException e) {
            discard(handle);
            throw SqlErrors.translate(e);
        } catch (RuntimeException | Error e) {
            discard(handle);
            throw e;
        }
    }

    /** A data source may choose its database by thread, and this is not the thread that built the queue. */
    private void requireSameDatabase(Handle handle) {
        String database =
                handle.select("SELECT current_database()").mapTo(String.class).one();
        if (!database.equals(source.database())) {
            throw new StoreException(("The queue was built on database %s, and its data source leads the worker to %s. "
                            + "Set workerConnections to a data source of the first.")
                    .formatted(source.database(), database));
        }
    }

    private static void discard(Handle handle) {
        Connections.abort(handle.getConnection());
        try {
            handle.close();
        } catch (JdbiException expected) {
            // Jdbi reports that the connection is gone, after it has handed it back.
        }
    }
}
