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
        int attempts,
        int failures,
        int quarantines,
        int interruptions,
        boolean blamed,
        List<Interruption> evidence,
        int snoozes) {

    public static final TaskCounters CLEAN = new TaskCounters(0, 0, 0, 0, false, List.of(), 0);

    public TaskCounters {
        evidence = List.copyOf(evidence);
    }

    /** The interruptions in which its worker died. */
    public List<Interruption> deaths() {
        return evidence.stream()
                .filter(interruption -> !interruption.sandboxed())
                .toList();
    }

    /** The ages of its runs at those deaths. */
    public LongSummaryStatistics ageMillis() {
        return deaths().stream()
                .map(Interruption::age)
                .mapToLong(Duration::toMillis)
                .summaryStatistics();
    }

    public TaskCounters withAttempts(int attempts) {
        return new TaskCounters(attempts, failures, quarantines, interruptions, blamed, evidence, snoozes);
    }

    public TaskCounters withSnoozes(int snoozes) {
        return new TaskCounters(attempts, failures, quarantines, interruptions, blamed, evidence, snoozes);
    }

    /**
     * One interruption.
     *
     * @param epoch the {@linkplain WorkerRegistration#epoch() epoch} of the worker that died
     * @param ownThread whether this task's own thread ran out of memory or called exit
     * @param progress whether the run had saved a new checkpoint
     * @param sandboxed whether only a child JVM of a sandbox died, and no worker
     */
    public record Interruption(
            long epoch, Duration age, boolean alone, boolean ownThread, boolean progress, boolean sandboxed) {}
}
