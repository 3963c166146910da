package dev.cordon.testkit.simulation.check;

import dev.cordon.BatchStatus;
import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks that a batch ends after all of its tasks, with their counts, and has exactly one follow-up. */
final class BatchesAddUp extends Checker {
    private final Map<Long, TaskState> members = new HashMap<>();
    private int followUps;

    BatchesAddUp(GroundTruth truth) {
        super(truth, "Batches add up");
    }

    @Override
    public void changed(Change change) {
        TaskRecord task = change.task();
        if (change.after() != null && change.after().batch().isPresent()) {
            members.put(task.id, change.after().state());
        } else if (change.after() == null && change.before().endedAt().isEmpty()) {
            members.replace(task.id, TaskState.CANCELLED);
        }
        if (change.before() == null && task.job.equals(truth.followUp)) {
            BatchStatus batch =
                    truth.system.store().batches().list(SimulatedJob.BATCH, 1).get(0);
            List<Long> ended = Stream.of(TaskState.SUCCEEDED, TaskState.FAILED, TaskState.CANCELLED)
                    .map(state -> (long) Collections.frequency(members.values(), state))
                    .toList();
            require(++followUps == 1, "%s is a second follow-up.", task);
            require(
                    batch.total() == members.size()
                            && batch.unfinished() == 0
                            && ended.equals(List.of(batch.succeeded(), batch.failed(), batch.cancelled())),
                    "The batch ends as %s, and its tasks are %s.",
                    batch,
                    members);
        }
    }

    @Override
    public void afterAllWork() {
        require(truth.followUp == null || followUps == 1, "The batch has had no follow-up.");
    }
}
