package dev.cordon.benchmarks.report;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** One or more measurements of the same thing, in the order in which they were taken. */
public record Sample(List<Double> values) {
    public Sample {
        if (values.isEmpty()) {
            throw new IllegalArgumentException("Nothing was measured.");
        }
        values = List.copyOf(values);
    }

    public static Sample of(double... values) {
        return new Sample(DoubleStream.of(values).boxed().toList());
    }

    public static <T> Sample of(List<T> rounds, ToDoubleFunction<T> measure) {
        return of(rounds.stream().mapToDouble(measure).toArray());
    }

    /** Microseconds, as milliseconds. */
    public static Sample ofMicros(long[] micros) {
        return of(LongStream.of(micros).mapToDouble(value -> value / 1e3).toArray());
    }

    public double median() {
        List<Double> sorted = sorted();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The smallest value that at least this percentage of the values do not exceed. */
    public double percentile(int percent) {
        int rank = (int) ((values.size() * (long) percent + 99) / 100);
        return sorted().get(Math.max(rank, 1) - 1);
    }

    public double max() {
        return percentile(100);
    }

    private List<Double> sorted() {
        return values.stream().sorted().toList();
    }
}
