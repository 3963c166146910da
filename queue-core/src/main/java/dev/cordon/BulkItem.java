package dev.cordon;

/** One task in a call of a {@link BulkHandler}. Any thread may use it until that call returns. */
public interface BulkItem<T> {
    T payload();

    Run run();

    /**
     * Ends this task as if a {@link Handler} had thrown this, once the call returns. A {@link PermanentFailure} and a
     * {@link Snooze} keep their meaning. If it is called twice, the first cause counts.
     *
     * @throws IllegalStateException if the call has returned
     */
    void fail(Throwable cause);

    /**
     * Does work for this item alone, on this thread, inside the worker's {@linkplain RunInterceptor interceptors}. An
     * exception {@linkplain #fail fails} the item, and is not thrown. The work is skipped if the run was told to stop.
     *
     * @return whether the work was done without an exception
     */
    boolean process(Handler<? super T> work);
}
