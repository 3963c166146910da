package dev.cordon.it.fault;

import dev.cordon.Backoff;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import java.time.Duration;

/** The payload of the drills' tasks. Its serial number tells it from another task that was given the same id. */
record Chore(long serial, Act act, int millis) {
    static final TaskKind<Chore> SLOW = TaskKind.of("slow", Chore.class).backoff(Backoff.fixed(Duration.ofMillis(50)));

    /** Its runs are short enough to be prefetched. */
    static final TaskKind<Chore> QUICK = TaskKind.of("quick", Chore.class);

    /** What the handler does after it has slept. */
    enum Act {
        /** Leaves its success for the worker to record. */
        RETURN,
        /** Saves a checkpoint, then writes a row and completes in one transaction. */
        COMMIT,
        FAIL_ONCE,
        FAIL_ALWAYS,
        /** Ends the JVM on the spot. */
        HALT;

        boolean isHealthy() {
            return this != FAIL_ALWAYS && this != HALT;
        }
    }

    Task<Chore> task() {
        return (millis == 0 ? QUICK : SLOW).task(this);
    }
}
