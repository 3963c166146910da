package dev.cordon.testkit.memory;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.cordon.Death;
import dev.cordon.spi.Crowd;
import dev.cordon.spi.Registration;
import dev.cordon.spi.Scope;
import dev.cordon.spi.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A death, with the worker as it last was. */
final class DeathRow {
    final WorkerRow worker;
    final Instant noticedAt;
    final List<Death.HeldTask> tasks;
    /** Those that it counts against. */
    final Set<String> schedules = new HashSet<>();

    /** How long the suspects of its era have run alone without a death, once any has. */
    @Nullable
    Duration survived;

    OptionalLong culprit = OptionalLong.empty();
    private final long id;
    private final Death.Cause cause;

    DeathRow(long id, WorkerRow worker, Verdict verdict, Instant now) {
        this.id = id;
        this.worker = worker;
        this.cause = verdict.cause();
        this.noticedAt = now;
        this.tasks = verdict.scene().held().stream()
                .map(held -> new Death.HeldTask(
                        held.task().id(),
                        held.task().queue(),
                        held.task().kind(),
                        held.task().payloadBytes(),
                        held.age(),
                        held.alone()))
                .sorted(comparingLong(Death.HeldTask::id))
                .toList();
    }

    long era() {
        return worker.registration.era();
    }

    Stream<Crowd> crowds(Scope scope, Instant now) {
        return tasks.stream()
                .filter(task -> !task.alone()
                        && scope.queues().contains(task.queue())
                        && scope.kinds().contains(task.kind()))
                .collect(groupingBy(Death.HeldTask::queue, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .map(held -> new Crowd(
                        held.getKey(),
                        held.getValue().intValue(),
                        Duration.between(worker.startedAt, now),
                        Duration.between(worker.heartbeatAt, now),
                        survived != null));
    }

    Death death() {
        Registration registration = worker.registration;
        return new Death(
                id,
                registration.name(),
                registration.host(),
                registration.pid(),
                cause,
                worker.heartbeatAt,
                noticedAt,
                worker.vitals.heapUsed(),
                worker.vitals.heapMax(),
                tasks,
                culprit);
    }
}
