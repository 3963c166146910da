package dev.cordon.testkit.simulation.check;

import dev.cordon.StepStatus;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Checks that a task stops waiting in the very call that gives it its signal or ends its children. So neither a timeout nor the
 * daily second look at children can hide a wait that was not ended.
 */
final class WaitsEnd extends Checker {
    /** Longer than any backoff or postponement in the simulation. */
    private static final Duration LONG_DELAY = Duration.ofMinutes(10);

    private final Map<TaskRecord, StepStatus> waiting = new LinkedHashMap<>();

    WaitsEnd(GroundTruth truth) {
        super(truth, "Waits end");
    }

    @Override
    public void changed(Change change) {
        TaskStatus status = change.after();
        waiting.remove(change.task());
        if (status != null
                && status.state() == TaskState.DELAYED
                && (status.waitingFor().isPresent()
                        || status.runAt().isAfter(truth.system.now().plus(LONG_DELAY)))) {
            truth.system.store().queries().steps(status.id()).stream()
                    .filter(step -> step.state() == StepStatus.State.WAITING)
                    .forEach(step -> waiting.put(change.task(), step));
        }
    }

    @Override
    public void afterChanges() {
        waiting.forEach((task, wait) -> require(!isOver(task, wait), "%s still waits at %s.", task, wait.name()));
    }

    /** A pipeline has one wait for any child. If that child is retried, the wait begins again for that child alone. */
    private static boolean isOver(TaskRecord task, StepStatus wait) {
        return switch (wait.type()) {
            case SIGNAL -> task.signalFor(wait).isPresent();
            case ALL_CHILDREN -> task.children.stream().noneMatch(TaskRecord::isUnfinished);
            case ANY_CHILD ->
                task.finishedSteps.containsKey(wait.name())
                        ? task.children.stream().noneMatch(TaskRecord::isUnfinished)
                        : !task.children.stream().allMatch(TaskRecord::isUnfinished);
            case WORK, SLEEP, CHILDREN -> false;
        };
    }
}
