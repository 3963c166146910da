package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;

/**
 * How much is kept of a kind's succeeded and cancelled tasks. The oldest go first, once any limit is exceeded.
 * Unfinished and failed tasks are never removed, and neither is one that {@linkplain UniqueKey#heldAfterEnd still has
 * its key}.
 *
 * @param maxBytes of payloads
 */
public record Retention(Duration maxAge, long maxCount, long maxBytes) {
    public Retention {
        Require.atLeast("maxAge", maxAge, Duration.ZERO);
        Require.between("maxCount", maxCount, 0, Long.MAX_VALUE);
        Require.between("maxBytes", maxBytes, 0, Long.MAX_VALUE);
    }

    /** 24 hours, however many and large. */
    public static Retention defaults() {
        return new Retention(Duration.ofHours(24), Long.MAX_VALUE, Long.MAX_VALUE);
    }

    /** No history: a task is removed as it succeeds. */
    public static Retention none() {
        return defaults().maxAge(Duration.ZERO);
    }

    public Retention maxAge(Duration maxAge) {
        return new Retention(maxAge, maxCount, maxBytes);
    }

    public Retention maxCount(long maxCount) {
        return new Retention(maxAge, maxCount, maxBytes);
    }

    public Retention maxBytes(long maxBytes) {
        return new Retention(maxAge, maxCount, maxBytes);
    }
}
