package dev.cordon.it.enqueue;

import static dev.cordon.TaskState.CANCELLED;
import static dev.cordon.TaskState.DELAYED;
import static dev.cordon.TaskState.FAILED;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.Enqueued;
import dev.cordon.PermanentFailure;
import dev.cordon.Schedule;
import dev.cordon.Snooze;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.UniqueKey;
import dev.cordon.it.support.PostgresTestBase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** A caller's open transaction meets a worker, or a call that Cordon commits. */
class LockConflictTest extends PostgresTestBase {
    private static final Duration HOUR = Duration.ofHours(1);

    private final Connection open = transaction();

    LockConflictTest() throws SQLException {}

    @Test
    void anEnqueueThatLosesADeadlockIsTriedAgain() throws Exception {
        Connection delaying = transaction();
        queue.within(delaying).enqueue(keyed("b"));
        queue.within(open).enqueue(keyed("c"));
        sql.run(open, "SET LOCAL deadlock_timeout = '1h'");
        Future<List<Enqueued>> own =
                blockedBy(delaying, () -> queue.enqueueAll(List.of(keyed("a"), keyed("b"), keyed("c"))));
        Future<Enqueued> callers = blocked(open, () -> queue.within(open).enqueue(keyed("a")));

        delaying.commit();
        callers.get();
        open.commit();

        assertThat(own.get()).extracting(Enqueued::outcome).containsOnly(Enqueued.Outcome.REPLACED);
    }

    @Test
    void aCallWithAnAliasLocksNoUsedKeyBeforeItHasItsUnusedOnes() throws Exception {
        enqueue(keyed("a"));
        queue.within(open).enqueue(keyed("b"));
        Task<String> renamed =
                TaskKind.of("renamed", String.class).aliases("old").task("hi").uniqueBy("d");
        Future<List<Enqueued>> withAlias =
                blockedBy(open, () -> queue.enqueueAll(List.of(keyed("a"), keyed("b"), keyed("c"), renamed)));

        // If this had to wait for "a" while it has "c", the two calls would deadlock.
        queue.enqueueAll(List.of(keyed("a"), keyed("c")));
        open.commit();

        assertThat(withAlias.get()).extracting(Enqueued::isDuplicate).containsExactly(true, true, true, false);
    }

    @Test
    void aWorkerDoesNotWaitForALockedTickToChangeItsSchedule() throws Exception {
        lockWaitingTick();
        Connection pausing = transaction();
        queue.within(pausing).schedules().pause("s");
        pausing.commit();

        awaitHeartbeats(3);
        awaitState(enqueue(TEXT.task("other")), SUCCEEDED);

        open.commit();
        waitUntil(() -> sql.value("SELECT paused FROM cordon.schedules").equals("t"));
    }

    @Test
    void aWorkerDoesNotWaitForALockedScheduleToCancelItsTick() throws Exception {
        queue.schedule("s", Schedule.every(HOUR), TEXT.task("slow tick"));
        startWorker();
        waitUntil(() -> count(RUNNING) == 1);
        long tick = queue.schedules().find("s").orElseThrow().tick().orElseThrow();
        Connection cancelling = transaction();
        queue.within(cancelling).tasks().withId(tick).cancel();
        proceed.countDown();
        awaitState(tick, DELAYED);
        sql.run(open, "SELECT name FROM cordon.schedule FOR UPDATE");

        cancelling.commit();
        awaitHeartbeats(3);
        awaitState(enqueue(TEXT.task("other")), SUCCEEDED);

        open.commit();
        awaitState(tick, CANCELLED);
    }

    @Test
    void aChangeToAScheduleWaitsForItsTickBeforeItLocksTheSchedule() throws Exception {
        lockWaitingTick();
        Future<Boolean> pause = blockedBy(open, () -> queue.schedules().pause("s"));

        assertThat(sql.run(open, "SELECT name FROM cordon.schedule FOR UPDATE SKIP LOCKED"))
                .containsExactly("s");

        open.commit();
        assertThat(pause.get()).isTrue();
    }

    @Test
    void aTaskThatFailsForGoodJustBeforeItsCancellationCommitsIsCancelled() throws Exception {
        long id = queue.enqueueBatch(
                        Batch.named("b"),
                        List.of(TEXT.task("slow"), TEXT.task("other").delayedBy(HOUR)))
                .tasks()
                .get(0)
                .id();
        startWorker();
        awaitState(id, RUNNING);
        assertThat(queue.within(open).tasks().withId(id).cancel().count()).isEqualTo(1);
        proceed.countDown();
        awaitState(id, FAILED);

        open.commit();

        awaitState(id, CANCELLED);
        BatchStatus batch = queue.batches().find("b").orElseThrow();
        assertThat(List.of(batch.failed(), batch.cancelled())).containsExactly(0L, 1L);
    }

    /** Leaves the transaction as a change to a tick does, just before that locks the schedule. */
    private void lockWaitingTick() throws SQLException {
        queue.schedule("s", Schedule.every(HOUR), TEXT.task("tick"));
        startWorker();
        waitUntil(() -> queue.tasks().ofSchedule("s").inState(DELAYED).count() == 1);
        assertThat(sql.run(open, "SELECT task_id FROM cordon.waiting FOR NO KEY UPDATE"))
                .hasSize(1);
    }

    /** Its lease is long, because a worker waits for a lock for half of that. It polls often, to meet a lock soon. */
    private void startWorker() {
        worker().lease(HOUR)
                .pollInterval(Duration.ofMillis(20))
                .handle(TEXT, (text, run) -> {
                    if (text.startsWith("slow")) {
                        proceed.await();
                    }
                    if (text.endsWith("tick")) {
                        throw new Snooze(HOUR);
                    } else if (text.equals("slow")) {
                        throw new PermanentFailure("Never");
                    }
                })
                .start();
    }

    private <T> Future<T> blockedBy(Connection holder, Callable<T> call) throws SQLException {
        return start(call, backendOf(holder) + " = ANY (pg_blocking_pids(pid))");
    }

    private <T> Future<T> blocked(Connection waiter, Callable<T> call) throws SQLException {
        return start(call, "wait_event_type = 'Lock' AND pid = " + backendOf(waiter));
    }

    private <T> Future<T> start(Callable<T> call, String untilSession) {
        FutureTask<T> result = new FutureTask<>(call);
        new Thread(result).start();
        waitUntil(() -> sql.number("SELECT count(*) FROM pg_stat_activity WHERE " + untilSession) > 0);
        return result;
    }

    private String backendOf(Connection connection) throws SQLException {
        return sql.run(connection, "SELECT pg_backend_pid()").get(0);
    }

    private static Task<String> keyed(String key) {
        return TEXT.task("hi").uniqueBy(UniqueKey.of(key).replacing());
    }
}
