package dev.cordon;

import java.util.List;

/**
 * The result of enqueueing a batch.
 *
 * @param created false if there was one of that name, and so nothing was added
 * @param tasks one result for each task, or none if it was not created
 */
public record EnqueuedBatch(boolean created, List<Enqueued> tasks) {
    public EnqueuedBatch {
        tasks = List.copyOf(tasks);
    }
}
