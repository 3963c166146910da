package dev.cordon.it.run;

import static dev.cordon.TaskState.CANCELLED;
import static dev.cordon.TaskState.DELAYED;
import static dev.cordon.TaskState.FAILED;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Backoff;
import dev.cordon.Death;
import dev.cordon.Handler;
import dev.cordon.PermanentFailure;
import dev.cordon.PoisonPolicy;
import dev.cordon.Progress;
import dev.cordon.Retention;
import dev.cordon.Schedule;
import dev.cordon.Snooze;
import dev.cordon.TaskKind;
import dev.cordon.TaskStatus;
import dev.cordon.Worker;
import dev.cordon.it.support.PostgresTestBase;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TaskLifecycleTest extends PostgresTestBase {
    private static final CircuitBreakerConfig AFTER_FOUR = CircuitBreakerConfig.custom()
            .slidingWindowSize(4)
            .permittedNumberOfCallsInHalfOpenState(1)
            .waitDurationInOpenState(Duration.ofHours(1))
            .build();

    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void aCancelledRunIsInterruptedAndKeepsItsTaskUntilItReturns() {
        Semaphore interrupted = new Semaphore(0);
        Semaphore mayReturn = new Semaphore(0);
        long id = enqueue(TEXT.task("hi"));
        worker().handle(TEXT, (text, run) -> {
                    try {
                        runs.incrementAndGet();
                        proceed.await();
                    } catch (InterruptedException e) {
                        interrupted.release();
                        mayReturn.acquireUninterruptibly();
                    }
                })
                .start();
        waitUntil(() -> runs.get() == 1);

        queue.tasks().withId(id).cancel();
        interrupted.acquireUninterruptibly();
        assertThat(status(id).state()).isEqualTo(RUNNING);
        mayReturn.release();

        assertThat(awaitState(id, CANCELLED).attempts()).isZero();
    }

    @Test
    void snoozingSpendsNoAttemptHoweverOften() throws InterruptedException {
        long id = enqueue(TEXT.task("hi"));

        worker().handle(TEXT, (text, run) -> {
                    throw new Snooze(runs.incrementAndGet() < 15 ? Duration.ZERO : Duration.ofHours(2));
                })
                .runUntilIdle();

        assertThat(runs).hasValue(15);
        assertThat(status(id).state()).isEqualTo(DELAYED);
        assertThat(status(id).attempts()).isZero();
    }

    @Test
    void aLongBatchResumesAfterAFailureADeathAndADeploy() throws InterruptedException {
        long id = enqueue(TEXT.task("hi"));
        List<Integer> done = new CopyOnWriteArrayList<>();
        Handler<String> batch = (text, run) -> {
            int from = run.lastCheckpoint(Integer.class).orElse(0);
            for (int item = from; item < 10; item++) {
                done.add(item);
                run.checkpoint(item + 1);
                run.progress(item + 1, 10);
                switch (item) {
                    case 2 -> throw new IOException();
                    case 4 -> throw new OutOfMemoryError();
                    case 6 -> proceed.await();
                    default -> {}
                }
            }
        };
        Worker old = worker().drainTimeout(Duration.ZERO).handle(TEXT, batch).start();
        waitUntil(
                () -> status(id).progress().filter(new Progress(7, 10)::equals).isPresent());
        old.close();

        worker().handle(TEXT, batch).runUntilIdle();

        assertThat(done).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
        assertThat(status(id).state()).isEqualTo(SUCCEEDED);
    }

    @Test
    void anOversizeCheckpointIsRefusedWithTheRemedy() throws InterruptedException {
        long id = enqueue(TEXT.task("hi"));

        worker().handle(TEXT.atMostOnce(), (text, run) -> run.checkpoint("x".repeat(100_000)))
                .runUntilIdle();

        assertThat(status(id).lastError().orElseThrow())
                .contains("Checkpoint of \"text\" is 100 kB; the limit is 64 KiB. Save a position");
    }

    @Test
    void anAtMostOnceRunIsNeverRepeatedAndIsMarkedUnknownIfItWasCutOff() throws InterruptedException {
        TaskKind<String> hasty = TaskKind.of("hasty", String.class).atMostOnce().timeout(BEAT);
        long threw = enqueue(TEXT.task("throw"));
        long drained = enqueue(TEXT.task("wait"));
        long timedOut = enqueue(hasty.task("wait"));
        Handler<String> charge = (text, run) -> {
            runs.incrementAndGet();
            if (text.equals("throw")) {
                throw new IOException("declined");
            }
            proceed.await();
        };
        Worker worker = worker().drainTimeout(Duration.ZERO)
                .handle(TEXT.atMostOnce(), charge)
                .handle(hasty, charge)
                .start();
        waitUntil(() -> runs.get() == 3 && count(FAILED) == 2);
        worker.close();

        worker().handle(TEXT.atMostOnce(), charge).handle(hasty, charge).runUntilIdle();

        assertThat(runs).hasValue(3);
        assertThat(count(FAILED)).isEqualTo(3);
        assertThat(List.of(threw, drained, timedOut))
                .map(this::status)
                .map(TaskStatus::outcomeUnknown)
                .containsExactly(false, true, true);
    }

    @Test
    void anOpenBreakerStopsTheClaimsOfItsKindAlone() {
        TaskKind<String> other = TaskKind.of("other", String.class);
        enqueue(50, TEXT.task("hi"));
        long behind = enqueue(other.task("hi"));

        worker().concurrency(1)
                .handle(TEXT.circuitBreaker(AFTER_FOUR), (text, run) -> {
                    runs.incrementAndGet();
                    throw new IOException("down");
                })
                .handle(other, (text, run) -> {})
                .start();

        awaitState(behind, SUCCEEDED);
        assertThat(runs).hasValue(4);
    }

    @Test
    void aBreakerProbesOneTaskAtATimeAndClosesWhenTheServiceIsBack() {
        AtomicBoolean down = new AtomicBoolean(true);
        AtomicInteger running = new AtomicInteger();
        List<Integer> probesAtOnce = new CopyOnWriteArrayList<>();
        CountDownLatch firstFour = new CountDownLatch(4);
        // No retry may fall due before all of the first four have failed.
        TaskKind<String> kind = TEXT.backoff(Backoff.fixed(Duration.ofSeconds(1)))
                .poison(PoisonPolicy.defaults().quarantineAfterFailures(100))
                .circuitBreaker(CircuitBreakerConfig.from(AFTER_FOUR)
                        .waitDurationInOpenState(BEAT)
                        .build());
        enqueue(4, kind.task("hi"));
        worker().pollInterval(BEAT)
                .handle(kind, (text, run) -> {
                    int now = running.incrementAndGet();
                    firstFour.countDown();
                    firstFour.await();
                    if (runs.incrementAndGet() > 4 && down.get()) {
                        probesAtOnce.add(now);
                        count(RUNNING);
                    }
                    running.decrementAndGet();
                    if (down.get()) {
                        throw new IOException("down");
                    }
                })
                .start();
        waitUntil(() -> probesAtOnce.size() >= 3);

        down.set(false);

        waitUntil(() -> count(SUCCEEDED) == 4);
        assertThat(probesAtOnce).containsOnly(1);
    }

    @Test
    void permanentFailuresDoNotOpenABreaker() throws InterruptedException {
        enqueue(10, TEXT.task("hi"));

        var report = worker().concurrency(1)
                .handle(TEXT.circuitBreaker(AFTER_FOUR), (text, run) -> {
                    throw new PermanentFailure("no such user");
                })
                .runUntilIdle();

        assertThat(report.failed()).isEqualTo(10);
    }

    @Test
    void tasksInFlightUnderAFormerNameRunWithTheNewHandler() throws InterruptedException {
        TaskKind<String> renamed = TaskKind.of("message", String.class).aliases("text");
        enqueue(TEXT.task("old"));
        enqueue(renamed.task("new"));

        assertThat(worker().handle(renamed, (text, run) -> {}).runUntilIdle().succeeded())
                .isEqualTo(2);
    }

    @Test
    void aResumedKindIsTakenUpByAWorkerThatIsRunning() {
        queue.pauses().pauseKind("text");
        long id = enqueue(TEXT.task("hi"));
        worker().handle(TEXT, (text, run) -> runs.incrementAndGet()).start();
        awaitHeartbeats(3);
        assertThat(runs).hasValue(0);

        queue.pauses().resumeKind("text");

        awaitState(id, SUCCEEDED);
    }

    @Test
    void onlyTheLatestDeathsAreKept() throws InterruptedException {
        sql.run("""
                INSERT INTO cordon.death (era, worker, host, pid, cause, started_at, last_heartbeat, heap_used, heap_max)
                SELECT n, 'w', 'h', 1, 'lock_freed', now(), now(), 0, 0 FROM generate_series(1, %s) n;
                INSERT INTO cordon.death_task (death_id, task_id, queue, kind, payload_bytes, age, alone)
                SELECT id, 1, 'q', 'k', 1, '0', false FROM cordon.death
                """.formatted(Death.KEPT + 5));

        worker().handle(TEXT, (text, run) -> {}).runUntilIdle();

        assertThat(sql.number("SELECT min(id) FROM cordon.deaths")).isEqualTo(6);
        assertThat(sql.number("SELECT count(*) FROM cordon.death_task")).isEqualTo(Death.KEPT);
    }

    @Test
    void aWorkerTrimsHistoryAndLeavesNoRowThatRefersToIt() {
        TaskKind<String> kind = TEXT.retention(Retention.defaults().maxCount(0));
        for (int i = 0; i < 5; i++) {
            enqueue(kind.task("hi").uniqueBy("key " + i));
        }
        queue.schedule("s", Schedule.every(Duration.ofHours(1)), kind.task("hi"));

        worker().handle(kind, (text, run) -> {
                    run.checkpoint(1);
                    run.progress(1, 2);
                    if (run.attempt() == 1) {
                        throw new IOException();
                    }
                    if (run.fireTime().isPresent()) {
                        queue.schedules().delete("s");
                    }
                })
                .start();

        waitUntil(() -> sql.number("""
                        SELECT count(*) FROM (
                            SELECT FROM cordon.task UNION ALL SELECT FROM cordon.ended UNION ALL SELECT FROM cordon.task_key
                            UNION ALL SELECT FROM cordon.event UNION ALL SELECT FROM cordon.checkpoint
                            UNION ALL SELECT FROM cordon.progress UNION ALL SELECT FROM cordon.schedule) remains
                        """) == 0);
    }
}
