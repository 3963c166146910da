package dev.cordon.testkit.memory;

import static java.util.Comparator.comparingLong;

import dev.cordon.Death;
import dev.cordon.spi.Registration;
import dev.cordon.spi.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/** A death, with the worker as it last was. */
final class DeathRow {
    final WorkerRow worker;
    final Instant noticedAt;
    final List<Death.HeldTask> tasks;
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
