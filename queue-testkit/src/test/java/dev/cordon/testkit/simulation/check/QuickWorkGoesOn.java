package dev.cordon.testkit.simulation.check;

import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.time.Duration;

/** Checks that a quick task starts within 30 seconds, if any process is free of faults and runs no task alone meanwhile. */
final class QuickWorkGoesOn extends Checker {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    /** After a fault, a worker may need a lease to learn of its death, and another to wait for its handlers. */
    private static final Duration RECOVERY = Duration.ofSeconds(70);

    QuickWorkGoesOn(GroundTruth truth) {
        super(truth, "Quick work goes on");
    }

    @Override
    public void changed(Change change) {
        if (change.before() == null && isQuick(change.task())) {
            Duration enqueuedAt = truth.now();
            truth.system.after(
                    LONGEST_WAIT,
                    () -> require(
                            !change.task().runs.isEmpty()
                                    || isHeldBack(enqueuedAt)
                                    || truth.machines.stream().noneMatch(machine -> wasFree(machine, enqueuedAt)),
                            "%s has not started after %s.",
                            change.task(),
                            LONGEST_WAIT));
        }
    }

    private static boolean isQuick(TaskRecord task) {
        return task.job.kind().name().equals(SimulatedJob.QUICK);
    }

    /** An operator, an outage or a death may delay a quick task itself, or its kind. */
    private boolean isHeldBack(Duration since) {
        return isAfter(truth.outageUntil, since.minus(RECOVERY))
                || truth.tasks.values().stream()
                        .anyMatch(task -> isQuick(task) && (!task.actions.isEmpty() || wasOwnedByDeadWorker(task)));
    }

    private boolean wasOwnedByDeadWorker(TaskRecord task) {
        return task.status != null
                && (task.status.interruptions() > 0
                        || (task.status.state() == TaskState.RUNNING && task.runs.isEmpty()));
    }

    private boolean wasFree(ProcessRecord machine, Duration since) {
        return !machine.process.isDead()
                && !machine.stopping
                && !machine.process.hasLeaked()
                && machine.blockedCalls == 0
                && !isAfter(machine.startedAt, since.minusSeconds(5))
                && !isAfter(machine.impairedUntil, since.minus(RECOVERY))
                && !isAfter(machine.isolatedUntil, since)
                && machine.running().noneMatch(run -> run.isolated);
    }

    private static boolean isAfter(Duration time, Duration other) {
        return time != null && time.compareTo(other) >= 0;
    }
}
