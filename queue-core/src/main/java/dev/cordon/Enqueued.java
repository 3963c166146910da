package dev.cordon;

/**
 * The result of enqueueing a task.
 *
 * @param id the new task or, for a duplicate, the task that has the {@linkplain UniqueKey key}
 */
public record Enqueued(long id, Outcome outcome) {
    /** Whether no task was added. */
    public boolean isDuplicate() {
        return outcome != Outcome.ADDED;
    }

    /** What enqueueing did. */
    public enum Outcome {
        ADDED,
        /** Another task has the key, and is unchanged. */
        TURNED_AWAY,
        /** Another task has the key, and has the new payload now. */
        REPLACED
    }
}
