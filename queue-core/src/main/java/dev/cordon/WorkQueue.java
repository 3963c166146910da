package dev.cordon;

import java.sql.Connection;
import java.util.List;
import java.util.Optional;

/**
 * A durable queue. A committed task runs at least once, and stays until it succeeds, fails for good or is deleted.
 *
 * <p>Safe for use by many threads. Methods throw {@link StoreException} when the database fails.
 */
public interface WorkQueue extends Publisher, AutoCloseable {
    /**
     * Enqueues in the caller's transaction, so that the tasks commit or roll back with it. The connection is never
     * committed, closed or reconfigured.
     */
    Publisher within(Connection connection);

    /** Begins to describe a worker. */
    WorkerBuilder worker();

    Optional<TaskStatus> find(long taskId);

    /** The latest {@value TaskEvent#KEPT} things that went wrong with a task or were done to it, oldest first. */
    List<TaskEvent> history(long taskId);

    /** Selects every task, to be narrowed and then listed or changed. */
    TaskSelection tasks();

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
