package dev.cordon.it.run;

import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.PermanentFailure;
import dev.cordon.PoisonPolicy;
import dev.cordon.TaskKind;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.WorkReport;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class WorkerTest extends PostgresTestBase {
    @Test
    void eachQueueHasItsOwnConcurrencyAndOthersAreNotServed() {
        enqueue(5, TEXT.task("hi").queue("a"));
        enqueue(5, TEXT.task("hi").queue("b"));
        enqueue(5, TEXT.task("hi"));
        worker().queue("a", 1)
                .queue("b", 3)
                .handle(TEXT, (text, run) -> proceed.await())
                .start();

        waitUntil(() -> count(RUNNING) >= 4);
        assertThat(queue.tasks().inState(RUNNING).list(20))
                .extracting(TaskStatus::queue)
                .containsExactly("a", "b", "b", "b");

        proceed.countDown();
        waitUntil(() -> count(SUCCEEDED) == 10);
        assertThat(queue.tasks().inQueue("default").inState(READY).count()).isEqualTo(5);
    }

    @Test
    void aWorkerServesTheOwnQueueOfEachKindThatItHandles() throws InterruptedException {
        TaskKind<String> mail = TaskKind.of("mail", String.class).queue("post");
        enqueue(mail.task("hi"));
        enqueue(TEXT.task("hi"));

        WorkReport report = worker().concurrency(2)
                .handle(mail, (text, run) -> {})
                .handle(TEXT, (text, run) -> {})
                .runUntilIdle();

        assertThat(report).isEqualTo(new WorkReport(2, 0, 0, 0, 0, false));
        assertThat(report.exitCode()).isZero();
    }

    @Test
    void heldPayloadsAreBoundedInBytesAndOneQueueCannotTakeAnothersShare() {
        enqueue(10, TEXT.task("x".repeat(998)).queue("large"));
        long small = enqueue(TEXT.task("x").queue("small").delayedBy(Duration.ofMillis(500)));
        worker().queue("large", 10)
                .queue("small", 10)
                .maxHeldBytes(6000)
                .handle(TEXT, (text, run) -> proceed.await())
                .start();

        awaitState(small, RUNNING);
        waitUntil(() -> count(RUNNING) >= 4);
        assertThat(queue.tasks().inQueue("large").inState(RUNNING).count()).isEqualTo(3);
    }

    @Test
    void pollingAloneFindsEverything() {
        WorkQueue silent = open(PostgresQueue.builder(database.jdbcUrl()).notifications(false));
        silent.worker().pollInterval(BEAT).handle(TEXT, (text, run) -> {}).start();

        awaitState(silent.enqueue(TEXT.task("hi")).id(), SUCCEEDED);
        awaitState(silent.enqueue(TEXT.task("hi").delayedBy(BEAT)).id(), SUCCEEDED);
        assertThat(sql.value("SELECT is_called FROM cordon.woken_at")).isEqualTo("f");
    }

    @Test
    void aDelayedTaskNeverStartsEarly() throws InterruptedException {
        long id = enqueue(TEXT.task("hi").delayedBy(Duration.ofMillis(700)));

        worker().handle(TEXT, (text, run) -> {}).runUntilIdle();

        assertThat(status(id).endedAt().orElseThrow()).isAfter(status(id).runAt());
    }

    @Test
    void handlersRunOnVirtualThreadsWhereTheJdkHasThemAndThatIsChosen() throws InterruptedException {
        List<Boolean> virtual = new CopyOnWriteArrayList<>();
        for (boolean chosen : List.of(true, false)) {
            enqueue(TEXT.task("hi"));
            worker().virtualThreads(chosen)
                    .handle(
                            TEXT,
                            (text, run) -> virtual.add(
                                    Thread.currentThread().toString().startsWith("VirtualThread")))
                    .runUntilIdle();
        }

        assertThat(virtual).containsExactly(Runtime.version().feature() >= 21, false);
    }

    @Test
    void aBatchRunsWhatItsTasksEnqueueAndReportsWhatItLeft() throws InterruptedException {
        TaskKind<String> kind = TEXT.poison(PoisonPolicy.defaults().quarantineAfterFailures(2));
        List.of("spawn", "give up", "keep failing").forEach(text -> enqueue(kind.task(text)));
        enqueue(kind.task("next week").delayedBy(Duration.ofDays(7)));

        WorkReport report = worker().handle(kind, (text, run) -> {
                    switch (text) {
                        case "spawn" -> enqueue(kind.task("child").delayedBy(BEAT));
                        case "give up" -> throw new PermanentFailure("no");
                        case "keep failing" -> throw new IllegalStateException();
                        default -> {}
                    }
                })
                .runUntilIdle();

        assertThat(report).isEqualTo(new WorkReport(2, 1, 1, 0, 1, false));
        assertThat(report.exitCode()).isEqualTo(65);
        assertThat(queue.workers()).isEmpty();
    }

    @Test
    void twoWorkersRunEveryTaskOnce() {
        List<Long> ids = enqueue(2000, TEXT.task("hi"));
        List<Long> ran = new CopyOnWriteArrayList<>();
        for (int i = 0; i < 2; i++) {
            worker().concurrency(16)
                    .handle(TEXT, (text, run) -> ran.add(run.taskId()))
                    .start();
        }

        waitUntil(() -> count(SUCCEEDED) == 2000);
        assertThat(ran.stream().sorted()).isEqualTo(ids);
    }

    @Test
    void mistakesInAWorkersSettingsAreNamed() {
        assertThatThrownBy(() -> worker().start()).hasMessageContaining("no handlers");
        assertThatThrownBy(() -> worker().concurrency(0)).hasMessageContaining("concurrency is 0");
        assertThatThrownBy(() -> worker().handle(TEXT, (text, run) -> {}).handle(TEXT, (text, run) -> {}))
                .hasMessageContaining("\"text\" has a handler already");
        assertThatThrownBy(() -> worker().heartbeat(Duration.ofMinutes(30))
                        .handle(TEXT, (text, run) -> {})
                        .start())
                .hasMessageContaining("must be at least 1 h 30 min");
    }
}
