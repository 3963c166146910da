package dev.cordon.spi.worker;

import java.time.Duration;
import java.util.Map;

/**
 * The runs that a worker has ended since its last report.
 *
 * @param age how long ago the last of them ended
 * @param span the time from the end of the first to the end of the last, {@link #MAX_SPAN} at most
 */
public record ActivityReport(Duration age, Duration span, Map<String, RunCounts> kinds) {
    /** It limits how far past a step of time a store must look for the reports that reach into that step. */
    public static final Duration MAX_SPAN = Duration.ofMinutes(1);
}
