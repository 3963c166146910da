package dev.cordon.testkit.simulation.check;

import dev.cordon.Child;
import dev.cordon.Death;
import dev.cordon.StepStatus;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.WorkerRecord;
import dev.cordon.testkit.simulation.model.Violation;
import java.util.List;
import java.util.Optional;

/** Checks one promise, and throws a {@link Violation} if it is broken. It uses none of the policies' code. */
public abstract class Checker {
    final GroundTruth truth;
    private final String promise;

    /**
     * The change that one call made to one task.
     *
     * @param before null if the task is new
     * @param after null if it was removed
     * @param caller the worker in whose name the call was made, if any
     * @param death the death that the call logged, if any
     */
    public record Change(TaskRecord task, TaskStatus before, TaskStatus after, WorkerRecord caller, Death death) {
        boolean isUpdate() {
            return before != null && after != null;
        }

        public boolean enters(TaskState state) {
            return isUpdate() && before.state() != state && after.state() == state;
        }

        boolean ends() {
            return isUpdate() && before.endedAt().isEmpty() && after.endedAt().isPresent();
        }

        boolean comesBack() {
            return isUpdate() && before.endedAt().isPresent() && after.endedAt().isEmpty();
        }

        boolean isInterruption() {
            return death != null && death.tasks().stream().anyMatch(owned -> owned.id() == task.id);
        }

        @Override
        public String toString() {
            return after == null
                    ? task + " is removed"
                    : "%s is %s: %s attempts, %s interruptions%s"
                            .formatted(
                                    task,
                                    after.state(),
                                    after.attempts(),
                                    after.interruptions(),
                                    after.suspect() ? ", a suspect" : "");
        }
    }

    Checker(GroundTruth truth, String promise) {
        this.truth = truth;
        this.promise = promise;
    }

    public static List<Checker> all(GroundTruth truth) {
        return List.of(
                new OneOwner(truth),
                new NothingIsLost(truth),
                new TwoCounters(truth),
                new BoundedHarm(truth),
                new NoCollateral(truth),
                new BoundedMemory(truth),
                new NeverSilent(truth),
                new OneTickAtATime(truth),
                new WithinLimits(truth),
                new InOrder(truth),
                new BatchesAddUp(truth),
                new StepsRunOnce(truth),
                new SignalsArriveOnce(truth),
                new ChildrenStartOnce(truth),
                new WaitsEnd(truth),
                new OneCleanUp(truth),
                new QuickWorkGoesOn(truth));
    }

    public void changed(Change change) {}

    /** Called when all the changes of one call have been passed on. */
    public void afterChanges() {}

    /** Called when the store first lists a step as done. */
    public void stepFinished(TaskRecord task, StepStatus step, Optional<Long> value) {}

    /** Called when a run begins the work of a step. */
    public void working(RunRecord run, String step) {}

    /** Called when a step, or a wait for a signal, returns to its handler. */
    public void returned(RunRecord run, String step, Optional<Long> value) {}

    /** Called when a wait for all children returns to its handler. */
    public void awaited(RunRecord run, List<Child> children) {}

    public void starting(RunRecord run) {}

    /** Called when a run that was not told to stop is about to end. */
    public void finishing(RunRecord run) {}

    public void died(WorkerRecord worker) {}

    /** Called at the end of the simulation. */
    public void afterAllWork() {}

    final void require(boolean condition, String message, Object... values) {
        if (!condition) {
            throw new Violation(promise, message, values);
        }
    }

    /** The death's latest entry in the log, which may have gained a culprit. */
    final Death current(Death death) {
        return truth.system.store().queries().deaths(Integer.MAX_VALUE).stream()
                .filter(logged -> logged.id() == death.id())
                .findAny()
                .orElseThrow();
    }

    /** Whether the death that a change logged led to the quarantine of its task or schedule. */
    final boolean isQuarantineByDeath(Change change) {
        return change.isInterruption()
                && truth.system.store().queries().history(change.task().id).stream()
                        .anyMatch(event ->
                                event.worker().equals(Optional.of(change.death().worker()))
                                        && event.at().equals(change.death().noticedAt())
                                        && (event.type() == TaskEvent.Type.QUARANTINED
                                                || event.message().startsWith("Given up")));
    }
}
