package dev.cordon.util;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;

/** Formats sizes and durations for people. */
public final class Units {
    private static final long KIB = 1024;
    private static final long MIB = KIB * KIB;

    private Units() {}

    /** Binary units for round binary sizes, as limits usually are; decimal units otherwise. */
    public static String size(long bytes) {
        if (bytes > 0 && bytes % MIB == 0) {
            return bytes / MIB + " MiB";
        }
        if (bytes > 0 && bytes < MIB && bytes % KIB == 0) {
            return bytes / KIB + " KiB";
        }
        if (bytes < 10_000) {
            return bytes + " bytes";
        }
        return bytes < 1_000_000 ? rounded(bytes / 1e3) + " kB" : rounded(bytes / 1e6) + " MB";
    }

    /** A size that is over a limit: exact where rounding would hide the difference. */
    public static String sizeOver(long bytes, long limit) {
        return bytes - limit < limit / 10 ? bytes + " bytes" : size(bytes);
    }

    public static String time(Duration duration) {
        long millis = duration.toMillis();
        if (millis < 1000) {
            return millis + " ms";
        }
        if (millis < 60_000) {
            return rounded(millis / 1e3) + " s";
        }
        return millis < 3_600_000
                ? inTwoUnits(duration.toMinutes(), " min", duration.toSecondsPart(), " s")
                : inTwoUnits(duration.toHours(), " h", duration.toMinutesPart(), " min");
    }

    private static String inTwoUnits(long whole, String unit, int rest, String smallerUnit) {
        return whole + unit + (rest == 0 ? "" : " " + rest + smallerUnit);
    }

    private static String rounded(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }
}
