package dev.cordon.console.web.chart;

import dev.cordon.KindActivity;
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
public record ThroughputChart(ChartScale scale, List<Throughput> bars, double latestRate, boolean complete) {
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
                latestRate(bars, step, now),
                slots.size() > Duration.between(from, now).dividedBy(ThroughputCache.SLOT));
    }

    public Throughput total() {
        return sum(scale.from(), bars);
    }

    /** Returns the successes per second in the last step that workers have had time to report. */
    private static double latestRate(List<Throughput> bars, Duration step, Instant now) {
        long unreported = bars.stream()
                .filter(bar -> bar.start().plus(step).plus(KindActivity.DELAY).isAfter(now))
                .count();
        return (double) bars.get(bars.size() - 1 - (int) unreported).succeeded() / step.toSeconds();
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
