package dev.cordon;

import java.util.List;
import java.util.Optional;

/** The batches that were {@linkplain Publisher#enqueueBatch enqueued}. Select their tasks with {@link TaskSelection#inBatch}. */
public interface Batches {
    Optional<BatchStatus> find(String name);

    /** The newest, up to 10,000. */
    List<BatchStatus> list(int limit);

    /** Those that have this text in their name, newest first, and 10,000 at most. The case of ASCII letters is ignored. */
    SearchResult<BatchStatus> search(String text, long skip, int limit);

    /**
     * Closes it to new tasks and cancels its unfinished ones, except those that an enqueue from outside the batch
     * relies on, because one payload replaced the other. It ends when no task is left, and its follow-up is still
     * enqueued. If this fails part of the way, repeat it.
     *
     * @return whether it exists and had not ended
     */
    boolean cancel(String name);

    /** Deletes it, which frees its name, and tells whether it existed. Its tasks go on, and no follow-up is enqueued. */
    boolean delete(String name);
}
