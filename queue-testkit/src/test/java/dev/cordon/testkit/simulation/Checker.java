package dev.cordon.testkit.simulation;

import dev.cordon.Death;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.testkit.simulation.Facts.Life;
import dev.cordon.testkit.simulation.Facts.Subject;
import dev.cordon.testkit.simulation.Facts.Turn;
import java.util.Optional;

/** Holds the queue to one promise. It uses none of the policies' code, and throws a {@link Violation}. */
abstract class Checker {
    final Facts facts;
    private final String promise;

    /**
     * What one call did to one task.
     *
     * @param before null if the task is new
     * @param after null if it was removed
     * @param caller the worker in whose name the call was made, if any
     * @param death the death that the call logged, if any
     */
    record Change(Subject task, TaskStatus before, TaskStatus after, Life caller, Death death) {
        boolean isUpdate() {
            return before != null && after != null;
        }

        boolean enters(TaskState state) {
            return isUpdate() && before.state() != state && after.state() == state;
        }

        boolean isInterruption() {
            return death != null && death.tasks().stream().anyMatch(held -> held.id() == task.id);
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

    Checker(Facts facts, String promise) {
        this.facts = facts;
        this.promise = promise;
    }

    void changed(Change change) {}

    void starting(Turn run) {}

    /** A run that nobody has stopped comes to its own end. */
    void finishing(Turn run) {}

    void died(Life worker) {}

    /** After the last phase. */
    void atRest() {}

    final void require(boolean kept, String otherwise, Object... values) {
        if (!kept) {
            throw new Violation(promise, otherwise, values);
        }
    }

    /** The death's latest entry in the log, which may have gained a culprit. */
    final Death current(Death death) {
        return facts.stage.store().queries().deaths(Integer.MAX_VALUE).stream()
                .filter(logged -> logged.id() == death.id())
                .findAny()
                .orElseThrow();
    }

    /** Whether the death that a change logged led to the quarantine of its task or schedule. */
    final boolean isConviction(Change change) {
        return change.isInterruption()
                && facts.stage.store().queries().history(change.task().id).stream()
                        .anyMatch(event ->
                                event.worker().equals(Optional.of(change.death().worker()))
                                        && event.at().equals(change.death().noticedAt())
                                        && (event.type() == TaskEvent.Type.QUARANTINED
                                                || event.message().startsWith("Given up")));
    }
}
