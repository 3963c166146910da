package dev.cordon;

import java.time.Duration;
import java.util.Optional;

/**
 * The runs of a kind that ended within a window of time, whether or not the kind keeps history.
 *
 * <p>Each worker stores its counts {@link #DELAY} after a run ends, and when it stops. A worker that dies, or whose write fails,
 * loses the counts of those seconds. A run that a death cut off is not counted.
 *
 * @param failed runs that threw or crashed their sandbox, whether or not the task is tried again
 * @param deferred runs that snoozed, or reached a sleep or an await
 * @param stopped runs that were cancelled or drained, or found no sandbox
 * @param runTimes empty if no run ended
 */
public record KindActivity(
        Duration window,
        long succeeded,
        long failed,
        long timedOut,
        long deferred,
        long stopped,
        Optional<RunTimes> runTimes) {
    /** How long a worker sums runs before it stores them. */
    public static final Duration DELAY = Duration.ofSeconds(5);

    /** How long the counts are kept, and so the longest window. */
    public static final Duration KEPT = Duration.ofHours(2);

    /** How long runs took, whatever their outcomes. The longest is exact to a microsecond. The others may be up to 7% too high. */
    public record RunTimes(Duration median, Duration percentile95, Duration longest) {}

    public long runs() {
        return succeeded + failed + timedOut + deferred + stopped;
    }

    /** The average over the whole window. */
    public double runsPerSecond() {
        return runs() * 1e9 / (double) window.toNanos();
    }
}
