package dev.cordon.worker;

/** How a run ended. */
enum Outcome {
    SUCCEEDED,
    FAILED,
    FAILED_FOR_GOOD,
    TIMED_OUT,
    /** Stopped at the end of a drain. */
    HANDED_BACK,
    /** Cut off by the worker's death. The inquest deals with it, not the recorder. */
    INTERRUPTED
}
