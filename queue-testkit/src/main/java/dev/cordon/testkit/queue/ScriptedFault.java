package dev.cordon.testkit.queue;

/** What a script makes of a run. */
public sealed interface ScriptedFault {
    /** Those that need no more said. */
    enum Simple implements ScriptedFault {
        NONE,
        CRASH,
        CRASH_AFTER_WORK,
        HANG
    }

    /** It fails as if its handler had thrown this. */
    record Fail(Throwable thrown) implements ScriptedFault {}
}
