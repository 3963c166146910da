package dev.cordon.spi;

import dev.cordon.BatchStatus;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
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

    /** Saves in the given transaction or, without one, at once. */
    boolean saveCheckpoint(long worker, RunId run, byte[] state, @Nullable Connection transaction);

    /** Like {@link SuccessStore#succeed}, but it leaves the kind's counters to {@link RunStore#checkTransactions}. */
    boolean complete(long worker, RunId run, Connection transaction);
}
