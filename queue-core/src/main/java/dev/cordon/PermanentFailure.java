package dev.cordon;

/** Thrown by a handler to fail its task for good: it ends {@code failed} at once, and runs again only if retried. */
public class PermanentFailure extends RuntimeException {
    public PermanentFailure(String message) {
        super(message);
    }

    public PermanentFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
