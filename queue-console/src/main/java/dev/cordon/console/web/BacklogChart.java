package dev.cordon.console.web;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A line of the number of ready tasks, broken where the database could not be read. */
record BacklogChart(Chart chart, NavigableMap<Instant, Long> samples) {
    private static final Duration GAP = Duration.ofMinutes(1);

    static BacklogChart of(Instant from, Duration step, NavigableMap<Instant, Long> samples) {
        long highest = samples.values().stream().mapToLong(tasks -> tasks).max().orElse(0);
        return new BacklogChart(Chart.upTo(from, step, (double) highest, 10), samples);
    }

    /** As an SVG path. */
    String line() {
        return stretches().stream().map(stretch -> "M" + points(stretch) + "h0").collect(joining());
    }

    String area() {
        return stretches().stream()
                .map(stretch -> "M" + points(stretch) + "V" + Chart.HEIGHT + "H" + chart.x(stretch.firstKey()) + "Z")
                .collect(joining());
    }

    /** The last sample in each step that has one. */
    Map<Instant, Long> bySteps() {
        Map<Instant, Long> steps = new TreeMap<>();
        samples.forEach((time, tasks) -> steps.put(
                chart.from()
                        .plus(chart.step()
                                .multipliedBy(
                                        Duration.between(chart.from(), time).dividedBy(chart.step()))),
                tasks));
        return steps;
    }

    private String points(Map<Instant, Long> stretch) {
        return stretch.entrySet().stream()
                .map(sample -> chart.x(sample.getKey()) + ","
                        + chart.y(sample.getValue().doubleValue()))
                .collect(joining(" "));
    }

    private List<NavigableMap<Instant, Long>> stretches() {
        List<NavigableMap<Instant, Long>> stretches = new ArrayList<>();
        samples.forEach((time, tasks) -> {
            Instant previous = samples.lowerKey(time);
            if (previous == null || previous.plus(GAP).isBefore(time)) {
                stretches.add(new TreeMap<>());
            }
            stretches.get(stretches.size() - 1).put(time, tasks);
        });
        return stretches;
    }
}
