package dev.cordon.sandbox;

import org.jspecify.annotations.Nullable;

/**
 * No child JVM could be started, so the function was not called. If this leaves a handler, even as a cause, the task counts nothing
 * and runs again later.
 */
public final class SandboxUnavailableException extends RuntimeException {
    public SandboxUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
