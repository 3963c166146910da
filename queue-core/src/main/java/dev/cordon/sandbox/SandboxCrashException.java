package dev.cordon.sandbox;

import java.util.Objects;

/**
 * The child JVM died during a call: it ran out of memory, crashed or exited. If this leaves a handler, even as a cause, the task
 * counts one interruption.
 */
public final class SandboxCrashException extends RuntimeException {
    private final Reason reason;
    private final String output;

    /** How the child died. */
    public enum Reason {
        OUT_OF_MEMORY,
        /** It called {@link System#exit}, crashed in native code or was killed by a signal. */
        EXITED
    }

    public SandboxCrashException(Reason reason, String message, String output) {
        super(Objects.requireNonNull(message, "message"));
        this.reason = Objects.requireNonNull(reason, "reason");
        this.output = Objects.requireNonNull(output, "output");
    }

    public Reason reason() {
        return reason;
    }

    /** The last that the child printed during the call. */
    public String output() {
        return output;
    }
}
