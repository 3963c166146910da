package dev.cordon;

import dev.cordon.util.Require;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Runs pieces of work whose results are stored, so that a later run of the task does not repeat them.
 *
 * <p>A step is known by its name alone, so steps can be added or reordered while tasks are under way. A name has 1 to
 * {@value #MAX_NAME_LENGTH} characters, and may be used once in a run. A task can have {@value #MAX_STEPS} steps and waits, with
 * {@value #MAX_TOTAL_BYTES} bytes of values in all. One that exceeds a limit, or whose value cannot be encoded, fails for good.
 */
public interface Steps {
    int MAX_NAME_LENGTH = Require.MAX_STEP_NAME_LENGTH;
    int MAX_STEPS = 1000;
    int MAX_TOTAL_BYTES = 8 << 20;

    /**
     * Returns the stored value of this step, if it has finished before. Otherwise it does the work and stores its value.
     * Work that throws, or that ends after the run was told to stop, is not stored.
     *
     * @throws CancellationException if the run was told to stop, or the worker has lost this task
     */
    <T, E extends Exception> T step(String name, TypeOf<T> type, Work<? extends T, E> work) throws E;

    /** The same, for a class that has no type arguments. */
    default <T, E extends Exception> T step(String name, Class<T> type, Work<? extends T, E> work) throws E {
        return step(name, TypeOf.of(type), work);
    }

    /** The same, for work that returns nothing. */
    @SuppressWarnings("NullAway") // Null is the only value of Void.
    default <E extends Exception> void step(String name, Action<E> action) throws E {
        step(name, Void.class, () -> {
            action.run();
            return null;
        });
    }

    /** The work of a step. */
    @FunctionalInterface
    interface Work<T extends @Nullable Object, E extends Exception> {
        T call() throws E;
    }

    /** The work of a step that has no value. */
    @FunctionalInterface
    interface Action<E extends Exception> {
        void run() throws E;
    }
}
