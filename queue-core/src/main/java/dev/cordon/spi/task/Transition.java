package dev.cordon.spi.task;

import dev.cordon.GivenUp;
import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A policy's decision about one task: its new counters, where it goes, and the events to add to its history.
 *
 * @param followsCleanRun whether the task's run ended by itself, in a failure or a snooze, which resets the counters of its kind
 * @param fromStep a step to forget, with all later ones and their children
 * @param keyHold how long no task of its kind and flow key may be claimed; zero for no hold
 */
public record Transition(
        StoredTask task,
        TaskCounters counters,
        Destination to,
        List<NewEvent> events,
        boolean followsCleanRun,
        Optional<String> fromStep,
        Duration keyHold) {

    /** Why the task is given up, if it ends here and no replacement takes over its work. */
    public Optional<GivenUp.Cause> givesUp() {
        if (!(to instanceof Ended ended) || task.replaced() || task.state() == TaskState.FAILED) {
            return Optional.empty();
        }
        if (ended.state() == TaskState.CANCELLED) {
            // A tick that is deleted ends in this state too, though nobody has cancelled it.
            boolean cancelled = task.cancelled() || hasEvent(TaskEvent.Type.CANCELLED);
            return cancelled ? Optional.of(GivenUp.Cause.CANCELLED) : Optional.empty();
        }
        return Optional.of(expires() ? GivenUp.Cause.EXPIRED : GivenUp.Cause.FAILED);
    }

    /** The children of a task that only fails go on, since it may be retried. */
    public boolean cancelsChildren() {
        return to instanceof Ended ended && (ended.state() == TaskState.CANCELLED || expires());
    }

    public boolean expires() {
        return hasEvent(TaskEvent.Type.EXPIRED);
    }

    private boolean hasEvent(TaskEvent.Type type) {
        return events.stream().anyMatch(event -> event.type() == type);
    }

    /** The messages of its events. A run that was told to stop had its event earlier. */
    public String reason() {
        return events.isEmpty() ? "Cancelled." : describe(NewEvent::message);
    }

    /** Joins the texts of its events in reverse order, because only the first can be a handler's own text, which has no full stop. */
    public String describe(Function<NewEvent, String> text) {
        return events.stream()
                .map(text)
                .reduce((earlier, later) -> later + " " + earlier)
                .orElse("");
    }

    /** The due time that a task keeps when it ends. For a replaced one in quarantine it is the end of that, which its replacement inherits. */
    public Duration dueInAfterEnd() {
        return task.replaced() && to instanceof Ended ended && ended.nextTick().reason() == Reason.QUARANTINE
                ? ended.nextTick().dueIn()
                : task.dueIn();
    }

    /** Where a task goes. */
    public sealed interface Destination {}

    /**
     * It waits for a worker. A tick takes on any change to its schedule's task, and is not claimed while that schedule
     * is paused.
     *
     * @param dueIn negative if it has been due for a while
     * @param suspicion among suspects, the highest goes first
     */
    public record Waiting(Lane lane, Duration dueIn, Reason reason, double suspicion) implements Destination {}

    /** It goes on waiting or running, in this lane. */
    public record InPlace(Lane lane, double suspicion) implements Destination {}

    /** It goes on running, marked as cancelled for its worker to see. */
    public record Stopping() implements Destination {}

    /**
     * It ends without success.
     *
     * @param nextTick where the next tick of its schedule, if it has one, will wait; that tick also inherits the
     *     counters, except the attempts and snoozes. So does the replacement of an interrupted task. The task keeps that lane, in case it is retried.
     */
    public record Ended(TaskState state, boolean outcomeUnknown, Waiting nextTick) implements Destination {}

    /** Why a task is not due yet. */
    public enum Reason {
        /** A publisher, a handler or an operator said so. */
        DELAY,
        /** It sleeps, or awaits a signal or children. It becomes due early when those come. */
        WAIT,
        /** Its last run failed or was interrupted. */
        RETRY,
        QUARANTINE
    }
}
