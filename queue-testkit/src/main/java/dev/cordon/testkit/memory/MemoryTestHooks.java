package dev.cordon.testkit.memory;

import dev.cordon.HeldKey;
import dev.cordon.spi.task.Lane;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.UndoLog;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

record MemoryTestHooks(MemoryTables tables) implements StoreTestHooks {
    @Override
    public long version() {
        return tables.version;
    }

    @Override
    public Set<Long> takeChanged() {
        Set<Long> changed = new TreeSet<>(tables.changed);
        tables.changed.clear();
        return changed;
    }

    @Override
    public Optional<Instant> nextDue() {
        return Stream.of(
                        tables.tasks.nextWaiting(Set.of(Lane.values()), tables.now()).stream(),
                        tables.tasks.nextDeadline(tables.now()).stream(),
                        tables.keyHolds.endingAfter(tables.now()).map(HeldKey::until),
                        tables.schedules.values().stream().flatMap(schedule -> schedule.dueAt().stream()),
                        tables.kinds.values().stream().flatMap(kind -> Stream.ofNullable(kind.heldUntil)))
                .flatMap(times -> times)
                .filter(tables.now()::isBefore)
                .min(Comparator.naturalOrder());
    }

    @Override
    public List<TaskOfTask> takeEnqueuedByTasks() {
        List<TaskOfTask> taken = tables.enqueuedByTasks.stream()
                .map(task -> new TaskOfTask(task.id, task.kind, task.payload))
                .toList();
        tables.enqueuedByTasks.clear();
        return taken;
    }

    @Override
    public int workers() {
        return tables.workers.size();
    }

    @Override
    public Optional<byte[]> payload(long taskId) {
        return tables.tasks.find(taskId).map(task -> task.payload);
    }

    @Override
    public void leaveBatch(long taskId) {
        tables.tasks.find(taskId).filter(task -> task.phase != TaskPhase.ENDED).ifPresent(task -> {
            if (task.batch != null) {
                task.batch.total--;
                task.batch = null;
            }
        });
    }

    @Override
    public void rollBackStep(long taskId, String step) {
        tables.tasks.find(taskId).ifPresent(task -> tables.steps.rollBack(task, step));
    }

    @Override
    public void beginUndo() {
        tables.undo = new UndoLog(tables);
    }

    @Override
    public Runnable endUndo() {
        UndoLog undo = Objects.requireNonNull(tables.undo);
        tables.undo = null;
        return tables.atomic(Runnable.class, undo.finish());
    }

    @Override
    public void restart() {
        tables.locks.clear();
        tables.upSince = tables.now();
        tables.version++;
    }
}
