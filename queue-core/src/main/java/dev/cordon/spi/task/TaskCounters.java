package dev.cordon.spi.task;

import dev.cordon.spi.worker.WorkerRegistration;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;

/**
 * A task's counters, and the evidence behind them.
 *
 * @param failures failed attempts in the current budget
 * @param blamed whether the current series of interruptions has led to a quarantine
 * @param evidence the latest of those interruptions, oldest first
 */
public record TaskCounters(
        int attempts, int failures, int quarantines, int interruptions, boolean blamed, List<Interruption> evidence) {

    public static final TaskCounters CLEAN = new TaskCounters(0, 0, 0, 0, false, List.of());

    public TaskCounters {
        evidence = List.copyOf(evidence);
    }

    /** The ages of its runs when they were interrupted. */
    public LongSummaryStatistics ageMillis() {
        return evidence.stream()
                .map(Interruption::age)
                .mapToLong(Duration::toMillis)
                .summaryStatistics();
    }

    public TaskCounters withAttempts(int attempts) {
        return new TaskCounters(attempts, failures, quarantines, interruptions, blamed, evidence);
    }

    /**
     * One interruption.
     *
     * @param epoch the {@linkplain WorkerRegistration#epoch() epoch} of the worker that died
     * @param ownThread whether this task's own thread ran out of memory or called exit
     * @param forgiven whether it is kept only as evidence, and no longer counts
     */
    public record Interruption(long epoch, Duration age, boolean alone, boolean ownThread, boolean forgiven) {}
}
