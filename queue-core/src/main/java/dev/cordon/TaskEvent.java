package dev.cordon;

import java.time.Instant;
import java.util.Optional;

/**
 * One entry in a task's history. Its text is bounded, and control characters in it are escaped.
 *
 * @param message what happened, on one line
 * @param stackTrace where the handler was, for a failure or a timeout; after a crash in a sandbox, also the last output of the child
 * @param worker the worker whose run or death this was
 */
public record TaskEvent(Instant at, Type type, String message, Optional<String> stackTrace, Optional<String> worker) {
    /** How many events a task keeps. */
    public static final int KEPT = 25;

    /** What happened. */
    public enum Type {
        /** The handler threw, or the payload did not decode. */
        FAILED,
        TIMED_OUT,
        /** Its worker died, or a child JVM of a sandbox did. */
        INTERRUPTED,
        /** It became a suspect, and runs alone. */
        SUSPECTED,
        /** Another task explained its deaths, or it is no longer a suspect because workers die that often anyway. */
        CLEARED,
        QUARANTINED,
        /** It runs again only if retried: it has been through all of its quarantines, or may run at most once. */
        GAVE_UP,
        RELEASED,
        RETRIED,
        POSTPONED,
        CANCELLED,
        /** Only the 1st, 2nd, 4th, 8th snooze and so on are listed, so that they do not displace other events. One that holds a key is always listed. */
        SNOOZED,
        /** Its deadline passed, so it runs again only if retried. */
        EXPIRED
    }
}
