package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.PayloadTooLargeException;
import dev.cordon.PermanentFailure;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.StepStatus;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.WaitingFor;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sleeps and signals. */
abstract class WaitContract extends HandlerContractBase {
    private static final Signal<String> STOP = Signal.of("stop", String.class);

    @Test
    void aSleepAndATimeoutEndByThemselvesAndCostNoAttempt() {
        start((text, run) -> {
            run.step("before", () -> note("before"));
            run.sleep("nap", MOMENT);
            note(run.await(GO, MOMENT).orElse("timed out"));
        });
        long id = enqueue(JOB.task(""));

        assertThat(awaitState(id, TaskState.SUCCEEDED).attempts()).isEqualTo(1);
        assertThat(done).containsExactly("before", "timed out");
        assertThat(queue.steps(id).subList(1, 3))
                .allSatisfy(wait -> assertThat(Duration.between(
                                wait.startedAt(), wait.endedAt().orElseThrow()))
                        .isGreaterThanOrEqualTo(MOMENT));
    }

    @Test
    void signalsAreKeptInOrderWhetherTheyComeEarlyOrLate() {
        long id = enqueue(JOB.task(""));
        assertThat(queue.signal(id, GO, "early")).isTrue();
        queue.signal(id, GO, "also early");
        start((text, run) -> {
            String first = run.await(GO, HOUR).orElseThrow();
            String second = run.await("go again", GO, HOUR).orElseThrow();
            Signal.Received<String> third =
                    run.<String>awaitAny("either", List.of(GO, STOP), HOUR).orElseThrow();
            note(String.join(", ", first, second, third.signal().name(), third.value()));
        });
        awaitWaiting(id, "either");
        assertThat(status(id).state()).isEqualTo(TaskState.DELAYED);
        assertThat(status(id).waitingFor())
                .contains(new WaitingFor("either", StepStatus.Type.SIGNAL, List.of("go", "stop")));

        queue.signal(id, Signal.of("other", String.class), "ignored");
        assertThat(status(id).state()).isEqualTo(TaskState.DELAYED);
        queue.signal(id, STOP, "late");

        awaitState(id, TaskState.SUCCEEDED);
        assertThat(done).containsExactly("early, also early, stop, late");
        assertThat(queue.steps(id).get(2).received()).contains("stop");
        assertThat(queue.unreadSignals(id)).containsExactly("other");
        assertThat(queue.signal(id, GO, "too late")).isFalse();
        assertThat(queue.signal(id + 100, GO, "for nobody")).isFalse();
    }

    @Test
    void aSignalBetweenTheWaitAndTheEndOfItsRunIsNotLost() {
        start((text, run) -> {
            try {
                note(run.await(GO, HOUR).orElseThrow());
            } catch (Error waiting) {
                queue.signal(run.taskId(), GO, "just in time");
                throw waiting;
            }
        });

        awaitState(enqueue(JOB.task("")), TaskState.SUCCEEDED);

        assertThat(done).containsExactly("just in time");
    }

    @Test
    void aHandlerThatCatchesEverythingStillWaitsAndRunsNoFurtherStep() {
        start((text, run) -> {
            assertThatThrownBy(() -> run.sleep("nap", HOUR));
            assertThatThrownBy(() -> run.step("after", () -> note("after")));
            if (text.equals("fail")) {
                throw new PermanentFailure("Something went wrong");
            }
        });

        awaitWaiting(enqueue(JOB.task("return")), "nap");
        awaitWaiting(enqueue(JOB.task("fail")), "nap");

        assertThat(done).isEmpty();
    }

    @Test
    void aWaitOrAStepInsideAStepIsRefused() {
        start((text, run) -> {
            assertThatThrownBy(() -> run.step("outer", () -> run.sleep("nap", HOUR)))
                    .hasMessageContaining("cannot wait at \"nap\" while step \"outer\" is under way");
            assertThatThrownBy(() -> run.step("outer", () -> run.step("inner", () -> {})))
                    .hasMessageContaining("cannot be nested");
        });

        assertThat(awaitState(enqueue(JOB.task("")), TaskState.SUCCEEDED).attempts())
                .isEqualTo(1);
    }

    @Test
    void aTaskThatRunsEarlyKeepsTheTimeOfItsWait() {
        start((text, run) -> {
            note("run");
            run.sleep("nap", HOUR);
        });
        long id = enqueue(JOB.task(""));
        awaitWaiting(id, "nap");
        StepStatus before = queue.steps(id).get(0);

        assertThat(queue.tasks().retry().count()).isZero();
        queue.tasks().postpone(MOMENT);

        waitUntil(() -> done.size() == 2);
        awaitWaiting(id, "nap");
        assertThat(queue.steps(id)).containsExactly(before);
    }

    @Test
    void aNewPayloadStartsAfreshWithoutTheOldStepsOrSignals() {
        start((text, run) -> {
            run.step("read", () -> note(text));
            run.await(STOP, HOUR);
            note(run.await(GO, Duration.ZERO).orElse("no signal"));
        });
        UniqueKey key = UniqueKey.of("document").replacing();
        long id = enqueue(JOB.task("old").uniqueBy(key));
        awaitWaiting(id, "stop");
        queue.signal(id, GO, "for the old payload");

        enqueue(JOB.task("new").uniqueBy(key));

        waitUntil(() -> done.size() == 2);
        queue.signal(id, STOP, "");
        awaitState(id, TaskState.SUCCEEDED);
        assertThat(done).containsExactly("old", "new", "no signal");
    }

    @Test
    void signalsPastALimitAreRefused() {
        long id = enqueue(JOB.task(""));
        for (int i = 0; i < Signal.MAX_UNREAD; i++) {
            queue.signal(id, GO, "");
        }

        assertThatThrownBy(() -> queue.signal(id, GO, "")).hasMessageContaining("1000 signals that it has not read");
        assertThatThrownBy(() -> queue.signal(id, GO, "x".repeat(Run.MAX_VALUE_BYTES)))
                .isInstanceOf(PayloadTooLargeException.class);
    }

    @Test
    void aSignalAfterTheTimeoutIsNotReadEvenIfTheTaskHasNotRunSince() {
        start((text, run) -> {
            queue.pauses().pauseKind("job");
            note(run.await(GO, MOMENT).orElse("timed out"));
        });
        long id = enqueue(JOB.task(""));
        waitUntil(() -> !queue.steps(id).isEmpty() && status(id).state() == TaskState.READY);

        queue.signal(id, GO, "late");
        queue.pauses().resumeKind("job");

        awaitState(id, TaskState.SUCCEEDED);
        assertThat(done).containsExactly("timed out");
    }
}
