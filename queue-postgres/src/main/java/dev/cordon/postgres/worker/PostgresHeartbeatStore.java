package dev.cordon.postgres.worker;

import dev.cordon.postgres.connection.WorkerConnection;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.postgres.run.SuccessWriter;
import dev.cordon.postgres.schema.VersionChecks;
import dev.cordon.spi.HeartbeatStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.worker.WorkerMetrics;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * Sends a worker's heartbeats, keeps its advisory lock and listens for notifications. These share a connection, so a
 * heartbeat also shows that an idle listener still works. Behind a pooler the lock would outlive the process and no
 * notification would arrive, so neither is used.
 */
public final class PostgresHeartbeatStore implements HeartbeatStore {
    private static final long NO_WORKER = 0;
    private static final int BATCHES_BETWEEN_DISCARDS = 500;

    private static final String HEARTBEAT = """
            UPDATE cordon.worker
            SET heartbeat_at = now(), locked = :locked, heap_used = :heapUsed, heap_max = :heapMax,
                stuck_runs = :stuckRuns, withheld = :withheldSlots, notice_types = :noticeTypes, notices = :noticeMessages,
                notice_kinds = :noticeKinds
            WHERE id = :worker AND death_id IS NULL
            RETURNING (SELECT max(usable_from) FROM cordon.schema_version) AS usable_from
            """;

    private final WorkerConnection connection;
    private final SuccessWriter successes;
    private final boolean notifications;

    /** The connection that is listening, and that the lock belongs to. */
    private volatile WorkerConnection.@Nullable Session prepared;

    private volatile long lockedFor = NO_WORKER;
    private long batches;

    public PostgresHeartbeatStore(WorkerConnection connection, SuccessWriter successes, boolean notifications) {
        this.successes = successes;
        this.connection = connection;
        this.notifications = notifications;
    }

    @Override
    public boolean send(long worker, WorkerMetrics metrics) {
        connection.use(session -> {
            if (session.direct()) {
                prepare(session, worker);
            }
            return session;
        });
        return connection.call(handle -> handle.createQuery(HEARTBEAT)
                .bind("worker", worker)
                .bind("locked", isPrepared() && lockedFor == worker)
                .bindMethods(metrics)
                .map((row, context) -> {
                    VersionChecks.requireUsable(row);
                    return true;
                })
                .findOne()
                .orElse(false));
    }

    /** An old session whose end the server has not yet noticed may have the lock. The next heartbeat then tries again. */
    private void prepare(WorkerConnection.Session session, long worker) {
        Handle handle = session.handle();
        if (!isPrepared()) {
            lockedFor = NO_WORKER;
            if (notifications && session.driver() != null) {
                handle.execute("DO $$ BEGIN EXECUTE format('LISTEN %I', cordon.wake_channel()); END $$");
            }
            prepared = session;
        }
        if (lockedFor != worker) {
            unlock(handle);
            boolean locked = handle.createQuery("SELECT pg_try_advisory_lock(:worker)")
                    .bind("worker", worker)
                    .mapTo(boolean.class)
                    .one();
            lockedFor = locked ? worker : NO_WORKER;
        }
    }

    /** It reads the socket even with notifications off, so that a lost lock is noticed at once. */
    @Override
    public boolean awaitWork(Duration timeout) {
        WorkerConnection.Session listening = connection.session();
        PGConnection driver = listening != null && listening.equals(prepared) ? listening.driver() : null;
        if (driver == null) {
            LockSupport.parkNanos(timeout.toNanos());
            return false;
        }
        return connection.use(session -> {
            if (!session.equals(listening)) {
                return false;
            }
            try {
                PGNotification[] received = driver.getNotifications((int) Math.max(2, timeout.toMillis()));
                return received != null && received.length > 0;
            } catch (SQLException e) {
                throw SqlErrors.translate(e);
            }
        });
    }

    @Override
    public boolean releaseLock(long worker) {
        return connection.call(handle -> {
            if (isPrepared()) {
                unlock(handle);
            }
            return handle.select("SELECT EXISTS (SELECT FROM cordon.worker WHERE id = ? AND death_id IS NULL)", worker)
                    .mapTo(boolean.class)
                    .one();
        });
    }

    @Override
    public int succeed(long worker, Collection<RunId> runs) {
        int passed = successes.record(connection, worker, runs);
        // The driver keeps the notifications that arrive meanwhile, and a busy worker has no use for them.
        if (++batches % BATCHES_BETWEEN_DISCARDS == 0) {
            awaitWork(Duration.ZERO);
        }
        return passed;
    }

    public void close() {
        connection.close(session -> {
            if (isPrepared()) {
                unlock(session.handle());
                session.handle().execute("DO $$ BEGIN EXECUTE format('UNLISTEN %I', cordon.wake_channel()); END $$");
            }
        });
    }

    private boolean isPrepared() {
        WorkerConnection.Session session = connection.session();
        return session != null && session.equals(prepared);
    }

    private void unlock(Handle handle) {
        if (lockedFor != NO_WORKER) {
            handle.execute("SELECT pg_advisory_unlock(?)", lockedFor);
            lockedFor = NO_WORKER;
        }
    }
}
