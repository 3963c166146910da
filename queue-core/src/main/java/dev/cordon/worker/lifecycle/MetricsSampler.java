package dev.cordon.worker.lifecycle;

import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.worker.process.Platform;
import dev.cordon.worker.run.Slots;
import java.time.Duration;
import java.util.function.Supplier;

/** Measures the heap and the slots, for a worker's registration and its heartbeats. */
public record MetricsSampler(Platform platform, Slots slots, Duration stuckAfter) implements Supplier<WorkerMetrics> {
    @Override
    public WorkerMetrics get() {
        long stuck = slots.all().stream().filter(run -> run.isStuck(stuckAfter)).count();
        return new WorkerMetrics(platform.heapUsed(), platform.heapMax(), (int) stuck, slots.withheld());
    }
}
