package dev.cordon.micrometer;

import dev.cordon.Overview;
import dev.cordon.micrometer.GaugeValues.Series;
import dev.cordon.util.DaemonThreads;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes gauges from an overview that a background thread refreshes, so a scrape never waits for the database. While
 * the overview cannot be read the gauges have no value, since a stale value would hide a problem.
 */
final class OverviewGauges implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(OverviewGauges.class);

    /** A read that has taken this long counts as failed until it returns. */
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    /** The pause after a read is at least this many times as long as the read, which limits the load on a slow database. */
    private static final int PAUSE_FACTOR = 10;

    private static final Duration MAX_PAUSE = Duration.ofMinutes(1);

    private final Supplier<Overview> source;
    private final MeterRegistry registry;
    private final Tags tags;
    private final long refreshNanos;
    private final Gauge up;
    private final Map<Series, Gauge> gauges = new HashMap<>();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(work -> DaemonThreads.create("cordon-gauges", work));
    private volatile Map<Series, Double> values = Map.of();
    private volatile long nextReadAt;
    private boolean failing;

    private OverviewGauges(Supplier<Overview> source, MeterRegistry registry, Duration refresh, Tags tags) {
        this.source = source;
        this.registry = registry;
        this.tags = tags;
        this.refreshNanos = refresh.toNanos();
        this.nextReadAt = nanos();
        this.up = Gauge.builder("cordon.overview.up", () -> fresh().isEmpty() ? 0 : 1)
                .description("1 if the database could be read for the other gauges")
                .tags(tags)
                .register(registry);
    }

    static OverviewGauges start(Supplier<Overview> source, MeterRegistry registry, Duration refresh, Tags tags) {
        OverviewGauges gauges = new OverviewGauges(source, registry, refresh, tags);
        var unused = gauges.thread.scheduleWithFixedDelay(gauges::refresh, 0, refresh.toNanos(), TimeUnit.NANOSECONDS);
        return gauges;
    }

    @Override
    public synchronized void close() {
        thread.shutdownNow();
        retain(Set.of());
        registry.remove(up);
    }

    /**
     * Catches everything, even an OutOfMemoryError that a task has caused. Otherwise the executor would not call it
     * again.
     */
    private void refresh() {
        try {
            long began = nanos();
            if (began - nextReadAt >= 0) {
                publish(read(began));
                failing = false;
            }
        } catch (Throwable thrown) {
            values = Map.of();
            if (!failing && !thread.isShutdown()) {
                failing = true;
                warn(thrown);
            }
        }
    }

    private Map<Series, Double> read(long began) {
        try {
            return GaugeValues.of(source.get());
        } finally {
            long ended = nanos();
            nextReadAt = ended + Math.min(PAUSE_FACTOR * (ended - began), MAX_PAUSE.toNanos());
        }
    }

    private static void warn(Throwable thrown) {
        if (!(thrown instanceof OutOfMemoryError)) {
            log.warn("The queue's gauges have no values until its overview can be read again: {}", thrown.toString());
        }
    }

    private synchronized void publish(Map<Series, Double> latest) {
        if (!thread.isShutdown()) {
            retain(latest.keySet());
            latest.keySet().forEach(series -> gauges.computeIfAbsent(series, this::register));
            values = latest;
        }
    }

    private void retain(Set<Series> wanted) {
        gauges.forEach((series, gauge) -> {
            if (!wanted.contains(series)) {
                registry.remove(gauge);
            }
        });
        gauges.keySet().retainAll(wanted);
    }

    private Gauge register(Series series) {
        return Gauge.builder(series.type().meterName, () -> fresh().getOrDefault(series, Double.NaN))
                .description(series.type().description)
                .baseUnit(series.type().unit)
                .tags(tags.and(series.tags()))
                .register(registry);
    }

    private Map<Series, Double> fresh() {
        return nanos() - nextReadAt > refreshNanos + READ_TIMEOUT.toNanos() ? Map.of() : values;
    }

    private long nanos() {
        return registry.config().clock().monotonicTime();
    }
}
