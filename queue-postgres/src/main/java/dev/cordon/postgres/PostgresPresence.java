package dev.cordon.postgres;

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
 * Heartbeats, the advisory lock and {@code LISTEN} share a connection, so the heartbeat also proves that a quiet
 * listener is alive. Behind a pooler the lock would outlive the process and nothing would be heard, so neither is used.
 */
final class PostgresPresence implements HeartbeatStore {
    private static final long NOBODY = 0;
    private static final int BATCHES_BETWEEN_DISCARDS = 500;

    private static final String BEAT = """
            UPDATE cordon.worker
            SET heartbeat_at = now(), locked = :locked, heap_used = :heapUsed, heap_max = :heapMax,
                stuck_runs = :stuckRuns, withheld = :withheld
            WHERE id = :worker AND death_id IS NULL RETURNING %s
            """.formatted(Versions.USABLE_FROM);

    private final Line line;
    private final Successes successes;
    private final boolean notifications;

    /** The connection that is listening, and that the lock belongs to. */
    private volatile Line.@Nullable Link prepared;

    private volatile long lockedFor = NOBODY;
    private long batches;

    PostgresPresence(Line line, Successes successes, boolean notifications) {
        this.successes = successes;
        this.line = line;
        this.notifications = notifications;
    }

    @Override
    public boolean send(long worker, WorkerMetrics metrics) {
        line.use(link -> {
            if (link.direct()) {
                prepare(link, worker);
            }
            return link;
        });
        return line.statement(handle -> handle.createQuery(BEAT)
                .bind("worker", worker)
                .bind("locked", isPrepared() && lockedFor == worker)
                .bind("heapUsed", metrics.heapUsed())
                .bind("heapMax", metrics.heapMax())
                .bind("stuckRuns", metrics.stuckRuns())
                .bind("withheld", metrics.withheldSlots())
                .map((row, context) -> {
                    Versions.requireUsable(row);
                    return true;
                })
                .findOne()
                .orElse(false));
    }

    /** An old session that the server has not yet missed may hold the lock; then the next beat tries again. */
    private void prepare(Line.Link link, long worker) {
        Handle handle = link.handle();
        if (!isPrepared()) {
            lockedFor = NOBODY;
            if (notifications && link.driver() != null) {
                handle.execute("DO $$ BEGIN EXECUTE format('LISTEN %I', cordon.wake_channel()); END $$");
            }
            prepared = link;
        }
        if (lockedFor != worker) {
            unlock(handle);
            boolean locked = handle.createQuery("SELECT pg_try_advisory_lock(:worker)")
                    .bind("worker", worker)
                    .mapTo(boolean.class)
                    .one();
            lockedFor = locked ? worker : NOBODY;
        }
    }

    /** It reads the socket even with notifications off, so that a lost lock is noticed at once. */
    @Override
    public boolean awaitWork(Duration timeout) {
        Line.Link listening = line.link();
        PGConnection driver = listening != null && listening.equals(prepared) ? listening.driver() : null;
        if (driver == null) {
            LockSupport.parkNanos(timeout.toNanos());
            return false;
        }
        return line.use(link -> {
            if (!link.equals(listening)) {
                return false;
            }
            try {
                PGNotification[] heard = driver.getNotifications((int) Math.max(2, timeout.toMillis()));
                return heard != null && heard.length > 0;
            } catch (SQLException e) {
                throw SqlErrors.translate(e);
            }
        });
    }

    @Override
    public boolean releaseLock(long worker) {
        return line.statement(handle -> {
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
        int passed = successes.record(line, worker, runs);
        // The driver keeps the notifications that arrive meanwhile, and a busy worker has no use for them.
        if (++batches % BATCHES_BETWEEN_DISCARDS == 0) {
            awaitWork(Duration.ZERO);
        }
        return passed;
    }

    void close() {
        line.close(link -> {
            if (isPrepared()) {
                unlock(link.handle());
                link.handle().execute("DO $$ BEGIN EXECUTE format('UNLISTEN %I', cordon.wake_channel()); END $$");
            }
        });
    }

    private boolean isPrepared() {
        Line.Link link = line.link();
        return link != null && link.equals(prepared);
    }

    private void unlock(Handle handle) {
        if (lockedFor != NOBODY) {
            handle.execute("SELECT pg_advisory_unlock(?)", lockedFor);
            lockedFor = NOBODY;
        }
    }
}
