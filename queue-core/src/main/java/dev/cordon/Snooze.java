package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;

/** Thrown by a handler to have its task run again later. It counts as neither an attempt nor an interruption. */
public final class Snooze extends RuntimeException {
    private final Duration duration;

    /** A negative duration is none. */
    public Snooze(Duration duration) {
        super("Snoozed for " + duration, null, true, false);
        this.duration = duration.isNegative() ? Duration.ZERO : Require.atLeast("The snooze", duration, Duration.ZERO);
    }

    public Duration duration() {
        return duration;
    }
}
