package dev.cordon.it.run;

import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.TaskStatus;
import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.it.support.PostgresTestBase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ShutdownTest extends PostgresTestBase {
    @Test
    void closingLetsRunningTasksFinishUnderAHeartbeatAndClaimsNoMore() {
        long running = enqueue(TEXT.task("hi"));
        // A task shows as running from its claim, and until its handler starts it would be handed back.
        Semaphore started = new Semaphore(0);
        Worker worker = worker().handle(TEXT, (text, run) -> {
                    started.release();
                    proceed.await();
                })
                .start();
        waitUntil(started::tryAcquire);

        Thread closer = new Thread(worker::close);
        closer.start();
        waitUntil(() -> closer.getState() == Thread.State.WAITING);
        awaitHeartbeats(2);
        long late = enqueue(TEXT.task("hi"));
        awaitHeartbeats(3);
        proceed.countDown();
        waitUntil(() -> !closer.isAlive());

        assertThat(status(running).state()).isEqualTo(SUCCEEDED);
        assertThat(status(late).state()).isEqualTo(READY);
    }

    @Test
    void whatOutlastsTheDrainIsHandedBackUnchargedHoweverItsHandlerReacts() {
        Semaphore stuck = new Semaphore(0);
        Semaphore started = new Semaphore(0);
        List<TaskStatus> before = List.of("throw", "return", "ignore").stream()
                .map(text -> status(enqueue(TEXT.task(text))))
                .toList();
        Worker worker = worker().drainTimeout(Duration.ZERO)
                .handle(TEXT, (text, run) -> {
                    started.release();
                    try {
                        proceed.await();
                    } catch (InterruptedException e) {
                        switch (text) {
                            case "throw" -> throw new IllegalStateException(e);
                            case "ignore" -> stuck.acquireUninterruptibly();
                            default -> {}
                        }
                    }
                })
                .start();
        started.acquireUninterruptibly(3);

        worker.close();
        stuck.release();

        assertThat(queue.tasks().list(10)).isEqualTo(before);
        assertThat(queue.workers()).isEmpty();
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void aHandlerCanCloseItsOwnWorker() {
        CompletableFuture<Worker> self = new CompletableFuture<>();
        long id = enqueue(TEXT.task("hi"));
        self.complete(worker().handle(TEXT, (text, run) -> self.join().close()).start());

        waitUntil(() -> queue.workers().isEmpty());
        assertThat(status(id).state()).isEqualTo(SUCCEEDED);
    }

    @Test
    void closingTheQueueEndsABatchEarlyAndRefusesNewWorkers() throws Exception {
        long id = enqueue(TEXT.task("hi"));
        FutureTask<WorkReport> batch = new FutureTask<>(() -> worker().drainTimeout(Duration.ZERO)
                .handle(TEXT, (text, run) -> proceed.await())
                .runUntilIdle());
        new Thread(batch).start();
        awaitState(id, RUNNING);

        queue.close();

        assertThat(batch.get().exitCode()).isEqualTo(75);
        assertThat(sql.run("SELECT state FROM cordon.tasks")).containsExactly("ready");
        assertThatThrownBy(() -> worker().handle(TEXT, (text, run) -> {}).start())
                .hasMessage("The queue is closed.");
    }

    @Test
    void aClosedWorkerLeavesNoThreadBehind() {
        long id = enqueue(TEXT.task("hi"));
        Worker worker = worker().handle(TEXT, (text, run) -> {}).start();
        awaitState(id, SUCCEEDED);

        worker.close();

        waitUntil(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().matches("cordon-(work|heartbeat|watch|handler-\\d+)")));
    }

    @Test
    void tasksThatAClaimBringsInAfterClosingBeganAreHandedBackUnstarted() throws SQLException {
        AtomicInteger runs = new AtomicInteger();
        long id = enqueue(TEXT.task("hi"));
        Connection blocker = transaction();
        sql.run(blocker, "LOCK cordon.task");
        Worker worker = worker().handle(TEXT.atMostOnce(), (text, run) -> runs.incrementAndGet())
                .start();
        waitUntil(() ->
                sql.number("SELECT count(*) FROM pg_locks WHERE relation = 'cordon.task'::regclass AND NOT granted")
                        > 0);
        Thread closer = new Thread(worker::close);
        closer.start();
        waitUntil(() -> closer.getState() == Thread.State.WAITING);

        blocker.rollback();
        worker.close();

        assertThat(runs).hasValue(0);
        assertThat(status(id).state()).isEqualTo(READY);
    }
}
