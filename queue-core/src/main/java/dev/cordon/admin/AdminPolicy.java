package dev.cordon.admin;

import dev.cordon.ChangePreview.Refusal;
import dev.cordon.TaskChange;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.transition.CounterUpdates;
import dev.cordon.transition.TransitionBuilder;
import dev.cordon.util.Printable;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.Optional;

/**
 * Decides what an operator's action does to a task. No action clears an interruption, so a culprit that is released too
 * early causes one more death, not three.
 */
public final class AdminPolicy {
    private AdminPolicy() {}

    /** Why a change leaves a task as it is, as far as the task alone shows that. */
    public static Optional<Refusal> refusal(TaskChange change, StoredTask task) {
        if (!change.states().contains(task.state())) {
            return Optional.of(Refusal.STATE);
        }
        boolean waits = task.reason() == Reason.WAIT;
        if (change instanceof TaskChange.Retry && task.state() == TaskState.DELAYED) {
            boolean hasRun =
                    task.counters().attempts() > 0 || task.counters().snoozes() > 0 || task.lane() != Lane.BACKLOG;
            return waits ? Optional.of(Refusal.WAITING) : when(!hasRun, Refusal.NOTHING_TO_RETRY);
        }
        if (change instanceof TaskChange.Postpone postpone) {
            // A task that awaits something could start at any moment. What comes meanwhile is kept.
            return when(!waits && task.dueIn().compareTo(postpone.duration()) >= 0, Refusal.DUE_LATER);
        }
        return when(change instanceof TaskChange.Cancel && task.cancelled(), Refusal.ALREADY_CANCELLED);
    }

    private static Optional<Refusal> when(boolean refused, Refusal refusal) {
        return refused ? Optional.of(refusal) : Optional.empty();
    }

    /** The transition of a task, unless the change passes it over. A deletion has one only for {@linkplain #endForDeletion ticks}. */
    public static Optional<Transition> decide(TaskChange change, StoredTask task) {
        if (refusal(change, task).isPresent()) {
            return Optional.empty();
        } else if (change instanceof TaskChange.Release) {
            return Optional.of(dueNow(
                    TransitionBuilder.of(task, task.counters())
                            .withEvent(TaskEvent.Type.RELEASED, "Released from quarantine."),
                    task));
        } else if (change instanceof TaskChange.Retry) {
            return Optional.of(retry(task));
        } else if (change instanceof TaskChange.RetryFrom from) {
            return Optional.of(retryFrom(task, from.step()));
        } else if (change instanceof TaskChange.Postpone postpone) {
            return Optional.of(postpone(task, postpone.duration()));
        }
        return change instanceof TaskChange.Cancel ? cancel(task) : endForDeletion(task);
    }

    private static Transition retry(StoredTask task) {
        return dueNow(
                task.state() == TaskState.FAILED
                        ? TransitionBuilder.of(task, CounterUpdates.withFreshBudgets(task.counters()))
                                .withEvent(TaskEvent.Type.RETRIED, "Retried with fresh budgets.")
                        : TransitionBuilder.of(task, task.counters())
                                .withEvent(TaskEvent.Type.RETRIED, "Retried early."),
                task);
    }

    private static Transition retryFrom(StoredTask task, String step) {
        return dueNow(
                TransitionBuilder.of(task, CounterUpdates.withFreshBudgets(task.counters()))
                        .fromStep(step)
                        .withEvent(
                                TaskEvent.Type.RETRIED,
                                "Retried from step %s, with fresh budgets.".formatted(Printable.quoted(step))),
                task);
    }

    private static Transition dueNow(TransitionBuilder builder, StoredTask task) {
        return builder.waiting(task.lane(), Duration.ZERO, Reason.RETRY);
    }

    private static Transition postpone(StoredTask task, Duration duration) {
        return TransitionBuilder.of(task, task.counters())
                .withEvent(TaskEvent.Type.POSTPONED, "Postponed for %s.".formatted(Units.time(duration)))
                .waiting(
                        task.lane(),
                        duration,
                        task.state() == TaskState.QUARANTINED ? Reason.QUARANTINE : Reason.DELAY);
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
