package dev.cordon;

/** Does the work of one kind of task. It may be called more than once for a task, and by many threads at once. */
@FunctionalInterface
public interface Handler<T> {
    /**
     * Returning is success, unless the run was already told to stop. Throwing is a failure, which is retried unless it
     * is or was caused by a {@link PermanentFailure} or a {@link SizeCapExceededException}. A {@link Snooze}
     * is neither. An {@link OutOfMemoryError},
     * even wrapped, is the death of the worker.
     */
    void handle(T payload, Run run) throws Exception;
}
