package dev.cordon;

import java.util.Optional;

/**
 * What a change would do to one task, as the task was at one moment.
 *
 * @param refusal why it would leave the task as it is; empty if it would change it
 */
public record ChangePreview(long taskId, TaskState state, Optional<Refusal> refusal) {
    /** Why a change passes a task over. */
    public enum Refusal {
        /** The change does not apply to its state. */
        STATE,
        /** It is delayed, and has had no attempt, snooze or interruption to retry. */
        NOTHING_TO_RETRY,
        /** It sleeps, or awaits a signal or children. */
        WAITING,
        /** It has not reached the step. */
        NO_SUCH_STEP,
        /** It would not start within that time anyway. */
        DUE_LATER,
        /** It was cancelled before, and its run has yet to stop. */
        ALREADY_CANCELLED,
        /** It has failed, and a later task has replaced its payload. */
        REPLACED,
        /** It has failed, and another task has its unique key, or would get it first. */
        KEY_TAKEN,
        /** It is a failed tick whose schedule has another tick, or is gone. */
        SCHEDULE_TAKEN
    }
}
