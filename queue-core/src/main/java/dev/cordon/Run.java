package dev.cordon;

import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** One run of a task, as its handler sees it. */
public interface Run extends Steps {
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
     * Ends this run, and has the task run again from the top once this time has passed. The call then returns. A waiting task
     * uses no thread, slot or attempt. Put the work before a wait in {@linkplain #step steps}, or it is repeated.
     *
     * <p>The run is ended by throwing an {@link Error}. Catching that changes nothing: the task still waits.
     *
     * @param duration counted from the first run that gets here. A negative one is none.
     * @throws IllegalStateException inside a step, or in a transaction that has written for this run and is still open
     */
    void sleep(String name, Duration duration);

    /**
     * Waits, as {@link #sleep} does, for a {@linkplain Publisher#signal signal}, and returns its value. It takes the oldest
     * that is unread, which may have come before this call. The wait is named after the signal.
     *
     * @return empty if none came within the timeout
     */
    default <T> Optional<T> await(Signal<T> signal, Duration timeout) {
        return await(signal.name(), signal, timeout);
    }

    /** The same under a name of its own, for a handler that waits for one signal several times. */
    default <T> Optional<T> await(String name, Signal<T> signal, Duration timeout) {
        return this.<T>awaitAny(name, List.of(signal), timeout).map(Signal.Received::value);
    }

    /** The same for the first of several signals. */
    <T> Optional<Signal.Received<T>> awaitAny(
            String name, List<? extends Signal<? extends T>> signals, Duration timeout);

    /**
     * A step that enqueues tasks as children of this one, exactly once. They are cancelled if this task is cancelled, expires,
     * or is deleted before it has ended. If it succeeds first, they go on by themselves.
     *
     * @param tasks at most {@value Children#MAX_TASKS}, with no unique keys
     */
    Children start(String name, List<? extends Task<?>> tasks);

    /**
     * Adds to one of the {@linkplain BatchStatus#counts() counts} of this task's batch. The amount is stored with the next
     * checkpoint or step, or else with the success, so work that is repeated is not counted twice. A step that throws,
     * or is {@linkplain TaskSelection#retryFrom forgotten}, counts nothing. Count on the thread that runs the steps. Outside a batch it does nothing.
     *
     * @param name 1 to 100 ASCII letters, digits and {@code _ . : / -}. A run can use 100 names.
     */
    void count(String name, long amount);

    /** For a {@linkplain TaskKind#cleanUpWith clean-up task}, the task that it is for. Each call reads the database. */
    Optional<GivenUp> givenUp();

    /**
     * Writes in the handler's own transaction, which must end before the handler does. If the worker has lost this task
     * those writes throw {@link CancellationException}, and the transaction can only be rolled back.
     */
    InTransaction within(Connection connection);

    /** What a run can commit together with its own writes. A step is stored if, and only if, the transaction commits. */
    interface InTransaction extends Steps {
        /** Like {@link Run#checkpoint}. */
        void checkpoint(Object state);

        /**
         * Makes the task succeed if, and only if, the transaction commits, whatever the handler does afterwards. Returning
         * without that commit is a failure. A run that was told to stop is refused, like one that has lost its task.
         */
        void complete();

        /** The same for a handler that has a result. What the handler then returns is ignored. */
        void complete(Object result);
    }
}
