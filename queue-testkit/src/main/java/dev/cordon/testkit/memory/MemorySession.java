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

    static MemorySession open(Tables tables) {
        RunStore runs = tables.atomic(RunStore.class, new MemoryRunStore(tables));
        MemoryPresence presence = new MemoryPresence(tables, runs);
        return new MemorySession(
                tables.atomic(HeartbeatStore.class, presence),
                tables.atomic(WorkerStore.class, new MemoryRoster(tables)),
                tables.atomic(ClaimStore.class, new MemoryClaims(tables)),
                runs,
                tables.atomic(PollStore.class, new Surveys(tables)),
                tables.atomic(BatchStore.class, new MemoryBatches(tables)),
                tables.atomic(IsolationStore.class, new MemoryIsolation(tables)),
                tables.atomic(UpkeepStore.class, new MemoryUpkeep(tables)),
                tables.atomic(HandlerStore.class, new MemoryRunWrites(tables)),
                tables.atomic(Runnable.class, presence::unlock));
    }

    /** Frees the lock, as the end of a connection does. */
    @Override
    public void close() {
        onClose.run();
    }
}
