package dev.cordon.spi.claim;

/**
 * Due tasks of one queue that take turns with other such groups.
 *
 * @param kind a kind, for its tasks that have limits or flow keys, or {@link #PLAIN}
 */
public record Backlog(String queue, String kind) {
    /** Stands for the tasks of all kinds that have no limit and no flow key. No kind has this name. */
    public static final String PLAIN = "";

    public static Backlog plain(String queue) {
        return new Backlog(queue, PLAIN);
    }

    public boolean isPlain() {
        return kind.equals(PLAIN);
    }
}
