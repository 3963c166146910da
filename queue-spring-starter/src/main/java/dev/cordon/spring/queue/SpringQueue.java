package dev.cordon.spring.queue;

import dev.cordon.Batch;
import dev.cordon.Batches;
import dev.cordon.Death;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.KindActivity;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.Pauses;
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
import dev.cordon.spring.handler.ConfiguredKinds;
import dev.cordon.spring.transaction.QueueTransactions;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** The queue that the application injects: it applies {@code cordon.kinds.*}, and writes in the current transaction. */
public final class SpringQueue implements WorkQueue {
    private final Supplier<? extends WorkQueue> queue;
    private final ConfiguredKinds kinds;
    private final QueueTransactions transactions;

    public SpringQueue(Supplier<? extends WorkQueue> queue, ConfiguredKinds kinds, QueueTransactions transactions) {
        this.queue = queue;
        this.kinds = kinds;
        this.transactions = transactions;
    }

    @Override
    public List<Enqueued> enqueueAll(List<? extends Task<?>> tasks) {
        return transactions.enqueue(queue.get(), kinds.configure(tasks));
    }

    @Override
    public EnqueuedBatch enqueueBatch(Batch batch, List<? extends Task<?>> tasks) {
        return transactions.enqueue(queue.get(), configure(batch), kinds.configure(tasks));
    }

    @Override
    public Publisher within(Connection connection) {
        Publisher publisher = queue.get().within(connection);
        return new Publisher() {
            @Override
            public List<Enqueued> enqueueAll(List<? extends Task<?>> tasks) {
                return publisher.enqueueAll(kinds.configure(tasks));
            }

            @Override
            public EnqueuedBatch enqueueBatch(Batch batch, List<? extends Task<?>> tasks) {
                return publisher.enqueueBatch(configure(batch), kinds.configure(tasks));
            }

            @Override
            public Set<String> scheduleAll(List<RecurringTask> schedules) {
                return publisher.scheduleAll(configure(schedules));
            }

            @Override
            public <T> boolean signal(long taskId, Signal<T> signal, T value) {
                return publisher.signal(taskId, signal, value);
            }

            @Override
            public TaskSelection tasks() {
                return publisher.tasks();
            }

            @Override
            public Schedules schedules() {
                return publisher.schedules();
            }

            @Override
            public Batches batches() {
                return publisher.batches();
            }
        };
    }

    @Override
    public boolean scheduleWhileOpen(String name, Schedule schedule, Task<?> task) {
        return queue.get().scheduleWhileOpen(name, schedule, kinds.configure(task));
    }

    @Override
    public Set<String> scheduleAll(List<RecurringTask> schedules) {
        return transactions.schedule(queue.get(), configure(schedules));
    }

    @Override
    public Schedules schedules() {
        return new TransactionalSchedules(queue.get(), transactions);
    }

    @Override
    public Batches batches() {
        return new TransactionalBatches(queue.get(), transactions);
    }

    @Override
    public Pauses pauses() {
        return queue.get().pauses();
    }

    @Override
    public WorkerBuilder worker() {
        return queue.get().worker();
    }

    @Override
    public Optional<TaskStatus> find(long taskId) {
        return queue.get().find(taskId);
    }

    @Override
    public List<TaskEvent> history(long taskId) {
        return queue.get().history(taskId);
    }

    @Override
    public TaskSelection tasks() {
        WorkQueue current = queue.get();
        return new TransactionalTasks(current, transactions, current.tasks(), Publisher::tasks);
    }

    @Override
    public <T> boolean signal(long taskId, Signal<T> signal, T value) {
        return transactions.change(queue.get(), publisher -> publisher.signal(taskId, signal, value));
    }

    @Override
    public <T> Optional<T> payload(long taskId, TaskKind<T> kind) {
        return queue.get().payload(taskId, kind);
    }

    @Override
    public List<String> unreadSignals(long taskId) {
        return queue.get().unreadSignals(taskId);
    }

    @Override
    public List<StepStatus> steps(long taskId) {
        return queue.get().steps(taskId);
    }

    @Override
    public <T> Optional<T> stepValue(long taskId, String step, TypeOf<T> type) {
        return queue.get().stepValue(taskId, step, type);
    }

    @Override
    public <R> Optional<R> result(long taskId, ResultKind<?, R> kind) {
        return queue.get().result(taskId, kind);
    }

    @Override
    public <R> R awaitResult(long taskId, ResultKind<?, R> kind, Duration timeout)
            throws InterruptedException, TimeoutException {
        return queue.get().awaitResult(taskId, kind, timeout);
    }

    @Override
    public Overview overview() {
        return queue.get().overview();
    }

    @Override
    public List<Throughput> throughput(Instant from, Duration step, int steps) {
        return queue.get().throughput(from, step, steps);
    }

    @Override
    public List<Death> deaths(long beforeId, int limit) {
        return queue.get().deaths(beforeId, limit);
    }

    @Override
    public List<WaitReason> whyWaiting(long taskId) {
        return queue.get().whyWaiting(taskId);
    }

    @Override
    public Map<Long, List<WaitReason>> whyWaiting(Collection<Long> taskIds) {
        return queue.get().whyWaiting(taskIds);
    }

    @Override
    public KindActivity activity(String kind, Duration window) {
        return queue.get().activity(kind, window);
    }

    @Override
    public List<WorkerStatus> workers() {
        return queue.get().workers();
    }

    @Override
    public List<KindStatus> kinds() {
        return queue.get().kinds();
    }

    @Override
    public boolean releaseKind(String kind) {
        return queue.get().releaseKind(kind);
    }

    @Override
    public void close() {
        queue.get().close();
    }

    private List<RecurringTask> configure(List<RecurringTask> schedules) {
        return schedules.stream()
                .map(each -> RecurringTask.of(each.name(), each.schedule(), kinds.configure(each.task())))
                .toList();
    }

    private Batch configure(Batch batch) {
        return batch.followUp().map(task -> batch.then(kinds.configure(task))).orElse(batch);
    }
}
