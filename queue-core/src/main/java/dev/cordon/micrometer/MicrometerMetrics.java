package dev.cordon.micrometer;

import dev.cordon.Run;
import dev.cordon.WorkQueue;
import dev.cordon.spi.Monitor;
import dev.cordon.util.Require;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the metrics of one queue: gauges from its {@link dev.cordon.Overview}, which survive restarts, and timers and counters
 * for the runs of this process.
 */
public final class MicrometerMetrics implements Monitor {
    public static final Duration DEFAULT_REFRESH = Duration.ofSeconds(15);

    private final MeterRegistry registry;
    private final Duration refresh;
    private final Tags tags;
    private final NameTagLimiter names = new NameTagLimiter();
    private final Map<NameTags, Meters> meters = new ConcurrentHashMap<>();
    private @Nullable OverviewGauges gauges;

    public MicrometerMetrics(MeterRegistry registry) {
        this(registry, DEFAULT_REFRESH, Tags.empty());
    }

    /**
     * Takes a refresh interval and common tags.
     *
     * @param refresh the pause between two reads of the overview, which grows while they are slow
     * @param tags for every meter, to tell apart several queues that share a registry
     */
    public MicrometerMetrics(MeterRegistry registry, Duration refresh, Iterable<Tag> tags) {
        this.registry = Objects.requireNonNull(registry, "registry");
        this.refresh = Require.positive("refresh", refresh);
        this.tags = Tags.of(tags);
    }

    @Override
    public synchronized void opened(WorkQueue queue) {
        closed();
        gauges = OverviewGauges.start(queue::overview, registry, refresh, tags);
    }

    @Override
    public void ran(Run run, String outcome, long nanos) {
        meters(run.queue(), run.kind()).timer(outcome).record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void onQuarantine(TaskTrouble task) {
        meters(task.queue(), task.kind()).quarantines.increment();
    }

    @Override
    public void onFinalFailure(TaskTrouble task) {
        meters(task.queue(), task.kind()).failures.increment();
    }

    @Override
    public synchronized void closed() {
        if (gauges != null) {
            gauges.close();
            gauges = null;
        }
    }

    private Meters meters(String queue, String kind) {
        return meters.computeIfAbsent(names.limit(queue, kind), Meters::new);
    }

    /** The counters are registered at a kind's first run. Otherwise their first increment would not show as an increase. */
    private final class Meters {
        private final Tags own;
        private final Map<String, Timer> timers = new ConcurrentHashMap<>();
        private final Counter quarantines;
        private final Counter failures;

        Meters(NameTags names) {
            own = tags.and(names.tags());
            quarantines = Counter.builder("cordon.quarantines")
                    .description("Tasks that this process has quarantined")
                    .tags(own)
                    .register(registry);
            failures = Counter.builder("cordon.final.failures")
                    .description("Tasks that this process has failed for good")
                    .tags(own)
                    .register(registry);
        }

        Timer timer(String outcome) {
            return timers.computeIfAbsent(
                    outcome,
                    key -> Timer.builder("cordon.runs")
                            .description("Runs that have ended in this process")
                            .tags(own.and("outcome", key))
                            .register(registry));
        }
    }
}
