package dev.cordon;

import java.util.List;

/** Does the work of several tasks of one kind in one call. Many threads may call it at once. */
@FunctionalInterface
public interface BulkHandler<T> {
    /**
     * Returning is success for each item that was neither {@linkplain BulkItem#fail failed} nor told to stop.
     *
     * <p>If it throws or times out, the items run again in calls of half the size, and use up no attempt until they fail
     * in a call of one. Those of an at-most-once kind all fail instead. A {@link Snooze} applies to every item.
     *
     * @param items at least one, all from one queue, in a list that cannot be changed
     */
    void handle(List<BulkItem<T>> items) throws Exception;
}
