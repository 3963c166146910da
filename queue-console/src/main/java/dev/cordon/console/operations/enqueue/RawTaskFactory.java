package dev.cordon.console.operations.enqueue;

import dev.cordon.Enqueued;
import dev.cordon.KindStatus;
import dev.cordon.Publisher;
import dev.cordon.RawPayload;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes tasks of a kind that is known only by name.
 *
 * @param kind the kind, with the queue and payload limit that its workers have stored
 * @param known whether any worker has stored the kind
 */
public record RawTaskFactory(TaskKind<RawPayload> kind, boolean known, boolean needsFlowKey) {
    public static final String NOT_STORED = "The database failed, and nothing was enqueued.";
    public static final String OUTCOME_UNKNOWN =
            "The database failed, and it is not known whether the tasks were enqueued."
                    + " Either all were or none. Look for them before you try again.";

    /** The options of the new tasks. A null option keeps the default. */
    public record Options(
            @Nullable String queue,
            int priority,
            @Nullable Duration delay,
            @Nullable Instant runAt,
            @Nullable String uniqueKey,
            @Nullable String flowKey,
            @Nullable String batch) {}

    public static RawTaskFactory of(List<KindStatus> storedKinds, String name) {
        TaskKind<RawPayload> kind = TaskKind.of(name, RawPayload.class);
        return storedKinds.stream()
                .filter(stored -> stored.name().equals(name))
                .findAny()
                .map(stored -> new RawTaskFactory(
                        kind.queue(stored.queue()).maxPayloadBytes(stored.maxPayloadBytes()),
                        true,
                        stored.limits().arePerKey()))
                .orElseGet(() -> new RawTaskFactory(kind, false, false));
    }

    /** Refuses options that do not suit the kind, or this number of tasks. */
    public void check(int tasks, Options options) {
        if (options.delay() != null && options.runAt() != null) {
            throw new IllegalArgumentException("Give a delay or a time, not both.");
        }
        if (needsFlowKey && options.flowKey() == null) {
            throw new IllegalArgumentException(
                    "Kind \"%s\" has limits or an order per key, so its tasks need a flow key.".formatted(kind.name()));
        }
        if (options.uniqueKey() != null && tasks > 1) {
            throw new IllegalArgumentException(
                    "A unique key is for one task, and the input has %s.".formatted(Formats.number(tasks)));
        }
        // A task checks its names and keys as it is made.
        task(RawPayload.of(new byte[0]), options);
    }

    /**
     * Enqueues a task for each payload.
     *
     * @throws IllegalArgumentException if the batch is not open, or the tasks would run out of order
     */
    public List<Enqueued> enqueue(Publisher publisher, List<RawPayload> payloads, Options options) {
        try {
            return publisher.enqueueAll(
                    payloads.stream().map(payload -> task(payload, options)).toList());
        } catch (IllegalStateException e) {
            throw options.batch() == null ? e : new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private Task<RawPayload> task(RawPayload payload, Options options) {
        Task<RawPayload> task = kind.task(payload).priority(options.priority());
        task = options.queue() == null ? task : task.queue(options.queue());
        task = options.delay() == null ? task : task.delayedBy(options.delay());
        task = options.runAt() == null ? task : task.runAt(options.runAt());
        task = options.flowKey() == null ? task : task.flowKey(options.flowKey());
        task = options.batch() == null ? task : task.inBatch(options.batch());
        return options.uniqueKey() == null ? task : task.uniqueBy(options.uniqueKey());
    }

    public String summary(List<Enqueued> results) {
        Enqueued first = results.get(0);
        if (first.isDuplicate()) {
            return "Nothing was enqueued: task %s has that key.".formatted(first.id());
        }
        String done = results.size() == 1
                ? "Enqueued task %s.".formatted(first.id())
                : "Enqueued %s, from %s to %s."
                        .formatted(
                                Formats.count(results.size(), "task"),
                                first.id(),
                                results.get(results.size() - 1).id());
        return known
                ? done
                : done + " No worker has ever handled kind \"%s\": check its spelling.".formatted(kind.name());
    }
}
