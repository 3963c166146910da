package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;
import java.util.Optional;

/**
 * A named group of tasks, to be {@linkplain Publisher#enqueueBatch enqueued}. It ends when all of them have.
 *
 * @param name 1 to 2,048 bytes of UTF-8
 */
public record Batch(String name, Optional<Task<?>> followUp, Duration retention) {
    public Batch {
        Require.key("Batch name", name);

        Require.atLeast("retention", retention, Duration.ZERO);
    }

    public static Batch named(String name) {
        return new Batch(name, Optional.empty(), Duration.ofDays(30));
    }

    /**
     * Enqueues the follow-up once when the batch ends, however it ends, and again if a retry has reopened it. {@link Run#batch()} tells it how.
     *
     * @param followUp it may have a queue, a priority and a flow key, but no delay, unique key or batch
     */
    public Batch then(Task<?> followUp) {
        return new Batch(name, Optional.of(followUp), retention);
    }

    /** How long after its end it is remembered, and so cannot be created again: 30 days by default. */
    public Batch retainedFor(Duration retention) {
        return new Batch(name, followUp, retention);
    }
}
