package dev.cordon.benchmarks.agent;

import static dev.cordon.benchmarks.agent.Setting.AT_MOST_ONCE;
import static dev.cordon.benchmarks.agent.Setting.AWAITS_SIGNAL;
import static dev.cordon.benchmarks.agent.Setting.BULK_ITEMS;
import static dev.cordon.benchmarks.agent.Setting.CHECKPOINT;
import static dev.cordon.benchmarks.agent.Setting.CHILDREN;
import static dev.cordon.benchmarks.agent.Setting.CIRCUIT_BREAKER;
import static dev.cordon.benchmarks.agent.Setting.COMPLETE_IN_TRANSACTION;
import static dev.cordon.benchmarks.agent.Setting.DELAY_MILLIS;
import static dev.cordon.benchmarks.agent.Setting.FAILURES;
import static dev.cordon.benchmarks.agent.Setting.FLOW_KEYS;
import static dev.cordon.benchmarks.agent.Setting.MAX_RUNNING;
import static dev.cordon.benchmarks.agent.Setting.MAX_RUNNING_PER_KEY;
import static dev.cordon.benchmarks.agent.Setting.PRIORITIES;
import static dev.cordon.benchmarks.agent.Setting.RESULT;
import static dev.cordon.benchmarks.agent.Setting.SANDBOXED;
import static dev.cordon.benchmarks.agent.Setting.SCHEDULED;
import static dev.cordon.benchmarks.agent.Setting.STARTS_PER_SECOND;
import static dev.cordon.benchmarks.agent.Setting.STRICT_ORDER;
import static dev.cordon.benchmarks.agent.Setting.THROUGH_SQL;
import static dev.cordon.benchmarks.agent.Setting.UNIQUE_KEYS;
import static dev.cordon.benchmarks.agent.Setting.WITHIN_CONNECTION;
import static java.util.Collections.nCopies;

import dev.cordon.Backoff;
import dev.cordon.Bulk;
import dev.cordon.Child;
import dev.cordon.Handler;
import dev.cordon.KeyOrder;
import dev.cordon.RecurringTask;
import dev.cordon.Retention;
import dev.cordon.Run;
import dev.cordon.Schedule;
import dev.cordon.Signal;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.benchmarks.agent.TaskSource.PlannedTask;
import dev.cordon.postgres.PostgresQueue;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Cordon, with nothing set but its concurrency and what the work asks for. */
final class CordonLibrary implements LibraryAdapter {
    static final int CONCURRENCY = 24;
    private static final Schedule HOURLY = Schedule.every(Duration.ofHours(1));
    private static final Signal<Boolean> APPROVAL = Signal.of("approval", Boolean.class);

    private final String url;
    private final SchemaPool pool;
    private final WorkQueue queue;
    private final Retention retention;
    private final Map<Work.Kind, TaskKind<Payload>> kinds = new ConcurrentHashMap<>();
    private List<Long> waiting = List.of();

    CordonLibrary(String url, Setup setup, SchemaPool pool) throws SQLException {
        this.url = url;
        this.pool = pool;
        queue = (setup.ownPool() ? PostgresQueue.builder(url) : PostgresQueue.builder(pool.dataSource()))
                .schema(setup.schema())
                .build();
        retention = Retention.defaults().maxAge(Duration.ofMillis(setup.keepMillis()));
        pool.execute("CREATE TABLE IF NOT EXISTS application_row (n bigint)");
    }

    @Override
    public void enqueue(PlannedTask task) {
        queue.enqueue(task(task));
    }

    @Override
    public void enqueueAll(List<PlannedTask> tasks) throws SQLException {
        Work.Group group = tasks.get(0).kind().group();
        if (group.has(THROUGH_SQL)) {
            enqueueThroughSql(tasks);
        } else if (group.has(SCHEDULED)) {
            schedule(tasks, group.has(WITHIN_CONNECTION));
        } else {
            queue.enqueueAll(tasks.stream().map(this::task).toList());
        }
    }

    @Override
    public Runnable start(Work work, CountingHandler counter) {
        WorkerBuilder worker = queue.worker().concurrency(CONCURRENCY);
        for (Work.Kind kind : work.kinds().stream().flatMap(List::stream).toList()) {
            worker = handle(worker, kind, counter);
        }
        return worker.start()::close;
    }

    /** Through the view, which can stop at the first row that it finds, and here leaves the history unread. */
    @Override
    public boolean hasUnfinished() throws SQLException {
        return pool.finds("SELECT FROM tasks WHERE NOT finished LIMIT 1");
    }

    @Override
    public void close() {
        queue.close();
    }

    /** Cancels the tasks of the work's first kind, and returns how many. */
    long cancel(Work work) {
        return queue.tasks().ofKind(work.kinds().get(0).get(0).name()).cancel().count();
    }

    /** Finds the tasks that the database shows as waiting, and returns how many. */
    long findWaiting() throws SQLException {
        waiting = pool.numbers("SELECT id FROM tasks WHERE NOT finished AND waiting_at IS NOT NULL ORDER BY id");
        return waiting.size();
    }

    /** Signals each task that {@link #findWaiting} found, and returns how many signals were accepted. */
    long signalWaiting() throws InterruptedException, ExecutionException {
        return Producers.each(waiting, id -> queue.signal(id, APPROVAL, true));
    }

    /** Commits one row of the application's, and with it the success of the run, if there is one. */
    void insertRow(@Nullable Run run) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("INSERT INTO application_row VALUES (1)")) {
            connection.setAutoCommit(false);
            insert.execute();
            if (run != null) {
                run.within(connection).complete();
            }
            connection.commit();
        }
    }

    /** In microseconds. */
    long timeOverview() {
        long began = Payload.micros();
        queue.overview();
        return Payload.micros() - began;
    }

    /** Enqueues a stamped task in an open transaction. The result commits it, and gives its age then in microseconds. */
    Callable<Long> enqueueUncommitted() throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        connection.setAutoCommit(false);
        PlannedTask stamped = new TaskSource(Work.PLAIN).next().stamped();
        queue.within(connection).enqueue(task(stamped));
        return () -> {
            try (connection) {
                long age = Payload.micros() - stamped.payload().sentAt();
                connection.commit();
                return age;
            }
        };
    }

    private WorkerBuilder handle(WorkerBuilder worker, Work.Kind described, CountingHandler counter) {
        Work.Group group = described.group();
        TaskKind<Payload> kind = kind(described);
        if (group.has(BULK_ITEMS)) {
            return worker.handleBulk(
                    kind,
                    Bulk.of(group.number(BULK_ITEMS)),
                    items -> items.forEach(item -> counter.handle(item.payload())));
        }
        if (group.has(RESULT)) {
            return worker.handle(kind.returning(Payload.class), (payload, run) -> {
                counter.handle(payload);
                return payload;
            });
        }
        if (group.has(CHILDREN)) {
            TaskKind<Payload> child = kind(new Work.Kind(described.name() + "-child", described.queue(), group));
            return worker.handle(kind, parentHandler(child, group.number(CHILDREN), counter))
                    .handle(child, (payload, run) -> counter.handleChild());
        }
        return worker.handle(kind, group.has(AWAITS_SIGNAL) ? waitingHandler(counter) : handler(group, counter));
    }

    private static Handler<Payload> parentHandler(TaskKind<Payload> child, int count, CountingHandler counter) {
        return (payload, run) -> {
            counter.begin(payload);
            List<Child> ended =
                    run.start("children", nCopies(count, child.task(payload))).awaitAll();
            if (ended.stream().filter(Child::succeeded).count() != count) {
                throw new IllegalStateException("Not all children of task " + run.taskId() + " succeeded.");
            }
            counter.end(true, 1);
        };
    }

    private static Handler<Payload> waitingHandler(CountingHandler counter) {
        return (payload, run) -> {
            counter.handle(payload);
            if (run.await(APPROVAL, Duration.ofDays(1)).isEmpty()) {
                throw new IllegalStateException("No signal arrived");
            }
        };
    }

    private Handler<Payload> handler(Work.Group group, CountingHandler counter) {
        int failures = group.number(FAILURES);
        List<String> steps = group.stepNames();
        boolean checkpoints = group.has(CHECKPOINT);
        boolean completes = group.has(COMPLETE_IN_TRANSACTION);
        boolean sandboxed = group.has(SANDBOXED);
        return (payload, run) -> {
            counter.begin(payload);
            if (run.attempt() <= failures) {
                counter.end(false, failures + 1);
                throw new IOException("Task " + run.taskId() + " fails on purpose.");
            }
            for (String step : steps) {
                run.step(step, () -> {});
            }
            if (checkpoints) {
                run.checkpoint(1);
            }
            if (sandboxed) {
                SandboxCalls.pass(payload);
            }
            if (completes) {
                insertRow(run);
            }
            counter.end(true, failures + 1);
        };
    }

    private void enqueueThroughSql(List<PlannedTask> tasks) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(
                        "SELECT enqueue(kind, payload) FROM unnest(?::text[], ?::text[]) AS given (kind, payload)")) {
            statement.setObject(
                    1, tasks.stream().map(task -> task.kind().name()).toArray(String[]::new));
            statement.setObject(
                    2, tasks.stream().map(task -> Json.write(task.payload())).toArray(String[]::new));
            statement.execute();
        }
    }

    private void schedule(List<PlannedTask> tasks, boolean withinConnection) throws SQLException {
        List<RecurringTask> schedules = tasks.stream()
                .map(task -> RecurringTask.of("schedule-" + task.number(), HOURLY, task(task)))
                .toList();
        if (withinConnection) {
            try (Connection connection = pool.getConnection()) {
                queue.within(connection).scheduleAll(schedules);
            }
        } else {
            queue.scheduleAll(schedules);
        }
    }

    private Task<Payload> task(PlannedTask planned) {
        Work.Group group = planned.kind().group();
        Task<Payload> task = kind(planned.kind()).task(planned.payload());
        if (group.has(FLOW_KEYS)) {
            // A different number of keys gives different keys.
            task = task.flowKey((planned.number() % group.number(FLOW_KEYS)) + "-of-" + group.number(FLOW_KEYS));
        }
        if (group.has(UNIQUE_KEYS)) {
            task = task.uniqueBy("key-" + planned.number());
        }
        if (group.has(PRIORITIES)) {
            task = task.priority(ThreadLocalRandom.current().nextInt(group.number(PRIORITIES)));
        }
        return group.has(DELAY_MILLIS) ? task.delayedBy(Duration.ofMillis(group.number(DELAY_MILLIS))) : task;
    }

    private TaskKind<Payload> kind(Work.Kind kind) {
        return kinds.computeIfAbsent(kind, this::newKind);
    }

    private TaskKind<Payload> newKind(Work.Kind described) {
        Work.Group group = described.group();
        TaskKind<Payload> kind = TaskKind.of(described.name(), Payload.class)
                .queue(described.queue())
                .retention(retention);
        if (group.has(MAX_RUNNING)) {
            kind = kind.maxRunning(group.number(MAX_RUNNING));
        }
        if (group.has(MAX_RUNNING_PER_KEY)) {
            kind = kind.maxRunningPerKey(group.number(MAX_RUNNING_PER_KEY));
        }
        if (group.has(STARTS_PER_SECOND)) {
            kind = kind.rateLimit(group.number(STARTS_PER_SECOND), Duration.ofSeconds(1));
        }
        if (group.has(STRICT_ORDER)) {
            kind = kind.order(KeyOrder.STRICT);
        }
        if (group.has(AT_MOST_ONCE)) {
            kind = kind.atMostOnce();
        }
        if (group.has(CIRCUIT_BREAKER)) {
            kind = kind.circuitBreaker(CircuitBreakerConfig.ofDefaults());
        }
        return group.has(FAILURES) ? kind.backoff(Backoff.fixed(Duration.ofMillis(1))) : kind;
    }
}
