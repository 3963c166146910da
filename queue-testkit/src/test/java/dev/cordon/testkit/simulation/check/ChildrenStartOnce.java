package dev.cordon.testkit.simulation.check;

import dev.cordon.Child;
import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import java.util.ArrayList;
import java.util.List;

/** Checks that a step starts its children once, that their parent sees their real outcomes, and that they end with it. */
final class ChildrenStartOnce extends Checker {
    private final List<TaskRecord> cancelled = new ArrayList<>();

    ChildrenStartOnce(GroundTruth truth) {
        super(truth, "Children start once");
    }

    @Override
    public void changed(Change change) {
        TaskRecord parent = change.task().parent;
        if (change.before() == null && parent != null) {
            require(
                    parent.children.size() <= parent.job.parts(),
                    "%s is one child too many for %s.",
                    change.task(),
                    parent);
        }
        if (change.enters(TaskState.CANCELLED)
                || (change.after() == null && change.before().endedAt().isEmpty())) {
            cancelled.addAll(change.task().children);
        }
    }

    /** A child that runs is only told to stop. */
    @Override
    public void afterChanges() {
        for (TaskRecord child : cancelled) {
            require(
                    !child.isUnfinished() || child.status.state() == TaskState.RUNNING,
                    "%s goes on without its parent.",
                    child);
        }
        cancelled.clear();
    }

    @Override
    public void awaited(RunRecord run, List<Child> children) {
        if (run.isStale()) {
            return;
        }
        List<Long> started = run.task.children.stream().map(child -> child.id).toList();
        require(
                started.size() == run.task.job.parts()
                        && children.stream().map(Child::id).toList().equals(started),
                "%s sees the children %s, and has started %s.",
                run.task,
                children,
                started);
        for (Child seen : children) {
            TaskRecord child = truth.tasks.get(seen.id());
            require(
                    seen.succeeded() == (child.status != null && child.status.state() == TaskState.SUCCEEDED),
                    "%s sees %s as %s.",
                    run.task,
                    child,
                    seen.state());
            require(
                    !seen.succeeded() || seen.result(child.job.kind().returning(Integer.class)) == child.job.number(),
                    "%s sees a wrong result of %s.",
                    run.task,
                    child);
        }
    }
}
