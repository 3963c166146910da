package dev.cordon;

import java.io.IOException;

/** Fetched content was over its size cap. A task that ends with this, even wrapped, fails for good. */
public final class SizeCapExceededException extends IOException {
    SizeCapExceededException(String message) {
        super(message);
    }
}
