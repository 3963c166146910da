package dev.cordon;

/**
 * The exit codes of a batch job. These are from {@code sysexits.h}, and so differ from the JVM's own: 1 after an
 * uncaught exception, and 3 after running out of memory.
 */
final class ExitCodes {
    static final int DONE = 0;

    /** Running it again would not help. */
    static final int NEEDS_ATTENTION = 65;

    static final int UNFINISHED = 75;

    private ExitCodes() {}
}
