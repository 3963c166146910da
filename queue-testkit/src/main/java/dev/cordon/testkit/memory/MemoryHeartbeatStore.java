package dev.cordon.testkit.memory;

import dev.cordon.spi.HeartbeatStore;
import dev.cordon.spi.SuccessStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.WorkerRow;
import java.time.Duration;
import java.util.Collection;

final class MemoryHeartbeatStore implements HeartbeatStore {
    private static final long NOBODY = 0;

    private final MemoryTables tables;
    private final SuccessStore runs;
    private long lockedFor = NOBODY;
    private long notificationsSeen;

    MemoryHeartbeatStore(MemoryTables tables, SuccessStore runs) {
        this.tables = tables;
        this.runs = runs;
    }

    @Override
    public boolean send(long worker, WorkerMetrics metrics) {
        unlock();
        lockedFor = worker;
        tables.locks.add(worker);
        WorkerRow row = tables.workers.get(worker);
        if (row != null) {
            row.heartbeatAt = tables.now();
            row.locked = true;
            row.metrics = metrics;
        }
        return row != null;
    }

    /** It never waits, since the clock may be a fake one. */
    @Override
    public boolean awaitWork(Duration timeout) {
        boolean notified = notificationsSeen != tables.notifications;
        notificationsSeen = tables.notifications;
        return notified;
    }

    @Override
    public boolean releaseLock(long worker) {
        unlock();
        return tables.workers.containsKey(worker);
    }

    @Override
    public int succeed(long worker, Collection<RunId> runs) {
        return this.runs.succeed(worker, runs);
    }

    void unlock() {
        tables.locks.remove(lockedFor);
        lockedFor = NOBODY;
    }
}
