package dev.cordon.console.operations.admin;

/** The input was valid, but the task cannot take a signal. */
public final class SignalRefusedException extends IllegalArgumentException {
    SignalRefusedException(String message) {
        super(message);
    }
}
