package dev.cordon.worker.run;

import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates from measured run times how many tasks a worker may claim beyond its free slots. Large claims make short
 * tasks fast. But other workers cannot run a prefetched task, and it is interrupted if this worker dies, so a worker
 * prefetches only what will start very soon. Only one thread uses this class.
 */
public final class PrefetchEstimator {
    /** A prefetched task that has not started after this long is handed back. */
    public static final Duration START_TIMEOUT = Duration.ofMillis(250);

    /** A worker prefetches the tasks that it can run in this time. */
    private static final double HORIZON_NANOS = Duration.ofMillis(25).toNanos();

    private static final double QUICK_NANOS = HORIZON_NANOS / 2;
    private static final int MAX_PREFETCH = 3000;
    private static final int PREFETCH_PER_SAMPLE = 6;
    private static final int AVERAGE_WINDOW = 200;

    private final WorkerSettings settings;
    private final Map<String, MovingAverage> kinds = new HashMap<>();
    private final Map<String, MovingAverage> queues = new HashMap<>();

    public PrefetchEstimator(WorkerSettings settings) {
        this.settings = settings;
    }

    /** Measures a run that has been recorded. */
    public void observe(Execution run) {
        String queue = run.task().queue();
        String kind = run.task().kind();
        if (!run.hasStarted()) {
            // The slow runs that kept it from starting are not measured yet, so the averages are too low.
            queues.remove(queue);
            kinds.remove(kind);
            return;
        }
        kinds.computeIfAbsent(kind, unused -> new MovingAverage()).add(run.nanos());
        queues.computeIfAbsent(queue, unused -> new MovingAverage()).add(run.nanos());
    }

    /**
     * Returns how many tasks to prefetch. The limit grows with the number of runs measured, so that a few fast ones
     * cannot make it large.
     */
    int prefetch(String queue, int concurrency) {
        MovingAverage average = queues.get(queue);
        if (average == null || average.nanos > QUICK_NANOS) {
            return 0;
        }
        return (int) Math.min(
                Math.min(MAX_PREFETCH, PREFETCH_PER_SAMPLE * average.count),
                concurrency * HORIZON_NANOS / Math.max(1, average.nanos));
    }

    /**
     * Returns the kinds that may be prefetched. At-most-once kinds and those with a breaker may not, since a claimed
     * task of theirs should always start.
     */
    public List<String> quickKinds() {
        return kinds.entrySet().stream()
                .filter(kind -> kind.getValue().nanos <= QUICK_NANOS)
                .map(Map.Entry::getKey)
                .filter(name -> {
                    var kind = settings.binding(name).kind();
                    return !kind.isAtMostOnce() && kind.circuitBreaker().isEmpty();
                })
                .toList();
    }

    private static final class MovingAverage {
        private double nanos;
        private int count;

        void add(long sample) {
            count = Math.min(count + 1, MAX_PREFETCH);
            nanos += (sample - nanos) / Math.min(count, AVERAGE_WINDOW);
        }
    }
}
