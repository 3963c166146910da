package dev.cordon.it.race;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.Changes;
import dev.cordon.Handler;
import dev.cordon.ScheduleStatus;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * Runs short rounds on three workers. In each, callers and handlers make random calls. Then all work must end, the ledger must
 * pass every {@link RaceCheck}, and the queue is emptied for the next round.
 */
final class RaceRunner implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final WorkQueue queue;
    private final DataSource pool;
    private final RaceLedger ledger;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** A handler that has completed its task in a transaction may not have written to the ledger yet. */
    private final AtomicInteger activeHandlers = new AtomicInteger();

    private volatile Round round;

    RaceRunner(WorkQueue queue, DataSource pool, String schema) throws SQLException {
        this.queue = queue;
        this.pool = pool;
        this.ledger = new RaceLedger(pool, schema);
        Handler<RacePayload> handler = (payload, run) -> {
            activeHandlers.incrementAndGet();
            try {
                round.handle(payload, run);
            } finally {
                activeHandlers.decrementAndGet();
            }
        };
        for (int i = 0; i < 3; i++) {
            queue.worker()
                    .concurrency(2)
                    .heartbeat(Duration.ofMillis(100))
                    .pollInterval(Duration.ofMillis(50))
                    .handle(RacePayload.PLAIN, handler)
                    .handle(RacePayload.STRICT, handler)
                    .start();
        }
    }

    /** Each round has the next seed. A round that fails throws, with its seed and its ledger. */
    void run(long firstSeed, Duration time) throws InterruptedException {
        long deadline = System.nanoTime() + time.toNanos();
        long seed = firstSeed;
        long calls = 0;
        long runs = 0;
        do {
            // Random's first numbers are alike for seeds that are close to each other.
            round = new Round(queue, pool, ledger, new Random(new SplittableRandom(seed).nextLong()));
            try {
                RoundResults results = runRound();
                assertThat(Stream.of(RaceCheck.values())
                                .flatMap(check -> check.violations(results).map(found -> check + ": " + found)))
                        .as("violations")
                        .isEmpty();
                calls += results.receipts().size();
                runs += results.executions().size();
            } catch (AssertionError | ExecutionException | RuntimeException e) {
                throw new AssertionError(
                        "Seed %s failed: %s%n%s%nUnfinished: %s%n%s"
                                .formatted(seed, e.getMessage(), round.mix, unfinished(), ledger),
                        e);
            }
            empty();
            seed++;
        } while (deadline - System.nanoTime() > 0);
        System.out.printf("%s rounds, %s calls, %s runs%n", seed - firstSeed, calls, runs);
    }

    private RoundResults runRound() throws InterruptedException, ExecutionException {
        for (Future<Void> caller : threads.invokeAll(round.callers(), TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
            caller.get();
        }
        round.stop();
        waitUntil("the handlers' calls have ended", () -> activeHandlers.get() == 0);
        assertThat(round.errors()).as("errors").isEmpty();

        Optional<ScheduleStatus> schedule = queue.schedules().find(Call.SCHEDULE);
        Optional<RacePayload> lastTick = schedule.map(found -> awaitNewTick());
        queue.schedules().delete(Call.SCHEDULE);
        // Batches first, since an ended batch has enqueued its follow-up.
        waitUntil("all work has ended", () -> {
            boolean ended = queue.batches().list(10).stream()
                    .allMatch(batch -> batch.endedAt().isPresent());
            return !retryFailed() && ended && unfinished().isEmpty() && activeHandlers.get() == 0 && !retryFailed();
        });
        return new RoundResults(
                ledger.receipts(),
                ledger.executions(),
                ledger.writes(),
                queue.batches().list(10),
                schedule,
                lastTick);
    }

    /** The payload of a tick that is made from now on. */
    private RacePayload awaitNewTick() {
        long newest =
                ledger.writes().stream().mapToLong(RaceLedger.Write::task).max().orElse(0);
        queue.schedules().resume(Call.SCHEDULE);
        Supplier<Optional<RacePayload>> tick = () -> ledger.executions().stream()
                .filter(run -> run.payload().role() == RacePayload.Role.TICK && run.task() > newest)
                .map(RaceLedger.Execution::payload)
                .reduce((earlier, later) -> later);
        waitUntil("the schedule goes on", () -> {
            retryFailed();
            return tick.get().isPresent();
        });
        return tick.get().orElseThrow();
    }

    /**
     * Does what an operator must do for a strict key: retries failed tasks, and deletes those whose key or schedule
     * another task has. It leaves the replaced ones, which must block nothing. Tells whether there was anything to do.
     */
    private boolean retryFailed() {
        long began = Span.now();
        Changes retried = queue.tasks().inState(TaskState.FAILED).retry();
        boolean deleted = false;
        for (long id : retried.keyConflicts()) {
            if (queue.find(id)
                    .flatMap(TaskStatus::uniqueKey)
                    .filter(round.mix.keys()::contains)
                    .isEmpty()) {
                deleted = true;
                long count = queue.tasks().withId(id).delete().count();
                ledger.add(
                        began, RaceLedger.Commit.BY_CORDON, List.of(Call.of(Action.DELETE, Call.task(id), count > 0)));
            }
        }
        return deleted || retried.count() > 0;
    }

    private List<TaskStatus> unfinished() {
        return queue.tasks()
                .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING, TaskState.QUARANTINED)
                .list(100);
    }

    private void empty() {
        queue.tasks().delete();
        round.mix.batches().forEach(queue.batches()::delete);
        ledger.clear();
    }

    private static void waitUntil(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(TIMEOUT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(15))
                .pollInSameThread()
                .until(condition);
    }

    @Override
    public void close() {
        round.stop();
        threads.shutdownNow();
    }
}
