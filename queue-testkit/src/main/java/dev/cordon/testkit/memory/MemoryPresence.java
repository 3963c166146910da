package dev.cordon.testkit.memory;

import dev.cordon.spi.HeartbeatStore;
import dev.cordon.spi.SuccessStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.spi.worker.WorkerMetrics;
import java.time.Duration;
import java.util.Collection;

final class MemoryPresence implements HeartbeatStore {
    private static final long NOBODY = 0;

    private final Tables tables;
    private final SuccessStore dispatch;
    private long lockedFor = NOBODY;
    private long hintsHeard;

    MemoryPresence(Tables tables, SuccessStore dispatch) {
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
        boolean news = hintsHeard != tables.hints;
        hintsHeard = tables.hints;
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
