package dev.cordon.spi.task;

import dev.cordon.Limits;
import dev.cordon.TaskState;
import dev.cordon.WaitingFor;
import java.time.Instant;
import java.util.Optional;

/**
 * What is stored about a task that is ready, delayed or quarantined, and about all that could keep it from starting.
 *
 * @param reason why it is not due, if {@code runAt} is after {@code now}
 * @param parked whether a paused schedule, a replaced run or a stuck run has set it aside
 * @param unfinishedChild one of the children that it waits for
 * @param replaced the task whose run it waits to replace
 * @param pausedSchedule the schedule whose tick it is, if that is paused
 * @param served whether a live worker handles its kind in its queue
 * @param breakersOpen whether each such worker has reported an open circuit breaker for its kind
 * @param earlier the task of its flow key that must go first, among those that do not run
 * @param keyHold the longest hold of its flow key, if that has not ended
 * @param stored its kind, if a worker has ever handled that
 */
public record WaitFacts(
        Instant now,
        long id,
        String queue,
        String kind,
        Optional<String> flowKey,
        Instant runAt,
        Transition.Reason reason,
        Lane lane,
        boolean parked,
        int snoozes,
        Optional<WaitingFor> waitingFor,
        Optional<Long> unfinishedChild,
        Optional<Long> replaced,
        Optional<StuckRun> stuckRun,
        boolean queuePaused,
        boolean kindPaused,
        Optional<String> pausedSchedule,
        boolean served,
        boolean breakersOpen,
        Optional<Earlier> earlier,
        Optional<Hold> keyHold,
        Optional<StoredKind> stored) {

    /** A run of this task that ignored its stop. It has no worker once its thread has ended. */
    public record StuckRun(long taskId, Optional<String> worker) {}

    /** A task that comes first in a flow. */
    public record Earlier(long id, TaskState state) {}

    /** The hold that a task's snooze has put on a flow key. */
    public record Hold(Instant until, long taskId) {}

    /**
     * The state of a kind, under all of its names.
     *
     * @param ofKind what counts against the limits of the whole kind
     * @param ofKey what counts against the limits of the task's flow key
     */
    public record StoredKind(
            boolean onTrial,
            Optional<Instant> heldUntil,
            Limits limits,
            Optional<Usage> ofKind,
            Optional<Usage> ofKey) {}

    /**
     * What counts against a running limit and a rate.
     *
     * @param runs the admitted runs, including stuck ones
     * @param firstRun the lowest id among their tasks
     * @param suspects the due suspects, for each of which a place and a start are kept free
     * @param starts the starts that still count against the rate
     * @param nextDrop when the first of those stops counting
     */
    public record Usage(
            int runs,
            Optional<Long> firstRun,
            int suspects,
            Optional<Long> firstSuspect,
            int starts,
            Optional<Instant> nextDrop) {}
}
