package dev.cordon.spi;

import java.time.Duration;
import java.util.Collection;

/** Shows that a worker lives, and hears of new work. */
public interface Presence {
    /**
     * Records a heartbeat and, where the store can, holds a lock that it frees when this process dies.
     *
     * @return false if the worker was declared dead or has left
     */
    boolean beat(long worker, Vitals vitals);

    /** Waits up to the timeout for a hint that there is work. Hints may be merged or lost. */
    boolean awaitWork(Duration timeout);

    /**
     * Instead of a beat: frees the lock, as the death of the process would. The next beat takes it again.
     *
     * @return false if the worker was declared dead or has left
     */
    boolean withdraw(long worker);

    /** The same as {@link Dispatch#succeed}, so that a busy worker can record on this line while it claims on the other. */
    int succeed(long worker, Collection<RunId> runs);

    /** What a heartbeat reports. */
    record Vitals(long heapUsed, long heapMax, int stuckRuns, int withheldSlots) {}
}
