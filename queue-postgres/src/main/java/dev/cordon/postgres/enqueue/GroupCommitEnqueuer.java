package dev.cordon.postgres.enqueue;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.postgres.connection.GroupCommit;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets enqueues of one task, in no batch, share a {@link GroupCommit}. If an open transaction has the key of one of them,
 * the shared statement gives up, and only that task's caller goes on to wait.
 */
public final class GroupCommitEnqueuer implements Enqueuer {
    private final PostgresEnqueuer enqueuer;
    private final GroupCommit<NewTask, Enqueued> commits;

    public GroupCommitEnqueuer(TaskWriter writer, PooledExecutor pooled) {
        this.enqueuer = new PostgresEnqueuer(writer, pooled);
        this.commits = new GroupCommit<>(pooled, task -> task.payload().length, this::writeTogether);
    }

    @Override
    public EnqueuedBatch enqueue(@Nullable NewBatch batch, List<NewTask> tasks) {
        if (batch != null || tasks.size() != 1 || tasks.get(0).batch() != null) {
            return enqueuer.enqueue(batch, tasks);
        }
        Enqueued result = commits.write(
                tasks.get(0), () -> enqueuer.enqueue(null, tasks).tasks().get(0));
        return new EnqueuedBatch(true, List.of(result));
    }

    private List<Optional<Enqueued>> writeTogether(List<NewTask> tasks) {
        try {
            return enqueuer.enqueueWithoutWaiting(tasks).tasks().stream()
                    .map(Optional::of)
                    .toList();
        } catch (IllegalArgumentException oneIsOutOfOrder) {
            return tasks.stream().map(task -> Optional.<Enqueued>empty()).toList();
        }
    }
}
