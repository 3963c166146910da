package dev.cordon.transition;

import dev.cordon.PoisonPolicy;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.Transition;
import dev.cordon.spi.task.Transition.Reason;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds one task's transition. A policy says where the task would wait. If the task ends instead, the next tick of its
 * schedule waits there, which is how counters pass from tick to tick.
 */
public final class TransitionBuilder {
    private final StoredTask task;
    private final List<NewEvent> events = new ArrayList<>();
    private TaskCounters counters;
    private @Nullable TaskState ending;
    private boolean outcomeUnknown;

    private TransitionBuilder(StoredTask task, TaskCounters counters) {
        this.task = task;
        this.counters = counters;
        // A replaced task that ran again could undo the work of its replacement.
        this.ending = task.cancelled() || task.replaced() ? TaskState.CANCELLED : null;
    }

    public static TransitionBuilder of(StoredTask task, TaskCounters counters) {
        return new TransitionBuilder(task, counters);
    }

    public TransitionBuilder withEvent(List<NewEvent> more) {
        events.addAll(more);
        return this;
    }

    public TransitionBuilder withEvent(TaskEvent.Type type, String message) {
        return withEvent(List.of(new NewEvent(type, message)));
    }

    /** The task does not run again. A cancellation takes precedence. */
    public TransitionBuilder ending(TaskState state) {
        if (ending == null) {
            ending = state;
        }
        return this;
    }

    /** Ends a task that may run at most once, and whose run was cut off. */
    public TransitionBuilder endingUnknown() {
        outcomeUnknown = true;
        return ending(TaskState.FAILED)
                .withEvent(
                        TaskEvent.Type.GAVE_UP,
                        "It may run at most once, and whether this run did its work is unknown.");
    }

    /** Whether anything comes after this transition: another run, or the schedule's next tick. */
    public boolean runsAgain() {
        return ending == null || task.recurring();
    }

    public Transition waiting(Lane lane, Duration dueIn, Reason reason) {
        if (ending == null) {
            return to(new Transition.Waiting(lane, dueIn, reason, suspicion()));
        }
        Duration coolDown = reason == Reason.QUARANTINE ? dueIn : Duration.ZERO;
        return to(new Transition.Ended(
                ending, outcomeUnknown, new Transition.Waiting(lane, coolDown, reason, suspicion())));
    }

    /** Keeps the task's lane, due time and reason. */
    public Transition waitingAsBefore() {
        return waiting(task.lane(), task.dueIn(), task.reason());
    }

    public Transition inPlace(Lane lane) {
        return to(new Transition.InPlace(lane, suspicion()));
    }

    public Transition stopping() {
        return to(new Transition.Stopping());
    }

    /** Quarantines the task, after failures or interruptions. A recurring task is never given up. */
    public Transition quarantined(String cause, Duration coolDown, PoisonPolicy policy) {
        if (runsAgain() && !task.recurring() && counters.quarantines() >= policy.giveUpAfterQuarantines()) {
            ending(TaskState.FAILED)
                    .withEvent(
                            TaskEvent.Type.GAVE_UP,
                            "Given up after %s and %s quarantines.".formatted(cause, counters.quarantines()));
        }
        if (runsAgain()) {
            counters = CounterUpdates.quarantined(counters);
            String subject = ending == null ? "Quarantined" : "Its schedule is quarantined";
            withEvent(
                    TaskEvent.Type.QUARANTINED, "%s for %s after %s.".formatted(subject, Units.time(coolDown), cause));
        }
        return waiting(counters.blamed() ? Lane.ALONE : Lane.BACKLOG, coolDown, Reason.QUARANTINE);
    }

    private double suspicion() {
        return Suspicion.of(counters, task.payloadBytes());
    }

    private Transition to(Transition.Destination destination) {
        return new Transition(task, counters, destination, List.copyOf(events));
    }
}
