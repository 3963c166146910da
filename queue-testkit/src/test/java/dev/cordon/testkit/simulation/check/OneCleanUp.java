package dev.cordon.testkit.simulation.check;

import dev.cordon.GivenUp;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.HandlerStore;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks that the call that gives a task up enqueues exactly one clean-up with the right cause, that nothing else does, and that
 * a task which is claimed after its deadline does not start.
 */
final class OneCleanUp extends Checker {
    private final Map<Long, GivenUp.Cause> givenUp = new HashMap<>();
    private final List<GivenUp> cleanUps = new ArrayList<>();
    private final Set<RunOf> claimedLate = new HashSet<>();
    private final HandlerStore handlers;

    private record RunOf(long task, GroundTruth.WorkerRecord worker) {}

    OneCleanUp(GroundTruth truth) {
        super(truth, "One clean-up");
        handlers = truth.system.store().openSession(Duration.ZERO).handlers();
    }

    @Override
    public void changed(Change change) {
        TaskRecord task = change.task();
        if (change.before() == null && change.after().kind().equals(SimulatedJob.CLEAN_UP)) {
            GivenUp cleanUp = handlers.givenUp(task.id).orElseThrow();
            cleanUps.add(cleanUp);
            task.givenUp = truth.tasks.get(cleanUp.taskId());
        }
        if (change.ends() && !task.replaced && task.job.kind().cleanUp().isPresent()) {
            if (change.after().state() == TaskState.CANCELLED) {
                givenUp.put(task.id, GivenUp.Cause.CANCELLED);
            } else if (change.after().state() == TaskState.FAILED) {
                givenUp.put(task.id, hasJustExpired(task) ? GivenUp.Cause.EXPIRED : GivenUp.Cause.FAILED);
            }
        }
        if (change.enters(TaskState.RUNNING)) {
            RunOf run = new RunOf(task.id, change.caller());
            claimedLate.remove(run);
            change.after().deadline().filter(truth.system.now()::isAfter).ifPresent(passed -> claimedLate.add(run));
        }
    }

    @Override
    public void afterChanges() {
        for (GivenUp cleanUp : cleanUps) {
            require(
                    givenUp.remove(cleanUp.taskId(), cleanUp.cause()),
                    "There is no cause for the clean-up of %s.",
                    cleanUp);
        }
        cleanUps.clear();
        require(givenUp.isEmpty(), "These tasks were given up with no clean-up: %s.", givenUp);
    }

    @Override
    public void starting(RunRecord run) {
        require(!claimedLate.contains(new RunOf(run.task.id, run.worker)), "%s starts after its deadline.", run.task);
    }

    private boolean hasJustExpired(TaskRecord task) {
        return truth.system.store().queries().history(task.id).stream()
                .anyMatch(event ->
                        event.type() == TaskEvent.Type.EXPIRED && event.at().equals(truth.system.now()));
    }
}
