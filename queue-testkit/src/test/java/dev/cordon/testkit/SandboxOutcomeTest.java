package dev.cordon.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Finding;
import dev.cordon.KindStatus;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.sandbox.SandboxCrashException;
import dev.cordon.sandbox.SandboxUnavailableException;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a worker does when a handler's sandbox fails. */
class SandboxOutcomeTest {
    static final TaskKind<Integer> PARSE = TaskKind.of("parse", Integer.class);

    final TestQueue test = TestQueue.inMemory();

    @Test
    void threeCrashesQuarantineATaskAndTouchNoOther() {
        test.runsOf(PARSE).matching(payload -> payload > 0).take(ofSeconds(10));
        test.runsOf(PARSE).matching(payload -> payload == 0).crashInSandbox();
        test.worker().handle(PARSE, (payload, run) -> {}).start();
        test.enqueueAll(IntStream.range(0, 5).mapToObj(PARSE::task).toList());

        test.advance(ofSeconds(10));

        test.assertThat(PARSE, 0).is(TaskState.QUARANTINED).hasInterruptions(3).hasAttempts(0);
        assertThat(test.tasks().inState(TaskState.SUCCEEDED).count()).isEqualTo(4);
        assertThat(test.overview().findings())
                .extracting(Finding::type)
                .containsExactly(Finding.Type.QUARANTINE, Finding.Type.SANDBOX_CRASH);

        test.advance(ofHours(24));
        test.assertThat(PARSE, 0).is(TaskState.QUARANTINED).hasInterruptions(4);
        assertThat(test.tasks().list(10)).noneMatch(TaskStatus::suspect);
        assertThat(test.deaths()).isEmpty();
    }

    @Test
    void theHistoryHasTheCauseAndThePrintableOutput() {
        SandboxCrashException crash = new SandboxCrashException(
                SandboxCrashException.Reason.EXITED, "It exited with 134.", "first\n\n\u001b[2Jlast");
        test.runsOf(PARSE).nth(1).fail(new IOException(crash));
        test.worker().handle(PARSE, (payload, run) -> {}).start();
        long id = test.enqueue(PARSE.task(1)).id();

        test.advance(ofSeconds(1));

        test.assertThat(id).is(TaskState.SUCCEEDED).hasAttempts(1).hasHistory(TaskEvent.Type.INTERRUPTED);
        assertThat(test.history(id).get(0).stackTrace())
                .hasValue("It exited with 134.\nIts last output:\nfirst\n\n\\u001B[2Jlast");
    }

    @Test
    void aKindWhoseEveryCallCrashesIsHeldUntilOneDoesNot() {
        test.runsOf(PARSE).crashInSandbox();
        test.worker().handle(PARSE, (payload, run) -> {}).start();
        test.enqueueAll(IntStream.range(0, 500).mapToObj(PARSE::task).toList());

        test.advance(ofSeconds(30));
        assertThat(test.kinds().get(0).state()).isEqualTo(KindStatus.State.HELD);
        assertThat(test.tasks().inState(TaskState.QUARANTINED).count()).isZero();

        test.runsOf(PARSE).runNormally();
        test.advance(ofMinutes(1));
        assertThat(test.kinds().get(0).state()).isEqualTo(KindStatus.State.OPEN);
        assertThat(test.tasks().inState(TaskState.SUCCEEDED).count()).isEqualTo(500);
    }

    @ParameterizedTest
    @CsvSource({"1, 5, 1", "1, 30, 10", "8, 100, 15"})
    void aBurstOfBadInputsHoldsTheTasksBehindItOnlyBriefly(int slots, int bad, int minutes) {
        test.runsOf(PARSE).matching(payload -> payload < 0).crashInSandbox();
        test.worker().concurrency(slots).handle(PARSE, (payload, run) -> {}).start();
        test.enqueueAll(IntStream.range(-bad, 5).mapToObj(PARSE::task).toList());

        test.advance(ofMinutes(minutes));

        assertThat(test.tasks().inState(TaskState.SUCCEEDED).count()).isEqualTo(5);
    }

    @Test
    void aSandboxThatCannotStartDoesNotFailAWholeBacklogOfAtMostOnceTasks() {
        test.runsOf(PARSE).fail(new SandboxUnavailableException("The heap is too small.", null));
        test.worker()
                .concurrency(1)
                .handle(PARSE.atMostOnce(), (payload, run) -> {})
                .start();
        test.enqueueAll(IntStream.range(0, 100).mapToObj(PARSE::task).toList());

        test.advance(ofSeconds(30));

        assertThat(test.tasks().inState(TaskState.FAILED).count()).isEqualTo(6);
    }

    @Test
    void aWorkerThatDiesBesideACrashingTaskDoesNotMakeItASuspect() {
        test.runsOf(PARSE).take(ofSeconds(10));
        test.runsOf(PARSE).first(2).crashInSandbox();
        test.worker().handle(PARSE, (payload, run) -> {}).start();
        long id = test.enqueue(PARSE.task(1)).id();
        test.advance(ofSeconds(25));

        test.killWorkers();
        test.advance(ofMinutes(1));

        test.assertThat(id).is(TaskState.SUCCEEDED);
        assertThat(test.history(id))
                .extracting(TaskEvent::type)
                .containsOnly(TaskEvent.Type.INTERRUPTED)
                .hasSize(3);
    }

    @Test
    void aSandboxThatCannotStartCostsTheTaskNothing() {
        test.runsOf(PARSE).first(20).fail(new SandboxUnavailableException("The heap is too small.", null));
        test.worker().handle(PARSE, (payload, run) -> {}).start();
        long id = test.enqueue(PARSE.task(1)).id();

        test.advance(ofMinutes(5));
        test.assertThat(id).is(TaskState.DELAYED).hasAttempts(0).hasInterruptions(0);
        assertThat(test.overview().findings())
                .singleElement()
                .matches(finding -> finding.isTrouble() && finding.message().endsWith("The heap is too small."));

        test.advance(ofHours(1));
        test.assertThat(id).is(TaskState.SUCCEEDED).hasAttempts(1);
    }
}
