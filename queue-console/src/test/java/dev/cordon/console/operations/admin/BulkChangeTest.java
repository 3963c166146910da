package dev.cordon.console.operations.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.PermanentFailure;
import dev.cordon.StoreException;
import dev.cordon.TaskChange;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.console.operations.query.TaskQuery;
import dev.cordon.testkit.TestQueue;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BulkChangeTest {
    private static final TaskKind<String> JOB = TaskKind.of("job", String.class);
    private static final TaskKind<String> CHILD = TaskKind.of("child", String.class);

    private final TestQueue queue = TestQueue.inMemory();

    @AfterEach
    void close() {
        queue.close();
    }

    @Test
    void aCountInSeveralPartsKeepsOnlyWhatItCounted() {
        queue.enqueueAll(Collections.nCopies(2500, JOB.task("a")));
        queue.tasks().after(1).cancel();
        ChangePlan plan =
                new ChangePlan(queue, new TaskChange.Delete(), TaskQuery.ALL.withStates(Set.of(TaskState.CANCELLED)));

        assertThat(plan.countWhile(count -> false).isComplete()).isFalse();
        assertThatThrownBy(() -> apply(plan)).hasMessageContaining("not all been counted");
        queue.tasks().withId(1).cancel();
        plan.countWhile(count -> true);
        queue.tasks().withId(2).delete();

        assertThat(plan.describe()).isEqualTo("delete 2,499 cancelled tasks");
        assertThat(apply(plan)).startsWith("Deleted 2,498 tasks. Skipped 1 task: it does not exist");
        assertThat(queue.tasks().ids(10)).containsExactly(1L);
    }

    @Test
    void aTaskThatHasLeftTheFiltersStateIsNotChanged() {
        queue.enqueueAll(Collections.nCopies(2, JOB.task("a")));
        ChangePlan plan = plan(new TaskChange.Delete(), TaskState.READY);
        queue.tasks().withId(2).postpone(Duration.ofHours(1));

        assertThat(apply(plan)).isEqualTo("Deleted 1 task. Skipped 1 task: it has changed since it was counted.");
        assertThat(queue.tasks().ids(10)).containsExactly(2L);
    }

    @Test
    void theCountLeavesOutTasksThatDoNotQualifyAndSaysWhy() {
        queue.enqueue(JOB.task("a"));
        queue.enqueueAll(Collections.nCopies(2, JOB.task("b").delayedBy(Duration.ofDays(1))));

        assertThat(plan(new TaskChange.Retry(), TaskState.DELAYED))
                .returns(0L, ChangePlan::count)
                .returns(
                        List.of("Skips 2 tasks, each because it is only delayed, and has neither failed nor snoozed."),
                        ChangePlan::notes);
        assertThat(apply(plan(TaskAction.POSTPONE.change())))
                .isEqualTo("Postponed 1 task. Skipped 2 tasks, each because it is already due later than that.");
    }

    @Test
    void aCancelledRunIsSaidToBeToldToStop() {
        queue.runsOf(JOB).take(Duration.ofHours(1));
        queue.worker().handle(JOB, (job, run) -> {}).start();
        queue.enqueue(JOB.task("a"));
        queue.advance(Duration.ofSeconds(5));

        assertThat(apply(plan(new TaskChange.Cancel())))
                .startsWith("Told 1 running task to stop.")
                .doesNotContain("Cancelled");
        assertThat(apply(plan(new TaskChange.Cancel()))).contains("Nothing changed.", "already been told to stop");
    }

    @Test
    void childrenThatGoWithTheirParentAreNamed() {
        queue.worker()
                .handle(
                        JOB,
                        (job, run) -> run.start("parts", Collections.nCopies(3, CHILD.task("c")))
                                .awaitAll())
                .start();
        queue.enqueue(JOB.task("a"));
        queue.runDue();

        ChangePlan plan = plan(new TaskChange.Delete(), TaskState.DELAYED);

        assertThat(plan.notes()).containsExactly("This also cancels 3 unfinished child tasks, and any descendants.");
        assertThat(apply(plan)).contains("Deleted 1 task.", "3 unfinished child tasks");
        assertThat(queue.tasks().inState(TaskState.CANCELLED).count()).isEqualTo(3);
    }

    @Test
    void aPageWhosePreviewFailsIsStillReported() {
        queue.enqueueAll(Collections.nCopies(3, JOB.task("a")));
        AtomicBoolean down = new AtomicBoolean();
        WorkQueue failing = (WorkQueue) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {WorkQueue.class}, (proxy, method, arguments) -> {
                    if (down.get()) {
                        throw new StoreException("The database is down.", new IllegalStateException());
                    }
                    return method.invoke(queue, arguments);
                });
        BulkChange change = new BulkChange(
                new ChangePlan(failing, new TaskChange.Cancel(), TaskQuery.ALL).countWhile(count -> true));
        down.set(true);

        assertThatThrownBy(() -> change.applyWhile(changed -> true)).isInstanceOf(StoreException.class);
        assertThat(change.summary()).isEqualTo("Nothing changed. It stopped before the last 3 tasks.");
    }

    @Test
    void aRetryOfSeveralPagesIsCountedAsAnUpperBound() {
        queue.worker()
                .handle(JOB, (job, run) -> {
                    throw new PermanentFailure("It broke");
                })
                .start();
        queue.enqueueAll(Collections.nCopies(1001, JOB.task("a")));
        queue.runDue();

        assertThat(plan(new TaskChange.Retry(), TaskState.FAILED).describe())
                .isEqualTo("retry at most 1,001 failed tasks");
    }

    private ChangePlan plan(TaskChange change, TaskState... states) {
        return new ChangePlan(queue, change, TaskQuery.ALL.withStates(Set.of(states))).countWhile(count -> true);
    }

    private static String apply(ChangePlan plan) {
        BulkChange change = new BulkChange(plan);
        change.applyWhile(changed -> true);
        return change.summary();
    }
}
