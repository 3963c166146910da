package dev.cordon;

/** The state of a task. SQL shows the same names in lower case. */
public enum TaskState {
    /** Not due yet: enqueued with a delay, waiting to be retried, or postponed. */
    DELAYED,
    /** Due, and waiting for a worker. */
    READY,
    RUNNING,
    /** Cooling down after repeated failures or interruptions. It becomes ready by itself. */
    QUARANTINED,
    SUCCEEDED,
    /** Failed for good. It stays until it is retried or deleted. */
    FAILED,
    CANCELLED
}
