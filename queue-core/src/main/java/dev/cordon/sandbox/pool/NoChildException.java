package dev.cordon.sandbox.pool;

import org.jspecify.annotations.Nullable;

/** A child could not be started, or the pool is closed. */
public final class NoChildException extends Exception {
    NoChildException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
