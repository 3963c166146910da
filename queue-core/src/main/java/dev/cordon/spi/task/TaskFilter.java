package dev.cordon.spi.task;

import dev.cordon.TaskState;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Matches the tasks that meet every condition. A null condition is met by all.
 *
 * @param step a step that the task has reached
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
        @Nullable Long parent,
        @Nullable String step,
        @Nullable String text,
        Set<TaskState> states,
        boolean suspects,
        long afterId,
        long beforeId) {
    public static final TaskFilter ALL = new TaskFilter(
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            null,
            Set.of(TaskState.values()),
            false,
            0,
            Long.MAX_VALUE);

    /** See {@link dev.cordon.TaskSelection#withUniqueKey}. */
    public record Key(String kind, String value) {}

    /** Whether it has no condition other than a kind and a queue, both optional. */
    public boolean hasOnlyKindOrQueue() {
        TaskFilter byKind = kind == null ? ALL : ALL.withKind(kind);
        return equals(queue == null ? byKind : byKind.withQueue(queue));
    }

    public TaskFilter withIds(Set<Long> ids) {
        return with(copy -> copy.ids = ids);
    }

    public TaskFilter withKind(String kind) {
        return with(copy -> copy.kind = kind);
    }

    public TaskFilter withQueue(String queue) {
        return with(copy -> copy.queue = queue);
    }

    public TaskFilter withSchedule(String schedule) {
        return with(copy -> copy.schedule = schedule);
    }

    public TaskFilter withBatch(String batch) {
        return with(copy -> copy.batch = batch);
    }

    public TaskFilter withFlowKey(String flowKey) {
        return with(copy -> copy.flowKey = flowKey);
    }

    public TaskFilter withUniqueKey(Key uniqueKey) {
        return with(copy -> copy.uniqueKey = uniqueKey);
    }

    public TaskFilter withParent(long parent) {
        return with(copy -> copy.parent = parent);
    }

    public TaskFilter withStep(String step) {
        return with(copy -> copy.step = step);
    }

    public TaskFilter withText(String text) {
        return with(copy -> copy.text = text);
    }

    public TaskFilter withStates(Set<TaskState> states) {
        return with(copy -> copy.states = states);
    }

    public TaskFilter onlySuspects() {
        return with(copy -> copy.suspects = true);
    }

    public TaskFilter after(long afterId) {
        return with(copy -> copy.afterId = afterId);
    }

    public TaskFilter before(long beforeId) {
        return with(copy -> copy.beforeId = beforeId);
    }

    private TaskFilter with(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return new TaskFilter(
                copy.ids,
                copy.kind,
                copy.queue,
                copy.schedule,
                copy.batch,
                copy.flowKey,
                copy.uniqueKey,
                copy.parent,
                copy.step,
                copy.text,
                copy.states,
                copy.suspects,
                copy.afterId,
                copy.beforeId);
    }

    /** The conditions of this filter, of which one is then changed. */
    private final class Copy {
        private @Nullable Set<Long> ids = ids();
        private @Nullable String kind = kind();
        private @Nullable String queue = queue();
        private @Nullable String schedule = schedule();
        private @Nullable String batch = batch();
        private @Nullable String flowKey = flowKey();
        private @Nullable Key uniqueKey = uniqueKey();
        private @Nullable Long parent = parent();
        private @Nullable String step = step();
        private @Nullable String text = text();
        private Set<TaskState> states = states();
        private boolean suspects = suspects();
        private long afterId = afterId();
        private long beforeId = beforeId();
    }
}
