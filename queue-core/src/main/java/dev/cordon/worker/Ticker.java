package dev.cordon.worker;

import java.time.Duration;

/** A clock for measuring waits within one process. Stored times never come from it. */
@FunctionalInterface
interface Ticker {
    Ticker SYSTEM = System::nanoTime;

    long nanos();

    default long after(Duration wait) {
        return nanos() + wait.toNanos();
    }

    default Duration until(long deadline) {
        return Duration.ofNanos(Math.max(0, deadline - nanos()));
    }

    default Duration since(long start) {
        return Duration.ofNanos(nanos() - start);
    }

    default boolean hasPassed(long deadline) {
        return nanos() - deadline >= 0;
    }
}
