package dev.cordon.admin;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.transition.CounterUpdates;
import dev.cordon.transition.TransitionBuilder;
import dev.cordon.util.Printable;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * Decides what an operator's action does to a task. No action clears an interruption, so a culprit that is released too
 * early causes one more death, not three.
 */
public final class AdminPolicy {
    public static final Set<TaskState> RELEASABLE = Set.of(TaskState.QUARANTINED);
    public static final Set<TaskState> RETRYABLE = Set.of(TaskState.FAILED, TaskState.DELAYED);
    public static final Set<TaskState> RETRYABLE_FROM_STEP =
            Set.of(TaskState.FAILED, TaskState.DELAYED, TaskState.QUARANTINED);
    public static final Set<TaskState> POSTPONABLE = Set.of(TaskState.READY, TaskState.DELAYED, TaskState.QUARANTINED);

    public static final Set<TaskState> CANCELLABLE =
            Set.of(TaskState.READY, TaskState.DELAYED, TaskState.QUARANTINED, TaskState.RUNNING);

    private AdminPolicy() {}

    public static Optional<Transition> release(StoredTask task) {
        return Optional.of(TransitionBuilder.of(task, task.counters())
                .withEvent(TaskEvent.Type.RELEASED, "Released from quarantine.")
                .waiting(task.lane(), Duration.ZERO, Reason.RETRY));
    }

    public static Optional<Transition> retry(StoredTask task) {
        TaskCounters counters = task.counters();
        if (task.state() == TaskState.FAILED) {
            return Optional.of(TransitionBuilder.of(task, CounterUpdates.withFreshBudgets(counters))
                    .withEvent(TaskEvent.Type.RETRIED, "Retried with fresh budgets.")
                    .waiting(task.lane(), Duration.ZERO, Reason.RETRY));
        }
        boolean hasRun = counters.attempts() > 0 || task.lane() != Lane.BACKLOG;
        if (!hasRun || task.reason() == Reason.WAIT) {
            return Optional.empty();
        }
        return Optional.of(TransitionBuilder.of(task, counters)
                .withEvent(TaskEvent.Type.RETRIED, "Retried early.")
                .waiting(task.lane(), Duration.ZERO, Reason.RETRY));
    }

    public static Optional<Transition> retryFrom(StoredTask task, String step) {
        return Optional.of(TransitionBuilder.of(task, CounterUpdates.withFreshBudgets(task.counters()))
                .fromStep(step)
                .withEvent(
                        TaskEvent.Type.RETRIED,
                        "Retried from step %s, with fresh budgets.".formatted(Printable.quoted(step)))
                .waiting(task.lane(), Duration.ZERO, Reason.RETRY));
    }

    /** A task that awaits something could start at any moment, so it is postponed too. What comes meanwhile is kept. */
    public static Optional<Transition> postpone(StoredTask task, Duration duration) {
        if (task.reason() != Reason.WAIT && task.dueIn().compareTo(duration) >= 0) {
            return Optional.empty();
        }
        return Optional.of(TransitionBuilder.of(task, task.counters())
                .withEvent(TaskEvent.Type.POSTPONED, "Postponed for %s.".formatted(Units.time(duration)))
                .waiting(
                        task.lane(),
                        duration,
                        task.state() == TaskState.QUARANTINED ? Reason.QUARANTINE : Reason.DELAY));
    }

    public static Optional<Transition> cancel(StoredTask task) {
        if (task.cancelled()) {
            return Optional.empty();
        }
        TransitionBuilder builder =
                TransitionBuilder.of(task, task.counters()).withEvent(TaskEvent.Type.CANCELLED, "Cancelled.");
        return Optional.of(
                task.state() == TaskState.RUNNING
                        ? builder.stopping()
                        : builder.ending(TaskState.CANCELLED).waitingAsBefore());
    }

    /** Ends a tick that is about to be deleted. That does not give it up, so it gets no clean-up. */
    public static Optional<Transition> endForDeletion(StoredTask task) {
        return task.cancelled()
                ? Optional.empty()
                : Optional.of(TransitionBuilder.of(task, task.counters())
                        .ending(TaskState.CANCELLED)
                        .waitingAsBefore());
    }

    /** Cancels a task because its batch was cancelled, unless something outside the batch relies on the task. */
    public static Optional<Transition> cancelWithBatch(StoredTask task) {
        return task.shared() ? Optional.empty() : cancel(task);
    }

    /**
     * Keeps a task where it is, so that the store copies its schedule's changes to it. A cancelled, replaced or expired task ends.
     */
    public static Transition refresh(StoredTask task) {
        return TransitionBuilder.of(task, task.counters()).waitingAsBefore();
    }
}
