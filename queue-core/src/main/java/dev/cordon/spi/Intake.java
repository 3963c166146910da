package dev.cordon.spi;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.text.Printable;
import java.util.List;

/** Takes in new tasks and schedules. */
public interface Intake {
    /**
     * Stores all or none, with ids that rise in list order. Tasks that share a key count as enqueued one after another. Only
     * those that are added join their batches. One that replaces a running task is parked until that has ended.
     *
     * @throws IllegalStateException if a task's batch {@linkplain #closed is not open}. A caller's transaction stays sound.
     * @throws IllegalArgumentException likewise, if a task {@linkplain #misordered would run out of order}
     */
    List<Enqueued> enqueue(List<NewTask> tasks);

    /** Creates the batch and stores its tasks, unless there is one of that name. */
    EnqueuedBatch enqueue(NewBatch batch, List<NewTask> tasks);

    /**
     * Creates or changes a schedule, and tells whether it did. {@code FireTimes} gives its next time, and a tick that waits
     * takes on the change. In a caller's transaction it must hold up no worker.
     */
    boolean declare(NewSchedule declared);

    /** For a task that {@linkplain NewTask#needsOrderCheck needs the check}, of a kind that workers have stored as ordered. */
    static IllegalArgumentException misordered(String kind) {
        return new IllegalArgumentException(
                ("Tasks of \"%s\" run in the order of their keys, so one cannot have a priority or a queue of its own. "
                                + "If the kind's settings have changed, start a worker with the new ones first.")
                        .formatted(kind));
    }

    static IllegalStateException closed(String batch) {
        return new IllegalStateException("Batch %s does not exist, has ended or was cancelled, so nothing was enqueued."
                .formatted(Printable.quoted(batch)));
    }
}
