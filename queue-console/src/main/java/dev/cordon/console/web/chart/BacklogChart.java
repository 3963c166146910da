package dev.cordon.console.web.chart;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A line chart of the number of ready tasks, with gaps where the database could not be read. */
public record BacklogChart(ChartScale scale, NavigableMap<Instant, Long> samples) {
    private static final Duration MAX_GAP = Duration.ofMinutes(1);

    public static BacklogChart of(Instant from, Duration step, NavigableMap<Instant, Long> samples) {
        long highest = samples.values().stream().mapToLong(tasks -> tasks).max().orElse(0);
        return new BacklogChart(ChartScale.upTo(from, step, (double) highest, 10), samples);
    }

    /** Returns the line as an SVG path. */
    public String line() {
        return segments().stream().map(segment -> "M" + points(segment) + "h0").collect(joining());
    }

    public String area() {
        return segments().stream()
                .map(segment ->
                        "M" + points(segment) + "V" + ChartScale.HEIGHT + "H" + scale.x(segment.firstKey()) + "Z")
                .collect(joining());
    }

    /** Returns the last sample of each step that has one. */
    public Map<Instant, Long> bySteps() {
        Map<Instant, Long> steps = new TreeMap<>();
        samples.forEach((time, tasks) -> steps.put(
                scale.from()
                        .plus(scale.step()
                                .multipliedBy(
                                        Duration.between(scale.from(), time).dividedBy(scale.step()))),
                tasks));
        return steps;
    }

    private String points(Map<Instant, Long> segment) {
        return segment.entrySet().stream()
                .map(sample -> scale.x(sample.getKey()) + ","
                        + scale.y(sample.getValue().doubleValue()))
                .collect(joining(" "));
    }

    private List<NavigableMap<Instant, Long>> segments() {
        List<NavigableMap<Instant, Long>> segments = new ArrayList<>();
        samples.forEach((time, tasks) -> {
            Instant previous = samples.lowerKey(time);
            if (previous == null || previous.plus(MAX_GAP).isBefore(time)) {
                segments.add(new TreeMap<>());
            }
            segments.get(segments.size() - 1).put(time, tasks);
        });
        return segments;
    }
}
