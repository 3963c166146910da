package dev.cordon.testkit.simulation.model;

/** A broken promise. */
public final class Violation extends AssertionError {
    public final String promise;

    @SuppressWarnings("AnnotateFormatMethod")
    public // The annotation is not on the class path.
    Violation(String promise, String format, Object... values) {
        super(promise + ": " + format.formatted(values));
        this.promise = promise;
    }
}
