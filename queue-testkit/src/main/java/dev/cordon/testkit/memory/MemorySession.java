package dev.cordon.testkit.memory;

import dev.cordon.spi.BatchStore;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.HeartbeatStore;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.WorkerStore;
import dev.cordon.testkit.memory.table.MemoryTables;

record MemorySession(
        HeartbeatStore heartbeats,
        WorkerStore workers,
        ClaimStore claims,
        RunStore runs,
        PollStore polls,
        BatchStore batches,
        IsolationStore isolation,
        UpkeepStore upkeep,
        HandlerStore handlers,
        Runnable onClose)
        implements WorkerSession {

    static MemorySession open(MemoryTables tables) {
        RunStore runs = tables.atomic(RunStore.class, new MemoryRunStore(tables));
        MemoryHeartbeatStore heartbeats = new MemoryHeartbeatStore(tables, runs);
        return new MemorySession(
                tables.atomic(HeartbeatStore.class, heartbeats),
                tables.atomic(WorkerStore.class, new MemoryWorkerStore(tables)),
                tables.atomic(ClaimStore.class, new MemoryClaimStore(tables)),
                runs,
                tables.atomic(PollStore.class, new MemoryPollStore(tables)),
                tables.atomic(BatchStore.class, new MemoryBatchStore(tables)),
                tables.atomic(IsolationStore.class, new MemoryIsolationStore(tables)),
                tables.atomic(UpkeepStore.class, new MemoryUpkeepStore(tables)),
                tables.atomic(HandlerStore.class, new MemoryHandlerStore(tables)),
                tables.atomic(Runnable.class, heartbeats::unlock));
    }

    /** Frees the lock, as the end of a connection does. */
    @Override
    public void close() {
        onClose.run();
    }
}
