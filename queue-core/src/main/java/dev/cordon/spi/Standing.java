package dev.cordon.spi;

import java.time.Duration;
import java.util.List;

/**
 * A task's counters, and the evidence behind them.
 *
 * @param failures failed attempts in the current budget
 * @param convicted whether the current run of interruptions has led to a quarantine
 * @param strikes the latest of those interruptions, oldest first
 */
public record Standing(
        int attempts, int failures, int quarantines, int interruptions, boolean convicted, List<Strike> strikes) {

    public static final Standing CLEAN = new Standing(0, 0, 0, 0, false, List.of());

    public Standing {
        strikes = List.copyOf(strikes);
    }

    public Standing withAttempts(int attempts) {
        return new Standing(attempts, failures, quarantines, interruptions, convicted, strikes);
    }

    /**
     * One interruption.
     *
     * @param era the {@linkplain Registration#era() era} of the worker that died
     * @param accused whether this task's own thread ran out of memory or called exit
     * @param pardoned whether it is kept only as evidence, and no longer counts
     */
    public record Strike(long era, Duration age, boolean alone, boolean accused, boolean pardoned) {}
}
