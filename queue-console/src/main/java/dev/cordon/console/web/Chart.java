package dev.cordon.console.web;

import dev.cordon.console.desk.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;

/** The geometry that both charts share: 60 steps of time across, and a round number at the top. */
record Chart(Instant from, Duration step, double top) {
    static final int STEPS = 60;
    static final int WIDTH = 600;
    static final int HEIGHT = 160;

    /** The beginning of the first step, if the last is the one in progress. */
    static Instant start(Instant now, Duration step) {
        return Instant.ofEpochSecond((now.getEpochSecond() / step.toSeconds() - STEPS + 1) * step.toSeconds());
    }

    /** Half of the top is round too, for the middle line. */
    static Chart upTo(Instant from, Duration step, double highest, double leastTop) {
        double wanted = Math.max(highest, leastTop);
        double unit = Math.pow(10, Math.floor(Math.log10(wanted)));
        return new Chart(
                from,
                step,
                IntStream.of(1, 2, 4, 6, 8, 10)
                        .mapToDouble(n -> n * unit)
                        .filter(top -> top >= wanted)
                        .findFirst()
                        .orElse(wanted));
    }

    /** Such as 12.5k. */
    static String brief(double value) {
        if (value >= 999_500) {
            return Words.rounded(value / 1e6) + "M";
        }
        return value >= 999.5 ? Words.rounded(value / 1e3) + "k" : Words.rounded(Math.round(value * 100) / 100.0);
    }

    Duration span() {
        return step.multipliedBy(STEPS);
    }

    double x(Instant time) {
        return tenths((double) Duration.between(from, time).toMillis() * WIDTH / span().toMillis());
    }

    double y(double value) {
        return tenths(HEIGHT - height(value));
    }

    /** Anything at all stays visible. */
    double height(double value) {
        return value == 0 ? 0 : Math.max(1.5, tenths(value * HEIGHT / top));
    }

    private static double tenths(double value) {
        return Math.round(value * 10) / 10.0;
    }
}
