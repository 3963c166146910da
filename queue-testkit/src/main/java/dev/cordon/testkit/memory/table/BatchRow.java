package dev.cordon.testkit.memory.table;

import dev.cordon.TaskState;
import dev.cordon.spi.task.NewBatch;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A batch. Its counts stay as they are while it has ended. */
public final class BatchRow {
    public final NewBatch settings;
    public final Instant createdAt;
    Map<TaskState, Long> ended = Map.of();
    public Map<String, Long> counts = Map.of();
    public long total;
    public long followUp;
    public boolean deleted;

    public @Nullable Instant cancelledAt;

    public @Nullable Instant endedAt;

    public BatchRow(NewBatch settings, Instant now) {
        this.settings = settings;
        this.createdAt = now;
    }

    static void count(TaskRow task, TaskState state, long change) {
        if (task.batch != null && task.batch.endedAt == null) {
            Map<TaskState, Long> counts = new HashMap<>(task.batch.ended);
            counts.merge(state, change, Long::sum);
            task.batch.ended = counts;
        }
    }

    /** Adds what a task has counted. */
    public static void add(TaskRow task, Map<String, Long> amounts) {
        if (task.batch != null && task.batch.endedAt == null && !amounts.isEmpty()) {
            Map<String, Long> sums = new HashMap<>(task.batch.counts);
            amounts.forEach((name, amount) -> sums.merge(name, amount, Long::sum));
            task.batch.counts = sums;
        }
    }

    /** For a failed task that is retried. */
    static void reopen(TaskRow task) {
        if (task.batch != null && task.batch.cancelledAt == null) {
            task.batch.endedAt = null;
        }
    }

    public long count(TaskState state) {
        return ended.getOrDefault(state, 0L);
    }

    /** Whether it is open and all of its tasks have ended. */
    public boolean isReadyToEnd() {
        return endedAt == null
                && total == count(TaskState.SUCCEEDED) + count(TaskState.FAILED) + count(TaskState.CANCELLED);
    }
}
