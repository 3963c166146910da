package dev.cordon.client;

import dev.cordon.Batch;
import dev.cordon.Batches;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.Schedule;
import dev.cordon.Schedules;
import dev.cordon.Task;
import dev.cordon.TaskSelection;
import dev.cordon.UniqueKey;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.ClientStore;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks and encodes every task of a call before the store sees the first. */
record EncodingPublisher(ClientStore store, Encoder encoder, Monitor monitor) implements Publisher {
    private static final int MAX_TASKS = 1_000_000;
    private static final long MAX_BYTES = 256L << 20;

    @Override
    public List<Enqueued> enqueueAll(List<? extends Task<?>> tasks) {
        return tasks.isEmpty()
                ? List.of()
                : traced(
                        tasks,
                        trace -> store.enqueuer()
                                .enqueue(null, encode(tasks, trace))
                                .tasks());
    }

    @Override
    public EnqueuedBatch enqueueBatch(Batch batch, List<? extends Task<?>> tasks) {
        NewBatch checked = new NewBatch(
                batch.name(),
                batch.followUp()
                        .map(task -> template("The follow-up of a batch", task))
                        .orElse(null),
                batch.retention());
        if (tasks.isEmpty()) {
            return store.enqueuer().enqueue(checked, List.of());
        }
        return traced(
                tasks,
                trace -> store.enqueuer()
                        .enqueue(
                                checked,
                                encode(
                                        tasks.stream()
                                                .map(task -> task.inBatch(batch.name()))
                                                .toList(),
                                        trace)));
    }

    @Override
    public boolean schedule(String name, Schedule schedule, Task<?> task) {
        return declare(name, schedule, task, false);
    }

    boolean declare(String name, Schedule schedule, Task<?> task, boolean whileOpen) {
        if (Objects.requireNonNull(schedule, "schedule").timing() instanceof Schedule.Unreadable) {
            throw new IllegalArgumentException(
                    "An unreadable timing cannot be declared. Make a new one with Schedule.cron.");
        }
        return store.schedules()
                .declare(new NewSchedule(
                        StoreSchedules.checked(name), schedule, template("The task of a schedule", task), whileOpen));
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
                || task.uniqueKey().isPresent()
                || task.batch().isPresent()) {
            throw new IllegalArgumentException(description
                    + " can have no delay, time, unique key or batch: Cordon enqueues it when its time has come.");
        }
        return encoder.task(task);
    }

    private <T> T traced(List<? extends Task<?>> tasks, Function<@Nullable String, T> enqueue) {
        Require.between("The number of tasks in one call", tasks.size(), 0, MAX_TASKS);
        Task<?> first = tasks.get(0);
        Monitor.Span span = monitor.enqueueing(first.queue(), first.kind().name(), tasks.size());
        T result;
        try {
            result = enqueue.apply(span.trace());
        } catch (RuntimeException | Error e) {
            span.end("failed", e);
            throw e;
        }
        span.end("succeeded", null);
        return result;
    }

    private List<NewTask> encode(List<? extends Task<?>> tasks, @Nullable String trace) {
        List<NewTask> encoded = new ArrayList<>(tasks.size());
        long bytes = 0;
        for (Task<?> task : tasks) {
            NewTask next = encoder.task(task, trace);
            UniqueKey key = next.uniqueKey();
            bytes += next.payload().length
                    + size(key == null ? null : key.value())
                    + size(next.flowKey())
                    + size(next.batch());
            encoded.add(next);
            if (bytes > MAX_BYTES) {
                throw new IllegalArgumentException(
                        "The first %s of %s tasks come to over %s, the limit for one call. Enqueue them in parts."
                                .formatted(encoded.size(), tasks.size(), Units.size(MAX_BYTES)));
            }
        }
        return encoded;
    }

    private static long size(@Nullable String text) {
        return text == null ? 0 : text.getBytes(StandardCharsets.UTF_8).length;
    }
}
