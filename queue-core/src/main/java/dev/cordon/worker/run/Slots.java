package dev.cordon.worker.run;

import dev.cordon.TaskKind;
import dev.cordon.spi.claim.Demand;
import dev.cordon.worker.state.Identity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Tracks the runs of a worker, from their claim until they are recorded, and limits them by count and by bytes. */
public final class Slots {
    private final Set<Execution> runs = new LinkedHashSet<>();
    private final Map<String, QueueCapacity> queues = new LinkedHashMap<>();

    private final Map<String, int[]> ownedByKind = new HashMap<>();
    private final PrefetchEstimator estimator;
    private boolean recording;
    private boolean suspended;
    private long added;

    /** Each queue has its own share of the bytes, so that large payloads in one cannot starve another. */
    public Slots(Map<String, Integer> concurrency, long maxHeldBytes, PrefetchEstimator estimator) {
        this.estimator = estimator;
        double total = concurrency.values().stream().mapToLong(slots -> slots).sum();
        concurrency.forEach((queue, slots) ->
                queues.put(queue, new QueueCapacity(slots, Math.max(1, (long) (maxHeldBytes * (slots / total))))));
    }

    /** Returns what each queue has room for once the given runs are removed. None has room while outcomes are being recorded. */
    public synchronized List<Demand> demands(List<Execution> ending) {
        ending.forEach(run -> occupy(run, -1));
        try {
            return recording || suspended ? List.of() : demands();
        } finally {
            for (int i = 0; i < ending.size(); i++) {
                occupy(ending.get(i), 1);
            }
        }
    }

    private List<Demand> demands() {
        List<Demand> demands = new ArrayList<>();
        queues.forEach((queue, capacity) -> {
            // A prefetched task would start on the thread of a slot that is withheld.
            int allowed = capacity.withheld > 0 ? 0 : estimator.prefetch(queue, capacity.concurrency);
            // Claim a third at a time, so that one batch is claimed while one runs and one is recorded. Skip very small
            // claims.
            int prefetch = Math.max(0, Math.min(allowed / 3, allowed + Math.min(0, capacity.slots - capacity.sharing)));
            if (capacity.bytes > 0 && (capacity.slots > 0 || prefetch > allowed / 6)) {
                demands.add(new Demand(queue, Math.max(0, capacity.slots), prefetch, capacity.bytes));
            }
        });
        return demands;
    }

    /** Negative while the queue has prefetched tasks. */
    public synchronized int freeSlots(String queue) {
        return Objects.requireNonNull(queues.get(queue)).slots;
    }

    /** How many more bytes of payload the queue may claim now, which may be negative. */
    public synchronized long freeBytes(String queue) {
        return recording || suspended ? 0 : Objects.requireNonNull(queues.get(queue)).bytes;
    }

    /** While suspended, no queue has room. */
    synchronized void suspend(boolean suspend) {
        suspended = suspend;
    }

    public synchronized boolean isSuspended() {
        return suspended;
    }

    /** A stuck run has no slot, but it still counts against its kind's limit. */
    synchronized void countStuck(Execution run, int count) {
        count(run.binding().kind())[0] += count;
    }

    /** Whether stuck runs alone use up a kind's limit per worker. */
    public synchronized boolean isFullOfStuckRuns(TaskKind<?> kind) {
        long others = runs.stream()
                .filter(run -> run.binding().kind().name().equals(kind.name()))
                .count();
        return ownedCount(kind) - others >= kind.maxRunningPerWorker().orElse(Integer.MAX_VALUE);
    }

    /** Whether it has had more than one run. */
    public synchronized boolean hasHadSeveralRuns() {
        return added > 1;
    }

    /** Keeps this many of a queue's slots empty from now on, and returns the previous number. */
    public synchronized int withhold(String queue, int slots) {
        QueueCapacity capacity = Objects.requireNonNull(queues.get(queue));
        int before = capacity.withheld;
        capacity.slots += before - slots;
        capacity.withheld = slots;
        return before;
    }

    public synchronized int withheld() {
        return queues.values().stream().mapToInt(capacity -> capacity.withheld).sum();
    }

    /** Blocks claims until {@link #endRecording}, and returns whether the previous recording failed to end. */
    public synchronized boolean beginRecording() {
        boolean unfinished = recording;
        recording = true;
        return unfinished;
    }

    public synchronized void endRecording() {
        recording = false;
    }

    public synchronized void add(Execution run) {
        count(run.binding().kind()); // Creates the counter now, so that counting allocates nothing.
        added++;
        try {
            runs.add(run);
        } finally {
            // The set may run out of memory after it has added the run.
            if (runs.contains(run)) {
                occupy(run, 1);
            }
        }
    }

    public synchronized void remove(Execution run) {
        if (runs.remove(run)) {
            occupy(run, -1);
        }
    }

    public synchronized boolean contains(Execution run) {
        return runs.contains(run);
    }

    public synchronized int ownedCount(TaskKind<?> kind) {
        return count(kind)[0];
    }

    public synchronized boolean isEmpty() {
        return runs.isEmpty();
    }

    /** The run that was claimed first. */
    public synchronized Optional<Execution> oldest() {
        return runs.isEmpty() ? Optional.empty() : Optional.of(runs.iterator().next());
    }

    public synchronized List<Execution> all() {
        return List.copyOf(runs);
    }

    /** Leaves out the runs of earlier identities, which keep their slots until their threads return but own no task. */
    public List<Execution> ownedBy(Identity owner) {
        return all().stream().filter(run -> run.owner().equals(owner)).toList();
    }

    private void occupy(Execution run, int count) {
        QueueCapacity capacity = Objects.requireNonNull(queues.get(run.task().queue()));
        SharedCall call = run.call();
        int slots = call == null ? count : call.occupy(count);
        capacity.slots -= slots;
        capacity.sharing += count - slots;
        capacity.bytes -= (long) count * run.task().payloadBytes();
        count(run.binding().kind())[0] += count;
    }

    private int[] count(TaskKind<?> kind) {
        return ownedByKind.computeIfAbsent(kind.name(), unused -> new int[1]);
    }

    private static final class QueueCapacity {
        private final int concurrency;

        /** The free slots. Negative while the queue has prefetched tasks. */
        private int slots;

        /** The runs that have no slot of their own, because they share that of a bulk call. */
        private int sharing;

        private int withheld;
        private long bytes;

        QueueCapacity(int slots, long bytes) {
            this.concurrency = slots;
            this.slots = slots;
            this.bytes = bytes;
        }
    }
}
