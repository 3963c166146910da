package dev.cordon.postgres.schedule;

import dev.cordon.ScheduleStatus;
import dev.cordon.SearchResult;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.spi.ScheduleStore;
import dev.cordon.spi.ScheduleStore.Change;
import dev.cordon.spi.StoreBusyException;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.schedule.StoredSchedule;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Declares, changes and lists schedules. Each call first applies the pending changes, so that it sees every earlier
 * commit. A change locks the schedule's tick if that is waiting, and then the schedule. It never locks a running tick.
 *
 * @param pooled for reads, which apply pending changes and so never run in a caller's transaction
 * @param executor for changes
 */
public record PostgresScheduleStore(
        PooledExecutor pooled, SqlExecutor executor, ScheduleChanges changes, ScheduleLeases leases)
        implements ScheduleStore {
    @Override
    public Set<String> declare(List<NewSchedule> declared, boolean whileOpen) {
        if (whileOpen) {
            return leases.declare(declared);
        }
        return executor.joining(joined -> joined.isCallersTransaction()
                ? joined.call(handle -> Declarations.add(handle, declared, false))
                : joined.transaction(handle -> changes.declare(handle, declared, false)));
    }

    @Override
    public boolean change(String name, Change change) {
        return executor.joining(joined -> joined.transaction(handle -> {
            boolean exists = Declarations.add(handle, name, change);
            if (!joined.isCallersTransaction()) {
                changes.applyWaiting(handle, name);
            }
            return exists;
        }));
    }

    @Override
    public List<ScheduleStatus> list(@Nullable String name, String afterName, int limit) {
        return name == null ? list(afterName, limit) : find(name).stream().toList();
    }

    @Override
    public SearchResult<ScheduleStatus> search(String text, long skip, int limit) {
        applyAllPending(pooled.call(handle -> Declarations.pending(handle, "", Integer.MAX_VALUE)));
        return pooled.call(handle -> ScheduleTable.search(handle, text, skip, limit));
    }

    private Optional<ScheduleStatus> find(String name) {
        if (pooled.call(handle -> Declarations.isPending(handle, name))) {
            applyPending(name);
        }
        return pooled.call(handle -> ScheduleTable.read(handle, List.of(name))).stream()
                .findAny()
                .map(StoredSchedule::status);
    }

    private List<ScheduleStatus> list(String afterName, int limit) {
        applyAllPending(pooled.call(handle -> Declarations.pending(handle, afterName, limit)));
        return pooled.call(handle -> ScheduleTable.list(handle, afterName, limit));
    }

    /** A worker locks many schedules at once, so after waiting for the first this tries the rest together again. */
    private void applyAllPending(List<String> names) {
        Deque<String> left = new ArrayDeque<>(names);
        while (!left.isEmpty()) {
            left.retainAll(pooled.transaction(handle -> changes.applyUnlocked(handle, List.copyOf(left)))
                    .skipped());
            if (!left.isEmpty()) {
                applyPending(left.removeFirst());
            }
        }
    }

    /** An open transaction, perhaps this thread's own, may have locked the schedule. It is then read as it was. */
    private void applyPending(String name) {
        try {
            pooled.transaction(handle -> {
                handle.execute("SET LOCAL lock_timeout = '1s'");
                return changes.applyWaiting(handle, name);
            });
        } catch (StoreBusyException locked) {
            // A worker applies the change once the lock is free.
        }
    }
}
