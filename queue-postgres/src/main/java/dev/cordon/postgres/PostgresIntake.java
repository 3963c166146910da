package dev.cordon.postgres;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Intake;
import dev.cordon.spi.Move;
import dev.cordon.spi.NewBatch;
import dev.cordon.spi.NewSchedule;
import dev.cordon.spi.NewTask;
import dev.cordon.spi.ScheduleEntry;
import java.sql.Connection;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Writes on the caller's connection if there is one, and otherwise on one of the pool's. */
record PostgresIntake(
        TaskWriter writer,
        ScheduleWriter schedules,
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
    public boolean declare(
            NewSchedule declared, Function<ScheduleEntry, Optional<Instant>> next, Function<Entry, Move> replace) {
        Function<Handle, Boolean> write = handle -> schedules.write(handle, declared, next, replace);
        return callers == null ? database.transaction(write) : database.within(callers, write);
    }

    private <T> T use(Function<Connection, T> work) {
        return callers == null ? database.borrow(work) : work.apply(callers);
    }
}
