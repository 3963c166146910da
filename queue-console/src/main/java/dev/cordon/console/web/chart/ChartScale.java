package dev.cordon.console.web.chart;

import dev.cordon.console.text.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;

/** The axes of a chart: 60 time steps on the x axis, and a y axis from zero to a round number. */
public record ChartScale(Instant from, Duration step, double top) {
    public static final int STEPS = 60;
    public static final int WIDTH = 600;
    public static final int HEIGHT = 160;

    /** Returns the start of the first step, such that the last step contains {@code now}. */
    public static Instant start(Instant now, Duration step) {
        return Instant.ofEpochSecond((now.getEpochSecond() / step.toSeconds() - STEPS + 1) * step.toSeconds());
    }

    /** Chooses a round top whose half is also round, for the middle grid line. */
    static ChartScale upTo(Instant from, Duration step, double highest, double minTop) {
        double wanted = Math.max(highest, minTop);
        double unit = Math.pow(10, Math.floor(Math.log10(wanted)));
        return new ChartScale(
                from,
                step,
                IntStream.of(1, 2, 4, 6, 8, 10)
                        .mapToDouble(n -> n * unit)
                        .filter(top -> top >= wanted)
                        .findFirst()
                        .orElse(wanted));
    }

    /** Returns a short form such as 12.5k. */
    public static String abbreviate(double value) {
        if (value >= 999_500) {
            return Formats.rounded(value / 1e6) + "M";
        }
        return value >= 999.5 ? Formats.rounded(value / 1e3) + "k" : Formats.rounded(Math.round(value * 100) / 100.0);
    }

    public Duration span() {
        return step.multipliedBy(STEPS);
    }

    public double x(Instant time) {
        return tenths((double) Duration.between(from, time).toMillis() * WIDTH / span().toMillis());
    }

    double y(double value) {
        return tenths(HEIGHT - height(value));
    }

    /** Gives every value above zero a minimum height, so that it is visible. */
    public double height(double value) {
        return value == 0 ? 0 : Math.max(1.5, tenths(value * HEIGHT / top));
    }

    private static double tenths(double value) {
        return Math.round(value * 10) / 10.0;
    }
}
