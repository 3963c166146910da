package dev.cordon;

import dev.cordon.util.Require;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * How long a task waits after a failure: {@code first}, doubling with each further failure up to {@code max}.
 *
 * @param jitter the share of each wait, from 0 to 1, that may be taken off at random, so that tasks which failed
 *     together do not return together
 */
public record Backoff(Duration first, Duration max, double jitter) {
    /** More doublings than lie between the shortest and the longest allowed wait. */
    private static final int MAX_DOUBLINGS = 48;

    public Backoff {
        Require.positive("The first wait", first);
        Require.atLeast("The longest wait", max, first);
        if (!(jitter >= 0 && jitter <= 1)) {
            throw new IllegalArgumentException("jitter is " + jitter + "; it must be from 0 to 1.");
        }
    }

    /** From 2 seconds up to 1 hour. */
    public static Backoff defaults() {
        return exponential(Duration.ofSeconds(2), Duration.ofHours(1));
    }

    /** Doubling waits, with a jitter of one half. */
    public static Backoff exponential(Duration first, Duration max) {
        return new Backoff(first, max, 0.5);
    }

    /** The same wait each time, without jitter. */
    public static Backoff fixed(Duration wait) {
        return new Backoff(wait, wait, 0);
    }

    public Backoff jitter(double jitter) {
        return new Backoff(first, max, jitter);
    }

    /** The wait after the given number of failures in a row, counted from 1. */
    public Duration after(int failures, RandomGenerator random) {
        // Resilience4j's own jitter cannot be seeded, and a simulation must replay exactly.
        long millis = IntervalFunction.ofExponentialBackoff(first, 2, max).apply(Math.min(failures, MAX_DOUBLINGS));
        return Duration.ofMillis(Math.round(millis * (1 - jitter * random.nextDouble())));
    }
}
