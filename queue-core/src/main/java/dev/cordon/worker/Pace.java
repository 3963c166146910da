package dev.cordon.worker;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Judges from measured run times how much a worker may claim ahead of its free slots. Claims in large batches are what
 * makes short tasks fast, but a prefetched task is kept from other workers and shares this one's death, so only what will
 * start within moments is taken. One thread uses it.
 */
final class Pace {
    /** A prefetched task that has not started after this long is handed back. */
    static final Duration PATIENCE = Duration.ofMillis(250);

    /** How far ahead a worker claims. */
    private static final double HORIZON_NANOS = Duration.ofMillis(25).toNanos();

    private static final double QUICK_NANOS = HORIZON_NANOS / 2;
    private static final int MAX_PREFETCH = 3000;
    private static final int PREFETCH_PER_SAMPLE = 6;
    private static final int MEMORY = 200;

    private final WorkerSettings settings;
    private final Map<String, Mean> kinds = new HashMap<>();
    private final Map<String, Mean> queues = new HashMap<>();

    Pace(WorkerSettings settings) {
        this.settings = settings;
    }

    /** Learns from a run that has been recorded. */
    void observe(Execution run) {
        String queue = run.task().queue();
        String kind = run.task().kind();
        if (!run.hasStarted()) {
            // The runs that kept it waiting have not been measured yet, so nothing that has been can be trusted.
            queues.remove(queue);
            kinds.remove(kind);
            return;
        }
        kinds.computeIfAbsent(kind, unused -> new Mean()).add(run.nanos());
        queues.computeIfAbsent(queue, unused -> new Mean()).add(run.nanos());
    }

    /** It grows with the number of runs measured, so that a few lucky ones cannot make it large. */
    int prefetch(String queue, int concurrency) {
        Mean mean = queues.get(queue);
        if (mean == null || mean.nanos > QUICK_NANOS) {
            return 0;
        }
        return (int) Math.min(
                Math.min(MAX_PREFETCH, PREFETCH_PER_SAMPLE * mean.count),
                concurrency * HORIZON_NANOS / Math.max(1, mean.nanos));
    }

    /** The kinds that may be prefetched: not those where a task that is claimed had better be one that starts. */
    List<String> quickKinds() {
        return kinds.entrySet().stream()
                .filter(kind -> kind.getValue().nanos <= QUICK_NANOS)
                .map(Map.Entry::getKey)
                .filter(name -> {
                    var kind = settings.binding(name).kind();
                    return !kind.isAtMostOnce() && kind.circuitBreaker().isEmpty();
                })
                .toList();
    }

    /** A moving average. */
    private static final class Mean {
        private double nanos;
        private int count;

        void add(long sample) {
            count = Math.min(count + 1, MAX_PREFETCH);
            nanos += (sample - nanos) / Math.min(count, MEMORY);
        }
    }
}
