package dev.cordon.postgres.enqueue;

import dev.cordon.EnqueuedBatch;
import dev.cordon.postgres.connection.Deadlocks;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import java.sql.Connection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores tasks on the given executor, and retries after a deadlock unless that was in the caller's transaction. */
public record PostgresEnqueuer(TaskWriter writer, SqlExecutor executor) implements Enqueuer {
    @Override
    public EnqueuedBatch enqueue(@Nullable NewBatch batch, List<NewTask> tasks) {
        return Deadlocks.retrying(
                () -> write(batch, tasks, true), () -> !executor.joining(SqlExecutor::isCallersTransaction));
    }

    /** Fails soon if another transaction has locked one of the keys. */
    EnqueuedBatch enqueueWithoutWaiting(List<NewTask> tasks) {
        return write(null, tasks, false);
    }

    private EnqueuedBatch write(@Nullable NewBatch batch, List<NewTask> tasks, boolean mayWait) {
        Function<Connection, EnqueuedBatch> write = connection -> writer.write(connection, batch, tasks, mayWait);
        return batch == null && TaskWriter.onlyInserts(tasks) ? executor.insert(write) : executor.withConnection(write);
    }
}
