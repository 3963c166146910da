package dev.cordon.worker;

import dev.cordon.TaskKind;
import dev.cordon.spi.claim.Demand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The runs that a worker holds, from their claim until they are recorded, bounded by count and by bytes. */
final class Slots {
    private final Set<Execution> runs = new LinkedHashSet<>();
    private final Map<String, Room> rooms = new LinkedHashMap<>();

    private final Map<String, int[]> heldByKind = new HashMap<>();
    private final Pace pace;
    private boolean recording;

    /** Each queue has its own share of the bytes, so that large payloads in one cannot starve another. */
    Slots(Map<String, Integer> concurrency, long maxHeldBytes, Pace pace) {
        this.pace = pace;
        double total = concurrency.values().stream().mapToLong(slots -> slots).sum();
        concurrency.forEach((queue, slots) ->
                rooms.put(queue, new Room(slots, Math.max(1, (long) (maxHeldBytes * (slots / total))))));
    }

    /** The queues that have room: none while outcomes are being recorded. */
    synchronized List<Demand> demands() {
        List<Demand> demands = new ArrayList<>();
        rooms.forEach((queue, room) -> {
            // A prefetched task would start on the thread of a slot that is withheld.
            int allowed = room.withheld > 0 ? 0 : pace.prefetch(queue, room.concurrency);
            // A third at a time, so that one batch is claimed while one runs and one is recorded; and never a trickle.
            int prefetch = Math.max(0, Math.min(allowed / 3, allowed + Math.min(0, room.slots)));
            if (!recording && room.bytes > 0 && (room.slots > 0 || prefetch > allowed / 6)) {
                demands.add(new Demand(queue, Math.max(0, room.slots), prefetch, room.bytes));
            }
        });
        return demands;
    }

    /** Leaves so many of a queue's slots empty from now on, and returns how many it did before. */
    synchronized int withhold(String queue, int slots) {
        Room room = Objects.requireNonNull(rooms.get(queue));
        int before = room.withheld;
        room.slots += before - slots;
        room.withheld = slots;
        return before;
    }

    synchronized int withheld() {
        return rooms.values().stream().mapToInt(room -> room.withheld).sum();
    }

    /** Returns whether the last recording never ended. */
    synchronized boolean beginRecording() {
        boolean unfinished = recording;
        recording = true;
        return unfinished;
    }

    synchronized void endRecording() {
        recording = false;
    }

    synchronized void add(Execution run) {
        count(run.binding().kind()); // So that counting the run allocates nothing.
        try {
            runs.add(run);
        } finally {
            // The set may run out of memory after it has taken the run.
            if (runs.contains(run)) {
                take(run, 1);
            }
        }
    }

    synchronized void remove(Execution run) {
        if (runs.remove(run)) {
            take(run, -1);
        }
    }

    synchronized boolean contains(Execution run) {
        return runs.contains(run);
    }

    synchronized int held(TaskKind<?> kind) {
        return count(kind)[0];
    }

    synchronized boolean isEmpty() {
        return runs.isEmpty();
    }

    synchronized List<Execution> all() {
        return List.copyOf(runs);
    }

    /** Runs of an earlier identity keep their slots while their threads live, but no longer their tasks. */
    List<Execution> ownedBy(Identity owner) {
        return all().stream().filter(run -> run.owner().equals(owner)).toList();
    }

    private void take(Execution run, int count) {
        Room room = Objects.requireNonNull(rooms.get(run.task().queue()));
        room.slots -= count;
        room.bytes -= (long) count * run.task().payloadBytes();
        count(run.binding().kind())[0] += count;
    }

    private int[] count(TaskKind<?> kind) {
        return heldByKind.computeIfAbsent(kind.name(), unused -> new int[1]);
    }

    private static final class Room {
        private final int concurrency;

        /** Negative while it holds prefetched tasks. */
        private int slots;

        private int withheld;
        private long bytes;

        Room(int slots, long bytes) {
            this.concurrency = slots;
            this.slots = slots;
            this.bytes = bytes;
        }
    }
}
