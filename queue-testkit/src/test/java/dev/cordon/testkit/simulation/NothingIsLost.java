package dev.cordon.testkit.simulation;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.Facts.Subject;
import dev.cordon.testkit.simulation.Facts.Turn;
import dev.cordon.testkit.simulation.Operator.Action;

/** A task stays until it succeeds, fails for good or is cancelled, and each of those has really happened. */
final class NothingIsLost extends Checker {
    NothingIsLost(Facts facts) {
        super(facts, "Nothing is lost");
    }

    @Override
    void changed(Change change) {
        Subject task = change.task();
        require(change.after() != null || task.times(Action.DELETE) > 0, "%s is gone.", task);
        if (change.enters(TaskState.SUCCEEDED)) {
            require(
                    task.runs.stream().anyMatch(run -> run.succeeded),
                    "%s is marked as succeeded, and no run has.",
                    task);
        }
        if (change.enters(TaskState.CANCELLED)) {
            require(task.times(Action.CANCEL) > 0, "%s was cancelled by nobody.", task);
        }
        if (change.enters(TaskState.FAILED)) {
            require(
                    task.job.nature() == Job.Nature.REFUSED
                            || task.job.kind().isAtMostOnce()
                            || facts.stage.store().queries().history(task.id).stream()
                                    .anyMatch(event -> event.type() == TaskEvent.Type.GAVE_UP),
                    "%s has failed for good with no cause.",
                    task);
        }
        if (change.isUpdate()
                && change.before().endedAt().isPresent()
                && change.after().endedAt().isEmpty()) {
            require(
                    change.before().state() == TaskState.FAILED && task.times(Action.RETRY) > 0,
                    "%s has come back.",
                    task);
        }
    }

    @Override
    void starting(Turn run) {
        Subject task = run.task;
        int begun = task.runs.size() - (task.job.nature() == Job.Nature.SNOOZING ? 1 : 0);
        require(!task.job.kind().isAtMostOnce() || begun <= task.times(Action.RETRY), "%s runs a second time.", task);
    }

    @Override
    void atRest() {
        for (Subject task : facts.tasks.values()) {
            require(
                    task.status == null || task.status.endedAt().isPresent(),
                    "%s has not ended: %s",
                    task,
                    task.status);
        }
    }
}
