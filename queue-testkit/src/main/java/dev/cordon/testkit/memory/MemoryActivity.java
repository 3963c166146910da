package dev.cordon.testkit.memory;

import dev.cordon.KindActivity;
import dev.cordon.testkit.memory.table.MemoryTables;
import java.time.Duration;

record MemoryActivity(MemoryTables tables) {
    KindActivity read(String kind, Duration window) {
        throw new UnsupportedOperationException();
    }
}
