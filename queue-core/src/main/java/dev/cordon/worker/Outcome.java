package dev.cordon.worker;

import java.util.Locale;

/** How a run ended. */
enum Outcome {
    SUCCEEDED,
    FAILED,
    FAILED_FOR_GOOD,
    SNOOZED,
    TIMED_OUT,
    CANCELLED,
    /** Stopped at the end of a drain. */
    DRAINED,
    /** Cut off by the worker's death. The inquest deals with it, not the recorder. */
    INTERRUPTED;

    private final String word = name().toLowerCase(Locale.ROOT);

    /** What monitors call it. */
    String word() {
        return word;
    }
}
