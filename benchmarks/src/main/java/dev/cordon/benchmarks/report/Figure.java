package dev.cordon.benchmarks.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;

/**
 * A result.
 *
 * @param measure what was measured, with its unit
 * @param subject the library or the condition
 * @param value the median of the rounds
 */
record Figure(String scenario, String measure, String subject, double value, List<Double> rounds) {
    static String format(double value) {
        return String.format(Locale.ROOT, Math.abs(value) >= 100 ? "%,.0f" : "%.2f", value);
    }

    String line() {
        String each =
                rounds.size() == 1 ? "" : rounds.stream().map(Figure::format).collect(joining("  ", "   (", ")"));
        return "  %-34s %-26s %10s%s".formatted(measure, subject, format(value), each);
    }
}
