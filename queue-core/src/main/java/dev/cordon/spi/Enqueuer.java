package dev.cordon.spi;

import dev.cordon.EnqueuedBatch;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import dev.cordon.util.Printable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores new tasks. */
public interface Enqueuer {

    /**
     * Stores all tasks or none, with ids that rise in list order. Tasks that share a key count as enqueued one after
     * another. One that replaces a running task does not start until that has ended.
     *
     * @param batch a batch to create first, if any. If one of that name exists, nothing is stored.
     * @throws IllegalStateException if a task's batch {@linkplain #closedBatchError is not open}. A caller's transaction stays usable.
     * @throws IllegalArgumentException likewise, if a task {@linkplain #outOfOrderError would run out of order}
     */
    EnqueuedBatch enqueue(@Nullable NewBatch batch, List<NewTask> tasks);

    /** For a task that {@linkplain NewTask#needsOrderCheck needs the check}, of a kind that workers have stored as ordered. */
    static IllegalArgumentException outOfOrderError(String kind) {
        return new IllegalArgumentException(
                ("Tasks of \"%s\" run in the order of their keys, so one cannot have a priority or a queue of its own. "
                                + "If the kind's settings have changed, start a worker with the new ones first.")
                        .formatted(kind));
    }

    static IllegalStateException closedBatchError(String batch) {
        return new IllegalStateException("Batch %s does not exist, has ended or was cancelled, so nothing was enqueued."
                .formatted(Printable.quoted(batch)));
    }
}
