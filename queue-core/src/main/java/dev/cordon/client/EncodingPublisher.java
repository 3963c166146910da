package dev.cordon.client;

import dev.cordon.Batch;
import dev.cordon.Batches;
import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.Publisher;
import dev.cordon.RecurringTask;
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
import dev.cordon.util.Printable;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks and encodes every task of a call before the store sees the first. */
record EncodingPublisher(ClientStore store, Encoder encoder, Monitor monitor) implements Publisher {
    private static final int MAX_TASKS = 1_000_000;
    private static final int MAX_SCHEDULES = 10_000;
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
            if (bytes > MAX_BYTES) {
                throw new IllegalArgumentException(
                        "The first %s of %s schedules come to over %s, the limit for one call. Declare them in parts."
                                .formatted(encoded.size(), schedules.size(), Units.size(MAX_BYTES)));
            }
        }
        return encoded;
    }

    private static long size(@Nullable String text) {
        return text == null ? 0 : text.getBytes(StandardCharsets.UTF_8).length;
    }
}
