package dev.cordon.worker.run;

import dev.cordon.spi.claim.Demand;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Estimates from measured run times how many tasks a worker may claim beyond its free slots. Large claims make short
 * tasks fast. But other workers cannot run a prefetched task, and it is interrupted if this worker dies, so a worker
 * prefetches only what will start very soon. Only one thread uses this class.
 */
public final class PrefetchEstimator {
    /** A worker prefetches the tasks that it can run in this time, or in {@link #ROUND_TRIPS_AHEAD} if those take longer. */
    private static final double HORIZON_NANOS = Duration.ofMillis(25).toNanos();

    private static final int ROUND_TRIPS_AHEAD = 8;
    /** A run is quick if it takes half of the horizon, or fewer than this many round trips, which its slot would otherwise wait. */
    private static final int ROUND_TRIPS_IN_QUICK_RUN = 20;
    /** Longer round trips prefetch no more, since the tasks could not start within {@link Demand#START_WITHIN}. */
    private static final double MAX_ROUND_TRIP_NANOS = Duration.ofMillis(5).toNanos();

    private static final double ROUND_TRIP_GROWTH = 1.01;
    private static final int MAX_PREFETCH = 3000;
    private static final int PREFETCH_PER_SAMPLE = 6;
    private static final int AVERAGE_WINDOW = 200;
    /** The first runs in a JVM are slow, so this many kinds are ignored, and as many again must be quick. */
    private static final int KINDS_TO_GENERALIZE = 24;

    private final Map<String, MovingAverage> kinds = new HashMap<>();
    private final Map<String, MovingAverage> queues = new HashMap<>();
    /** The time of the fastest recent claim. */
    private double roundTrip = MAX_ROUND_TRIP_NANOS;

    private boolean allQuick = true;

    public void observeClaim(Duration took) {
        roundTrip =
                Math.min((double) took.toNanos(), Math.min(MAX_ROUND_TRIP_NANOS, roundTrip * ROUND_TRIP_GROWTH + 1));
    }

    /** Measures a run that has been recorded. */
    public void observe(Execution run) {
        String queue = run.task().queue();
        String kind = run.task().kind();
        if (!run.hasStarted()) {
            // The slow runs that kept it from starting are not measured yet, so the averages are too low.
            queues.remove(queue);
            kinds.remove(kind);
            allQuick = false;
            return;
        }
        MovingAverage average = kinds.computeIfAbsent(kind, unused -> new MovingAverage());
        average.add(run.nanos());
        allQuick &= isQuick(average) || kinds.size() < KINDS_TO_GENERALIZE;
        // Prefetching counts tasks, and those of a bulk call share its time.
        SharedCall call = run.call();
        long nanos = call != null && isQuick(average) ? run.nanos() / Math.max(1, call.size()) : run.nanos();
        queues.computeIfAbsent(queue, unused -> new MovingAverage()).add(nanos);
    }

    /**
     * Returns how many tasks to prefetch. The limit grows with the number of runs measured, so that a few fast ones
     * cannot make it large.
     */
    int prefetch(String queue, int concurrency) {
        MovingAverage average = queues.get(queue);
        if (average == null || !isQuick(average)) {
            return 0;
        }
        double horizon = Math.max(HORIZON_NANOS, ROUND_TRIPS_AHEAD * roundTrip);
        return (int) Math.min(
                Math.min(MAX_PREFETCH, PREFETCH_PER_SAMPLE * average.count),
                concurrency * horizon / Math.max(1, average.nanos));
    }

    /** Whether the runs of a kind are quick. One that has not run is taken to be, if many others have and all were quick. */
    public boolean isQuick(String kind) {
        MovingAverage average = kinds.get(kind);
        return average == null ? allQuick && kinds.size() >= 2 * KINDS_TO_GENERALIZE : isQuick(average);
    }

    private boolean isQuick(MovingAverage average) {
        return average.nanos <= Math.max(HORIZON_NANOS / 2, ROUND_TRIPS_IN_QUICK_RUN * roundTrip);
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
