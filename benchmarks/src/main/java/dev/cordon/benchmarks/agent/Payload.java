package dev.cordon.benchmarks.agent;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * What every task carries: about 100 bytes of JSON.
 *
 * @param sentAt when it was enqueued, by {@link #micros()}, or 0 if its pickup is not timed
 */
public record Payload(long sentAt, int sleepMillis, String padding) {
    private static final String PADDING = "x".repeat(60);

    static final Payload EMPTY = sleeping(0);

    static Payload sleeping(int millis) {
        return new Payload(0, millis, PADDING);
    }

    static Payload stamped() {
        return new Payload(micros(), 0, PADDING);
    }

    /** The wall clock, since {@link System#nanoTime()} need not be comparable between processes. */
    static long micros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }
}
