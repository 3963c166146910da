package dev.cordon.testkit.queue;

/** The fault that a script gives to a run. */
public sealed interface ScriptedFault {
    /** The faults that have no parameter. */
    enum Simple implements ScriptedFault {
        NONE,
        CRASH,
        CRASH_AFTER_WORK,
        HANG,
        IGNORE_STOP
    }

    /** It fails as if its handler had thrown this. */
    record Fail(Throwable thrown) implements ScriptedFault {}
}
