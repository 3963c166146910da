package dev.cordon.testkit.memory;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.UniqueKey;
import dev.cordon.spi.Intake;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move.Reason;
import dev.cordon.spi.NewBatch;
import dev.cordon.spi.NewSchedule;
import dev.cordon.spi.NewTask;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

record MemoryIntake(Tables tables) implements Intake {
    @Override
    public List<Enqueued> enqueue(List<NewTask> tasks) {
        for (NewTask task : tasks) {
            BatchRow batch = tables.batches.get(task.batch());
            if (task.batch() != null && (batch == null || batch.endedAt != null || batch.cancelledAt != null)) {
                throw Intake.closed(task.batch());
            }
        }
        tables.hints++;
        return tasks.stream().map(this::put).toList();
    }

    @Override
    public EnqueuedBatch enqueue(NewBatch batch, List<NewTask> tasks) {
        boolean created = tables.batches.putIfAbsent(batch.name(), new BatchRow(batch, tables.now())) == null;
        tables.version++;
        return new EnqueuedBatch(created, created ? enqueue(tasks) : List.of());
    }

    @Override
    public boolean declare(NewSchedule declared) {
        return new MemoryTimetable(tables).declare(declared);
    }

    private Enqueued put(NewTask task) {
        TaskRow row = new TaskRow(tables.tasks.nextId(), tables.now(), task);
        Instant runAt = Objects.requireNonNullElse(task.runAt(), tables.now().plus(task.delay()));
        UniqueKey key = task.uniqueKey();
        TaskRow holder =
                key == null ? null : tables.keys.take(row, key, task.aliases()).orElse(null);
        if (key != null && holder != null) {
            if (key.onDuplicate() == UniqueKey.OnDuplicate.KEEP || holder.place == Place.ENDED) {
                return new Enqueued(holder.id, Enqueued.Outcome.TURNED_AWAY);
            }
            if (holder.place != Place.RUNNING) {
                Instant time = key.onDuplicate() == UniqueKey.OnDuplicate.DEBOUNCE ? runAt : null;
                tables.tasks.move(holder, () -> replace(holder, task, time));
                return new Enqueued(holder.id, Enqueued.Outcome.REPLACED);
            }
            tables.keys.pass(holder, row, key);
        }
        tables.tasks.move(row, () -> place(row, runAt));
        row.batch = tables.batches.get(task.batch());
        if (row.batch != null) {
            row.batch.total++;
        }
        return new Enqueued(row.id, Enqueued.Outcome.ADDED);
    }

    private void replace(TaskRow holder, NewTask task, @Nullable Instant runAt) {
        holder.rewrite(task);
        if (holder.place == Place.READY) {
            place(holder, Objects.requireNonNullElse(runAt, holder.runAt));
        } else if (runAt != null && holder.reason != Reason.QUARANTINE) {
            holder.runAt = runAt;
            holder.reason = Reason.DELAY;
        } else if (runAt != null && runAt.isAfter(holder.runAt)) {
            holder.runAt = runAt;
        }
    }

    private void place(TaskRow task, Instant runAt) {
        if (runAt.isAfter(tables.now())) {
            task.waiting(runAt, Lane.BACKLOG, Reason.DELAY);
        } else {
            task.ready(runAt, tables.transaction());
        }
    }
}
