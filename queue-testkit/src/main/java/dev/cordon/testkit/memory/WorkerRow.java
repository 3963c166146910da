package dev.cordon.testkit.memory;

import dev.cordon.WorkerStatus;
import dev.cordon.spi.KindSettings;
import dev.cordon.spi.Registration;
import dev.cordon.spi.Vitals;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A worker that has neither left nor been declared dead. */
final class WorkerRow {
    final Registration registration;
    final Instant startedAt;
    Instant heartbeatAt;
    Vitals vitals;

    /** Whether it held its lock at its last heartbeat. */
    boolean locked;

    @Nullable
    String isolating;

    WorkerRow(Registration registration, Instant now) {
        this.registration = registration;
        this.startedAt = now;
        this.heartbeatAt = now;
        this.vitals = registration.vitals();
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
                vitals.heapUsed(),
                vitals.heapMax(),
                vitals.stuckRuns(),
                vitals.withheldSlots(),
                isolating != null);
    }
}
