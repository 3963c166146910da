package dev.cordon.testkit.simulation.check;

import static java.time.Duration.ofMinutes;

import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;

/** Checks that attempts count only runs that ended, and interruptions only consecutive deaths. */
final class TwoCounters extends Checker {
    TwoCounters(GroundTruth truth) {
        super(truth, "Two counters");
    }

    @Override
    public void changed(Change change) {
        if (!change.isUpdate()) {
            return;
        }
        TaskRecord task = change.task();
        int attempts = change.after().attempts() - change.before().attempts();
        int interruptions = change.after().interruptions() - change.before().interruptions();
        require(attempts == 0 || (attempts == 1 && change.caller() != null), "%s gained %s attempts.", task, attempts);
        boolean crashed = task.job.behaviour() == SimulatedJob.Behaviour.SANDBOX_KILLER && change.caller() != null;
        boolean inherits = change.after().uniqueKey().isPresent() && task.runs.isEmpty();
        require(
                inherits || interruptions <= (change.isInterruption() || crashed ? 1 : 0),
                "%s gained %s interruptions.",
                task,
                interruptions);
        if (attempts == 1) {
            require(change.after().interruptions() == 0, "%s kept its interruptions through an attempt.", task);
            long ended = task.runs.stream()
                    .filter(run -> run.stopped
                            ? truth.since(run.startedAt).compareTo(ofMinutes(55)) > 0
                            : run.succeeded || run.failed)
                    .count();
            require(
                    change.after().attempts() <= ended,
                    "%s has more attempts than runs that ended or timed out.",
                    task);
        }
        if (change.before().state() == TaskState.RUNNING
                && change.caller() != null
                && change.after().state() == TaskState.DELAYED
                && !task.runs.isEmpty()
                && task.runs.get(task.runs.size() - 1).snoozed) {
            require(change.after().interruptions() == 0, "%s kept its interruptions through a snooze.", task);
        }
        if (change.isInterruption()) {
            require(
                    change.after().interruptions() > 0
                            || current(change.death()).culprit().isPresent(),
                    "%s was not charged with a death.",
                    task);
        }
    }
}
