package dev.cordon.worker.run;

import java.util.Locale;

/** The ways in which a run can end. */
public enum RunOutcome {
    SUCCEEDED,
    FAILED,
    FAILED_FOR_GOOD,
    SNOOZED,
    /** It reached a sleep or an await. */
    WAITING,
    TIMED_OUT,
    CANCELLED,
    /** It still ignored its stop a lease later. */
    STUCK,
    SANDBOX_CRASHED,
    SANDBOX_UNAVAILABLE,
    /** Stopped at the end of a drain. */
    DRAINED,
    /** Cut off by the worker's death. It is stored with the death, and not by the recorder. */
    INTERRUPTED;

    private final String word = name().toLowerCase(Locale.ROOT);

    /** Returns its name in metrics and traces. */
    public String word() {
        return word;
    }

    /** Whether the handler asked to go on later, so that what it threw is no error. */
    public boolean isPause() {
        return this == SNOOZED || this == WAITING;
    }
}
