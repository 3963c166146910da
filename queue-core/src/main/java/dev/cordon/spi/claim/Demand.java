package dev.cordon.spi.claim;

import java.time.Duration;

/**
 * How much a worker asks for from one queue.
 *
 * @param slots its free slots
 * @param prefetch how many more quick tasks it takes, to start as slots become free
 * @param bytes how many more bytes of payload it has room for
 */
public record Demand(String queue, int slots, int prefetch, long bytes) {
    /** A worker starts a prefetched task within this time or hands it back. The task counts against a rate for that much longer. */
    public static final Duration START_WITHIN = Duration.ofMillis(250);

    /** How many tasks it may take if all are quick. */
    public int room() {
        return (int) Math.min(Integer.MAX_VALUE, (long) slots + prefetch);
    }
}
