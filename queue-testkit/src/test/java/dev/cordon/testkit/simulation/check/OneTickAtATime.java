package dev.cordon.testkit.simulation.check;

import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.util.HashMap;
import java.util.Map;

/** Checks that a schedule has at most one unfinished tick, and is never given up. */
final class OneTickAtATime extends Checker {
    private final Map<String, Long> ticks = new HashMap<>();

    OneTickAtATime(GroundTruth truth) {
        super(truth, "One tick at a time");
    }

    @Override
    public void changed(Change change) {
        TaskStatus tick = change.after() == null ? change.before() : change.after();
        tick.schedule().ifPresent(schedule -> {
            if (change.after() == null || tick.endedAt().isPresent()) {
                ticks.remove(schedule, tick.id());
            } else {
                long current = ticks.computeIfAbsent(schedule, unused -> tick.id());
                require(current == tick.id(), "%s is a second tick beside task %s.", change.task(), current);
            }
            if (change.enters(TaskState.FAILED)) {
                SimulatedJob job = change.task().job;
                require(
                        job.behaviour() == SimulatedJob.Behaviour.REFUSED
                                || job.kind().isAtMostOnce(),
                        "%s was given up.",
                        change.task());
            }
        });
    }
}
