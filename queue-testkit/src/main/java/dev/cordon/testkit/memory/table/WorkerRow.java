package dev.cordon.testkit.memory.table;

import dev.cordon.WorkerStatus;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.spi.worker.WorkerRegistration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A worker that has neither left nor been declared dead. */
public final class WorkerRow {
    public final WorkerRegistration registration;
    final Instant startedAt;
    public Instant heartbeatAt;
    public WorkerMetrics metrics;

    /** Whether it had its lock at its last heartbeat. */
    public boolean locked;

    public @Nullable String isolating;

    /** By task, its runs that have completed in a transaction, until it has checked them. */
    public final Map<Long, Completed> completed = new TreeMap<>();

    /** A task, as it was just before its handler's transaction completed it. */
    public record Completed(StoredTask task, Instant claimedAt, boolean alone) {}

    public WorkerRow(WorkerRegistration registration, Instant now) {
        this.registration = registration;
        this.startedAt = now;
        this.heartbeatAt = now;
        this.metrics = registration.metrics();
    }

    public long id() {
        return registration.id();
    }

    public List<String> kinds() {
        return registration.kindNames();
    }

    public WorkerStatus status(Instant now, List<Long> stuckTasks) {
        return new WorkerStatus(
                registration.name(),
                registration.host(),
                registration.pid(),
                registration.queues(),
                kinds(),
                startedAt,
                heartbeatAt,
                metrics.heapUsed(),
                metrics.heapMax(),
                metrics.stuckRuns(),
                metrics.withheldSlots(),
                isolating != null,
                !heartbeatAt.plus(registration.lease()).isAfter(now),
                metrics.notices(),
                stuckTasks);
    }
}
