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
 * pass every {@link Check}, and the queue is emptied for the next round.
 */
public final class Races implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final WorkQueue queue;
    private final DataSource pool;
    private final Ledger ledger;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** A handler that has completed its task in a transaction may not have written to the ledger yet. */
    private final AtomicInteger activeHandlers = new AtomicInteger();

    private volatile Round round;

    public Races(WorkQueue queue, DataSource pool, String schema) throws SQLException {
        this.queue = queue;
        this.pool = pool;
        this.ledger = new Ledger(pool, schema);
        Handler<Job> handler = (job, run) -> {
            activeHandlers.incrementAndGet();
            try {
                round.handle(job, run);
            } finally {
                activeHandlers.decrementAndGet();
            }
        };
        for (int i = 0; i < 3; i++) {
            queue.worker()
                    .concurrency(2)
                    .heartbeat(Duration.ofMillis(100))
                    .pollInterval(Duration.ofMillis(50))
                    .handle(Job.PLAIN, handler)
                    .handle(Job.STRICT, handler)
                    .start();
        }
    }

    /** Each round has the next seed. A round that fails throws, with its seed and its ledger. */
    public void run(long firstSeed, Duration time) throws InterruptedException {
        long deadline = System.nanoTime() + time.toNanos();
        long seed = firstSeed;
        long calls = 0;
        long runs = 0;
        do {
            // Random's first numbers are alike for seeds that are close to each other.
            round = new Round(queue, pool, ledger, new Random(new SplittableRandom(seed).nextLong()));
            try {
                Evidence evidence = play();
                assertThat(Stream.of(Check.values())
                                .flatMap(check -> check.violations(evidence).map(found -> check + ": " + found)))
                        .as("violations")
                        .isEmpty();
                calls += evidence.receipts().size();
                runs += evidence.executions().size();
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

    private Evidence play() throws InterruptedException, ExecutionException {
        for (Future<Void> caller : threads.invokeAll(round.callers(), PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            caller.get();
        }
        round.calm();
        waitUntil("the handlers' calls have ended", () -> activeHandlers.get() == 0);
        assertThat(round.errors()).as("errors").isEmpty();

        Optional<ScheduleStatus> schedule = queue.schedules().find(Call.SCHEDULE);
        Optional<Job> lastTick = schedule.map(found -> awaitNewTick());
        queue.schedules().delete(Call.SCHEDULE);
        // Batches first, since an ended batch has enqueued its follow-up.
        waitUntil("all work has ended", () -> {
            boolean ended = queue.batches().list(10).stream()
                    .allMatch(batch -> batch.endedAt().isPresent());
            return !retryFailed() && ended && unfinished().isEmpty() && activeHandlers.get() == 0 && !retryFailed();
        });
        return new Evidence(
                ledger.receipts(),
                ledger.executions(),
                ledger.writes(),
                queue.batches().list(10),
                schedule,
                lastTick);
    }

    /** The payload of a tick that is made from now on. */
    private Job awaitNewTick() {
        long newest =
                ledger.writes().stream().mapToLong(Ledger.Write::task).max().orElse(0);
        queue.schedules().resume(Call.SCHEDULE);
        Supplier<Optional<Job>> tick = () -> ledger.executions().stream()
                .filter(run -> run.job().role() == Job.Role.TICK && run.task() > newest)
                .map(Ledger.Execution::job)
                .reduce((earlier, later) -> later);
        waitUntil("the schedule goes on", () -> {
            retryFailed();
            return tick.get().isPresent();
        });
        return tick.get().orElseThrow();
    }

    /**
     * Does what an operator must do for a strict key: retries failed tasks, and deletes those whose key or schedule another
     * task has. It leaves the replaced ones, which must hold nothing up. Tells whether there was anything to do.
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
                ledger.add(began, Ledger.Commit.BY_CORDON, List.of(Call.of(Action.DELETE, Call.task(id), count > 0)));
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
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(15))
                .pollInSameThread()
                .until(condition);
    }

    @Override
    public void close() {
        round.calm();
        threads.shutdownNow();
    }
}
