package dev.cordon.spi;

import dev.cordon.StoreException;

/** The store's schema is missing or older than this library needs, and the queue was told not to migrate it. */
public final class OutdatedSchemaException extends StoreException {
    public OutdatedSchemaException(String message) {
        super(message);
    }
}
