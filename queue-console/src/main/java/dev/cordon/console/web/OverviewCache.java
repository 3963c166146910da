package dev.cordon.console.web;

import dev.cordon.Overview;
import dev.cordon.WorkQueue;
import dev.cordon.Workload;
import dev.cordon.console.operations.query.WorkloadSummary;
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

/** Caches one overview for all pages, and samples the backlog of the last hour, which the database does not store. */
final class OverviewCache implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(OverviewCache.class);
    private static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(5);
    private static final Duration MAX_REUSE = Duration.ofSeconds(15);
    private static final Duration BACKLOG_RETENTION = Duration.ofMinutes(61);

    /**
     * An overview is reused for this many times as long as it took to read, which limits the dashboard's load on the
     * database.
     */
    private static final int REUSE_FACTOR = 10;

    private final WorkQueue queue;
    private final NavigableMap<Instant, Long> backlog = new ConcurrentSkipListMap<>();
    private final ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor(OverviewCache::daemon);
    private volatile @Nullable Snapshot latest;
    private volatile long changedAt = System.nanoTime();

    record Snapshot(Overview overview, long startNanos, long readNanos) {
        Instant now() {
            return overview.takenAt().plusNanos(System.nanoTime() - startNanos);
        }

        boolean isFresh() {
            return System.nanoTime() - startNanos < readNanos + Math.min(REUSE_FACTOR * readNanos, MAX_REUSE.toNanos());
        }
    }

    OverviewCache(WorkQueue queue) {
        this.queue = queue;
        long interval = SAMPLE_INTERVAL.toMillis();
        var unused = sampler.scheduleWithFixedDelay(this::sample, 0, interval, TimeUnit.MILLISECONDS);
    }

    /**
     * Returns a recent overview. It takes no lock, so that callers do not wait for each other when the database does
     * not respond.
     */
    Snapshot snapshot() {
        Snapshot snapshot = latest;
        if (snapshot == null || !snapshot.isFresh() || snapshot.startNanos() - changedAt < 0) {
            long start = System.nanoTime();
            Overview overview = queue.overview();
            snapshot = new Snapshot(overview, start, System.nanoTime() - start);
            latest = snapshot;
            backlog.put(
                    overview.takenAt().truncatedTo(ChronoUnit.SECONDS),
                    WorkloadSummary.total(overview, Workload::ready).tasks());
            backlog.headMap(overview.takenAt().minus(BACKLOG_RETENTION)).clear();
        }
        return snapshot;
    }

    /** Makes the next page read a new overview, so that it shows a change that was just made. */
    void invalidate() {
        changedAt = System.nanoTime();
    }

    /** Returns the number of ready tasks at each time that it was read. */
    NavigableMap<Instant, Long> backlogSince(Instant from) {
        return new TreeMap<>(backlog.tailMap(from));
    }

    @Override
    public void close() {
        sampler.shutdownNow();
    }

    private void sample() {
        try {
            snapshot();
        } catch (RuntimeException | OutOfMemoryError e) {
            log.debug("The backlog chart will have a gap: {}", e.toString());
        }
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "cordon-dashboard-sampler");
        thread.setDaemon(true);
        return thread;
    }
}
