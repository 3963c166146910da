package dev.cordon.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Child;
import dev.cordon.Children;
import dev.cordon.Handler;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.PermanentFailure;
import dev.cordon.ResultKind;
import dev.cordon.Retention;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.StepStatus;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.WaitingFor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Sleeps, signals and children. */
abstract class WaitContract extends ContractBase {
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

    private static final ResultKind<String, String> PAGE =
            TaskKind.of("page", String.class).retention(Retention.none()).returning(String.class);

    private void startWithPages(Handler<String> parent) {
        realWorker()
                .handle(JOB, parent)
                .handle(PAGE, (text, run) -> {
                    if (text.equals("bad") && run.attempt() == 1) {
                        throw new PermanentFailure("Unreadable");
                    }
                    if (text.equals("parent")) {
                        run.start("grandchild", List.of(PAGE.task("waits"))).awaitAll();
                    }
                    return text.equals("waits") ? run.await(GO, HOUR).orElseThrow() : text + "!";
                })
                .start();
    }

    private static List<Task<String>> pages(String texts) {
        return Stream.of(texts.split(" ", -1)).map(PAGE::task).toList();
    }

    private List<Long> childrenOf(long parent) {
        return queue.tasks().childrenOf(parent).list(100).stream()
                .map(TaskStatus::id)
                .toList();
    }

    @Test
    void childrenAreStartedOnceAndTheirResultsOutlastThem() {
        startWithPages((text, run) -> {
            List<String> results = run.start("pages", pages(text)).awaitResults(PAGE);
            assertThat(run.start("none", List.of()).awaitAll()).isEmpty();
            note(String.join(" ", results));
            if (run.attempt() == 1) {
                throw new IOException("Refused");
            }
        });
        long id = enqueue(JOB.task("a b c"));

        awaitState(id, TaskState.SUCCEEDED);

        assertThat(done).containsExactly("a! b! c!", "a! b! c!");
        assertThat(queue.tasks().count()).isEqualTo(1);
        assertThat(enqueue(JOB.task("").delayedBy(HOUR))).isEqualTo(id + 4);
    }

    @Test
    void awaitAnyGivesEachChildOnceInTheOrderInWhichTheyEnd() {
        startWithPages((text, run) -> {
            Children children = run.start("pages", pages("waits waits waits"));
            List<String> results = new ArrayList<>();
            for (Optional<Child> next = children.awaitAny(); next.isPresent(); next = children.awaitAny()) {
                results.add(
                        next.get().succeeded()
                                ? next.get().result(PAGE)
                                : next.get().state().name());
            }
            note(String.join(" ", results));
        });
        long id = enqueue(JOB.task(""));
        awaitWaiting(id, "pages (1)");
        List<Long> children = childrenOf(id);
        assertThat(status(children.get(0)).parent()).contains(id);

        queue.signal(children.get(2), GO, "third");
        awaitWaiting(id, "pages (2)");
        awaitWaiting(children.get(0), "go");
        queue.tasks().withId(children.get(0)).delete();
        awaitWaiting(id, "pages (3)");
        queue.signal(children.get(1), GO, "second");

        awaitState(id, TaskState.SUCCEEDED);
        assertThat(done).containsExactly("third CANCELLED second");
    }

    @Test
    void aParentThatFailedWithItsChildRecoversWhenBothAreRetried() {
        startWithPages((text, run) ->
                note(String.join(" ", run.start("pages", pages("good bad")).awaitResults(PAGE))));
        long id = enqueue(JOB.task(""));
        assertThat(awaitState(id, TaskState.FAILED).lastError().orElseThrow())
                .contains("has failed, and its history says why");
        queue.pauses().pauseKind("page");

        assertThat(queue.tasks().retry().count()).isEqualTo(2);
        awaitWaiting(id, "pages (all)");
        queue.pauses().resumeKind("page");

        awaitState(id, TaskState.SUCCEEDED);
        assertThat(done).containsExactly("good! bad!");
    }

    @Test
    void cancellingDeletingOrRetryingAParentCancelsAllItsDescendants() {
        startWithPages((text, run) -> run.start("pages", pages("waits parent")).awaitAll());
        List<Consumer<TaskSelection>> actions =
                List.of(TaskSelection::cancel, TaskSelection::delete, parent -> parent.retryFrom("pages"));
        for (Consumer<TaskSelection> action : actions) {
            long id = enqueue(JOB.task(""));
            TaskSelection waiting = queue.tasks().after(id - 1).inState(TaskState.DELAYED);
            waitUntil(() -> waiting.count() == 4);
            List<TaskStatus> descendants = waiting.after(id).list(10);

            action.accept(queue.tasks().withId(id));

            assertThat(descendants)
                    .hasSize(3)
                    .allSatisfy(child -> waitUntil(() -> queue.find(child.id())
                            .filter(task -> task.state() != TaskState.CANCELLED)
                            .isEmpty()));
        }
    }

    @Test
    void childrenThatCouldNeverBeAwaitedAreRefused() {
        startWithPages((text, run) -> run.start(
                "pages",
                text.equals("key")
                        ? List.of(PAGE.task("").uniqueBy("a"))
                        : Collections.nCopies(Children.MAX_TASKS + 1, PAGE.task(""))));

        assertThat(awaitState(enqueue(JOB.task("key")), TaskState.FAILED)
                        .lastError()
                        .orElseThrow())
                .contains("unique key");
        assertThat(awaitState(enqueue(JOB.task("many")), TaskState.FAILED)
                        .lastError()
                        .orElseThrow())
                .contains("the limit is 10000");
        assertThat(queue.tasks().count()).isEqualTo(2);
    }

    @Test
    void awaitAnyWaitsAgainForAChildThatWasRetried() {
        startWithPages((text, run) ->
                note(run.start("pages", pages("bad")).awaitAny().orElseThrow().result(PAGE)));
        long id = enqueue(JOB.task(""));
        awaitState(id, TaskState.FAILED);
        queue.pauses().pauseKind("page");

        queue.tasks().retry();
        awaitWaiting(id, "pages (1)");
        queue.pauses().resumeKind("page");

        awaitState(id, TaskState.SUCCEEDED);
        assertThat(done).containsExactly("bad!");
    }
}
