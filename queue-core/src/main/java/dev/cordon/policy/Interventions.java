package dev.cordon.policy;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Lane;
import dev.cordon.spi.Move;
import dev.cordon.spi.Move.Reason;
import dev.cordon.spi.Standing;
import dev.cordon.text.Units;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * What an operator's actions do to a task in one of the states that each applies to. None of them forgets an
 * interruption, so a killer that is let out too early costs one death and not three.
 */
public final class Interventions {
    public static final Set<TaskState> RELEASABLE = Set.of(TaskState.QUARANTINED);
    public static final Set<TaskState> RETRYABLE = Set.of(TaskState.FAILED, TaskState.DELAYED);
    public static final Set<TaskState> POSTPONABLE = Set.of(TaskState.READY, TaskState.DELAYED, TaskState.QUARANTINED);

    public static final Set<TaskState> CANCELLABLE =
            Set.of(TaskState.READY, TaskState.DELAYED, TaskState.QUARANTINED, TaskState.RUNNING);

    private Interventions() {}

    public static Optional<Move> release(Entry task) {
        return Optional.of(Moves.of(task, task.standing())
                .noting(TaskEvent.Type.RELEASED, "Released from quarantine.")
                .waiting(task.lane(), Duration.ZERO, Reason.RETRY));
    }

    public static Optional<Move> retry(Entry task) {
        Standing standing = task.standing();
        if (task.state() == TaskState.FAILED) {
            return Optional.of(Moves.of(task, Standings.withFreshBudgets(standing))
                    .noting(TaskEvent.Type.RETRIED, "Retried with fresh budgets.")
                    .waiting(task.lane(), Duration.ZERO, Reason.RETRY));
        }
        boolean hasRun = standing.attempts() > 0 || task.lane() != Lane.BACKLOG;
        if (!hasRun) {
            return Optional.empty();
        }
        return Optional.of(Moves.of(task, standing)
                .noting(TaskEvent.Type.RETRIED, "Retried early.")
                .waiting(task.lane(), Duration.ZERO, Reason.RETRY));
    }

    public static Optional<Move> postpone(Entry task, Duration duration) {
        if (task.dueIn().compareTo(duration) >= 0) {
            return Optional.empty();
        }
        return Optional.of(Moves.of(task, task.standing())
                .noting(TaskEvent.Type.POSTPONED, "Postponed for %s.".formatted(Units.time(duration)))
                .waiting(
                        task.lane(),
                        duration,
                        task.state() == TaskState.QUARANTINED ? Reason.QUARANTINE : Reason.DELAY));
    }

    public static Optional<Move> cancel(Entry task) {
        if (task.cancelled()) {
            return Optional.empty();
        }
        Moves move = Moves.of(task, task.standing()).noting(TaskEvent.Type.CANCELLED, "Cancelled.");
        return Optional.of(
                task.state() == TaskState.RUNNING
                        ? move.stopping()
                        : move.ending(TaskState.CANCELLED).back());
    }

    /** Cancelling a batch leaves a task that something outside the batch relies on. */
    public static Optional<Move> cancelWithBatch(Entry task) {
        return task.shared() ? Optional.empty() : cancel(task);
    }

    /** Leaves a task as it is, but for what its schedule passes on to it. One that was cancelled or replaced ends. */
    public static Move refresh(Entry task) {
        return Moves.of(task, task.standing()).back();
    }
}
