package dev.cordon.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Finding;
import dev.cordon.KindStatus;
import dev.cordon.QueueListener;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs that ignore being told to stop. Negative payloads do. */
class StuckRunTest {
    static final TaskKind<Integer> MATCH = TaskKind.of("match", Integer.class).timeout(ofSeconds(10));

    final TestQueue test = TestQueue.inMemory();

    private Worker start(TaskKind<Integer> kind) {
        test.runsOf(kind).matching(payload -> payload < 0).ignoreStop();
        return test.worker().concurrency(2).handle(kind, (payload, run) -> {}).start();
    }

    @Test
    void theyAreQuarantinedAtOnceAndTheirSlotsAreReplaced() {
        start(MATCH);
        test.enqueueAll(IntStream.range(-2, 20).mapToObj(MATCH::task).toList());

        test.advance(ofSeconds(45));

        test.assertThat(MATCH, -1)
                .is(TaskState.QUARANTINED)
                .hasAttempts(1)
                .hasHistory(TaskEvent.Type.TIMED_OUT, TaskEvent.Type.QUARANTINED);
        assertThat(test.tasks().inState(TaskState.SUCCEEDED).count()).isEqualTo(20);
        assertThat(test.overview().stuckRuns()).isEqualTo(2);
        assertThat(test.overview().findings())
                .filteredOn(finding -> finding.type() == Finding.Type.STUCK_RUN)
                .singleElement()
                .matches(finding -> finding.message().contains("tasks 1 of \"match\", 2 of \"match\""));
        assertThat(test.deaths()).isEmpty();
    }

    @Test
    void aReleasedTaskWaitsUntilItsThreadHasEnded() {
        start(MATCH);
        test.enqueue(MATCH.task(-1));
        test.advance(ofMinutes(1));
        test.runsOf(MATCH).runNormally();

        test.tasks().release();
        test.advance(ofHours(1));
        test.assertThat(MATCH, -1).is(TaskState.DELAYED);

        test.killWorkers();
        test.advance(ofMinutes(1));
        test.assertThat(MATCH, -1).is(TaskState.SUCCEEDED);
    }

    @Test
    void aCancelledOneEnds() {
        start(MATCH.timeout(ofHours(1)));
        test.enqueue(MATCH.task(-1));
        test.runDue();

        test.tasks().cancel();
        test.advance(ofSeconds(35));

        test.assertThat(MATCH, -1).is(TaskState.CANCELLED).hasAttempts(0);
    }

    @Test
    void itsReplacementDoesNotRunBesideIt() {
        UniqueKey key = UniqueKey.of("key").replacing();
        start(MATCH);
        test.enqueue(MATCH.task(-1).uniqueBy(key));
        test.runDue();
        test.enqueue(MATCH.task(1).uniqueBy(key));

        test.advance(ofMinutes(10));
        test.assertThat(MATCH, 1).is(TaskState.DELAYED);

        test.killWorkers();
        test.advance(ofMinutes(1));
        test.assertThat(MATCH, 1).is(TaskState.SUCCEEDED);
    }

    @Test
    void itStillCountsAgainstTheLimitOfItsKeySoTheWorkerAsksForARestart() {
        TaskKind<Integer> limited = MATCH.maxRunningPerKey(1);
        Worker worker = start(limited);
        test.enqueueAll(List.of(
                limited.task(-1).flowKey("a"),
                limited.task(1).flowKey("a"),
                limited.task(2).flowKey("b")));

        test.advance(ofMinutes(10));

        test.assertThat(limited, -1).is(TaskState.QUARANTINED);
        test.assertThat(limited, 1).is(TaskState.READY);
        test.assertThat(limited, 2).is(TaskState.SUCCEEDED);
        assertThat(worker.restartReason().orElseThrow()).contains("under the limits of \"match\"");
    }

    @Test
    void aKindWhoseRunsAllGetStuckIsHeld() {
        Worker worker = start(MATCH);
        test.enqueueAll(IntStream.range(-100, 0).mapToObj(MATCH::task).toList());

        test.advance(ofSeconds(150));

        assertThat(test.kinds().get(0).state()).isEqualTo(KindStatus.State.HELD);
        assertThat(test.overview().stuckRuns()).isEqualTo(6);
        assertThat(worker.restartReason()).isEmpty();
    }

    @Test
    void aWorkerWithTooManyTakesNoMoreWorkAndAsksForARestart() {
        List<String> reasons = new ArrayList<>();
        test.listen(new QueueListener() {
            @Override
            public void onRestartNeeded(String reason) {
                reasons.add(reason);
            }
        });
        Worker worker = start(MATCH);
        for (int i = 1; i <= 8; i++) {
            test.enqueueAll(List.of(MATCH.task(-i), MATCH.task(100 + i)));
            test.advance(ofMinutes(1));
        }
        assertThat(worker.restartReason()).isEmpty();

        test.enqueue(MATCH.task(-9));
        test.advance(ofMinutes(1));
        test.enqueue(MATCH.task(1));
        test.advance(ofMinutes(1));

        assertThat(reasons)
                .containsExactly("9 runs ignore being told to stop, so the worker takes no work.")
                .containsExactly(worker.restartReason().orElseThrow());
        assertThat(test.overview().findings()).extracting(Finding::type).contains(Finding.Type.RESTART_NEEDED);
        test.assertThat(MATCH, 1).is(TaskState.READY);

        test.killWorkers();
        test.advance(ofMinutes(1));
        test.assertThat(MATCH, 1).is(TaskState.SUCCEEDED);
        assertThat(test.tasks().inState(TaskState.QUARANTINED).count()).isEqualTo(9);
    }

    @Test
    void aBatchJobThatTheyBlockThrows() {
        test.runsOf(MATCH).ignoreStop();
        test.enqueueAll(IntStream.range(0, 20).mapToObj(MATCH::task).toList());

        assertThatThrownBy(() -> test.worker()
                        .concurrency(2)
                        .handle(MATCH.maxRunning(1), (payload, run) -> {})
                        .runUntilIdle())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("in a new JVM");
    }
}
