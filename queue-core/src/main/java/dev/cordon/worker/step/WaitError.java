package dev.cordon.worker.step;

import java.time.Duration;

/** Leaves a handler whose run has begun to wait. It is an error, so that {@code catch (Exception e)} lets it pass. */
public final class WaitError extends Error {
    private final Duration atMost;

    WaitError(Duration atMost) {
        super("The task waits, and its handler will be called again. Let this error pass.", null, false, false);
        this.atMost = atMost;
    }

    /** When the task is due again, unless what it waits for comes sooner. */
    public Duration atMost() {
        return atMost;
    }
}
