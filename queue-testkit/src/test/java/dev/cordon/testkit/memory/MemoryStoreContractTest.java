package dev.cordon.testkit.memory;

import dev.cordon.contract.StoreContract;
import dev.cordon.spi.TaskStore;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;

class MemoryStoreContractTest extends StoreContract {
    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));

    /** As on a real clock, no two calls are at the same time. */
    @Override
    protected TaskStore newStore() {
        return new MemoryStore(() -> now.updateAndGet(time -> time.plusNanos(1000)));
    }

    @Override
    protected void advanceClock(Duration time) {
        now.updateAndGet(before -> before.plus(time));
    }
}
