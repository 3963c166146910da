package dev.cordon.spi.worker;

import dev.cordon.Throughput;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The successes in a worker's report. The first run of the report ended at {@code firstAt}, and the last at {@code lastAt}. */
public record ReportedSuccesses(Instant firstAt, Instant lastAt, long succeeded) {
    /** Adds reports to consecutive steps. Each is spread evenly over its time, so that a steady rate reads as steady. */
    public static List<Throughput> addTo(List<Throughput> steps, Duration step, List<ReportedSuccesses> reports) {
        return steps.stream()
                .map(each -> {
                    Instant end = each.start().plus(step);
                    long reported = reports.stream()
                            .mapToLong(report -> report.before(end) - report.before(each.start()))
                            .sum();
                    return new Throughput(each.start(), each.succeeded() + reported, each.failed());
                })
                .toList();
    }

    private long before(Instant time) {
        if (!time.isAfter(firstAt)) {
            return 0;
        }
        if (time.isAfter(lastAt)) {
            return succeeded;
        }
        double share = (double) Duration.between(firstAt, time).toNanos()
                / (double) Duration.between(firstAt, lastAt).toNanos();
        return Math.round(share * (double) succeeded);
    }
}
