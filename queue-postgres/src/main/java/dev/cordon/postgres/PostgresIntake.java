package dev.cordon.postgres;

import dev.cordon.EnqueuedBatch;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import java.sql.Connection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

record PostgresIntake(TaskWriter writer, Calls calls) implements Enqueuer {
    @Override
    public EnqueuedBatch enqueue(@Nullable NewBatch batch, List<NewTask> tasks) {
        Function<Connection, EnqueuedBatch> write = connection -> writer.write(connection, batch, tasks);
        return batch == null && TaskWriter.onlyInserts(tasks)
                ? calls.insert(write)
                : Deadlocks.retrying(() -> calls.borrow(write), () -> !calls.joining(Calls::keepsLocks));
    }
}
