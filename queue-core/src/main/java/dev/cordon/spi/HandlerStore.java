package dev.cordon.spi;

import dev.cordon.BatchStatus;
import dev.cordon.GivenUp;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.step.StoredChild;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes for a handler, on the handler's thread and on none of its worker's connections. A write returns
 * false if the worker is dead or the run does not own its task. A transaction in which that happens can only be rolled
 * back.
 */
public interface HandlerStore {
    Optional<byte[]> readCheckpoint(long taskId);

    /** The batch that a task belongs to or follows up. */
    Optional<BatchStatus> batchOf(long taskId);

    /** Saves in the given transaction or, without one, at once. If the state differs, the counts are added to the task's batch. */
    boolean saveCheckpoint(
            long worker, RunId run, byte[] state, Map<String, Long> counts, @Nullable Connection transaction);

    /** Refuses a connection on which a step's work would not commit together with the step. */
    void requireTransaction(Connection connection);

    /** Reads in the given transaction, if any. It leaves the result out. */
    List<StoredStep> readSteps(long taskId, @Nullable Connection transaction);

    /** Saves in the given transaction or, without one, at once. */
    boolean saveStep(long worker, RunId run, NewStep step, @Nullable Connection transaction);

    /** Saves a step that is not done, in no caller's transaction. It gives up if it would have to wait for a lock. */
    void noteStep(long worker, RunId run, NewStep step);

    /**
     * Ends a wait if it is over, taking its signal, and otherwise stores it as the one thing that the task waits for. A wait that
     * is done stays so, unless a child that ended it is unfinished again.
     *
     * @return the step as it is then, or nothing if the write was refused
     */
    Optional<StoredStep> await(long worker, RunId run, NewWait wait);

    /** Stores a step that is done and enqueues its children, in one transaction. It does nothing if that step is done already. */
    boolean startChildren(long worker, RunId run, String step, int number, List<NewTask> tasks);

    /** The children that a step has started, by id. */
    List<StoredChild> children(long taskId, String step);

    /** The task that a clean-up task is for. */
    Optional<GivenUp> givenUp(long taskId);

    /** Like {@link SuccessStore#succeed}, but it leaves the kind's counters to {@link RunStore#checkTransactions}. */
    boolean complete(long worker, RunId run, Connection transaction);
}
