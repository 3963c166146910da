package dev.cordon.testkit.memory;

import dev.cordon.spi.Dispatch;
import dev.cordon.spi.Isolation;
import dev.cordon.spi.Presence;
import dev.cordon.spi.Roster;
import dev.cordon.spi.RunWrites;
import dev.cordon.spi.Upkeep;
import dev.cordon.spi.WorkerSession;

record MemorySession(
        Presence presence,
        Roster roster,
        Dispatch dispatch,
        Isolation isolation,
        Upkeep upkeep,
        RunWrites runWrites,
        Runnable onClose)
        implements WorkerSession {

    static MemorySession open(Tables tables) {
        Dispatch dispatch = tables.atomic(Dispatch.class, new MemoryDispatch(tables));
        MemoryPresence presence = new MemoryPresence(tables, dispatch);
        return new MemorySession(
                tables.atomic(Presence.class, presence),
                tables.atomic(Roster.class, new MemoryRoster(tables)),
                dispatch,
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
