package dev.cordon;

import java.time.Instant;
import java.util.Optional;

/**
 * One thing that keeps a task from starting.
 *
 * @param message a sentence on one line. It gives no time, since that is in {@code until}.
 * @param subject where to look next
 * @param until when the delay, wait or hold ends at the latest, or the rate next allows a start
 * @see WorkQueue#whyWaiting
 */
public record WaitReason(WaitReason.Type type, String message, Optional<Subject> subject, Optional<Instant> until) {
    /** The cause. Later versions may add more. */
    public enum Type {
        /** It was enqueued with a delay, or was postponed. */
        DELAY,
        SNOOZE,
        RETRY,
        QUARANTINE,
        SLEEP,
        SIGNAL,
        CHILDREN,
        /** The run of the task that it replaces has not ended. */
        REPLACED_RUN,
        /** Its own last run was told to stop, and has not returned. */
        STUCK_RUN,
        QUEUE_PAUSED,
        KIND_PAUSED,
        SCHEDULE_PAUSED,
        KIND_HELD,
        KIND_ON_TRIAL,
        /** It is a suspect, and runs only alone. */
        ISOLATION,
        /** Its kind runs in {@linkplain KeyOrder order}, and an earlier task of its flow key must go first. */
        EARLIER_TASK,
        KEY_HELD,
        RUNNING_LIMIT,
        RATE_LIMIT,
        /** Every live worker that could take it has an open circuit breaker for its kind. */
        BREAKER_OPEN,
        NO_WORKER,
        /** Nothing that is stored holds it back. It is never listed with another reason. */
        BACKLOG
    }

    /**
     * The thing that a task waits for.
     *
     * @param name its name, or the id of a task
     */
    public record Subject(Subject.Type type, String name) {
        /** What it is. */
        public enum Type {
            TASK,
            KIND,
            QUEUE,
            SCHEDULE,
            WORKER
        }
    }
}
