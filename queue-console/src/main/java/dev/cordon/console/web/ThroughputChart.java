package dev.cordon.console.web;

import dev.cordon.Throughput;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.IntStream;

/**
 * Bars of tasks per second.
 *
 * @param complete whether every step has been counted yet
 */
record ThroughputChart(Chart chart, List<Throughput> bars, boolean complete) {
    static ThroughputChart of(Instant from, Duration step, NavigableMap<Instant, Throughput> slots, Instant now) {
        List<Throughput> bars = IntStream.range(0, Chart.STEPS)
                .mapToObj(n -> from.plus(step.multipliedBy(n)))
                .map(start -> sum(start, slots.subMap(start, start.plus(step)).values()))
                .toList();
        long highest = bars.stream()
                .mapToLong(bar -> bar.succeeded() + bar.failed())
                .max()
                .orElse(0);
        return new ThroughputChart(
                Chart.upTo(from, step, (double) highest / step.toSeconds(), 1),
                bars,
                slots.size() > Duration.between(from, now).dividedBy(Rates.SLOT));
    }

    Throughput total() {
        return sum(chart.from(), bars);
    }

    /** Of the last step that is over. */
    double latestRate() {
        return perSecond(bars.get(bars.size() - 2).succeeded());
    }

    double perSecond(long tasks) {
        return (double) tasks / chart.step().toSeconds();
    }

    private static Throughput sum(Instant start, Collection<Throughput> parts) {
        return new Throughput(
                start,
                parts.stream().mapToLong(Throughput::succeeded).sum(),
                parts.stream().mapToLong(Throughput::failed).sum());
    }
}
