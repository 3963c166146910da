package dev.cordon.testkit.simulation;

import dev.cordon.KeyOrder;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.testkit.simulation.Facts.Subject;
import java.util.HashSet;
import java.util.Set;

/** A task of an ordered kind is first claimed only when every earlier one of its key is out of the way. */
final class InOrder extends Checker {
    private final Set<Long> claimed = new HashSet<>();

    InOrder(Facts facts) {
        super(facts, "In order");
    }

    @Override
    void changed(Change change) {
        Subject task = change.task();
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
        for (TaskStatus other : facts.stage.store().queries().list(earlier, TaskSelection.Order.OLDEST, 1000)) {
            require(
                    passable.contains(other.state()),
                    "%s passes task %s, which is %s.",
                    task,
                    other.id(),
                    other.state());
        }
    }
}
