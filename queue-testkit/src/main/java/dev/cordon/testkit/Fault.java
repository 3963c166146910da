package dev.cordon.testkit;

/** What a script makes of a run. */
sealed interface Fault {
    /** Those that need no more said. */
    enum Simple implements Fault {
        NONE,
        CRASH,
        CRASH_AFTER_WORK,
        HANG
    }

    /** It fails as if its handler had thrown this. */
    record Fail(Throwable thrown) implements Fault {}
}
