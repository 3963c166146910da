package dev.cordon.transition;

import dev.cordon.spi.task.TaskCounters;
import java.util.LongSummaryStatistics;

/** Scores suspects, so that the likeliest culprit runs alone first. */
final class Suspicion {
    /** Outweighs a difference in ages of a day. */
    private static final double DIRECT_EVIDENCE = 100_000;

    private static final double ORDINARY_PAYLOAD_BYTES = 64 * 1024;

    private Suspicion() {}

    /**
     * How likely a task is to be the culprit. A culprit kills at about the same age of its run each time, while the
     * other tasks return one by one and so have different ages. Each second of difference costs a point, and each
     * doubling of a large payload earns one.
     */
    static double of(TaskCounters counters, int payloadBytes) {
        if (counters.deaths().isEmpty()) {
            return 0;
        }
        long direct = counters.deaths().stream()
                .filter(interruption -> interruption.ownThread() || interruption.alone())
                .count();
        LongSummaryStatistics ages = counters.ageMillis();
        return direct * DIRECT_EVIDENCE
                - (ages.getMax() - ages.getMin()) / 1000.0
                + Math.log1p(payloadBytes / ORDINARY_PAYLOAD_BYTES) / Math.log(2);
    }
}
