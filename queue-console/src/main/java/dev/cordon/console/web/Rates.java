package dev.cordon.console.web;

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
 * The last hour's throughput. Each slot of time is counted once, newest first, and no request spends long on it: what is
 * left over is counted by the next refresh.
 */
final class Rates {
    static final Duration SLOT = Duration.ofSeconds(5);

    private static final int SLOTS_AT_ONCE = 12;
    private static final Duration BUDGET = Duration.ofMillis(250);
    private static final Duration KEPT = Duration.ofMinutes(62);

    /** A task can commit a while after it has ended, so a slot this young is counted again. */
    private static final Duration SETTLING = Duration.ofSeconds(10);

    private final WorkQueue queue;
    private final NavigableMap<Instant, Throughput> slots = new ConcurrentSkipListMap<>();
    private final Set<Instant> unsettled = ConcurrentHashMap.newKeySet();

    Rates(WorkQueue queue) {
        this.queue = queue;
    }

    /** The counted slots from the given time, which a slot must begin at, up to the one that is in progress. */
    NavigableMap<Instant, Throughput> since(Instant from, Instant now) {
        slots.headMap(now.minus(KEPT)).clear();
        unsettled.retainAll(slots.keySet());
        long deadline = System.nanoTime() + BUDGET.toNanos();
        long slot = Duration.between(from, now).dividedBy(SLOT);
        while (slot >= 0 && System.nanoTime() - deadline < 0) {
            int missing = 0;
            while (missing < SLOTS_AT_ONCE
                    && slot - missing >= 0
                    && isMissing(from.plus(SLOT.multipliedBy(slot - missing)))) {
                missing++;
            }
            if (missing > 0) {
                count(from.plus(SLOT.multipliedBy(slot - missing + 1)), missing, now);
            }
            slot -= Math.max(1, missing);
        }
        return new TreeMap<>(slots.tailMap(from));
    }

    private boolean isMissing(Instant start) {
        return !slots.containsKey(start) || unsettled.contains(start);
    }

    private void count(Instant from, int count, Instant now) {
        for (Throughput slot : queue.throughput(from, SLOT, count)) {
            slots.put(slot.start(), slot);
            if (slot.start().plus(SLOT).plus(SETTLING).isAfter(now)) {
                unsettled.add(slot.start());
            } else {
                unsettled.remove(slot.start());
            }
        }
    }
}
