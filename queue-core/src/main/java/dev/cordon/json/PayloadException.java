package dev.cordon.json;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A value that would not arrive equal, or JSON that no longer fits its class. The message gives the cure. */
final class PayloadException extends IOException {
    PayloadException(String message) {
        super(message);
    }

    PayloadException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Finds the one that Jackson wrapped in an exception of its own. */
    static @Nullable PayloadException within(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < 10; depth++, cause = cause.getCause()) {
            if (cause instanceof PayloadException found) {
                return found;
            }
        }
        return null;
    }
}
