package dev.cordon.console.web;

import dev.cordon.Overview;
import dev.cordon.WorkQueue;
import dev.cordon.Workload;
import dev.cordon.console.desk.Totals;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shares one overview among all pages, and keeps the last hour's backlog, which the database does not. */
final class Watch implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Watch.class);
    private static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(5);
    private static final Duration STALEST = Duration.ofSeconds(15);
    private static final Duration KEPT = Duration.ofMinutes(61);

    /** An overview is used for this many times as long as it took to read, so that watching never loads the database. */
    private static final int REUSE = 10;

    private final WorkQueue queue;
    private final NavigableMap<Instant, Long> backlog = new ConcurrentSkipListMap<>();
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor(Watch::daemon);
    private volatile @Nullable Reading latest;
    private volatile long changedAt = System.nanoTime();

    record Reading(Overview overview, long startNanos, long costNanos) {
        Instant now() {
            return overview.takenAt().plusNanos(System.nanoTime() - startNanos);
        }

        boolean isFresh() {
            return System.nanoTime() - startNanos < costNanos + Math.min(REUSE * costNanos, STALEST.toNanos());
        }
    }

    Watch(WorkQueue queue) {
        this.queue = queue;
        long interval = SAMPLE_INTERVAL.toMillis();
        var unused = sampler.scheduleWithFixedDelay(this::sample, 0, interval, TimeUnit.MILLISECONDS);
    }

    /** It takes no lock, so that callers do not queue up behind a database that does not answer. */
    Reading reading() {
        Reading reading = latest;
        if (reading == null || !reading.isFresh() || reading.startNanos() - changedAt < 0) {
            long start = System.nanoTime();
            Overview overview = queue.overview();
            reading = new Reading(overview, start, System.nanoTime() - start);
            latest = reading;
            backlog.put(
                    overview.takenAt().truncatedTo(ChronoUnit.SECONDS),
                    Totals.of(overview, Workload::ready).tasks());
            backlog.headMap(overview.takenAt().minus(KEPT)).clear();
        }
        return reading;
    }

    /** After a change, so that the next page shows it. */
    void expire() {
        changedAt = System.nanoTime();
    }

    /** The number of ready tasks, at each time that it was read. */
    NavigableMap<Instant, Long> backlogSince(Instant from) {
        return new TreeMap<>(backlog.tailMap(from));
    }

    @Override
    public void close() {
        sampler.shutdownNow();
    }

    private void sample() {
        try {
            reading();
        } catch (RuntimeException | OutOfMemoryError e) {
            log.debug("The backlog chart will have a gap: {}", e.toString());
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "cordon-dashboard-watch");
        thread.setDaemon(true);
        return thread;
    }
}
