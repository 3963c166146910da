package dev.cordon;

import java.util.Optional;

/** A running worker. Its threads keep the JVM alive until it is closed. */
public interface Worker extends AutoCloseable {
    /**
     * Stops claiming and lets running tasks finish, for up to the {@linkplain WorkerBuilder#drainTimeout drain
     * timeout}. Then it interrupts the rest and hands them back, which counts as neither an attempt nor an
     * interruption. Called from one of the worker's own handlers, it begins this and returns at once.
     */
    @Override
    void close();

    /**
     * Why this JVM must be restarted, if it must: its memory stays exhausted, or handlers that ignore being told to stop keep the
     * worker from some or all of its work. Let a liveness check fail while this is present.
     */
    default Optional<String> restartReason() {
        return Optional.empty();
    }
}
