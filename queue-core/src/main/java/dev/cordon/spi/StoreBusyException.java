package dev.cordon.spi;

import dev.cordon.StoreException;

/**
 * The store was reached, and could not do the work now: a table is locked, or the disk is full. Any other worker would
 * fail in the same way, so it says nothing about the health of the caller.
 */
public final class StoreBusyException extends StoreException {
    public StoreBusyException(String message, Throwable cause) {
        super(message, cause);
    }
}
