package dev.cordon.testkit.simulation.check;

import dev.cordon.BatchStatus;
import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Checks that a batch ends after all of its tasks, with their counts, and opens again only for a retry. Each end brings exactly
 * one follow-up.
 */
final class BatchesAddUp extends Checker {
    private final Map<Long, TaskState> members = new HashMap<>();
    private final List<TaskRecord> newFollowUps = new ArrayList<>();
    private boolean ended;
    private boolean retried;

    BatchesAddUp(GroundTruth truth) {
        super(truth, "Batches add up");
    }

    @Override
    public void changed(Change change) {
        TaskRecord task = change.task();
        if (change.after() != null && change.after().batch().isPresent()) {
            members.put(task.id, change.after().state());
            retried |= change.comesBack();
        } else if (change.after() == null && change.before().endedAt().isEmpty()) {
            members.replace(task.id, TaskState.CANCELLED);
        }
        if (change.before() == null && task.job.equals(truth.followUp)) {
            newFollowUps.add(task);
        }
    }

    @Override
    public void afterChanges() {
        truth.system.store().batches().list(SimulatedJob.BATCH, 1).forEach(this::check);
        newFollowUps.clear();
        retried = false;
    }

    private void check(BatchStatus batch) {
        boolean endedBefore = ended;
        ended = batch.endedAt().isPresent();
        if (endedBefore) {
            boolean mustReopen = retried && batch.cancelledAt().isEmpty();
            require(ended != mustReopen, "The batch had ended, and is now %s. A task was retried: %s.", batch, retried);
        }
        boolean ends = ended && !endedBefore;
        int due = ends ? 1 : 0;
        require(newFollowUps.size() == due, "The batch gets the follow-ups %s, and should get %s.", newFollowUps, due);
        if (ends) {
            List<Long> counts = Stream.of(TaskState.SUCCEEDED, TaskState.FAILED, TaskState.CANCELLED)
                    .map(state -> (long) Collections.frequency(members.values(), state))
                    .toList();
            require(
                    batch.total() == members.size()
                            && batch.unfinished() == 0
                            && counts.equals(List.of(batch.succeeded(), batch.failed(), batch.cancelled())),
                    "The batch ends as %s, and its tasks are %s.",
                    batch,
                    members);
        }
    }

    @Override
    public void afterAllWork() {
        require(truth.followUp == null || ended, "The batch has not ended.");
    }
}
