package dev.cordon.console.web.chart;

import dev.cordon.KindActivity;
import dev.cordon.Throughput;
import dev.cordon.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Caches the last hour's throughput. Each time slot is counted once, newest first. A request stops counting at a time
 * limit, and the next refresh counts the rest.
 */
public final class ThroughputCache {
    public static final Duration SLOT = Duration.ofSeconds(5);

    private static final int SLOTS_PER_QUERY = 12;
    private static final Duration TIME_LIMIT = Duration.ofMillis(250);
    private static final Duration RETENTION = Duration.ofMinutes(62);

    /**
     * A task's end can be committed some time after its timestamp, and reported later still, so a slot that ended less than this long ago is
     * counted again.
     */
    private static final Duration COMMIT_LAG = KindActivity.DELAY.plusSeconds(10);

    private final WorkQueue queue;
    private final NavigableMap<Instant, Throughput> slots = new ConcurrentSkipListMap<>();
    private final Set<Instant> provisional = ConcurrentHashMap.newKeySet();

    public ThroughputCache(WorkQueue queue) {
        this.queue = queue;
    }

    /** Returns the counted slots from {@code from}, which must be the start of a slot, up to the current one. */
    public NavigableMap<Instant, Throughput> since(Instant from, Instant now) {
        slots.headMap(now.minus(RETENTION)).clear();
        provisional.retainAll(slots.keySet());
        long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        long slot = Duration.between(from, now).dividedBy(SLOT);
        while (slot >= 0 && System.nanoTime() - deadline < 0) {
            int missing = 0;
            while (missing < SLOTS_PER_QUERY
                    && slot - missing >= 0
                    && needsCount(from.plus(SLOT.multipliedBy(slot - missing)))) {
                missing++;
            }
            if (missing > 0) {
                count(from.plus(SLOT.multipliedBy(slot - missing + 1)), missing, now);
            }
            slot -= Math.max(1, missing);
        }
        return new TreeMap<>(slots.tailMap(from));
    }

    private boolean needsCount(Instant start) {
        return !slots.containsKey(start) || provisional.contains(start);
    }

    private void count(Instant from, int count, Instant now) {
        for (Throughput slot : queue.throughput(from, SLOT, count)) {
            slots.put(slot.start(), slot);
            if (slot.start().plus(SLOT).plus(COMMIT_LAG).isAfter(now)) {
                provisional.add(slot.start());
            } else {
                provisional.remove(slot.start());
            }
        }
    }
}
