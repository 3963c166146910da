package dev.cordon.console.desk;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import java.util.Optional;
import java.util.Set;

/**
 * Cuts the ids into stretches that are each quick to go through. A filter that few tasks match would otherwise take long
 * to come to the end of millions, in one statement that shows no progress and cannot be broken off.
 */
record Stretches(WorkQueue queue, TaskQuery query) {
    private static final long LENGTH = 200_000;
    private static final long LENGTH_FOR_TEXT = 10_000;
    private static final Set<TaskState> INDEXED = Set.of(TaskState.RUNNING, TaskState.QUARANTINED, TaskState.FAILED);

    /** From one id to another, both included. */
    record Stretch(long first, long last) {
        TaskSelection of(TaskSelection tasks) {
            return tasks.after(first - 1).before(last + 1);
        }
    }

    /** The stretch that ends with the newest task before the id. */
    Optional<Stretch> before(long id) {
        return first(queue.tasks().before(id), TaskSelection.Order.NEWEST)
                .map(last -> new Stretch(Math.max(1, last - length() + 1), last));
    }

    /** The stretch that begins with the oldest task after the id, and goes no further than the limit. */
    Optional<Stretch> after(long id, long limit) {
        return first(queue.tasks().after(id).before(limit + 1), TaskSelection.Order.OLDEST)
                .map(first -> new Stretch(first, limit - first < length() ? limit : first + length() - 1));
    }

    private long length() {
        if (!query.ids().isEmpty() || query.suspects() || query.schedule() != null) {
            return Long.MAX_VALUE;
        }
        if (query.text() != null) {
            return LENGTH_FOR_TEXT;
        }
        return query.states().size() == 1 && INDEXED.containsAll(query.states()) ? Long.MAX_VALUE : LENGTH;
    }

    private static Optional<Long> first(TaskSelection tasks, TaskSelection.Order order) {
        return tasks.list(order, 1).stream().map(TaskStatus::id).findAny();
    }
}
