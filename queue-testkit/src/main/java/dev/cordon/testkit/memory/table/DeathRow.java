package dev.cordon.testkit.memory.table;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.cordon.Death;
import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.LoadAtDeath;
import dev.cordon.spi.worker.WorkerRegistration;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A death, with the last known state of its worker. */
public final class DeathRow {
    public final WorkerRow worker;
    public final Instant noticedAt;
    final List<Death.HeldTask> tasks;
    /** The schedules that this death counts against, with the ages of their ticks. */
    public final Map<String, Duration> tickAges = new HashMap<>();

    /** How long the suspects of its epoch have run alone without a death, once any has. */
    public @Nullable Duration survived;

    public OptionalLong culprit = OptionalLong.empty();
    private final long id;
    private final Death.Cause cause;

    public DeathRow(long id, WorkerRow worker, DeathDecision decision, Instant now) {
        this.id = id;
        this.worker = worker;
        this.cause = decision.cause();
        this.noticedAt = now;
        this.tasks = decision.evidence().heldTasks().stream()
                .sorted(comparingLong(Death.HeldTask::id))
                .toList();
    }

    public long epoch() {
        return worker.registration.epoch();
    }

    public Stream<LoadAtDeath> loads(Scope scope, Instant now) {
        if (tasks.stream()
                .anyMatch(task -> worker.registration.atMostOnceKinds().contains(task.kind()))) {
            return Stream.empty();
        }
        return tasks.stream()
                .filter(task -> !task.alone()
                        && scope.queues().contains(task.queue())
                        && scope.kinds().contains(task.kind()))
                .collect(groupingBy(Death.HeldTask::queue, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .map(queue -> new LoadAtDeath(
                        queue.getKey(),
                        queue.getValue().intValue(),
                        Duration.between(worker.startedAt, now),
                        Duration.between(worker.heartbeatAt, now),
                        survived != null));
    }

    public Death death() {
        WorkerRegistration registration = worker.registration;
        return new Death(
                id,
                registration.name(),
                registration.host(),
                registration.pid(),
                cause,
                worker.heartbeatAt,
                noticedAt,
                worker.metrics.heapUsed(),
                worker.metrics.heapMax(),
                tasks,
                culprit);
    }
}
