package dev.cordon;

/** A running worker. Its threads keep the JVM alive until it is closed. */
public interface Worker extends AutoCloseable {
    /**
     * Stops claiming and lets running tasks finish, for up to the {@linkplain WorkerBuilder#drainTimeout drain
     * timeout}. Then it interrupts the rest and hands them back, which counts as neither an attempt nor an
     * interruption. Called from one of the worker's own handlers, it begins this and returns at once.
     */
    @Override
    void close();
}
