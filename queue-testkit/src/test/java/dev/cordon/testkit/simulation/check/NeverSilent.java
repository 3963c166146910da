package dev.cordon.testkit.simulation.check;

import static java.util.stream.Collectors.toSet;

import dev.cordon.Death;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.WorkerRecord;
import java.util.Set;

/** Checks that every death is in the log, with the tasks that were running. */
final class NeverSilent extends Checker {
    NeverSilent(GroundTruth truth) {
        super(truth, "Never silent");
    }

    @Override
    public void died(WorkerRecord worker) {
        Set<Long> logged = worker.death.tasks().stream().map(Death.HeldTask::id).collect(toSet());
        require(worker.death.pid() == worker.machine.process.pid(), "The death of %s names another process.", worker);
        worker.machine.runs.stream()
                .filter(run -> run.worker.equals(worker) && !run.ended && !run.stopped)
                .forEach(run ->
                        require(logged.contains(run.task.id), "The death of %s leaves out %s.", worker, run.task));
    }

    @Override
    public void afterAllWork() {
        for (WorkerRecord worker : truth.workers.values()) {
            require(worker.isGone() || !worker.machine.process.isDead(), "The death of %s is not in the log.", worker);
        }
    }
}
