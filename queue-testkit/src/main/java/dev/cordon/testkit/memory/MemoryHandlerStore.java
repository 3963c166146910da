package dev.cordon.testkit.memory;

import dev.cordon.BatchStatus;
import dev.cordon.Children;
import dev.cordon.GivenUp;
import dev.cordon.StepStatus;
import dev.cordon.TaskState;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.step.StoredChild;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.RunId;
import dev.cordon.testkit.memory.table.BatchRow;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.StepRow;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.WorkerRow;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

record MemoryHandlerStore(MemoryTables tables) implements HandlerStore {
    @Override
    public Optional<byte[]> readCheckpoint(long taskId) {
        return tables.tasks.find(taskId).map(task -> task.checkpoint);
    }

    @Override
    public Optional<BatchStatus> batchOf(long taskId) {
        return new MemoryBatchStore(tables).of(taskId);
    }

    @Override
    public boolean saveCheckpoint(
            long worker, RunId run, byte[] state, Map<String, Long> counts, @Nullable Connection transaction) {
        Optional<TaskRow> owned = tables.owned(worker, run);

        owned.filter(task -> !Arrays.equals(task.checkpoint, state)).ifPresent(task -> {
            task.checkpoint = state;
            BatchRow.add(task, counts);
            task.checkpointChangedAt = tables.now();
        });
        return owned.isPresent();
    }

    @Override
    public void requireTransaction(Connection connection) {
        // This store ignores transactions.
    }

    @Override
    public List<StoredStep> readSteps(long taskId, @Nullable Connection transaction) {
        return tables.tasks.find(taskId).stream()
                .flatMap(task -> task.steps.stream())
                .filter(step -> !step.isResult())
                .map(step -> step.stored(tables.now()))
                .toList();
    }

    @Override
    public boolean saveStep(long worker, RunId run, NewStep step, @Nullable Connection transaction) {
        Optional<TaskRow> owned = tables.owned(worker, run);
        StepRow row = StepRow.of(step, StepStatus.Type.WORK, tables.now());
        owned.filter(task -> row.isResult() || !isDone(task, step.name())).ifPresent(task -> {
            tables.steps.put(task, row);
            BatchRow.add(task, row.isResult() ? Map.of() : step.counts());
        });
        return owned.isPresent();
    }

    @Override
    public void noteStep(long worker, RunId run, NewStep step) {
        saveStep(worker, run, step, null);
    }

    @Override
    public Optional<StoredStep> await(long worker, RunId run, NewWait wait) {
        return tables.owned(worker, run)
                .map(task -> tables.steps.await(task, wait).stored(tables.now()));
    }

    @Override
    public boolean startChildren(long worker, RunId run, String step, int number, List<NewTask> tasks) {
        Optional<TaskRow> owned = tables.owned(worker, run);
        owned.filter(parent -> !isDone(parent, step)).ifPresent(parent -> {
            List<TaskRow> started = new MemoryEnqueuer(tables)
                    .enqueue(null, tasks).tasks().stream()
                            .map(child -> tables.tasks.find(child.id()).orElseThrow())
                            .toList();
            started.forEach(child -> child.parent = parent);
            tables.enqueuedByTasks.addAll(started);
            tables.steps.put(
                    parent,
                    StepRow.of(
                            new NewStep(step, number, StepStatus.State.DONE, Duration.ZERO, null, Map.of()),
                            StepStatus.Type.CHILDREN,
                            tables.now()));
            Map<String, List<TaskRow>> children = new HashMap<>(parent.children);
            children.put(step, started);
            parent.children = children;
        });
        return owned.isPresent();
    }

    @Override
    public List<StoredChild> children(long taskId, String step) {
        List<StoredChild> children = new ArrayList<>();
        long bytes = 0;
        for (TaskRow child : tables.tasks.find(taskId).stream()
                .flatMap(task -> task.childrenOf(step))
                .toList()) {
            byte[] result = child.step(StoredStep.RESULT)
                    .filter(unused -> child.hasSucceeded())
                    .map(StepRow::value)
                    .orElse(null);
            bytes += result == null ? 0 : result.length;
            children.add(new StoredChild(
                    child.id,
                    child.kind,
                    child.deleted && !child.hasSucceeded() ? TaskState.CANCELLED : child.state(tables.now()),
                    result != null,
                    bytes <= Children.MAX_RESULT_BYTES ? result : null));
        }
        return children;
    }

    @Override
    public Optional<GivenUp> givenUp(long taskId) {
        return tables.tasks.find(taskId).map(task -> task.cleansUpAfter);
    }

    private static boolean isDone(TaskRow task, String step) {
        return task.step(step).filter(StepRow::isDone).isPresent();
    }

    @Override
    public boolean complete(long worker, RunId run, Connection transaction) {
        Optional<TaskRow> owned = tables.owned(worker, run);
        owned.ifPresent(task -> {
            Objects.requireNonNull(tables.workers.get(worker))
                    .completed
                    .put(task.id, new WorkerRow.Completed(tables.stored(task), task.claimedAt, task.alone));
            new MemoryTransitionWriter(tables).succeed(task);
        });
        return owned.isPresent();
    }
}
