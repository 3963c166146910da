package dev.cordon.postgres;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.spi.Intake;
import dev.cordon.spi.NewBatch;
import dev.cordon.spi.NewSchedule;
import dev.cordon.spi.NewTask;
import java.sql.Connection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes on the caller's connection if there is one, and otherwise on one of the pool's. */
record PostgresIntake(
        TaskWriter writer,
        Declarations declarations,
        Database database,
        @Nullable Connection callers) implements Intake {
    @Override
    public List<Enqueued> enqueue(List<NewTask> tasks) {
        return use(connection -> writer.write(connection, tasks));
    }

    @Override
    public EnqueuedBatch enqueue(NewBatch batch, List<NewTask> tasks) {
        return use(connection -> writer.write(connection, batch, tasks));
    }

    @Override
    public boolean declare(NewSchedule declared) {
        if (callers != null) {
            return declarations.add(callers, declared);
        }
        return database.transaction(handle -> {
            boolean added = declarations.add(handle.getConnection(), declared);
            boolean adopted = declarations.adopt(handle, declared.name());
            return added && adopted;
        });
    }

    private <T> T use(Function<Connection, T> work) {
        return callers == null ? database.borrow(work) : work.apply(callers);
    }
}
