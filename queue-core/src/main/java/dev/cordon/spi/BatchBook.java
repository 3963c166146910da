package dev.cordon.spi;

import dev.cordon.BatchStatus;
import java.util.List;
import java.util.Optional;

/** The batches. A store counts each task into its batch in the step that adds, ends, revives or deletes the task. */
public interface BatchBook {
    Optional<BatchStatus> find(String name);

    /** Newest first. */
    List<BatchStatus> list(int limit);

    /** Closes it to new tasks, once those that are being added have been. Tells whether it exists and has not ended. */
    boolean markCancelled(String name);

    boolean delete(String name);

    /** The same as {@link Upkeep#settleBatches}. */
    int settle();
}
