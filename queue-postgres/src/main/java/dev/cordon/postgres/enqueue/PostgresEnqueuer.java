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
        Function<Connection, EnqueuedBatch> write = connection -> writer.write(connection, batch, tasks);
        return batch == null && TaskWriter.onlyInserts(tasks)
                ? executor.insert(write)
                : Deadlocks.retrying(
                        () -> executor.withConnection(write),
                        () -> !executor.joining(SqlExecutor::isCallersTransaction));
    }
}
