package dev.cordon;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Thrown to a caller that {@linkplain WorkQueue#awaitResult awaits a result} which will not come. Its message says why. */
public final class NoResultException extends RuntimeException {
    private final @Nullable TaskState state;

    /** @param state null if the task is not stored */
    public NoResultException(String message, @Nullable TaskState state) {
        super(message);
        this.state = state;
    }

    /** How the task ended. It is empty if there is no such task, or no longer. */
    public Optional<TaskState> state() {
        return Optional.ofNullable(state);
    }
}
