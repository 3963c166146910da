package dev.cordon.testkit.memory;

import dev.cordon.BatchStatus;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.task.RunId;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.MemoryTransitionWriter;
import dev.cordon.testkit.memory.table.TaskRow;
import dev.cordon.testkit.memory.table.WorkerRow;
import java.sql.Connection;
import java.util.Arrays;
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
    public boolean saveCheckpoint(long worker, RunId run, byte[] state, @Nullable Connection transaction) {
        Optional<TaskRow> owned = tables.owned(worker, run);
        owned.filter(task -> !Arrays.equals(task.checkpoint, state)).ifPresent(task -> {
            task.checkpoint = state;
            task.checkpointChangedAt = tables.now();
        });
        return owned.isPresent();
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
