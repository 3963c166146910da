package dev.cordon.testkit.memory;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.KeyOrder;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.testkit.memory.table.BatchRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

record MemoryEnqueuer(MemoryTables tables) implements Enqueuer {
    private List<Enqueued> enqueue(List<NewTask> tasks) {
        for (NewTask task : tasks) {
            BatchRow batch = tables.batches.get(task.batch());
            if (task.batch() != null && (batch == null || batch.endedAt != null || batch.cancelledAt != null)) {
                throw Enqueuer.closedBatchError(task.batch());
            }
        }
        tables.notifications++;
        return tasks.stream().map(this::put).toList();
    }

    @Override
    public EnqueuedBatch enqueue(@Nullable NewBatch batch, List<NewTask> tasks) {
        tasks.forEach(this::requireOrder);
        if (batch == null) {
            return new EnqueuedBatch(true, enqueue(tasks));
        }
        Stream.ofNullable(batch.followUp()).forEach(this::requireOrder);
        boolean created = tables.batches.putIfAbsent(batch.name(), new BatchRow(batch, tables.now())) == null;
        tables.version++;
        return new EnqueuedBatch(created, created ? enqueue(tasks) : List.of());
    }

    void requireOrder(NewTask task) {
        if (task.needsOrderCheck()
                && tables.kind(task.kind())
                        .map(kind -> kind.settings)
                        .filter(kind -> kind.limits().order() != KeyOrder.ANY
                                && (task.priority() != 0 || !task.queue().equals(kind.queue())))
                        .isPresent()) {
            throw Enqueuer.outOfOrderError(task.kind());
        }
    }

    /** Stores a task that has been checked. */
    Enqueued put(NewTask task) {
        TaskRow row = new TaskRow(tables.tasks.nextId(), tables.now(), task);
        Instant runAt = Objects.requireNonNullElse(task.runAt(), tables.now().plus(task.delay()));
        UniqueKey key = task.uniqueKey();
        BatchRow batch = tables.batches.get(task.batch());
        List<String> names = tables.names(task.kind(), task.aliases());
        List<TaskRow> lastOwners = key == null
                ? List.of()
                : tables.keys.lastOwners(names, key.value()).toList();
        TaskRow owner = key == null ? null : tables.keys.take(row, key, names).orElse(null);
        if (key != null && owner != null) {
            boolean releasesKey = owner.cancelled && !tables.keys.keepsAfterEnd(owner);
            if ((key.onDuplicate() == UniqueKey.OnDuplicate.KEEP && !releasesKey) || owner.phase == TaskPhase.ENDED) {
                return new Enqueued(owner.id, Enqueued.Outcome.TURNED_AWAY);
            }
            if (owner.phase != TaskPhase.RUNNING) {
                Instant time = key.onDuplicate() == UniqueKey.OnDuplicate.DEBOUNCE ? runAt : null;
                List<TaskRow> orphans = new ArrayList<>();
                tables.tasks.update(owner, () -> {
                    orphans.addAll(owner.rewrite(task));
                    reschedule(owner, task, time);
                });
                new MemoryTransitionWriter(tables).cancelTrees(orphans);
                share(owner, owner, batch);
                return new Enqueued(owner.id, Enqueued.Outcome.REPLACED);
            }
            tables.keys.transfer(owner, row, key);
            owner.replaced = true;
        }
        if (key != null && key.onDuplicate() != UniqueKey.OnDuplicate.KEEP) {
            lastOwners.stream()
                    .filter(last -> last.state(tables.now()) == TaskState.FAILED)
                    .forEach(last -> last.replaced = true);
        }
        if (key != null) {
            tables.replacements.add(row, owner, names, key.value());
        }
        tables.tasks.update(row, () -> readyOrDelay(row, runAt));
        join(row, batch);
        if (key != null && key.onDuplicate() != UniqueKey.OnDuplicate.KEEP) {
            tables.replacements.replacedBy(row).ifPresent(old -> share(old, row, batch));
        }
        return new Enqueued(row.id, Enqueued.Outcome.ADDED);
    }

    /** A replacement that is in no open batch joins that of the old payload, or else that of the new one. */
    private static void share(TaskRow old, TaskRow replacement, @Nullable BatchRow newBatch) {
        BatchRow oldBatch = old.openBatch().orElse(null);
        if (oldBatch == null && newBatch == null) {
            return;
        }
        // Only the first replacement of a run joins, or enqueues from outside could keep the batch open for ever.
        boolean joins = replacement.openBatch().isEmpty() && (replacement.equals(old) || !old.shared);
        replacement.shared = old.shared || !Objects.equals(oldBatch, newBatch);
        if (joins) {
            join(replacement, oldBatch == null ? newBatch : oldBatch);
        }
    }

    private static void join(TaskRow task, @Nullable BatchRow batch) {
        if (batch != null && batch.cancelledAt == null) {
            task.batch = batch;
            batch.total++;
        }
    }

    private void reschedule(TaskRow owner, NewTask task, @Nullable Instant runAt) {
        owner.deadline = TaskRow.deadlineOf(task, tables.now());
        if (owner.reason == Reason.WAIT && owner.steps.isEmpty()) {
            owner.runAt = Collections.min(List.of(owner.runAt, tables.now()));
            owner.reason = Reason.DELAY;
        }
        if (owner.phase == TaskPhase.READY) {
            readyOrDelay(owner, Objects.requireNonNullElse(runAt, owner.runAt));
        } else if (runAt != null && owner.reason != Reason.QUARANTINE) {
            owner.runAt = runAt;
            owner.reason = Reason.DELAY;
        } else if (runAt != null && runAt.isAfter(owner.runAt)) {
            owner.runAt = runAt;
        }
    }

    private void readyOrDelay(TaskRow task, Instant runAt) {
        boolean parked = tables.replacements.blocks(task);
        if (parked || runAt.isAfter(tables.now())) {
            task.waiting(runAt, Lane.BACKLOG, Reason.DELAY);
            task.parked = parked;
        } else {
            task.ready(runAt, tables.transaction());
        }
    }
}
