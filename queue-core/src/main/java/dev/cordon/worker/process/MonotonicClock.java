package dev.cordon.worker.process;

import java.time.Duration;

/** A clock for measuring waits within one process. Stored times never come from it. */
@FunctionalInterface
public interface MonotonicClock {

    long nanos();

    default long after(Duration wait) {
        return nanos() + wait.toNanos();
    }

    /** Keeps a fake clock from leaping further than this. */
    default void registerDeadline(Duration wait) {
        hasPassed(after(wait));
    }

    default Duration until(long deadline) {
        return Duration.ofNanos(Math.max(0, deadline - nanos()));
    }

    default Duration since(long start) {
        return Duration.ofNanos(nanos() - start);
    }

    /** For routine: whether this much time has gone by since the start. */
    default boolean hasElapsed(long start, Duration time) {
        return nanos() - start >= time.toNanos();
    }

    /** For a time at which something must happen. A fake clock does not leap over one that it was asked about. */
    default boolean hasPassed(long deadline) {
        return nanos() - deadline >= 0;
    }
}
