package dev.cordon.testkit.simulation.check;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.OperatorAction;
import dev.cordon.testkit.simulation.model.SimulatedJob;

/** Checks that a task stays until it succeeds, fails for good or is cancelled, and that this really happened. */
final class NothingIsLost extends Checker {
    NothingIsLost(GroundTruth truth) {
        super(truth, "Nothing is lost");
    }

    @Override
    public void changed(Change change) {
        TaskRecord task = change.task();
        require(change.after() != null || task.times(OperatorAction.DELETE) > 0, "%s is gone.", task);
        if (change.enters(TaskState.SUCCEEDED)) {
            require(
                    task.runs.stream().anyMatch(run -> run.succeeded),
                    "%s is marked as succeeded, and no run has.",
                    task);
        }
        if (change.enters(TaskState.CANCELLED)) {
            require(
                    task.times(OperatorAction.CANCEL) > 0
                            || isReplaced(task)
                            || isUnwanted(task)
                            || (task.givenUp != null && wasRetried(task.givenUp)),
                    "%s was cancelled by nobody.",
                    task);
        }
        if (change.enters(TaskState.FAILED)) {
            require(
                    task.job.behaviour() == SimulatedJob.Behaviour.REFUSED
                            || task.job.kind().isAtMostOnce()
                            || task.expired
                            || truth.system.store().queries().history(task.id).stream()
                                    .anyMatch(event -> event.type() == TaskEvent.Type.GAVE_UP),
                    "%s has failed for good with no cause.",
                    task);
        }
        if (change.comesBack()) {
            require(change.before().state() == TaskState.FAILED && wasRetried(task), "%s has come back.", task);
        }
    }

    /** Whether an ancestor was ended from outside, or has forgotten the step that started its child. */
    private static boolean isUnwanted(TaskRecord task) {
        TaskRecord parent = task.parent;
        return parent != null
                && (parent.times(OperatorAction.CANCEL) + parent.times(OperatorAction.DELETE) > 0
                        || parent.expired
                        || parent.replaced
                        || !parent.children.contains(task)
                        || isUnwanted(parent));
    }

    private static boolean wasRetried(TaskRecord task) {
        return task.times(OperatorAction.RETRY) + task.times(OperatorAction.RETRY_FROM) > 0;
    }

    private boolean isReplaced(TaskRecord task) {
        return truth.replacing.contains(task.job)
                && truth.tasks.values().stream().anyMatch(later -> later.job.equals(task.job) && later.id > task.id);
    }

    @Override
    public void starting(RunRecord run) {
        TaskRecord task = run.task;
        long begun = task.runs.stream().filter(earlier -> !earlier.snoozed).count();
        require(
                !task.job.kind().isAtMostOnce() || begun <= task.times(OperatorAction.RETRY),
                "%s runs a second time.",
                task);
    }

    @Override
    public void afterAllWork() {
        for (TaskRecord task : truth.tasks.values()) {
            require(
                    task.status == null || task.status.endedAt().isPresent(),
                    "%s has not ended: %s",
                    task,
                    task.status);
        }
    }
}
