package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;

/** How many tasks a {@link BulkHandler} gets in one call, and how long a call waits for them. Start from {@link #of}. */
public record Bulk(int maxItems, Duration maxWait, long maxBytes) {
    private static final int MOST_ITEMS = 10_000;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    public Bulk {
        Require.between("maxItems", maxItems, 1, MOST_ITEMS);
        Require.between("maxBytes", maxBytes, 1, Long.MAX_VALUE);
        if (Require.atLeast("maxWait", maxWait, Duration.ZERO).compareTo(LONGEST_WAIT) > 0) {
            throw new IllegalArgumentException(
                    "maxWait is %s; it must be at most 1 minute, since a call that waits uses a slot. To collect tasks for longer, enqueue them to run at the same time."
                            .formatted(maxWait));
        }
    }

    /** Calls of up to this many tasks, from 1 to 10,000. A call takes those that are due, and waits for no more. */
    public static Bulk of(int maxItems) {
        return new Bulk(maxItems, Duration.ZERO, Long.MAX_VALUE);
    }

    /** How long a call that is not full waits for more tasks, from the claim of its first: at most 1 minute. A kind with a rate limit never waits. */
    public Bulk maxWait(Duration wait) {
        return new Bulk(maxItems, wait, maxBytes);
    }

    /** The encoded size of a call's payloads together. A larger payload gets a call of its own. */
    public Bulk maxBytes(long bytes) {
        return new Bulk(maxItems, maxWait, bytes);
    }
}
