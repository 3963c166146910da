package dev.cordon.examples.demo;

/** Thrown when the demo does not have its expected result. */
final class CheckFailure extends RuntimeException {
    CheckFailure(String reason) {
        super(reason);
    }

    static void unless(boolean condition, String reason) {
        if (!condition) {
            throw new CheckFailure(reason);
        }
    }
}
