package dev.cordon.worker;

import java.time.Duration;

/** One part of a worker. It never sleeps and owns no thread, so real threads and a fake clock can both drive it. */
@FunctionalInterface
interface Step {
    /** For a step that has nothing to do until it is signalled. */
    Duration UNTIL_SIGNALLED = Duration.ofHours(1);

    /** Does what is due, and returns the longest time until it must be called again. */
    Duration step();
}
