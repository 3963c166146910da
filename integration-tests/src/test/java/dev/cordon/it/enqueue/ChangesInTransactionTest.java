package dev.cordon.it.enqueue;

import static dev.cordon.TaskState.CANCELLED;
import static dev.cordon.TaskState.DELAYED;
import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Backoff;
import dev.cordon.Batch;
import dev.cordon.PermanentFailure;
import dev.cordon.Publisher;
import dev.cordon.Retention;
import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.Task;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.WorkerSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Changes in the caller's transaction, which stays open while workers go on. */
class ChangesInTransactionTest extends PostgresTestBase {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final TaskKind<String> SLOW_RETRY = TEXT.backoff(Backoff.fixed(HOUR));
    private static final UniqueKey KEY = UniqueKey.of("a").replacing();

    private final List<String> ran = new CopyOnWriteArrayList<>();
    private final Connection connection = transaction();
    private final Publisher within = queue.within(connection);

    ChangesInTransactionTest() throws SQLException {}

    @Test
    void aRollbackTakesEveryChangeBack() throws Exception {
        long cancelled = enqueue(TEXT.task("hi").uniqueBy("key"));
        long deleted = enqueue(TEXT.task("hi"));
        long postponed = enqueue(TEXT.task("hi"));
        queue.enqueueBatch(Batch.named("batch"), List.of(TEXT.task("hi")));
        queue.schedule("deleted", Schedule.every(HOUR), TEXT.task("hi"));
        queue.schedule("paused", Schedule.every(HOUR), TEXT.task("hi"));
        Runnable changes = () -> {
            assertThat(within.tasks().withUniqueKey("text", "key").cancel().count())
                    .isEqualTo(1);
            assertThat(within.tasks().withId(deleted).delete().count()).isEqualTo(1);
            assertThat(within.tasks().withId(postponed).postpone(HOUR).count()).isEqualTo(1);
            assertThat(within.batches().cancel("batch")).isTrue();
            assertThat(within.schedules().delete("deleted")).isTrue();
            assertThat(within.schedules().pause("deleted")).isFalse();
            assertThat(within.schedules().pause("paused")).isTrue();
        };
        List<Object> before = List.of(
                queue.tasks().list(10),
                queue.batches().list(10),
                queue.schedules().list("", 10));

        changes.run();
        connection.rollback();
        assertThat(List.of(
                        queue.tasks().list(10),
                        queue.batches().list(10),
                        queue.schedules().list("", 10)))
                .isEqualTo(before);

        changes.run();
        connection.commit();
        assertThat(queue.tasks().list(10)).extracting(TaskStatus::state).containsExactly(CANCELLED, DELAYED, CANCELLED);
        assertThat(status(cancelled).state()).isEqualTo(CANCELLED);
        assertThat(queue.batches().find("batch").orElseThrow().cancelledAt()).isPresent();
        assertThat(queue.schedules().list("", 10)).singleElement().matches(ScheduleStatus::paused);
    }

    @Test
    void aTransactionCanChangeWhatItHasJustAdded() throws Exception {
        long id = within.enqueue(TEXT.task("hi")).id();
        within.schedule("s", Schedule.every(HOUR), TEXT.task("hi"));

        assertThat(within.tasks().withId(id).cancel().count()).isEqualTo(1);
        assertThat(within.schedules().pause("s")).isTrue();
        connection.commit();

        assertThat(status(id).state()).isEqualTo(CANCELLED);
        assertThat(queue.schedules().find("s").orElseThrow().paused()).isTrue();
    }

    @Test
    void aChangeIsRefusedOnAConnectionInAutoCommit() throws Exception {
        long id = enqueue(TEXT.task("hi"));
        connection.setAutoCommit(true);

        assertThatIllegalStateException()
                .isThrownBy(() -> within.tasks().withId(id).cancel())
                .withMessageContaining("no transaction");

        assertThat(status(id).state()).isEqualTo(READY);
    }

    @Test
    void aRunIsToldToStopOnlyWhenItsCancellationCommits() throws Exception {
        long id = startRun(TEXT.task("old"), () -> {});

        assertThat(within.tasks().withId(id).cancel().count()).isEqualTo(1);
        awaitHeartbeats(3);
        assertThat(status(id).state()).isEqualTo(RUNNING);
        connection.commit();

        awaitState(id, CANCELLED);
    }

    @Test
    void aSecondCancellationDoesNotWaitForAnOpenOne() {
        long id = startRun(TEXT.task("old"), () -> {});
        within.tasks().withId(id).cancel();

        assertThat(CompletableFuture.supplyAsync(
                        () -> queue.tasks().withId(id).cancel().count()))
                .succeedsWithin(Duration.ofSeconds(40))
                .isEqualTo(1L);

        awaitState(id, CANCELLED);
    }

    @Test
    void anOpenCancellationBlocksNoWorkerAndEndsATaskThatHasFailedMeanwhile() throws Exception {
        long id = startRun(TEXT.task("old"), () -> {
            throw new IllegalStateException();
        });
        within.tasks().withId(id).cancel();

        proceed.countDown();
        awaitState(id, DELAYED);
        awaitState(enqueue(TEXT.task("other")), SUCCEEDED);
        connection.commit();

        awaitState(id, CANCELLED);
    }

    @Test
    void aTaskThatFailsJustBeforeItsReplacementCommitsDoesNotRunAgain() throws Exception {
        long old = startRun(TEXT.task("old").uniqueBy(KEY), () -> {
            throw new IllegalStateException();
        });
        long next = within.enqueue(TEXT.task("new").uniqueBy(KEY)).id();

        proceed.countDown();
        awaitState(old, DELAYED);
        connection.commit();

        awaitState(next, SUCCEEDED);
        assertThat(status(old).state()).isEqualTo(CANCELLED);
        assertThat(ran).containsExactly("old", "new");
    }

    @Test
    void aTaskThatSucceedsJustBeforeItsReplacementCommitsDoesNotBlockIt() throws Exception {
        long old = startRun(TEXT.task("old").uniqueBy(KEY), () -> {});
        long next = within.enqueue(TEXT.task("new").uniqueBy(KEY)).id();

        proceed.countDown();
        awaitState(old, SUCCEEDED);
        connection.commit();

        awaitState(next, SUCCEEDED);
    }

    @Test
    void aRetryUnderAnOldSnapshotIsNotParkedBehindAStuckRunThatHasEnded() throws Exception {
        long id = enqueue(TEXT.task("stuck"));
        worker().handle(TEXT, (text, run) -> {
                    throw new PermanentFailure("No.");
                })
                .runUntilIdle();
        sql.run("INSERT INTO cordon.stuck_run (task_id, kind) VALUES (%s, 'text')".formatted(id));
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.run(connection, "SELECT 1");
        sql.run("DELETE FROM cordon.stuck_run");

        assertThatThrownBy(() -> within.tasks().withId(id).retry()).hasMessageContaining("40001");
    }

    @Test
    void aReplacementThatIsRetriedWhileTheOldRunEndsStartsAfterTheCommit() throws Exception {
        long old = startRun(TEXT.task("old").uniqueBy(KEY), () -> {});
        long next = enqueue(TEXT.task("new").uniqueBy(KEY).expiresAfter(Duration.ofMillis(1)));
        awaitState(next, TaskState.FAILED);
        within.tasks().withId(next).retry();

        proceed.countDown();
        awaitState(old, SUCCEEDED);
        connection.commit();

        awaitState(next, SUCCEEDED);
    }

    @Test
    void anOpenChangeToAScheduleDoesNotBlockTheEndOfItsTick() throws Exception {
        queue.schedule("s", Schedule.every(HOUR), TEXT.task("old"));
        startWorker(() -> {});
        long tick = queue.schedules().find("s").orElseThrow().tick().orElseThrow();

        within.schedules().trigger("s");
        within.schedules().delete("s");
        proceed.countDown();

        awaitState(tick, SUCCEEDED);
        connection.commit();
        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.schedules") == 0);
        assertThat(ran).containsExactly("old");
    }

    @Test
    void aRetryThatFindsItsScheduleBusyDoesNotBlockTheRunningTick() throws Exception {
        AtomicBoolean first = new AtomicBoolean(true);
        worker().handle(TEXT, (text, run) -> {
                    if (first.getAndSet(false)) {
                        throw new PermanentFailure("broken");
                    }
                    proceed.await();
                })
                .start();
        queue.schedule("s", Schedule.every(HOUR), TEXT.task("hi"));
        waitUntil(() -> count(TaskState.FAILED) == 1);
        queue.schedules().trigger("s");
        waitUntil(() -> count(RUNNING) == 1);

        assertThat(within.tasks().inState(TaskState.FAILED).retry().count()).isZero();
        proceed.countDown();

        waitUntil(() -> count(SUCCEEDED) == 1);
    }

    @Test
    void anOpenCancellationDoesNotBlockTheRemovalOfAFullHistory() {
        TaskKind<String> kind = TEXT.retention(Retention.none());
        long id = enqueue(kind.task("hi"));
        sql.run("INSERT INTO cordon.event (task_id, type, message) SELECT " + id
                + ", 'retried', '' FROM generate_series(1, " + TaskEvent.KEPT + ")");
        worker().handle(kind, (text, run) -> proceed.await()).start();
        awaitState(id, RUNNING);

        within.tasks().withId(id).cancel();
        proceed.countDown();

        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.task") == 0);
    }

    @Test
    void aTaskThatAChangeLeavesAsItIsStaysUnlocked() {
        long id = enqueue(TEXT.task("hi").delayedBy(HOUR));

        assertThat(within.tasks().withId(id).retry().count()).isZero();

        assertThat(sql.number("SELECT count(*) FROM (SELECT FROM cordon.waiting FOR UPDATE SKIP LOCKED) free"))
                .isEqualTo(1);
    }

    @Test
    void aPostponementCountsFromTheCallAndNotFromTheStartOfTheTransaction() throws Exception {
        within.enqueue(TEXT.task("begins the transaction").delayedBy(HOUR));
        long id = enqueue(TEXT.task("hi"));

        within.tasks().withId(id).postpone(HOUR);
        connection.commit();

        assertThat(sql.number("SELECT count(*) FROM cordon.tasks WHERE id = " + id
                        + " AND run_at >= created_at + interval '1 hour'"))
                .isEqualTo(1);
    }

    @Test
    void cancellingATickInAnOldTransactionLeavesItsWholeQuarantineToTheNextTick() throws Exception {
        sql.run(connection, "SELECT 'begins the transaction'");
        queue.schedule("s", Schedule.every(HOUR), TEXT.task("hi"));
        ManualWorker worker = manualWorker();
        worker.fire();
        long tick = queue.schedules().find("s").orElseThrow().tick().orElseThrow();
        queue.tasks().withId(tick).postpone(HOUR);
        String quarantineEnds = sql.value("UPDATE cordon.waiting SET reason = 'quarantine' RETURNING run_at");

        assertThat(within.tasks().withId(tick).cancel().count()).isOne();
        connection.commit();
        queue.schedules().trigger("s");
        worker.fire();

        assertThat(status(tick).state()).isEqualTo(CANCELLED);
        assertThat(sql.run("SELECT run_at FROM cordon.tasks WHERE state = 'quarantined'"))
                .containsExactly(quarantineEnds);
    }

    @Test
    void cancellationsThatAreLeftToWorkersAreCarriedOutAThousandAtATime() throws Exception {
        queue.enqueueBatch(Batch.named("batch"), List.of(TEXT.task("early")));
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.run(connection, "SELECT 'takes the snapshot'");
        enqueue(1200, TEXT.task("late").inBatch("batch").delayedBy(HOUR));
        within.batches().cancel("batch");
        connection.commit();
        UpkeepStore upkeep = manualWorker().session.upkeep();

        upkeep.promote();
        assertThat(count(DELAYED)).isEqualTo(200);

        upkeep.promote();
        assertThat(count(CANCELLED)).isEqualTo(1201);
    }

    @Test
    void cancellingABatchAlsoEndsATaskThatIsNewerThanTheSnapshot() throws Exception {
        queue.enqueueBatch(Batch.named("batch"), List.of(TEXT.task("early")));
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        within.enqueue(TEXT.task("takes the snapshot").delayedBy(HOUR));
        long late = enqueue(TEXT.task("late").inBatch("batch").delayedBy(HOUR));

        assertThat(within.batches().cancel("batch")).isTrue();
        within.batches().delete("batch");
        connection.commit();
        worker().handle(TEXT, (text, run) -> {}).start();

        awaitState(late, CANCELLED);
    }

    @Test
    void schedulesCanBeReadWhileAnOpenTransactionKeepsAChangeFromBeingApplied() throws Exception {
        queue.schedule("s", Schedule.every(HOUR), TEXT.task("old"));
        startWorker(() -> {
            throw new IllegalStateException();
        });
        proceed.countDown();
        waitUntil(() -> count(DELAYED) == 1);
        within.tasks().ofSchedule("s").cancel();
        Connection other = transaction();
        queue.within(other).schedules().pause("s");
        other.commit();

        assertThat(within.schedules().list("", 10)).hasSize(1);
        connection.rollback();

        waitUntil(() -> queue.schedules().find("s").orElseThrow().paused());
    }

    private ManualWorker manualWorker() {
        WorkerSession session =
                closing(closing(PostgresStore.open(database.jdbcUrl(), schema)).openSession(Duration.ofSeconds(30)));
        return ManualWorker.join(session, 1, List.of(TEXT.queue()), List.of(TEXT));
    }

    private long startRun(Task<String> task, Runnable ending) {
        long id = enqueue(task);
        startWorker(ending);
        return id;
    }

    private void startWorker(Runnable endOfOldRun) {
        worker().handle(SLOW_RETRY, (text, run) -> {
                    ran.add(text);
                    if (text.equals("old")) {
                        proceed.await();
                        endOfOldRun.run();
                    }
                })
                .start();
        waitUntil(() -> ran.contains("old"));
    }
}
