package dev.cordon.it.fault.support;

import dev.cordon.Backoff;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.time.Duration;

/**
 * The payload of the drills' tasks. Its serial number tells it from another task that was given the same id.
 *
 * @param until a file whose existence the handler waits for, or the empty string
 */
public record DrillPayload(long serial, Act act, int millis, String until) {
    static final TaskKind<DrillPayload> SLOW =
            TaskKind.of("slow", DrillPayload.class).backoff(Backoff.fixed(Duration.ofMillis(50)));

    /** Its runs are short enough to be prefetched. */
    static final TaskKind<DrillPayload> QUICK = TaskKind.of("quick", DrillPayload.class);

    static final TaskKind<DrillPayload> ONCE =
            TaskKind.of("once", DrillPayload.class).atMostOnce();
    static final TaskKind<DrillPayload> RATED =
            TaskKind.of("rated", DrillPayload.class).rateLimit(5, Duration.ofSeconds(1));

    public DrillPayload(long serial, Act act, int millis) {
        this(serial, act, millis, "");
    }

    /** What the handler does after it has slept. */
    public enum Act {
        /** Leaves its success for the worker to record. */
        RETURN,
        /** The same, in a kind that runs at most once. */
        RETURN_ONCE,
        /** The same, in a kind that has a rate limit. */
        RETURN_RATED,
        /** Saves a checkpoint, then writes a row and completes in one transaction. */
        COMMIT,
        FAIL_ONCE,
        FAIL_ALWAYS,
        /** Ends the JVM immediately. */
        HALT;

        boolean isHealthy() {
            return this != FAIL_ALWAYS && this != HALT;
        }
    }

    public Task<DrillPayload> task() {
        return switch (act) {
            case RETURN_ONCE -> ONCE.task(this);
            case RETURN_RATED -> RATED.task(this);
            default -> (millis == 0 ? QUICK : SLOW).task(this);
        };
    }
}
