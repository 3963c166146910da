package dev.cordon.testkit.memory;

import dev.cordon.WorkerStatus;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.spi.worker.WorkerRegistration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A worker that has neither left nor been declared dead. */
final class WorkerRow {
    final WorkerRegistration registration;
    final Instant startedAt;
    Instant heartbeatAt;
    WorkerMetrics metrics;

    /** Whether it held its lock at its last heartbeat. */
    boolean locked;

    @Nullable
    String isolating;

    WorkerRow(WorkerRegistration registration, Instant now) {
        this.registration = registration;
        this.startedAt = now;
        this.heartbeatAt = now;
        this.metrics = registration.metrics();
    }

    long id() {
        return registration.id();
    }

    List<String> kinds() {
        return registration.kinds().stream().map(KindSettings::name).toList();
    }

    WorkerStatus status() {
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
                isolating != null);
    }
}
