package dev.cordon.spi;

import dev.cordon.BatchStatus;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a handler reads and writes from its own thread, on none of its worker's connections. A write returns false if the
 * worker is dead or the run does not hold its task, and then spoils any transaction that it was made in.
 */
public interface HandlerStore {
    Optional<byte[]> readCheckpoint(long taskId);

    /** The batch that a task belongs to or follows up. */
    Optional<BatchStatus> batchOf(long taskId);

    /** Saves in the given transaction or, without one, at once. */
    boolean saveCheckpoint(long worker, RunId run, byte[] state, @Nullable Connection transaction);

    /** Like {@link SuccessStore#succeed}, but it leaves the kind's counters to {@link RunStore#checkTransaction}. */
    boolean complete(long worker, RunId run, Connection transaction);
}
