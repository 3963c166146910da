package dev.cordon.console.web.chart;

import dev.cordon.Throughput;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.IntStream;

/**
 * A bar chart of tasks per second.
 *
 * @param complete whether every step has been counted yet
 */
public record ThroughputChart(ChartScale scale, List<Throughput> bars, boolean complete) {
    public static ThroughputChart of(
            Instant from, Duration step, NavigableMap<Instant, Throughput> slots, Instant now) {
        List<Throughput> bars = IntStream.range(0, ChartScale.STEPS)
                .mapToObj(n -> from.plus(step.multipliedBy(n)))
                .map(start -> sum(start, slots.subMap(start, start.plus(step)).values()))
                .toList();
        long highest = bars.stream()
                .mapToLong(bar -> bar.succeeded() + bar.failed())
                .max()
                .orElse(0);
        return new ThroughputChart(
                ChartScale.upTo(from, step, (double) highest / step.toSeconds(), 1),
                bars,
                slots.size() > Duration.between(from, now).dividedBy(ThroughputCache.SLOT));
    }

    public Throughput total() {
        return sum(scale.from(), bars);
    }

    /** Returns the successes per second in the last completed step. */
    public double latestRate() {
        return perSecond(bars.get(bars.size() - 2).succeeded());
    }

    public double perSecond(long tasks) {
        return (double) tasks / scale.step().toSeconds();
    }

    private static Throughput sum(Instant start, Collection<Throughput> parts) {
        return new Throughput(
                start,
                parts.stream().mapToLong(Throughput::succeeded).sum(),
                parts.stream().mapToLong(Throughput::failed).sum());
    }
}
