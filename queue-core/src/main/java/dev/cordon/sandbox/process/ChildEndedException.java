package dev.cordon.sandbox.process;

import org.jspecify.annotations.Nullable;

/** A child ended, or had to be killed, before it answered. The message says how, to follow "The child JVM". */
public final class ChildEndedException extends Exception {
    private final @Nullable String outOfMemoryError;
    private final String output;

    ChildEndedException(String how, @Nullable String outOfMemoryError, String output) {
        super(how);
        this.outOfMemoryError = outOfMemoryError;
        this.output = output;
    }

    /** The class and message of the error, on one line, or null if the child ended in another way. */
    public @Nullable String outOfMemoryError() {
        return outOfMemoryError;
    }

    public String output() {
        return output;
    }
}
