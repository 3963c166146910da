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
import dev.cordon.util.Printable;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Builds one task's transition. A policy says where the task would wait. If the task ends instead, the next tick of its
 * schedule or its replacement waits there, which is how counters follow the work.
 */
public final class TransitionBuilder {
    private final StoredTask task;
    private final List<NewEvent> events = new ArrayList<>();
    private TaskCounters counters;
    private @Nullable TaskState ending;
    private boolean outcomeUnknown;
    private boolean cleanRun;
    private Optional<String> fromStep = Optional.empty();
    private Duration keyHold = Duration.ZERO;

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

    /** See {@link Transition#followsCleanRun()}. */
    public TransitionBuilder afterCleanRun() {
        cleanRun = true;
        return this;
    }

    /** See {@link Transition#fromStep()}. */
    public TransitionBuilder fromStep(String step) {
        fromStep = Optional.of(step);
        return this;
    }

    /** See {@link Transition#keyHold()}. */
    public TransitionBuilder holdingKey(Duration duration) {
        keyHold = duration;
        return this;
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

    /** Whether anything comes after this transition: another run, the schedule's next tick, or a replacement that inherits. */
    public boolean runsAgain() {
        return (ending == null && !task.expired()) || task.recurring() || isInherited();
    }

    private boolean isInherited() {
        return task.replaced() && counters.interruptions() > 0;
    }

    public Transition waiting(Lane lane, Duration dueIn, Reason reason) {
        expireIfDue();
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

    /** Quarantines the task, which then waits in the given lane. A recurring task is never given up. */
    public Transition quarantined(String what, Lane lane, Duration coolDown, PoisonPolicy policy) {
        expireIfDue();
        String cause = what + inStep(task.work().step());
        if (ending == null && !task.recurring() && counters.quarantines() >= policy.giveUpAfterQuarantines()) {
            ending(TaskState.FAILED)
                    .withEvent(
                            TaskEvent.Type.GAVE_UP,
                            "Given up after %s and %s quarantines.".formatted(cause, counters.quarantines()));
        }
        if (runsAgain()) {
            counters = CounterUpdates.quarantined(counters);
            String successor = task.recurring() ? "schedule" : "replacement";
            String subject = ending == null ? "Quarantined" : "Its %s is quarantined".formatted(successor);
            withEvent(
                    TaskEvent.Type.QUARANTINED, "%s for %s after %s.".formatted(subject, Units.time(coolDown), cause));
        }
        return waiting(lane, coolDown, Reason.QUARANTINE);
    }

    /** Names a step at the end of a sentence, or returns nothing. */
    public static String inStep(Optional<String> step) {
        return step.map(name -> " in step " + Printable.quoted(name)).orElse("");
    }

    private void expireIfDue() {
        if (ending == null && task.expired()) {
            ending(TaskState.FAILED).withEvent(TaskEvent.Type.EXPIRED, "Its deadline has passed.");
        }
    }

    private double suspicion() {
        return Suspicion.of(counters, task.payloadBytes());
    }

    private Transition to(Transition.Destination destination) {
        return new Transition(task, counters, destination, List.copyOf(events), cleanRun, fromStep, keyHold);
    }
}
