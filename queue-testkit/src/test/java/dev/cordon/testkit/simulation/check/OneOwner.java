package dev.cordon.testkit.simulation.check;

import static java.time.Duration.ofSeconds;

import dev.cordon.Death;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.WorkerRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import java.time.Duration;
import java.util.List;

/**
 * Checks that a dead worker changes nothing and stops its runs, and that only a worker with a fault is declared dead.
 */
final class OneOwner extends Checker {
    OneOwner(GroundTruth truth) {
        super(truth, "One owner");
    }

    @Override
    public void changed(Change change) {
        WorkerRecord caller = change.caller();
        if (caller != null && change.isUpdate()) {
            require(!caller.isGone(), "%s was changed by %s, which is dead.", change.task(), caller);
            require(
                    change.before().worker().orElse(caller.toString()).equals(caller.toString())
                            // Ending a parent tells its running children to stop, which leaves their status as it is.
                            || (change.task().parent != null && change.before().equals(change.after())),
                    "%s was changed by %s, which does not own it.",
                    change.task(),
                    caller);
        }
    }

    @Override
    public void starting(RunRecord run) {
        List<RunRecord> earlier = truth.replacing.contains(run.task.job)
                ? truth.tasks.values().stream()
                        .filter(task -> task.job.equals(run.task.job))
                        .flatMap(task -> task.runs.stream())
                        .toList()
                : run.task.runs;
        for (RunRecord other : earlier) {
            require(
                    !other.isRunning() || other.worker.isGone() || run.worker.isGone(),
                    "%s starts on %s while it runs on %s.",
                    run.task,
                    run.worker,
                    other.worker);
        }
    }

    @Override
    public void finishing(RunRecord run) {
        Duration heardAt = run.worker.learnedOfDeathAt;
        require(
                heardAt == null
                        || truth.since(heardAt).compareTo(ofSeconds(1)) < 0
                        || truth.since(run.worker.machine.thawedAt).compareTo(ofSeconds(1)) < 0,
                "%s was not told to stop, though %s knows that it is dead.",
                run.task,
                run.worker);
    }

    @Override
    public void died(WorkerRecord worker) {
        ProcessRecord machine = worker.machine;
        Duration silence = Duration.between(worker.death.lastHeartbeat(), worker.death.noticedAt());
        require(
                machine.process.isDead()
                        || machine.stopping
                        || machine.blockedCalls > 0
                        || worker.death.cause() == Death.Cause.OUT_OF_MEMORY
                        || (machine.impairedUntil != null
                                && truth.since(machine.impairedUntil).compareTo(silence) <= 0),
                "%s was declared dead, and nothing was wrong with it.",
                worker);
    }
}
