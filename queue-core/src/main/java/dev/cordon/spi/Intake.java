package dev.cordon.spi;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.text.Printable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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
     * Creates or changes a schedule, and tells whether it did.
     *
     * @param next gives its next time if it is new or its times differ. It is shown the schedule with the new value and the
     *     old times.
     * @param replace moves its tick, as in {@link Timetable}
     */
    boolean declare(
            NewSchedule declared, Function<ScheduleEntry, Optional<Instant>> next, Function<Entry, Move> replace);

    static IllegalStateException closed(String batch) {
        return new IllegalStateException("Batch %s does not exist, has ended or was cancelled, so nothing was enqueued."
                .formatted(Printable.quoted(batch)));
    }
}
