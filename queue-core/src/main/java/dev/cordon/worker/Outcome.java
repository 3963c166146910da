package dev.cordon.worker;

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
    INTERRUPTED
}
