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
    private final SuccessStore dispatch;
    private long lockedFor = NOBODY;
    private long notificationsSeen;

    MemoryHeartbeatStore(MemoryTables tables, SuccessStore dispatch) {
        this.tables = tables;
        this.dispatch = dispatch;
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

    /** It never waits, since the clock may be one that stands still meanwhile. */
    @Override
    public boolean awaitWork(Duration timeout) {
        boolean news = notificationsSeen != tables.notifications;
        notificationsSeen = tables.notifications;
        return news;
    }

    @Override
    public boolean releaseLock(long worker) {
        unlock();
        return tables.workers.containsKey(worker);
    }

    @Override
    public int succeed(long worker, Collection<RunId> runs) {
        return dispatch.succeed(worker, runs);
    }

    void unlock() {
        tables.locks.remove(lockedFor);
        lockedFor = NOBODY;
    }
}
