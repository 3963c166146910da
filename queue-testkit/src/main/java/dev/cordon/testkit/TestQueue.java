package dev.cordon.testkit;

import dev.cordon.Batch;
import dev.cordon.Batches;
import dev.cordon.Death;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.JacksonCodec;
import dev.cordon.KindActivity;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.Pauses;
import dev.cordon.PayloadCodec;
import dev.cordon.Publisher;
import dev.cordon.QueueListener;
import dev.cordon.RecurringTask;
import dev.cordon.ResultKind;
import dev.cordon.Schedule;
import dev.cordon.Schedules;
import dev.cordon.Signal;
import dev.cordon.StepStatus;
import dev.cordon.Task;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.Throughput;
import dev.cordon.TypeOf;
import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.WorkerStatus;
import dev.cordon.client.StoreQueue;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.InternalPackages;
import dev.cordon.testkit.clock.SimulatedSystem;
import dev.cordon.testkit.memory.StoreTestHooks;
import dev.cordon.testkit.queue.DeferredListeners;
import dev.cordon.testkit.queue.EnqueueLog;
import dev.cordon.testkit.queue.RunScripts;
import dev.cordon.testkit.queue.ScheduleDeclarations;
import dev.cordon.testkit.queue.TestDriver;
import dev.cordon.util.Require;
import java.sql.Connection;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A queue for unit tests: the real workers and policies, on a store in memory and a fake clock.
 *
 * <p>Nothing runs until the test {@linkplain #advance moves the clock}. Handlers are then called one at a time, on the
 * test's own thread. Each worker is a process of its own, and is started again a second after it dies. There are no JDBC
 * transactions: what is written {@linkplain #within within} one takes effect at once.
 */
public final class TestQueue implements WorkQueue {
    static {
        InternalPackages.exportTo(TestQueue.class.getModule());
    }

    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final SimulatedSystem system;
    private final RunScripts scripts;
    private final TestDriver driver;
    private final DeferredListeners listeners;
    private final EnqueueLog enqueues;
    private final WorkQueue queue;
    private final ScheduleDeclarations declarations;

    private TestQueue(Instant start, PayloadCodec codec) {
        Encoder encoder = new Encoder(codec);
        system = new SimulatedSystem(start, 0);
        scripts = new RunScripts(system.store().testHooks(), encoder.codec());
        driver = new TestDriver(system, scripts, Crash.class::isInstance);
        listeners = new DeferredListeners(system);
        enqueues = new EnqueueLog(encoder, system.store().testHooks());
        queue = new StoreQueue(system.store(), codec, driver, listeners);
        declarations = new ScheduleDeclarations(queue);
    }

    /** An empty queue, at midnight UTC on 1 January 2030. */
    public static TestQueue inMemory() {
        return inMemory(START);
    }

    /** An empty queue whose clock starts at this time. */
    public static TestQueue inMemory(Instant start) {
        return inMemory(start, new JacksonCodec());
    }

    /** The same, for an application that has a codec of its own. */
    public static TestQueue inMemory(Instant start, PayloadCodec codec) {
        return new TestQueue(Objects.requireNonNull(start, "start"), Objects.requireNonNull(codec, "codec"));
    }

    /**
     * Moves the clock on, and runs all that falls due until then.
     *
     * @throws AssertionError if a handler throws one, or if the work does not come to an end
     */
    public void advance(Duration time) {
        driver.advance(Require.atLeast("The time to advance by", time, Duration.ZERO));
    }

    /** Runs what is due now, and what that makes due. The clock does not move. */
    public void runDue() {
        advance(Duration.ZERO);
    }

    /** The time on the fake clock. */
    public Instant now() {
        return system.now();
    }

    /** The fake clock, for the code under test. */
    public Clock clock() {
        InstantSource source = this::now;
        return source.withZone(ZoneOffset.UTC);
    }

    /** Kills every worker from outside, as {@code kill -9} does. Each is started again a second later. */
    public void killWorkers() {
        driver.killAll();
    }

    /** Begins a script for the runs of a kind: how long they take, or what goes wrong around their handler. */
    public <T> Runs<T> runsOf(TaskKind<T> kind) {
        return new Runs<>(scripts, kind);
    }

    /** Like {@link #runsOf(TaskKind)}, for a kind with a result. */
    public <T> Runs<T> runsOf(ResultKind<T, ?> kind) {
        return runsOf(kind.kind());
    }

    /** Adds a listener. It is called on the test's thread as the clock moves, and what it throws reaches the test. */
    public void listen(QueueListener listener) {
        listeners.add(Objects.requireNonNull(listener, "listener"));
    }

    /** The payloads of a kind that were enqueued and not turned away, in order, as a handler would decode them. */
    public <T> List<T> enqueued(TaskKind<T> kind) {
        return enqueues.payloads(kind);
    }

    /** Like {@link #enqueued(TaskKind)}, for a kind with a result. */
    public <T> List<T> enqueued(ResultKind<T, ?> kind) {
        return enqueued(kind.kind());
    }

    /**
     * Undoes an enqueue, for a test's fake transaction manager. The tasks that it added are gone, and those
     * that it replaced have their old payloads.
     */
    public void rollBack(List<Enqueued> results) {
        for (Enqueued result : results) {
            if (result.outcome() == Enqueued.Outcome.ADDED) {
                enqueues.forget(result.id());
                system.store().testHooks().leaveBatch(result.id());
                tasks().withId(result.id()).delete();
            } else if (result.outcome() == Enqueued.Outcome.REPLACED) {
                enqueues.undoReplacement(result.id()).ifPresent(old -> queue.enqueueAll(List.of(old)));
            }
        }
    }

    /** The same for the last declaration that changed a schedule: it is as it was declared before, or gone. */
    public void rollBackSchedule(String name) {
        declarations.undo(name);
    }

    /** The same for a step that a run has stored in a transaction: it is gone, and its work is done again. */
    public void rollBackStep(long taskId, String step) {
        system.store().testHooks().rollBackStep(taskId, step);
    }

    /**
     * The same for changes through {@link #tasks()}, {@link #schedules()} and {@link #batches()}: makes them, and passes on an
     * action that undoes them. Run several such actions in reverse order.
     */
    public <T> T undoably(Function<Publisher, T> changes, Consumer<Runnable> undo) {
        StoreTestHooks hooks = system.store().testHooks();
        hooks.beginUndo();
        try {
            return changes.apply(this);
        } finally {
            undo.accept(hooks.endUndo());
        }
    }

    /** Begins assertions on a task as it is now. */
    public TaskAssert assertThat(long taskId) {
        return TaskAssert.assertThat(this, taskId);
    }

    /** Asserts that a task with this payload was enqueued, and goes on with the last that was. */
    public <T> TaskAssert assertThat(TaskKind<T> kind, T payload) {
        return assertThat(enqueues.lastId(kind, payload));
    }

    /** Like {@link #assertThat(TaskKind, Object)}, for a kind with a result. */
    public <T> TaskAssert assertThat(ResultKind<T, ?> kind, T payload) {
        return assertThat(kind.kind(), payload);
    }

    /** Asserts that a schedule has a tick, and goes on with its newest. */
    public TaskAssert assertThatLastTick(String schedule) {
        return tasks().ofSchedule(schedule).list(TaskSelection.Order.NEWEST, 1).stream()
                .findFirst()
                .map(tick -> assertThat(tick.id()))
                .orElseThrow(() -> new AssertionError(
                        "Schedule \"%s\" has no tick. It fires only for a worker that handles its kind."
                                .formatted(schedule)));
    }

    @Override
    public Set<String> scheduleAll(List<RecurringTask> schedules) {
        Crash.throwIfCrashed();
        return declarations.declare(schedules);
    }

    @Override
    public boolean scheduleWhileOpen(String name, Schedule schedule, Task<?> task) {
        Crash.throwIfCrashed();
        return queue.scheduleWhileOpen(name, schedule, task);
    }

    @Override
    public List<Enqueued> enqueueAll(List<? extends Task<?>> tasks) {
        Crash.throwIfCrashed();
        List<Enqueued> results = queue.enqueueAll(tasks);
        enqueues.add(tasks, results);
        return results;
    }

    @Override
    public EnqueuedBatch enqueueBatch(Batch batch, List<? extends Task<?>> tasks) {
        Crash.throwIfCrashed();
        EnqueuedBatch result = queue.enqueueBatch(batch, tasks);
        enqueues.add(tasks, result.tasks());
        return result;
    }

    @Override
    public Publisher within(Connection connection) {
        return this;
    }

    @Override
    public Schedules schedules() {
        return queue.schedules();
    }

    @Override
    public Batches batches() {
        return queue.batches();
    }

    @Override
    public Pauses pauses() {
        return queue.pauses();
    }

    @Override
    public WorkerBuilder worker() {
        return queue.worker();
    }

    @Override
    public Optional<TaskStatus> find(long taskId) {
        return queue.find(taskId);
    }

    @Override
    public List<TaskEvent> history(long taskId) {
        return queue.history(taskId);
    }

    @Override
    public TaskSelection tasks() {
        return queue.tasks();
    }

    @Override
    public <T> boolean signal(long taskId, Signal<T> signal, T value) {
        Crash.throwIfCrashed();
        return queue.signal(taskId, signal, value);
    }

    @Override
    public <T> Optional<T> payload(long taskId, TaskKind<T> kind) {
        return queue.payload(taskId, kind);
    }

    @Override
    public List<String> unreadSignals(long taskId) {
        return queue.unreadSignals(taskId);
    }

    @Override
    public List<StepStatus> steps(long taskId) {
        return queue.steps(taskId);
    }

    @Override
    public <T> Optional<T> stepValue(long taskId, String step, TypeOf<T> type) {
        return queue.stepValue(taskId, step, type);
    }

    @Override
    public <R> Optional<R> result(long taskId, ResultKind<?, R> kind) {
        return queue.result(taskId, kind);
    }

    /** Moves the clock on until the task has ended, but by no more than the timeout. */
    @Override
    public <R> R awaitResult(long taskId, ResultKind<?, R> kind, Duration timeout)
            throws InterruptedException, TimeoutException {
        driver.advanceUntil(
                () -> system.store().queries().unfinished(List.of(taskId)).isEmpty(),
                Require.atLeast("timeout", timeout, Duration.ZERO));
        return queue.awaitResult(taskId, kind, Duration.ZERO);
    }

    @Override
    public Overview overview() {
        return queue.overview();
    }

    @Override
    public List<Throughput> throughput(Instant from, Duration step, int steps) {
        return queue.throughput(from, step, steps);
    }

    @Override
    public List<Death> deaths(long beforeId, int limit) {
        return queue.deaths(beforeId, limit);
    }

    @Override
    public List<WaitReason> whyWaiting(long taskId) {
        return queue.whyWaiting(taskId);
    }

    @Override
    public Map<Long, List<WaitReason>> whyWaiting(Collection<Long> taskIds) {
        return queue.whyWaiting(taskIds);
    }

    @Override
    public KindActivity activity(String kind, Duration window) {
        return queue.activity(kind, window);
    }

    @Override
    public List<WorkerStatus> workers() {
        return queue.workers();
    }

    @Override
    public List<KindStatus> kinds() {
        return queue.kinds();
    }

    @Override
    public boolean releaseKind(String kind) {
        return queue.releaseKind(kind);
    }

    /** Calls no more handlers, and hands back the tasks that its workers own. Its tasks can still be read. */
    @Override
    public void close() {
        queue.close();
    }
}
