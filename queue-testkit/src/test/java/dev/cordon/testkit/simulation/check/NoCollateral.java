package dev.cordon.testkit.simulation.check;

import static java.time.Duration.ofSeconds;

import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import java.time.Duration;

/**
 * Checks that suspects run alone, that one death makes no suspect, that a broken process starts nothing, and that only a death in isolation or a fifth death
 * quarantines a task.
 */
final class NoCollateral extends Checker {
    /** Clocks run up to 5% fast. */
    private static final Duration ISOLATION_LIMIT = ofSeconds(570);

    NoCollateral(GroundTruth truth) {
        super(truth, "No collateral");
    }

    @Override
    public void changed(Change change) {
        if (!change.isInterruption()) {
            return;
        }
        long deaths = truth.workers.values().stream()
                .filter(worker -> worker.death != null
                        && worker.death.tasks().stream()
                                .anyMatch(
                                        owned -> truth.tasks.get(owned.id()).job.equals(change.task().job)))
                .count();
        require(!change.after().suspect() || deaths >= 2, "%s is a suspect after one death.", change.task());
        if (isQuarantineByDeath(change)) {
            GroundTruth.WorkerRecord worker = truth.worker(change.death().worker());
            boolean overlapped = change.task().runs.stream()
                    .reduce((earlier, later) -> later)
                    .filter(run -> run.worker.equals(worker) && run.overlapped)
                    .isPresent();
            boolean quarantinedBefore = change.before().interruptions() >= 3;
            require(
                    deaths >= (overlapped && !quarantinedBefore ? 5 : 3),
                    "%s is quarantined after %s deaths.",
                    change.task(),
                    deaths);
        }
    }

    @Override
    public void starting(RunRecord run) {
        ProcessRecord machine = run.worker.machine;
        require(!machine.process.hasLeaked(), "%s starts in a process whose memory is exhausted.", run.task);
        machine.running().filter(other -> !truth.mayBeGivenUp(other)).forEach(other -> {
            require(!run.isolated && !run.suspect, "%s must run alone, and starts beside %s.", run.task, other.task);
            require(
                    !other.suspect
                            || other.worker.isGone()
                            || truth.since(other.startedAt).compareTo(ISOLATION_LIMIT.minusMinutes(2)) >= 0,
                    "%s starts beside the suspect %s.",
                    run.task,
                    other.task);
        });
    }
}
