package dev.cordon;

import org.jspecify.annotations.Nullable;

/** The database failed, refused, or cannot be used. Neither the message nor the cause contains a payload. */
public class StoreException extends RuntimeException {
    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
