package dev.cordon.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.JacksonCodec;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.client.StoreQueue;
import dev.cordon.testkit.clock.SimulatedSystem;
import dev.cordon.testkit.queue.RunScripts;
import dev.cordon.testkit.queue.TestDriver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatchProgressTest {
    static final TaskKind<Integer> STEP = TaskKind.of("step", Integer.class);

    final TestQueue test = TestQueue.inMemory();
    final WorkerBuilder worker = test.worker().concurrency(1).handle(STEP, (n, run) -> {});

    private void enqueueThreeSlowTasks() {
        test.runsOf(STEP).take(ofSeconds(10));
        test.enqueueBatch(Batch.named("all"), List.of(STEP.task(1), STEP.task(2), STEP.task(3)));
    }

    @Test
    void theCallbackSeesTheBatchFromItsStartToItsEnd() throws InterruptedException {
        List<BatchStatus> seen = new ArrayList<>();
        enqueueThreeSlowTasks();

        BatchStatus last = worker.runUntilEnded("all", seen::add);

        assertThat(seen.stream().map(BatchStatus::succeeded).distinct()).containsExactly(0L, 1L, 2L, 3L);
        assertThat(seen).last().isEqualTo(last);
        assertThat(last.state()).isEqualTo(BatchStatus.State.SUCCEEDED);
    }

    @Test
    void aCallbackThatThrowsClosesTheWorker() {
        enqueueThreeSlowTasks();

        assertThatThrownBy(() -> worker.runUntilEnded("all", status -> {
                    if (status.succeeded() > 0) {
                        throw new IllegalStateException("enough");
                    }
                }))
                .hasMessage("enough");

        assertThat(test.workers()).isEmpty();
        test.assertThat(STEP, 3).is(TaskState.READY);
    }

    @Test
    void runDueRunsAChainOfFollowUps() {
        Instant before = test.now();
        test.worker()
                .handle(STEP, (n, run) -> {
                    if (n > 0) {
                        test.enqueueBatch(Batch.named("batch " + n).then(STEP.task(n - 1)), List.of(STEP.task(-n)));
                    }
                })
                .start();
        test.enqueue(STEP.task(5));

        test.runDue();

        assertThat(test.tasks().inState(TaskState.SUCCEEDED).count()).isEqualTo(11);
        assertThat(test.now()).isEqualTo(before);
    }

    @Test
    void theDriverAdvancesUntilAConditionIsTrueOrItsLimitIsReached() {
        SimulatedSystem system = new SimulatedSystem(test.now(), 0);
        JacksonCodec codec = new JacksonCodec();
        TestDriver driver = new TestDriver(system, new RunScripts(system.store().testHooks(), codec), thrown -> false);
        WorkQueue queue = new StoreQueue(system.store(), codec, driver);
        List<Integer> done = new ArrayList<>();
        queue.worker().handle(STEP, (n, run) -> done.add(n)).start();
        queue.enqueue(STEP.task(1).delayedBy(ofHours(2)));

        assertThat(driver.advanceUntil(() -> !done.isEmpty(), ofHours(1))).isFalse();
        assertThat(system.elapsed()).isEqualTo(ofHours(1));
        assertThat(driver.advanceUntil(() -> !done.isEmpty(), ofHours(5))).isTrue();
        assertThat(system.elapsed()).isBetween(ofHours(2), ofHours(2).plusSeconds(1));
    }
}
