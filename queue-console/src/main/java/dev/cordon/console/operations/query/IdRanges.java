package dev.cordon.console.operations.query;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.util.Optional;
import java.util.Set;

/**
 * Splits the task ids into ranges that are each quick to scan. Otherwise a filter that matches few of millions of tasks
 * would run as one long statement, which shows no progress and cannot be stopped.
 */
public record IdRanges(WorkQueue queue, TaskQuery query) {
    private static final long LENGTH = 200_000;
    private static final long LENGTH_FOR_TEXT = 10_000;
    private static final Set<TaskState> INDEXED_STATES =
            Set.of(TaskState.RUNNING, TaskState.QUARANTINED, TaskState.FAILED);

    /** A range of ids, with both ends included. */
    public record Range(long first, long last) {
        public TaskSelection restrict(TaskSelection tasks) {
            return tasks.after(first - 1).before(last + 1);
        }
    }

    /** Returns the range that ends with the newest task before the id. */
    public Optional<Range> before(long id) {
        return first(queue.tasks().before(id), TaskSelection.Order.NEWEST)
                .map(last -> new Range(Math.max(1, last - length() + 1), last));
    }

    /** Returns the range that begins with the oldest task after the id, and ends at the limit or earlier. */
    public Optional<Range> after(long id, long limit) {
        return first(queue.tasks().after(id).before(limit + 1), TaskSelection.Order.OLDEST)
                .map(first -> new Range(first, limit - first < length() ? limit : first + length() - 1));
    }

    private long length() {
        if (!query.ids().isEmpty() || query.suspects() || query.schedule() != null || query.parent() != null) {
            return Long.MAX_VALUE;
        }
        if (query.text() != null) {
            return LENGTH_FOR_TEXT;
        }
        return query.states().size() == 1 && INDEXED_STATES.containsAll(query.states()) ? Long.MAX_VALUE : LENGTH;
    }

    private static Optional<Long> first(TaskSelection tasks, TaskSelection.Order order) {
        return tasks.list(order, 1).stream().map(TaskStatus::id).findAny();
    }
}
