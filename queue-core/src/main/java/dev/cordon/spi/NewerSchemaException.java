package dev.cordon.spi;

import dev.cordon.StoreException;

/** A later release has changed the store so that this library cannot use it. Waiting does not help. */
public final class NewerSchemaException extends StoreException {
    public NewerSchemaException(String message) {
        super(message);
    }
}
