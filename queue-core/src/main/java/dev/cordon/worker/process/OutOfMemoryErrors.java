package dev.cordon.worker.process;

import org.jspecify.annotations.Nullable;

/** Finds an {@link OutOfMemoryError} that other code has wrapped or suppressed. */
public final class OutOfMemoryErrors {
    /** A chain of causes may be circular. */
    private static final int MAX_DEPTH = 32;

    private OutOfMemoryErrors() {}

    public static boolean foundIn(Throwable thrown) {
        return find(thrown) != null;
    }

    public static @Nullable OutOfMemoryError find(@Nullable Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MAX_DEPTH; depth++, cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError found) {
                return found;
            }
            for (Throwable suppressed : cause.getSuppressed()) {
                if (suppressed instanceof OutOfMemoryError found) {
                    return found;
                }
            }
        }
        return null;
    }
}
