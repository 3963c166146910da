package dev.cordon.spi;

import dev.cordon.TaskState;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Matches the tasks that meet every condition. A null condition is met by all. */
public record TaskFilter(
        @Nullable Set<Long> ids,
        @Nullable String kind,
        @Nullable String queue,
        @Nullable String schedule,
        Set<TaskState> states,
        long afterId) {

    public static final TaskFilter ALL = new TaskFilter(null, null, null, null, Set.of(TaskState.values()), 0);

    public TaskFilter withIds(Set<Long> ids) {
        return new TaskFilter(ids, kind, queue, schedule, states, afterId);
    }

    public TaskFilter withKind(String kind) {
        return new TaskFilter(ids, kind, queue, schedule, states, afterId);
    }

    public TaskFilter withQueue(String queue) {
        return new TaskFilter(ids, kind, queue, schedule, states, afterId);
    }

    public TaskFilter withSchedule(String schedule) {
        return new TaskFilter(ids, kind, queue, schedule, states, afterId);
    }

    public TaskFilter withStates(Set<TaskState> states) {
        return new TaskFilter(ids, kind, queue, schedule, states, afterId);
    }

    public TaskFilter after(long afterId) {
        return new TaskFilter(ids, kind, queue, schedule, states, afterId);
    }
}
