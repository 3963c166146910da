package dev.cordon;

import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A durable queue. A committed task runs at least once, and stays until it succeeds, fails for good or is cancelled.
 *
 * <p>Safe for use by many threads. Methods throw {@link StoreException} when the database fails.
 */
public interface WorkQueue extends Publisher, AutoCloseable {
    /**
     * Publishes in the caller's transaction, so that tasks and schedules commit or roll back with it. The connection is
     * never committed, closed or reconfigured.
     */
    Publisher within(Connection connection);

    /** Looks at, pauses, triggers and deletes schedules. */
    Schedules schedules();

    /** Looks at, cancels and deletes batches. */
    Batches batches();

    /** Pauses and resumes queues and kinds, on every worker. */
    Pauses pauses();

    /** Begins to describe a worker. */
    WorkerBuilder worker();

    Optional<TaskStatus> find(long taskId);

    /** The latest {@value TaskEvent#KEPT} things that went wrong with a task or were done to it, oldest first. */
    List<TaskEvent> history(long taskId);

    /** Selects every task, to be narrowed and then listed or changed. */
    TaskSelection tasks();

    /**
     * The state of the whole queue, and through {@link Overview#findings()} what is wrong with it. It reads no payload, and
     * estimates large counts so that it stays quick with millions of tasks.
     */
    Overview overview();

    /**
     * How many tasks ended in each of up to 1,000 steps of time, oldest first. It counts the history that is still
     * {@linkplain Retention kept}, at a cost that grows with the tasks in that time and with no others.
     */
    List<Throughput> throughput(Instant from, Duration step, int steps);

    /** The latest 1,000 deaths of workers, newest first. */
    List<Death> deaths();

    /** The workers that have neither stopped nor been declared dead, oldest first. */
    List<WorkerStatus> workers();

    /** Every kind that a worker has ever handled, by name. */
    List<KindStatus> kinds();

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
