package dev.cordon.console.operations.query;

import dev.cordon.BatchStatus;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import java.util.List;
import java.util.Optional;

/** The first task that a stuck batch waits for, and why that task does not start. */
public record BatchObstacle(long taskId, List<WaitReason> reasons) {

    /** Empty if the batch is not stuck. */
    public static Optional<BatchObstacle> of(WorkQueue queue, BatchStatus batch) {
        if (!batch.stuck()) {
            return Optional.empty();
        }
        TaskSelection tasks = queue.tasks().inBatch(batch.name());
        TaskSelection waiting = batch.quarantined() > 0
                ? tasks.inState(TaskState.QUARANTINED)
                : tasks.inState(TaskState.READY, TaskState.DELAYED);
        Optional<Long> task = batch.endedAt().isPresent()
                ? batch.followUp().map(BatchStatus.FollowUp::id)
                : waiting.ids(1).stream().findFirst();
        return task.map(id -> new BatchObstacle(id, queue.whyWaiting(id)));
    }
}
