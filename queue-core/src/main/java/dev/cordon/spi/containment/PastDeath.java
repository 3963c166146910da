package dev.cordon.spi.containment;

import java.time.Duration;

/**
 * A death that no task is likely to have caused: it has no culprit, and none of its tasks still counts an interruption.
 *
 * @param diedAgo since the worker's last heartbeat
 */
public record PastDeath(long epoch, Duration joinedAgo, Duration diedAgo) {
    /** How many of the latest are read. More would keep a burst of deaths in mind for longer. */
    public static final int SAMPLE = 10;
    /** They are searched among this many of the latest deaths. */
    public static final int SEARCHED = 200;
}
