package dev.cordon.testkit.simulation;

import static java.util.stream.Collectors.toSet;

import dev.cordon.Death;
import dev.cordon.testkit.simulation.Facts.Life;
import java.util.Set;

/** Every death is in the log, with the tasks that were running. */
final class NeverSilent extends Checker {
    NeverSilent(Facts facts) {
        super(facts, "Never silent");
    }

    @Override
    void died(Life worker) {
        Set<Long> logged = worker.death.tasks().stream().map(Death.HeldTask::id).collect(toSet());
        require(worker.death.pid() == worker.machine.process.pid(), "The death of %s names another process.", worker);
        worker.machine.runs.stream()
                .filter(run -> run.worker.equals(worker) && !run.over && !run.stopped)
                .forEach(run ->
                        require(logged.contains(run.task.id), "The death of %s leaves out %s.", worker, run.task));
    }

    @Override
    void atRest() {
        for (Life worker : facts.workers.values()) {
            require(worker.isGone() || !worker.machine.process.isDead(), "The death of %s is not in the log.", worker);
        }
    }
}
