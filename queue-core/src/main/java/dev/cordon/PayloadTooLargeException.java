package dev.cordon;

/** A payload was over its {@linkplain TaskKind#maxPayloadBytes(int) kind's cap}. Nothing was enqueued. */
public final class PayloadTooLargeException extends IllegalArgumentException {
    public PayloadTooLargeException(String message) {
        super(message);
    }
}
