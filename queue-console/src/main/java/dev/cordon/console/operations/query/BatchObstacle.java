package dev.cordon.console.operations.query;

import dev.cordon.BatchStatus;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A task that a stuck batch waits for, and why it does not start. A blocked task is preferred to one that only waits its turn. */
public record BatchObstacle(long taskId, List<WaitReason> reasons) {

    private static final int CHECKED = 20;

    /** Empty if the batch is not stuck. */
    public static Optional<BatchObstacle> of(WorkQueue queue, BatchStatus batch) {
        if (!batch.stuck()) {
            return Optional.empty();
        }
        TaskSelection tasks = queue.tasks().inBatch(batch.name());
        TaskSelection waiting = batch.quarantined() > 0
                ? tasks.inState(TaskState.QUARANTINED)
                : tasks.inState(TaskState.READY, TaskState.DELAYED);
        List<Long> ids = batch.endedAt().isPresent()
                ? batch.followUp().map(BatchStatus.FollowUp::id).stream().toList()
                : waiting.ids(CHECKED);
        Map<Long, List<WaitReason>> reasons = queue.whyWaiting(ids);
        return ids.stream()
                .map(id -> new BatchObstacle(id, reasons.getOrDefault(id, List.of())))
                .max(Comparator.comparing(BatchObstacle::isBlocked));
    }

    private boolean isBlocked() {
        return reasons.stream().anyMatch(reason -> switch (reason.type()) {
            case BACKLOG, DELAY, SNOOZE, RETRY, SLEEP, RUNNING_LIMIT, RATE_LIMIT -> false;
            default -> true;
        });
    }
}
