package dev.cordon.json.mapping;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reports a value that would not arrive equal, or JSON that no longer fits its class. The message says how to fix it. */
public final class PayloadException extends IOException {
    public PayloadException(String message) {
        super(message);
    }

    public PayloadException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Finds an exception of this class that Jackson has wrapped in one of its own. */
    public static @Nullable PayloadException within(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < 10; depth++, cause = cause.getCause()) {
            if (cause instanceof PayloadException found) {
                return found;
            }
        }
        return null;
    }
}
