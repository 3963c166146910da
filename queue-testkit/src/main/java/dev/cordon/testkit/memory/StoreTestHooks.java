package dev.cordon.testkit.memory;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Operations on a {@link MemoryStore} that only the fake clock, rollbacks and the simulation need. */
public interface StoreTestHooks {
    /** Grows with every change but a heartbeat. */
    long version();

    /** The tasks that were added, changed or removed since the last call. */
    Set<Long> takeChanged();

    /** The next time at which a task, a deadline, a schedule or a held kind falls due. */
    Optional<Instant> nextDue();

    /** The children and clean-up tasks that were enqueued since the last call. */
    List<TaskOfTask> takeEnqueuedByTasks();

    /** A task that another task has caused. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record TaskOfTask(long id, String kind, byte[] payload) {}

    /** The number of registered workers. */
    int workers();

    Optional<byte[]> payload(long taskId);

    /** Takes an unfinished task out of its batch, as if it had never been counted. */
    void leaveBatch(long taskId);

    /** Deletes a finished step, as if it had never been stored. */
    void rollBackStep(long taskId, String step);

    /** Begins to remember how tasks, schedules and batches were before they change. */
    void beginUndo();

    /** Stops that, and returns an action that puts them back as they were. */
    Runnable endUndo();

    /** As when a server restarts: every lock is freed, and its uptime begins again. */
    void restart();
}
