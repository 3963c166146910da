package dev.cordon;

import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A batch as it was at one moment. Its counts do not depend on the history that is kept, and stay as they are once it ends,
 * unless a failed task is retried. That reopens a batch which was not cancelled.
 *
 * @param cancelled tasks that were cancelled, or deleted before they ended
 * @param quarantined those of the unfinished tasks that are cooling down
 * @param stuck whether all that is left of it is in quarantine, or {@linkplain KeyOrder#STRICT blocked} by a task that
 *     is quarantined or has failed. Once it has ended, all that is left of it is its follow-up, and only being blocked
 *     counts.
 * @param followUp its follow-up task, from the batch's end for as long as that task is stored
 * @param counts the sums of what its tasks have {@linkplain Run#count counted}, sorted by name
 */
public record BatchStatus(
        String name,
        Instant createdAt,
        Optional<Instant> cancelledAt,
        Optional<Instant> endedAt,
        long total,
        long succeeded,
        long failed,
        long cancelled,
        long quarantined,
        boolean stuck,
        Optional<FollowUp> followUp,
        Map<String, Long> counts) {
    public BatchStatus {
        counts = Collections.unmodifiableMap(new TreeMap<>(counts));
    }

    public long unfinished() {
        return total - succeeded - failed - cancelled;
    }

    public State state() {
        if (endedAt.isEmpty()) {
            return State.OPEN;
        }
        if (cancelledAt.isPresent()) {
            return State.CANCELLED;
        }
        return failed > 0 ? State.FAILED : State.SUCCEEDED;
    }

    /** 0 if it has succeeded; 65 if it has failed, was cancelled or is stuck, or its follow-up is; 75 if it is under way. */
    public int exitCode() {
        if (state() == State.OPEN) {
            return stuck ? ExitCodes.NEEDS_ATTENTION : ExitCodes.UNFINISHED;
        }
        boolean followUpFailed = followUp.filter(
                        task -> task.state() == TaskState.FAILED || task.state() == TaskState.QUARANTINED)
                .isPresent();
        return state() == State.SUCCEEDED && !followUpFailed && !stuck ? ExitCodes.DONE : ExitCodes.NEEDS_ATTENTION;
    }

    /** Whether it has ended, and how. */
    public enum State {
        OPEN,
        /** None of its tasks failed for good. */
        SUCCEEDED,
        FAILED,
        /** The batch as a whole was cancelled. */
        CANCELLED
    }

    /** The task that was enqueued at its end. */
    public record FollowUp(long id, String queue, String kind, TaskState state) {}
}
