package dev.cordon;

/** A {@link Handler} that returns its task's result. */
@FunctionalInterface
public interface ResultHandler<T, R> {
    /** A result that is null, cannot be encoded or is over {@value Run#MAX_VALUE_BYTES} bytes fails the task for good. */
    R handle(T payload, Run run) throws Exception;
}
