package dev.cordon;

/** The order in which tasks that share a {@linkplain Task#flowKey(String) flow key} run. */
public enum KeyOrder {
    /** By priority and then as enqueued, but side by side, and a task that waits for a retry is overtaken. */
    ANY,

    /**
     * One at a time, as enqueued, through delays and retries. A task that is quarantined or has failed for good blocks
     * its key until it succeeds, or is cancelled, deleted or replaced by a new task.
     */
    STRICT,

    /** The same, but later tasks overtake a task that is quarantined or has failed for good. */
    SKIP_STUCK
}
