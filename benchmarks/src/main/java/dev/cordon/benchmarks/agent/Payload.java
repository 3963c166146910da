package dev.cordon.benchmarks.agent;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Random;

/**
 * What every task carries: about 100 bytes of JSON, unless the work asks for more.
 *
 * @param sentAt when it was enqueued, by {@link #micros()}, or 0 if its pickup is not timed
 */
public record Payload(long sentAt, int sleepMillis, String padding) {
    private static final int USUAL_PADDING = 60;

    /** Its letters are random, so that the server cannot compress them. */
    static Payload of(Work.Group group) {
        int length = group.has(Setting.PAYLOAD_BYTES) ? group.number(Setting.PAYLOAD_BYTES) : USUAL_PADDING;
        int[] letters = new Random(1).ints(length, 'a', 'z' + 1).toArray();
        return new Payload(0, group.number(Setting.SLEEP_MILLIS), new String(letters, 0, length));
    }

    Payload stamped() {
        return new Payload(micros(), sleepMillis, padding);
    }

    /** The wall clock, since {@link System#nanoTime()} need not be comparable between processes. */
    static long micros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }
}
