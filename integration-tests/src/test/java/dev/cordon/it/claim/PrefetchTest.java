package dev.cordon.it.claim;

import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Handler;
import dev.cordon.TaskKind;
import dev.cordon.Worker;
import dev.cordon.it.support.PostgresTestBase;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PrefetchTest extends PostgresTestBase {
    private final Handler<String> waitIfSlow = (text, run) -> {
        if (text.equals("slow")) {
            proceed.await();
        }
    };

    @Test
    void quickTasksAreClaimedInBatchesAndStillRunInOrderWithinTheConcurrency() throws InterruptedException {
        List<Long> ids = enqueue(3000, TEXT.task("hi"));
        List<Long> ran = new CopyOnWriteArrayList<>();
        AtomicInteger running = new AtomicInteger();

        worker().concurrency(1)
                .handle(TEXT, (text, run) -> {
                    assertThat(running.incrementAndGet()).isEqualTo(1);
                    ran.add(run.taskId());
                    running.decrementAndGet();
                })
                .runUntilIdle();

        assertThat(ran).isEqualTo(ids);
        assertThat(sql.number("SELECT count(DISTINCT ended_at) FROM cordon.tasks"))
                .isLessThan(1500);
    }

    @Test
    void whatWasPrefetchedAndDoesNotStartIsHandedBackUnchargedToOtherWorkers() {
        enqueue(1000, TEXT.task("quick"));
        enqueue(2, TEXT.task("slow"));
        enqueue(1000, TEXT.task("quick"));
        worker().concurrency(2).handle(TEXT, waitIfSlow).start();

        waitUntil(() -> count(SUCCEEDED) == 1000 && count(RUNNING) == 2);
        assertThat(sql.number("SELECT count(*) FROM cordon.waiting")).isPositive();
        worker().concurrency(50).handle(TEXT, waitIfSlow).start();

        waitUntil(() -> count(SUCCEEDED) == 2000);
        assertThat(sql.run("SELECT DISTINCT attempts + interruptions FROM cordon.tasks WHERE state = 'succeeded'"))
                .containsExactly("1");
    }

    @Test
    void prefetchedTasksDoNotStartOnceTheirBreakerHasOpened() {
        TaskKind<String> guarded = TEXT.circuitBreaker(CircuitBreakerConfig.custom()
                .slidingWindowSize(4)
                .minimumNumberOfCalls(4)
                .failureRateThreshold(100)
                .waitDurationInOpenState(Duration.ofHours(1))
                .build());
        enqueue(1000, guarded.task("quick"));
        enqueue(1000, guarded.task("broken"));
        AtomicInteger failures = new AtomicInteger();

        Worker worker = worker().concurrency(1)
                .handle(guarded, (text, run) -> {
                    if (text.equals("broken")) {
                        throw new IOException("Failure " + failures.incrementAndGet());
                    }
                })
                .start();
        waitUntil(() -> failures.get() >= 4 && count(RUNNING) == 0);
        worker.close();

        assertThat(failures).hasValue(4);
        assertThat(sql.number("SELECT sum(attempts + interruptions) FROM cordon.tasks"))
                .isEqualTo(1004);
        assertThat(sql.number("SELECT count(*) FROM cordon.waiting WHERE lane = 'ahead'"))
                .as("handed back")
                .isPositive();
    }

    @Test
    void aDeathTouchesNoMoreAtMostOnceTasksThanThereAreSlots() throws InterruptedException {
        TaskKind<String> once = TEXT.atMostOnce();
        enqueue(300, once.task("quick"));
        enqueue(once.task("killer"));
        enqueue(300, once.task("quick"));

        var report = worker().concurrency(2)
                .handle(once, (text, run) -> {
                    if (text.equals("killer")) {
                        throw new OutOfMemoryError();
                    }
                })
                .runUntilIdle();

        assertThat(report.failed()).isBetween(1L, 2L);
    }

    @Test
    void aKillerAmongPrefetchedTasksStillCostsThreeDeathsAndNobodyElseAnything() throws InterruptedException {
        enqueue(3000, TEXT.task("quick"));
        long killer = enqueue(TEXT.task("killer"));
        enqueue(3000, TEXT.task("quick"));

        var report = worker().heartbeat(Duration.ofMillis(50))
                .handle(TEXT, (text, run) -> {
                    if (text.equals("killer")) {
                        throw new OutOfMemoryError();
                    }
                })
                .runUntilIdle();

        assertThat(report.succeeded()).isEqualTo(6000);
        assertThat(report.quarantined()).isEqualTo(1);
        assertThat(queue.deaths())
                .hasSize(3)
                .allSatisfy(death -> assertThat(death.culprit()).hasValue(killer));
        assertThat(queue.deaths())
                .as("the prefetched tasks were handed back")
                .allMatch(death -> death.tasks().size() == 1);
    }
}
