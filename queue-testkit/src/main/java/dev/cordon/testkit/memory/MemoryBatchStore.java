package dev.cordon.testkit.memory;

import dev.cordon.BatchStatus;
import dev.cordon.SearchResult;
import dev.cordon.TaskState;
import dev.cordon.spi.BatchStore;
import dev.cordon.spi.task.NewTask;
import dev.cordon.testkit.memory.table.BatchRow;
import dev.cordon.testkit.memory.table.FlowOrder;
import dev.cordon.testkit.memory.table.MemoryTables;
import dev.cordon.testkit.memory.table.TaskPhase;
import dev.cordon.testkit.memory.table.TaskRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

record MemoryBatchStore(MemoryTables tables) implements BatchStore {
    private Optional<BatchStatus> find(String name) {
        return Optional.ofNullable(tables.batches.get(name)).map(this::status);
    }

    @Override
    public List<BatchStatus> list(@Nullable String name, int limit) {
        if (name != null) {
            return find(name).stream().toList();
        }
        List<BatchRow> all = new ArrayList<>(tables.batches.values());
        Collections.reverse(all);
        return all.stream().limit(limit).map(this::status).toList();
    }

    @Override
    public SearchResult<BatchStatus> search(String text, long skip, int limit) {
        Predicate<String> hasText = Pattern.compile(text, Pattern.LITERAL | Pattern.CASE_INSENSITIVE)
                .asPredicate();
        List<BatchStatus> matches = list(null, Integer.MAX_VALUE).stream()
                .filter(batch -> hasText.test(batch.name()))
                .toList();
        return SearchResult.of(matches, skip, limit);
    }

    @Override
    public boolean markCancelled(String name) {
        BatchRow batch = tables.batches.get(name);
        if (batch == null || batch.endedAt != null) {
            return false;
        }
        batch.cancelledAt = Objects.requireNonNullElse(batch.cancelledAt, tables.now());
        return true;
    }

    @Override
    public boolean delete(String name) {
        BatchRow batch = tables.batches.remove(name);
        if (batch != null) {
            batch.deleted = true;
        }
        return batch != null;
    }

    @Override
    public int endFinished() {
        List<BatchRow> finished =
                tables.batches.values().stream().filter(BatchRow::isReadyToEnd).toList();
        for (BatchRow batch : finished) {
            batch.endedAt = tables.now();
            tables.version++;
            NewTask followUp = batch.settings.followUp();
            if (followUp != null) {
                batch.followUp = new MemoryEnqueuer(tables).put(followUp).id();
                tables.tasks.find(batch.followUp).orElseThrow().followsUp = batch;
                tables.notifications++;
            }
        }
        return finished.size();
    }

    Optional<BatchStatus> of(long taskId) {
        return tables.tasks
                .find(taskId)
                .flatMap(TaskRow::batchName)
                .flatMap(this::find)
                .or(() -> tables.tasks
                        .find(taskId)
                        .map(task -> task.followsUp)
                        .filter(batch -> !batch.deleted)
                        .map(this::status));
    }

    void deleteExpired() {
        tables.batches.values().stream()
                .filter(batch -> batch.endedAt != null
                        && batch.endedAt.plus(batch.settings.retention()).isBefore(tables.now()))
                .filter(batch -> tables.tasks
                        .find(batch.followUp)
                        .filter(task -> task.phase != TaskPhase.ENDED || task.endState == TaskState.FAILED)
                        .isEmpty())
                .toList()
                .forEach(batch -> delete(batch.settings.name()));
    }

    private boolean isBehindStuckTask(TaskRow task) {
        return task.phase == TaskPhase.READY
                && tables.kind(task.kind)
                        .map(kind -> kind.settings)
                        .filter(kind ->
                                kind.queue().equals(task.queue) && new FlowOrder(tables, kind).isBehindStuck(task))
                        .isPresent();
    }

    private boolean isStuck(BatchRow batch) {
        if (batch.endedAt != null) {
            return tables.tasks
                    .find(batch.followUp)
                    .filter(this::isBehindStuckTask)
                    .isPresent();
        }
        return !batch.isReadyToEnd()
                && tables.tasks
                        .all()
                        .filter(task -> batch.equals(task.batch) && task.phase != TaskPhase.ENDED)
                        .allMatch(task -> task.state(tables.now()) == TaskState.QUARANTINED || isBehindStuckTask(task));
    }

    private BatchStatus status(BatchRow batch) {
        return new BatchStatus(
                batch.settings.name(),
                batch.createdAt,
                Optional.ofNullable(batch.cancelledAt),
                Optional.ofNullable(batch.endedAt),
                batch.total,
                batch.count(TaskState.SUCCEEDED),
                batch.count(TaskState.FAILED),
                batch.count(TaskState.CANCELLED),
                tables.tasks
                        .possibleBlockers()
                        .filter(task -> batch.equals(task.batch)
                                && batch.endedAt == null
                                && task.state(tables.now()) == TaskState.QUARANTINED)
                        .count(),
                isStuck(batch),
                tables.tasks
                        .find(batch.followUp)
                        .map(task ->
                                new BatchStatus.FollowUp(task.id, task.queue, task.kind, task.state(tables.now()))),
                batch.counts);
    }
}
