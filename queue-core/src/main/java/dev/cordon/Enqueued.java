package dev.cordon;

/**
 * The result of enqueueing a task.
 *
 * @param id the new task or, for a duplicate, the task that holds the key
 * @param duplicate whether nothing was added because an unfinished task has the same {@linkplain Task#uniqueBy key}
 */
public record Enqueued(long id, boolean duplicate) {}
