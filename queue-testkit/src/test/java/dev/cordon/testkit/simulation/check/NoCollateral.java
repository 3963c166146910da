package dev.cordon.testkit.simulation.check;

import static java.time.Duration.ofSeconds;

import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import java.time.Duration;

/** Suspects run alone, one death makes none, and only a death alone or a fifth quarantines. */
final class NoCollateral extends Checker {
    /** Clocks run up to 5% fast. */
    private static final Duration CAP = ofSeconds(570);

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
                                .anyMatch(held -> truth.tasks.get(held.id()).job.equals(change.task().job)))
                .count();
        require(!change.after().suspect() || deaths >= 2, "%s is a suspect after one death.", change.task());
        if (isQuarantineByDeath(change)) {
            GroundTruth.WorkerRecord worker = truth.worker(change.death().worker());
            boolean company = change.task().runs.stream()
                    .reduce((earlier, later) -> later)
                    .filter(run -> run.worker.equals(worker) && run.overlapped)
                    .isPresent();
            boolean convictedBefore = change.before().interruptions() >= 3;
            require(
                    deaths >= (company && !convictedBefore ? 5 : 3),
                    "%s is quarantined after %s deaths.",
                    change.task(),
                    deaths);
        }
    }

    @Override
    public void starting(RunRecord run) {
        ProcessRecord machine = run.worker.machine;
        machine.running().forEach(other -> {
            require(
                    !run.suspect || truth.since(machine.reservedAt).compareTo(CAP) >= 0,
                    "%s is a suspect, and starts beside %s.",
                    run.task,
                    other.task);
            require(
                    !other.suspect
                            || other.worker.isGone()
                            || truth.since(other.startedAt).compareTo(CAP.minusMinutes(2)) >= 0,
                    "%s starts beside the suspect %s.",
                    run.task,
                    other.task);
        });
    }
}
