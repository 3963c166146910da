package dev.cordon.testkit.simulation.check;

import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import java.util.Optional;

/** Checks that the work of a finished step is not begun again, and that every run gets the value that was stored first. */
final class StepsRunOnce extends Checker {
    StepsRunOnce(GroundTruth truth) {
        super(truth, "Steps run once");
    }

    @Override
    public void working(RunRecord run, String step) {
        require(run.isStale() || !run.task.finishedSteps.containsKey(step), "%s repeats %s.", run.task, step);
    }

    @Override
    public void returned(RunRecord run, String step, Optional<Long> value) {
        Optional<Long> stored = run.task.finishedSteps.get(step);
        require(
                run.isStale() || value.equals(stored),
                "%s got %s from %s, which stored %s.",
                run.task,
                value,
                step,
                stored);
    }
}
