package dev.cordon.it.containment;

import static dev.cordon.TaskState.QUARANTINED;
import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.Handler;
import dev.cordon.TaskKind;
import dev.cordon.Worker;
import dev.cordon.it.support.PostgresTestBase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A thrown OutOfMemoryError is a death that needs no process of its own. The drills fill real heaps. */
class IsolationTest extends PostgresTestBase {
    private static final TaskKind<String> OTHER = TaskKind.of("other", String.class);

    @Test
    void anOutOfMemoryErrorEvenWrappedIsTheDeathOfEveryWorkerInTheProcess() {
        long neighbour = enqueue(OTHER.task("hi"));
        worker().drainTimeout(Duration.ofMillis(200))
                .handle(OTHER, (text, run) -> proceed.await())
                .start();
        awaitState(neighbour, RUNNING);
        long killer = enqueue(TEXT.task("hi"));

        worker().handle(TEXT, (text, run) -> {
                    if (run.interruptions() == 0) {
                        throw new ExecutionException(new OutOfMemoryError());
                    }
                })
                .start();

        assertThat(awaitState(killer, SUCCEEDED).attempts()).isEqualTo(1);
        waitUntil(() -> status(neighbour).interruptions() == 1);
        assertThat(queue.deaths())
                .extracting(Death::cause)
                .containsOnly(Death.Cause.OUT_OF_MEMORY)
                .hasSize(2);
    }

    @Test
    void aSuspectWaitsForEveryWorkerInTheProcessToDrainAndNothingStartsBesideIt() {
        long suspect = suspects(1).get(0);
        AtomicInteger others = new AtomicInteger();
        CountDownLatch suspectMayEnd = new CountDownLatch(1);
        long first = enqueue(OTHER.task("hi"));
        worker().handle(OTHER, (text, run) -> {
                    others.incrementAndGet();
                    proceed.await();
                })
                .start();
        waitUntil(() -> others.get() == 1);
        worker().handle(TEXT, (text, run) -> suspectMayEnd.await()).start();
        waitUntil(() -> queue.workers().get(1).isolating());
        long second = enqueue(OTHER.task("hi"));
        awaitHeartbeats(2);
        assertThat(status(suspect).state()).isNotEqualTo(RUNNING);

        proceed.countDown();
        awaitState(suspect, RUNNING);
        assertThat(status(first).state()).isEqualTo(SUCCEEDED);
        assertThat(others).hasValue(1);

        suspectMayEnd.countDown();
        awaitState(second, SUCCEEDED);
    }

    @Test
    void theTimeAloneIsCapped() {
        long suspect = suspects(1).get(0);
        worker().isolationLimit(Duration.ofMillis(300))
                .handle(TEXT, (text, run) -> proceed.await())
                .handle(OTHER, (text, run) -> {})
                .start();

        awaitState(suspect, RUNNING);
        awaitState(enqueue(OTHER.task("joins")), SUCCEEDED);
        assertThat(status(suspect).state()).isEqualTo(RUNNING);
    }

    @Test
    void aKillerThatCannotBeKeptAloneIsQuarantinedAtItsFifthInterruption() {
        long killer = suspects(1).get(0);
        Handler<String> dieInCompany = (text, run) -> {
            awaitState(enqueue(OTHER.task("company")), SUCCEEDED);
            throw new OutOfMemoryError();
        };

        worker().isolationLimit(Duration.ofMillis(100))
                .handle(TEXT, dieInCompany)
                .handle(OTHER, (text, run) -> {})
                .start();

        assertThat(awaitState(killer, QUARANTINED).interruptions()).isEqualTo(5);
    }

    @Test
    void cleanWorkGetsATurnBetweenSuspectsThatSurvive() throws InterruptedException {
        suspects(2);
        List<String> order = new CopyOnWriteArrayList<>();
        Handler<String> note = (text, run) -> {
            // Not sooner, since a new worker may claim clean work before it has seen the suspects.
            if (order.isEmpty()) {
                enqueue(200, OTHER.task("clean"));
            }
            order.add(run.kind());
        };

        worker().concurrency(2).handle(TEXT, note).handle(OTHER, note).runUntilIdle();

        assertThat(order).startsWith("text", "other").hasSize(202);
    }

    /** Two deaths that each interrupt all of the tasks. */
    private List<Long> suspects(int count) {
        List<Long> ids = enqueue(count, TEXT.task("suspect"));
        for (int death = 1; death <= 2; death++) {
            int deaths = death;
            CountDownLatch allStarted = new CountDownLatch(count);
            Worker[] worker = new Worker[1];
            CountDownLatch known = new CountDownLatch(1);
            worker[0] = worker().handle(TEXT, (text, run) -> {
                        allStarted.countDown();
                        allStarted.await();
                        known.await();
                        worker[0].close();
                        throw new OutOfMemoryError();
                    })
                    .start();
            known.countDown();
            waitUntil(() -> queue.deaths().size() == deaths);
            worker[0].close();
        }
        assertThat(ids).allMatch(id -> status(id).suspect());
        return ids;
    }
}
