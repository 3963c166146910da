package dev.cordon.testkit.simulation;

import static java.time.Duration.ofSeconds;

import dev.cordon.testkit.simulation.Facts.Turn;
import java.time.Duration;

/** Suspects run alone, one death makes none, and only a death alone or a fifth quarantines. */
final class NoCollateral extends Checker {
    /** Clocks run up to 5% fast. */
    private static final Duration CAP = ofSeconds(570);

    NoCollateral(Facts facts) {
        super(facts, "No collateral");
    }

    @Override
    void changed(Change change) {
        if (!change.isInterruption()) {
            return;
        }
        long deaths = facts.workers.values().stream()
                .filter(worker -> worker.death != null
                        && worker.death.tasks().stream()
                                .anyMatch(held -> facts.tasks.get(held.id()).job.equals(change.task().job)))
                .count();
        require(!change.after().suspect() || deaths >= 2, "%s is a suspect after one death.", change.task());
        if (isConviction(change)) {
            Facts.Life worker = facts.worker(change.death().worker());
            boolean company = change.task().runs.stream()
                    .reduce((earlier, later) -> later)
                    .filter(run -> run.worker.equals(worker) && run.hadCompany)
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
    void starting(Turn run) {
        Machine machine = run.worker.machine;
        machine.underWay().forEach(other -> {
            require(
                    !run.suspect || facts.since(machine.reservedAt).compareTo(CAP) >= 0,
                    "%s is a suspect, and starts beside %s.",
                    run.task,
                    other.task);
            require(
                    !other.suspect
                            || other.worker.isGone()
                            || facts.since(other.startedAt).compareTo(CAP.minusMinutes(2)) >= 0,
                    "%s starts beside the suspect %s.",
                    run.task,
                    other.task);
        });
    }
}
