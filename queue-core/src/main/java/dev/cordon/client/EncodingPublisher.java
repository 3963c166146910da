package dev.cordon.client;

import dev.cordon.Batch;
import dev.cordon.Batches;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.RecurringTask;
import dev.cordon.Schedules;
import dev.cordon.Signal;
import dev.cordon.Task;
import dev.cordon.TaskSelection;
import dev.cordon.encoding.Encoder;
import dev.cordon.encoding.TaskEncoder;
import dev.cordon.spi.ClientStore;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.util.Printable;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Checks and encodes every task of a call before the store sees the first. */
record EncodingPublisher(ClientStore store, Encoder encoder, Monitor monitor) implements Publisher {

    private static final int MAX_SCHEDULES = 10_000;

    @Override
    public List<Enqueued> enqueueAll(List<? extends Task<?>> tasks) {
        return tasks.isEmpty()
                ? List.of()
                : new TaskEncoder(encoder, monitor)
                        .enqueue(
                                tasks,
                                encoded ->
                                        store.enqueuer().enqueue(null, encoded).tasks());
    }

    @Override
    public EnqueuedBatch enqueueBatch(Batch batch, List<? extends Task<?>> tasks) {
        NewBatch checked = new NewBatch(
                batch.name(),
                batch.followUp()
                        .map(task -> template("The follow-up of a batch", task))
                        .orElse(null),
                batch.retention());
        return new TaskEncoder(encoder, monitor)
                .enqueue(
                        tasks.stream().map(task -> task.inBatch(batch.name())).toList(),
                        encoded -> store.enqueuer().enqueue(checked, encoded));
    }

    @Override
    public <T> boolean signal(long taskId, Signal<T> signal, T value) {
        Objects.requireNonNull(
                value,
                () ->
                        "The value of signal \"%s\" is null. For a signal that needs none, use a record with no components."
                                .formatted(signal));
        return store.admin()
                .signal(taskId, signal.name(), encoder.value(Encoder.Use.SIGNAL, signal.name(), value, signal.type()));
    }

    @Override
    public Set<String> scheduleAll(List<RecurringTask> schedules) {
        return declare(schedules, false);
    }

    Set<String> declare(List<RecurringTask> schedules, boolean whileOpen) {
        Require.between("The number of schedules in one call", schedules.size(), 0, MAX_SCHEDULES);
        return schedules.isEmpty() ? Set.of() : store.schedules().declare(encodeSchedules(schedules), whileOpen);
    }

    @Override
    public TaskSelection tasks() {
        return new StoreTaskSelection(store, TaskFilter.ALL);
    }

    @Override
    public Schedules schedules() {
        return new StoreSchedules(store.schedules());
    }

    @Override
    public Batches batches() {
        return new StoreBatches(store.batches(), new StoreTaskSelection(store, TaskFilter.ALL));
    }

    /** Encodes a task that the store enqueues later: a tick or a follow-up. */
    private NewTask template(String description, Task<?> task) {
        if (!task.delay().isZero()
                || task.runAt().isPresent()
                || task.deadline().isPresent()
                || task.expiresAfter().isPresent()
                || task.uniqueKey().isPresent()
                || task.batch().isPresent()) {
            throw new IllegalArgumentException(
                    description
                            + " can have no delay, time, deadline, unique key or batch: Cordon enqueues it when its time has come.");
        }
        return encoder.task(task);
    }

    private List<NewSchedule> encodeSchedules(List<RecurringTask> schedules) {
        List<NewSchedule> encoded = new ArrayList<>(schedules.size());
        Set<String> names = new HashSet<>();
        long bytes = 0;
        for (RecurringTask next : schedules) {
            String quoted = Printable.quoted(next.name());
            if (!names.add(next.name())) {
                throw new IllegalArgumentException(
                        "Schedule %s is given twice in one call. Give each schedule its own name.".formatted(quoted));
            }
            NewTask task = template("The task of schedule " + quoted, next.task());
            bytes += task.payload().length;
            encoded.add(new NewSchedule(next.name(), next.schedule(), task));
            if (bytes > TaskEncoder.MAX_BYTES) {
                throw new IllegalArgumentException(
                        "The first %s of %s schedules come to over %s, the limit for one call. Declare them in parts."
                                .formatted(encoded.size(), schedules.size(), Units.size(TaskEncoder.MAX_BYTES)));
            }
        }
        return encoded;
    }
}
