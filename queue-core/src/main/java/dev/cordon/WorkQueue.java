package dev.cordon;

import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;

/**
 * A durable queue. A committed task runs at least once, and stays until it succeeds, fails for good or is cancelled.
 *
 * <p>Safe for use by many threads. Methods throw {@link StoreException} when the database fails.
 */
public interface WorkQueue extends Publisher, AutoCloseable {
    /**
     * Works in the caller's transaction, so that what is added and changed commits or rolls back with it. The connection is
     * never committed, closed or reconfigured.
     */
    Publisher within(Connection connection);

    /**
     * Like {@link #schedule}, but the schedule fires only while some open queue, in any process, has declared it in this way.
     * Use it for schedules that are part of the program, so that one which a deploy renames or removes stops by itself. It is
     * then listed as {@linkplain ScheduleStatus#orphaned() orphaned}. This call never joins a transaction.
     */
    boolean scheduleWhileOpen(String name, Schedule schedule, Task<?> task);

    @Override
    Schedules schedules();

    @Override
    Batches batches();

    /** Pauses and resumes queues and kinds, on every worker. */
    Pauses pauses();

    /** Returns a builder for a worker. */
    WorkerBuilder worker();

    Optional<TaskStatus> find(long taskId);

    /** The latest {@value TaskEvent#KEPT} things that went wrong with a task or were done to it, oldest first. */
    List<TaskEvent> history(long taskId);

    /**
     * All that keeps a task from starting now, beginning with its own delay or wait. Running limits and rates are listed only
     * once it is due. The list is empty for a task that runs, has ended or does not exist.
     */
    List<WaitReason> whyWaiting(long taskId);

    /** Like {@link #whyWaiting(long)}, for up to 1,000 tasks in one query, by id. Tasks that do not wait are left out. */
    Map<Long, List<WaitReason>> whyWaiting(Collection<Long> taskIds);

    /** The payload of a task, for as long as the task is stored. */
    <T> Optional<T> payload(long taskId, TaskKind<T> kind);

    /** Like {@link #payload(long, TaskKind)}, for a kind with a result. */
    default <T> Optional<T> payload(long taskId, ResultKind<T, ?> kind) {
        return payload(taskId, kind.kind());
    }

    /** The steps and waits of a task, in the order in which they were first reached. They are kept as long as the task. */
    List<StepStatus> steps(long taskId);

    /** The names of the signals that a task has not read, oldest first. */
    List<String> unreadSignals(long taskId);

    /** The value of a step that has finished, or of the signal that ended a wait. */
    <T> Optional<T> stepValue(long taskId, String step, TypeOf<T> type);

    default <T> Optional<T> stepValue(long taskId, String step, Class<T> type) {
        return stepValue(taskId, step, TypeOf.of(type));
    }

    /** The result of a task that has succeeded, for as long as the task is {@linkplain Retention kept}. */
    <R> Optional<R> result(long taskId, ResultKind<?, R> kind);

    /**
     * Waits for a task to end, and returns its result. It holds no connection meanwhile, and all callers share one query, which
     * is repeated less often as they wait longer. A handler should {@linkplain Run#start start a child} instead.
     *
     * @throws NoResultException if the task has failed for good, was cancelled or does not exist
     * @throws TimeoutException if it has not ended in time. The task goes on.
     */
    <R> R awaitResult(long taskId, ResultKind<?, R> kind, Duration timeout)
            throws InterruptedException, TimeoutException;

    @Override
    TaskSelection tasks();

    /**
     * The state of the whole queue, and through {@link Overview#findings()} what is wrong with it. It reads no payload, and
     * estimates large counts so that it stays quick with millions of tasks.
     */
    Overview overview();

    /**
     * How many tasks ended in each of up to 1,000 steps of time, oldest first. It counts the history that is still
     * {@linkplain Retention kept}, at a cost that grows with the tasks in that time and with no others. The successes of
     * a kind that keeps no history come from its {@linkplain KindActivity activity} instead, with the same delay and limits.
     */
    List<Throughput> throughput(Instant from, Duration step, int steps);

    /** The latest 1,000 deaths of workers, newest first. */
    default List<Death> deaths() {
        return deaths(Long.MAX_VALUE, 1000);
    }

    /** The deaths with smaller ids, newest first, and {@value Death#KEPT} at most. */
    List<Death> deaths(long beforeId, int limit);

    /** The workers that have neither stopped nor been declared dead, oldest first. */
    List<WorkerStatus> workers();

    /** Every kind that a worker has ever handled, by name. */
    List<KindStatus> kinds();

    /** How the runs of a kind have ended within a window of up to {@link KindActivity#KEPT}, and how long they took. */
    KindActivity activity(String kind, Duration window);

    /**
     * Ends the trial or hold of a kind, as after deploying a fix. Its quarantined tasks stay quarantined.
     *
     * @return whether the kind was on trial or held
     */
    boolean releaseKind(String kind);

    /** Closes the workers started from this queue, then the connection pool if the queue made it. */
    @Override
    void close();
}
