package dev.cordon.spi;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.text.Printable;
import java.util.List;

/** Takes in new tasks and schedules. */
public interface Intake {
    /**
     * Stores all or none, with ids that rise in list order. Tasks that share a key count as enqueued one after another. Only
     * those that are added join their batches.
     *
     * @throws IllegalStateException if a task's batch {@linkplain #closed is not open}. A caller's transaction stays sound.
     */
    List<Enqueued> enqueue(List<NewTask> tasks);

    /** Creates the batch and stores its tasks, unless there is one of that name. */
    EnqueuedBatch enqueue(NewBatch batch, List<NewTask> tasks);

    /**
     * Creates or changes a schedule, and tells whether it did. {@code FireTimes} gives its next time, and a tick that waits
     * takes on the change. In a caller's transaction it must hold up no worker.
     */
    boolean declare(NewSchedule declared);

    static IllegalStateException closed(String batch) {
        return new IllegalStateException("Batch %s does not exist, has ended or was cancelled, so nothing was enqueued."
                .formatted(Printable.quoted(batch)));
    }
}
