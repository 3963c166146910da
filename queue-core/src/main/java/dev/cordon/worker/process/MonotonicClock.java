package dev.cordon.worker.process;

import java.time.Duration;

/** Measures waits within one process. Stored times never come from it. */
@FunctionalInterface
public interface MonotonicClock {

    long nanos();

    default long after(Duration wait) {
        return nanos() + wait.toNanos();
    }

    /** Tells a fake clock not to jump further ahead than this. */
    default void registerDeadline(Duration wait) {
        hasPassed(after(wait));
    }

    default Duration until(long deadline) {
        return Duration.ofNanos(Math.max(0, deadline - nanos()));
    }

    default Duration since(long start) {
        return Duration.ofNanos(nanos() - start);
    }

    /**
     * Whether this much time has elapsed since the start. Use it for periodic work, which a fake clock may jump over.
     */
    default boolean hasElapsed(long start, Duration time) {
        return nanos() - start >= time.toNanos();
    }

    /** Whether a deadline has passed. A fake clock does not jump over a deadline that it was asked about. */
    default boolean hasPassed(long deadline) {
        return nanos() - deadline >= 0;
    }
}
