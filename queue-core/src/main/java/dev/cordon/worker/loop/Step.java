package dev.cordon.worker.loop;

import java.time.Duration;

/**
 * A unit of work that a {@link Loop} calls repeatedly. It never sleeps and owns no thread, so it can be driven by real
 * threads or on a fake clock.
 */
@FunctionalInterface
public interface Step {
    /** The delay of a step that has nothing to do until a {@link WorkerEvent} wakes it. */
    Duration UNTIL_WOKEN = Duration.ofHours(1);

    /** Does what is due, and returns the longest time until it must be called again. */
    Duration step();
}
