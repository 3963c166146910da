package dev.cordon.spi.task;

import dev.cordon.TaskState;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches the tasks that meet every condition. A null condition is met by all.
 *
 * @param text see {@link dev.cordon.TaskSelection#containing}
 */
public record TaskFilter(
        @Nullable Set<Long> ids,
        @Nullable String kind,
        @Nullable String queue,
        @Nullable String schedule,
        @Nullable String batch,
        @Nullable String flowKey,
        @Nullable Key uniqueKey,
        @Nullable String text,
        Set<TaskState> states,
        boolean suspects,
        long afterId,
        long beforeId) {

    public static final TaskFilter ALL = new TaskFilter(
            null, null, null, null, null, null, null, null, Set.of(TaskState.values()), false, 0, Long.MAX_VALUE);

    /** See {@link dev.cordon.TaskSelection#withUniqueKey}. */
    public record Key(String kind, String value) {}

    /** Whether it has no condition other than a kind and a queue, both optional. */
    public boolean hasOnlyKindOrQueue() {
        TaskFilter byKind = kind == null ? ALL : ALL.withKind(kind);
        return equals(queue == null ? byKind : byKind.withQueue(queue));
    }

    public TaskFilter withIds(Set<Long> ids) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter withKind(String kind) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter withQueue(String queue) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter withSchedule(String schedule) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter withBatch(String batch) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter withFlowKey(String flowKey) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter withUniqueKey(Key uniqueKey) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter withText(String text) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter withStates(Set<TaskState> states) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter onlySuspects() {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, true, afterId, beforeId);
    }

    public TaskFilter after(long afterId) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }

    public TaskFilter before(long beforeId) {
        return new TaskFilter(
                ids, kind, queue, schedule, batch, flowKey, uniqueKey, text, states, suspects, afterId, beforeId);
    }
}
