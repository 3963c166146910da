package dev.cordon;

/**
 * A number of tasks and the size of their payloads.
 *
 * @param estimated whether there were too many to count, so that both figures come from a sample
 */
public record Tally(long tasks, long bytes, boolean estimated) {
    public static final Tally NONE = new Tally(0, 0, false);

    public Tally plus(Tally other) {
        return new Tally(tasks + other.tasks, bytes + other.bytes, estimated || other.estimated);
    }
}
