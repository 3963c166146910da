package dev.cordon.it.containment;

import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.TaskEvent;
import dev.cordon.TaskStatus;
import dev.cordon.testkit.Supervisor;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class OutsideKillDrillTest extends ContainmentDrill {
    @Test
    void oneKillOfABusyWorkerIsolatesNobody() {
        enqueue(DrillJob.WORK, 24, DrillJob.healthy(3000));
        Supervisor worker = startWorker();
        waitUntil(() -> worker.output()
                        .lines()
                        .filter(line -> line.startsWith("started"))
                        .count()
                >= 8);
        long killedAt = System.currentTimeMillis();
        worker.kill();
        awaitNoWorkLeft();

        assertThat(count(SUCCEEDED)).isEqualTo(24);
        assertThat(queue.deaths()).hasSize(1);
        List<Long> owned =
                queue.deaths().get(0).tasks().stream().map(Death.HeldTask::id).toList();
        assertThat(owned)
                .isNotEmpty()
                .allSatisfy(id -> assertThat(queue.history(id))
                        .extracting(TaskEvent::type)
                        .containsExactly(TaskEvent.Type.INTERRUPTED));
        assertThat(worker.output()).doesNotContain("runs alone");

        long again = Pattern.compile("started (\\d+) at (\\d+)")
                .matcher(worker.output())
                .results()
                .filter(start -> owned.contains(Long.parseLong(start.group(1))))
                .mapToLong(start -> Long.parseLong(start.group(2)))
                .filter(at -> at > killedAt)
                .min()
                .orElseThrow();
        System.out.printf("The first interrupted task ran again %s ms after kill -9%n", again - killedAt);
    }

    @Test
    void sigtermDrainsAndHandsBackTheRestUncharged() {
        List<Long> quick = enqueue(DrillJob.WORK, 4, DrillJob.healthy(2000));
        List<Long> endless = enqueue(DrillJob.WORK, 4, DrillJob.healthy(600_000));
        Supervisor worker = startWorker("-Ddrain=6000");
        waitUntil(() -> worker.output()
                        .lines()
                        .filter(line -> line.startsWith("started"))
                        .count()
                == 8);

        assertThat(worker.terminate()).isEqualTo(143);

        assertThat(quick).allMatch(id -> status(id).state() == SUCCEEDED);
        assertThat(endless).map(this::status).allSatisfy(task -> {
            assertThat(task.state()).isEqualTo(READY);
            assertThat(task.attempts() + task.interruptions()).isZero();
        });
        assertThat(queue.workers()).isEmpty();
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void aWorkerFrozenPastItsLeaseChangesNothingWhenItWakesAndThenRejoins() {
        long id = enqueue(DrillJob.healthy(8000));
        Supervisor frozen = startWorker(SHORT_WAITS, "-Dlease=3000");
        waitUntil(() -> frozen.output().contains("started " + id));
        frozen.freeze();
        Optional<String> first = status(id).worker();
        Supervisor other = startWorker(SHORT_WAITS);
        waitUntil(() -> other.output().contains("started " + id));
        other.freeze();

        frozen.thaw();
        waitUntil(() -> frozen.output().contains("was declared dead"));
        waitUntil(() -> queue.workers().size() == 2);

        TaskStatus task = status(id);
        assertThat(task.state()).isEqualTo(RUNNING);
        assertThat(task.attempts()).isZero();
        assertThat(task.worker()).isNotEqualTo(first);
        assertThat(queue.deaths()).singleElement().satisfies(death -> {
            assertThat(death.cause()).isEqualTo(Death.Cause.LEASE_EXPIRED);
            assertThat(first).hasValue(death.worker());
        });
    }
}
