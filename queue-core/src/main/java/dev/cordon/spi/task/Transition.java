package dev.cordon.spi.task;

import dev.cordon.TaskState;
import java.time.Duration;
import java.util.List;

/**
 * A policy's decision about one task: its new counters, where it goes, and the events to add to its history.
 *
 * @param followsCleanRun whether the task's run ended by itself, in a failure or a snooze, which resets the counters of its kind
 */
public record Transition(
        StoredTask task, TaskCounters counters, Destination to, List<NewEvent> events, boolean followsCleanRun) {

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
     *     counters, except the attempts. So does the replacement of an interrupted task. The task keeps that lane, in case it is retried.
     */
    public record Ended(TaskState state, boolean outcomeUnknown, Waiting nextTick) implements Destination {}

    /** Why a task is not due yet. */
    public enum Reason {
        /** A publisher, a handler or an operator said so. */
        DELAY,
        /** Its last run failed or was interrupted. */
        RETRY,
        QUARANTINE
    }
}
