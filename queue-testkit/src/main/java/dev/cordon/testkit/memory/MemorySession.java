package dev.cordon.testkit.memory;

import dev.cordon.spi.BatchBook;
import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.Isolation;
import dev.cordon.spi.PollStore;
import dev.cordon.spi.Presence;
import dev.cordon.spi.Roster;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.RunWrites;
import dev.cordon.spi.Upkeep;
import dev.cordon.spi.WorkerSession;

record MemorySession(
        Presence presence,
        Roster roster,
        ClaimStore claims,
        RunStore runs,
        PollStore polls,
        BatchBook batches,
        Isolation isolation,
        Upkeep upkeep,
        RunWrites runWrites,
        Runnable onClose)
        implements WorkerSession {

    static MemorySession open(Tables tables) {
        RunStore runs = tables.atomic(RunStore.class, new MemoryRunStore(tables));
        MemoryPresence presence = new MemoryPresence(tables, runs);
        return new MemorySession(
                tables.atomic(Presence.class, presence),
                tables.atomic(Roster.class, new MemoryRoster(tables)),
                tables.atomic(ClaimStore.class, new MemoryClaims(tables)),
                runs,
                tables.atomic(PollStore.class, new Surveys(tables)),
                tables.atomic(BatchBook.class, new MemoryBatches(tables)),
                tables.atomic(Isolation.class, new MemoryIsolation(tables)),
                tables.atomic(Upkeep.class, new MemoryUpkeep(tables)),
                tables.atomic(RunWrites.class, new MemoryRunWrites(tables)),
                tables.atomic(Runnable.class, presence::unlock));
    }

    /** Frees the lock, as the end of a connection does. */
    @Override
    public void close() {
        onClose.run();
    }
}
