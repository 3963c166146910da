package dev.cordon;

import java.sql.Connection;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** One run of a task, as its handler sees it. */
public interface Run {
    /** The cap on an encoded checkpoint. */
    int MAX_CHECKPOINT_BYTES = 64 * 1024;

    /** The cap on the encoded value of a step, a signal or a result. */
    int MAX_VALUE_BYTES = 1 << 20;
    /** The task's id in this database. A restored or another database gives the same ids to other tasks. */
    long taskId();

    /**
     * A UUID to pass to other systems, so that they can tell a repeated call from a new one. It is the same in every run of
     * this task, and no other task has it, in any database. A task whose payload is replaced gets a new one.
     */
    String idempotencyKey();

    String kind();

    String queue();

    /** Which attempt this is, counted from 1. An interrupted run does not advance it. */
    int attempt();

    /** How many runs in a row before this one were cut off by a worker's death. */
    int interruptions();

    /**
     * Lets work that never blocks notice a stop: a timeout, a cancellation, the end of a drain, or the death of the
     * worker. Work that blocks is interrupted.
     *
     * @throws CancellationException if the run was told to stop
     */
    void throwIfStopping();

    /** For a tick of a schedule, the time that it serves. It stays the same through retries. */
    Optional<Instant> fireTime();

    /** The batch that this task belongs to or follows up, as it is now. Each call reads the database. */
    Optional<BatchStatus> batch();

    /** Reports how far the work is. It costs nothing to call often: the latest value is stored once a heartbeat. */
    void progress(long done, long total);

    /** The checkpoint that this task last saved, in this run or an earlier one. */
    <C> Optional<C> lastCheckpoint(Class<C> type);

    /**
     * Stores the state of the work, so that a later run can resume there.
     *
     * @throws PayloadTooLargeException if it encodes to more than {@value #MAX_CHECKPOINT_BYTES} bytes
     * @throws CancellationException if the worker has lost this task
     * @throws IllegalStateException if this thread has written {@linkplain #within within} another transaction that is still open
     */
    void checkpoint(Object state);

    /**
     * Writes in the handler's own transaction, which must end before the handler does. If the worker has lost this task
     * those writes throw {@link CancellationException}, and the transaction can only be rolled back.
     */
    InTransaction within(Connection connection);

    /** What a run can commit together with its own writes. */
    interface InTransaction {
        /** Like {@link Run#checkpoint}. */
        void checkpoint(Object state);

        /**
         * Makes the task succeed if, and only if, the transaction commits, whatever the handler does afterwards. Returning
         * without that commit is a failure. A run that was told to stop is refused, like one that has lost its task.
         */
        void complete();
    }
}
