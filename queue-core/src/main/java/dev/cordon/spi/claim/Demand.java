package dev.cordon.spi.claim;

/**
 * How much a worker asks for from one queue.
 *
 * @param slots its free slots
 * @param prefetch how many more quick tasks it takes, to start as slots become free
 * @param bytes how many more bytes of payload it has room for
 */
public record Demand(String queue, int slots, int prefetch, long bytes) {
    /** Whether a claim of this many tasks, with payloads of this total size, fits in the bytes. One task always does. */
    public boolean fits(int tasks, long payloadBytes) {
        return tasks <= 1 || payloadBytes <= bytes;
    }

    public Demand withoutPrefetch() {
        return new Demand(queue, slots, 0, bytes);
    }
}
