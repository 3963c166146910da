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

record PostgresIntake(TaskWriter writer, Declarations declarations, ScheduleLeases leases, Calls calls)
        implements Intake {
    @Override
    public List<Enqueued> enqueue(List<NewTask> tasks) {
        Function<Connection, List<Enqueued>> write = connection -> writer.write(connection, tasks);
        return TaskWriter.onlyInserts(tasks) ? calls.insert(write) : writeWithLocks(write);
    }

    @Override
    public EnqueuedBatch enqueue(NewBatch batch, List<NewTask> tasks) {
        return writeWithLocks(connection -> writer.write(connection, batch, tasks));
    }

    @Override
    public boolean declare(NewSchedule declared) {
        return declared.whileOpen() ? leases.declare(declared) : calls.joining(joined -> declare(joined, declared));
    }

    private <T> T writeWithLocks(Function<Connection, T> write) {
        return Deadlocks.retrying(() -> calls.borrow(write), () -> !calls.joining(Calls::keepsLocks));
    }

    private boolean declare(Calls calls, NewSchedule declared) {
        if (calls.keepsLocks()) {
            return calls.borrow(connection -> declarations.add(connection, declared));
        }
        return calls.transaction(handle -> declarations.declare(handle, declared));
    }
}
