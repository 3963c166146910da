package dev.cordon.spi;

import dev.cordon.BatchStatus;
import dev.cordon.SearchResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and changes batches. A store updates a batch's counts in the transaction that adds, ends, retries or deletes its task. */
public interface BatchStore {
    /** The batch with this name or, given null, the newest batches. */
    List<BatchStatus> list(@Nullable String name, int limit);

    /** See {@link dev.cordon.Batches#search}. */
    SearchResult<BatchStatus> search(String text, long skip, int limit);

    /** Closes a batch to new tasks, after waiting for those that are being added. Tells whether it exists and has not ended. */
    boolean markCancelled(String name);

    boolean delete(String name);

    /** Ends the batches that have no unfinished task, enqueues their follow-ups in the same transaction, and returns how many ended. */
    int endFinished();
}
