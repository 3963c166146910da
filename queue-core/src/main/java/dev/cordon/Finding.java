package dev.cordon;

import java.util.Optional;

/**
 * Something that an {@link Overview} shows, in plain words. Both texts are printable and on one line.
 *
 * @param queue the queue that it is about, if it is about one
 * @param kind the kind that it is about, if it is about one
 * @param advice what to do next
 */
public record Finding(
        Type type, Severity severity, Optional<String> queue, Optional<String> kind, String message, String advice) {

    public boolean isTrouble() {
        return severity == Severity.TROUBLE;
    }

    @Override
    public String toString() {
        return message + " " + advice;
    }

    /** Whether an operator has to act. */
    public enum Severity {
        TROUBLE,
        /** It is worth knowing, and may well be intended. */
        NOTICE
    }

    /** What was found, likely causes before their effects. */
    public enum Type {
        /** Three or more recent deaths. It is a notice once the {@linkplain CrashLoop loop} is contained or has stopped. */
        CRASH_LOOP,
        /** One or two recent deaths: a notice. */
        DEATH,
        SILENT_WORKER,
        /** Stuck runs keep a worker from some or all of its work until its JVM is restarted. */
        RESTART_NEEDED,
        /** A worker's heap stays nearly full, so its work is slow. */
        HEAP_NEARLY_FULL,
        /** A call has killed a child JVM of a sandbox within the last hour: a notice. */
        SANDBOX_CRASH,
        /** A sandbox cannot start a child JVM. */
        SANDBOX_UNAVAILABLE,
        KIND_HELD,
        /** It is a notice while none of its tasks is ready or running. */
        KIND_ON_TRIAL,
        QUARANTINE,
        /** Ready tasks wait behind a {@link BlockedKey}. */
        BLOCKED_KEY,
        STUCK_RUN,
        /** A task that must run alone waits for a long run to end: a notice. */
        ISOLATION_WAITING,
        /** A worker takes no tasks of a kind, because its circuit breaker is open: a notice. */
        BREAKER_OPEN,
        /** Work is due, and no live worker handles it. It is a notice for the first 5 minutes. */
        UNHANDLED,
        /** For 5 minutes a queue has had runnable work, no success, and no long run to explain that. */
        STALLED,
        /** A schedule is 5 minutes late. */
        SCHEDULE_OVERDUE,
        /** A transaction has been open for an hour. */
        OLD_SNAPSHOT,
        /** A queue is working, but a runnable task has waited for 15 minutes: a notice. */
        BACKLOG,
        /** A task has waited for 15 minutes, because of a rate, or its key's hold or order: a notice. */
        LIMITED,
        /** Tasks have failed for good: a notice. */
        FAILED_TASKS,
        /** Work is due, and paused: a notice. */
        PAUSED,
        /** A schedule is {@linkplain ScheduleStatus#orphaned() orphaned}: a notice. */
        SCHEDULE_ORPHANED
    }
}
