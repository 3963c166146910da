package dev.cordon.testkit.simulation.check;

import dev.cordon.KeyOrder;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import java.util.HashSet;
import java.util.Set;

/** Checks that a task of an ordered kind is first claimed only when no earlier task of its key blocks it. */
final class InOrder extends Checker {
    private final Set<Long> claimed = new HashSet<>();

    InOrder(GroundTruth truth) {
        super(truth, "In order");
    }

    @Override
    public void changed(Change change) {
        TaskRecord task = change.task();
        KeyOrder order = task.job.kind().limits().order();
        if (order == KeyOrder.ANY || !change.enters(TaskState.RUNNING) || !claimed.add(task.id)) {
            return;
        }
        Set<TaskState> passable = order == KeyOrder.STRICT
                ? Set.of(TaskState.SUCCEEDED, TaskState.CANCELLED)
                : Set.of(TaskState.SUCCEEDED, TaskState.CANCELLED, TaskState.FAILED, TaskState.QUARANTINED);
        TaskFilter earlier = TaskFilter.ALL
                .withKind(task.status.kind())
                .withFlowKey(task.status.flowKey().orElseThrow())
                .before(task.id);
        for (TaskStatus other : truth.system.store().queries().list(earlier, TaskSelection.Order.OLDEST, 1000)) {
            require(
                    passable.contains(other.state()),
                    "%s passes task %s, which is %s.",
                    task,
                    other.id(),
                    other.state());
        }
    }
}
