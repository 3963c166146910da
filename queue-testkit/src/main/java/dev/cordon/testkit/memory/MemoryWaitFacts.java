package dev.cordon.testkit.memory;

import dev.cordon.spi.task.WaitFacts;
import dev.cordon.testkit.memory.table.MemoryTables;
import java.util.Optional;

record MemoryWaitFacts(MemoryTables tables) {
    Optional<WaitFacts> read(long taskId) {
        throw new UnsupportedOperationException();
    }
}
