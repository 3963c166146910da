package dev.cordon.client;

import dev.cordon.Batch;
import dev.cordon.Batches;
import dev.cordon.Death;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.KindActivity;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.Pauses;
import dev.cordon.PayloadCodec;
import dev.cordon.Publisher;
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
import dev.cordon.encoding.Encoder;
import dev.cordon.monitor.CompositeMonitor;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.task.WaitFacts;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import dev.cordon.worker.ThreadDriver;
import dev.cordon.worker.WorkerDefinition;
import dev.cordon.worker.WorkerDriver;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** Implements {@link WorkQueue} on a store, which it closes. */
public class StoreQueue implements WorkQueue {

    private final TaskStore store;
    private final Encoder encoder;
    private final EncodingPublisher publisher;
    private final TaskValues values;
    private final WorkerDriver driver;
    private final Monitor monitor;

    public StoreQueue(TaskStore store, PayloadCodec codec) {
        this(store, codec, new ThreadDriver(store));
    }

    public StoreQueue(TaskStore store, PayloadCodec codec, WorkerDriver driver) {
        this(store, codec, driver, CompositeMonitor.of(List.of()));
    }

    /** The monitor must not throw, and the caller tells it when the queue has been opened. */
    public StoreQueue(TaskStore store, PayloadCodec codec, WorkerDriver driver, Monitor monitor) {
        this.monitor = monitor;
        this.store = store;
        this.encoder = new Encoder(codec);
        this.publisher = new EncodingPublisher(store, encoder, monitor);
        this.driver = driver;
        this.values = new TaskValues(store.queries(), encoder);
    }

    @Override
    public List<Enqueued> enqueueAll(List<? extends Task<?>> tasks) {
        return publisher.enqueueAll(tasks);
    }

    @Override
    public EnqueuedBatch enqueueBatch(Batch batch, List<? extends Task<?>> tasks) {
        return publisher.enqueueBatch(batch, tasks);
    }

    @Override
    public Publisher within(Connection connection) {
        return new EncodingPublisher(store.within(Objects.requireNonNull(connection, "connection")), encoder, monitor);
    }

    @Override
    public Set<String> scheduleAll(List<RecurringTask> schedules) {
        return publisher.scheduleAll(schedules);
    }

    @Override
    public boolean scheduleWhileOpen(String name, Schedule schedule, Task<?> task) {
        return !publisher
                .declare(List.of(RecurringTask.of(name, schedule, task)), true)
                .isEmpty();
    }

    @Override
    public Schedules schedules() {
        return publisher.schedules();
    }

    @Override
    public Batches batches() {
        return publisher.batches();
    }

    @Override
    public Pauses pauses() {
        return new StorePauses(store.admin());
    }

    @Override
    public WorkerBuilder worker() {
        return WorkerDefinition.builder(driver, encoder, monitor, this);
    }

    @Override
    public Optional<TaskStatus> find(long taskId) {
        return tasks().withId(taskId).list(1).stream().findFirst();
    }

    @Override
    public List<TaskEvent> history(long taskId) {
        return store.queries().history(taskId);
    }

    @Override
    public TaskSelection tasks() {
        return publisher.tasks();
    }

    @Override
    public <T> boolean signal(long taskId, Signal<T> signal, T value) {
        return publisher.signal(taskId, signal, value);
    }

    @Override
    public <T> Optional<T> payload(long taskId, TaskKind<T> kind) {
        return values.payload(taskId, kind);
    }

    @Override
    public List<String> unreadSignals(long taskId) {
        return store.queries().unreadSignals(taskId);
    }

    @Override
    public List<StepStatus> steps(long taskId) {
        return store.queries().steps(taskId);
    }

    @Override
    public <T> Optional<T> stepValue(long taskId, String step, TypeOf<T> type) {
        return values.stepValue(taskId, step, type);
    }

    @Override
    public <R> Optional<R> result(long taskId, ResultKind<?, R> kind) {
        return values.result(taskId, kind);
    }

    @Override
    public <R> R awaitResult(long taskId, ResultKind<?, R> kind, Duration timeout)
            throws InterruptedException, TimeoutException {
        return values.awaitResult(taskId, kind, timeout);
    }

    @Override
    public Overview overview() {
        return store.queries().overview();
    }

    @Override
    public List<Throughput> throughput(Instant from, Duration step, int steps) {
        return store.queries()
                .throughput(
                        Objects.requireNonNull(from, "from"),
                        Require.positive("step", step),
                        Require.between("steps", steps, 1, 1000));
    }

    @Override
    public List<Death> deaths(long beforeId, int limit) {
        return store.queries().deaths(beforeId, Require.between("limit", limit, 1, Death.KEPT));
    }

    @Override
    public List<WaitReason> whyWaiting(long taskId) {
        return whyWaiting(List.of(taskId)).getOrDefault(taskId, List.of());
    }

    @Override
    public Map<Long, List<WaitReason>> whyWaiting(Collection<Long> taskIds) {
        Require.between("The number of tasks", taskIds.size(), 0, 1000);
        return store.queries().waitFacts(Set.copyOf(taskIds)).stream()
                .collect(Collectors.toUnmodifiableMap(WaitFacts::id, WaitReasons::of));
    }

    @Override
    public KindActivity activity(String kind, Duration window) {
        if (Require.positive("window", window).compareTo(KindActivity.KEPT) > 0) {
            throw new IllegalArgumentException("The window is %s, but activity is kept for only %s."
                    .formatted(Units.time(window), Units.time(KindActivity.KEPT)));
        }
        return store.queries().activity(Require.name("Kind", kind), window);
    }

    @Override
    public List<WorkerStatus> workers() {
        return store.queries().workers();
    }

    @Override
    public List<KindStatus> kinds() {
        return store.queries().kinds();
    }

    @Override
    public boolean releaseKind(String kind) {
        return store.admin().releaseKind(Require.name("Kind", kind));
    }

    @Override
    public void close() {
        try (store) {
            driver.close();
            monitor.closed();
        }
    }
}
