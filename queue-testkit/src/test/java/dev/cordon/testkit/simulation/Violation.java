package dev.cordon.testkit.simulation;

/** A broken promise. */
final class Violation extends AssertionError {
    final String promise;

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    Violation(String promise, String format, Object... values) {
        super(promise + ": " + format.formatted(values));
        this.promise = promise;
    }
}
