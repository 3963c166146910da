package dev.cordon.testkit.memory;

import dev.cordon.TaskState;
import dev.cordon.spi.task.NewBatch;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A batch. Its counts stay as they are once it has ended. */
final class BatchRow {
    final NewBatch settings;
    final Instant createdAt;
    Map<TaskState, Long> ended = Map.of();
    long total;
    long followUp;
    boolean deleted;

    @Nullable
    Instant cancelledAt;

    @Nullable
    Instant endedAt;

    BatchRow(NewBatch settings, Instant now) {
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

    long count(TaskState state) {
        return ended.getOrDefault(state, 0L);
    }

    /** Whether it is due to end. */
    boolean isSpent() {
        return endedAt == null
                && total == count(TaskState.SUCCEEDED) + count(TaskState.FAILED) + count(TaskState.CANCELLED);
    }
}
