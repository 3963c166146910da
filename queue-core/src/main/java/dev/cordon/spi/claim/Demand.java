package dev.cordon.spi.claim;

/**
 * How much a worker asks for from one queue.
 *
 * @param slots its free slots
 * @param prefetch how many more quick tasks it takes, to start as slots become free
 * @param bytes how many more bytes of payload it has room for
 */
public record Demand(String queue, int slots, int prefetch, long bytes) {
    /** How many tasks it may take if all are quick. */
    public int room() {
        return (int) Math.min(Integer.MAX_VALUE, (long) slots + prefetch);
    }
}
