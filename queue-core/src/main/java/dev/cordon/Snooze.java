package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;

/** Thrown by a handler to have its task run again later. It counts as neither an attempt nor an interruption. */
public final class Snooze extends RuntimeException {
    private final Duration duration;
    private final boolean wholeKey;

    /** A negative duration is none. */
    public Snooze(Duration duration) {
        this(duration, false);
    }

    private Snooze(Duration duration, boolean wholeKey) {
        super("Snoozed for " + duration, null, true, false);
        this.duration = duration.isNegative() ? Duration.ZERO : Require.atLeast("The snooze", duration, Duration.ZERO);
        this.wholeKey = wholeKey;
    }

    /**
     * Returns a snooze that also holds the task's flow key: for that long, no worker claims a task of its kind with that key.
     * It never shortens an earlier hold. A task with no flow key is only snoozed itself.
     */
    public static Snooze wholeKey(Duration duration) {
        return new Snooze(duration, true);
    }

    /** Whether it was made by {@link #wholeKey}. */
    public boolean isForWholeKey() {
        return wholeKey;
    }

    public Duration duration() {
        return duration;
    }
}
