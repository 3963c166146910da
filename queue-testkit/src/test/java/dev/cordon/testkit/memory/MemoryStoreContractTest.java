package dev.cordon.testkit.memory;

import dev.cordon.contract.StoreContract;
import dev.cordon.spi.TaskStore;
import java.time.Duration;
import java.time.Instant;

class MemoryStoreContractTest extends StoreContract {
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    /** As on a real clock, no two calls are at the same time. */
    @Override
    protected TaskStore newStore() {
        return new MemoryStore(() -> now = now.plusNanos(1000));
    }

    @Override
    protected void advanceClock(Duration time) {
        now = now.plus(time);
    }
}
