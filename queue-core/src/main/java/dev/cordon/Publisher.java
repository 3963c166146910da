package dev.cordon;

import java.util.List;
import java.util.Set;

/** Adds and changes the tasks, schedules and batches of a queue. Input is checked and encoded before the database sees any of it. */
public interface Publisher {
    /**
     * Enqueues one task.
     *
     * @throws PayloadTooLargeException if the encoded payload is over its kind's cap
     */
    default Enqueued enqueue(Task<?> task) {
        return enqueueAll(List.of(task)).get(0);
    }

    /**
     * Enqueues all of the tasks or none: at most 1,000,000 of them, with 256 MiB of payloads and keys.
     *
     * @return one result for each task, in the same order
     * @throws PayloadTooLargeException if an encoded payload is over its kind's cap
     */
    List<Enqueued> enqueueAll(List<? extends Task<?>> tasks);

    /**
     * Creates a batch with its first tasks, all or nothing. If there is one of that name it adds nothing, so a job can call
     * this at every start. More can be {@linkplain Task#inBatch added} until the batch ends.
     */
    EnqueuedBatch enqueueBatch(Batch batch, List<? extends Task<?>> tasks);

    /**
     * Declares a recurring task: it creates the schedule, or changes it. Declaring the same again changes nothing, and
     * no declaration ends a pause or a quarantine, so call it at every start.
     *
     * @param name 1 to 2,048 bytes of UTF-8, such as {@code "site:" + host}
     * @param task what each tick runs; it may have a queue, a priority and a flow key, but no delay, unique key or batch
     * @return whether anything changed
     */
    default boolean schedule(String name, Schedule schedule, Task<?> task) {
        return !scheduleAll(List.of(RecurringTask.of(name, schedule, task))).isEmpty();
    }

    /**
     * {@linkplain #schedule Declares} all of the schedules or none: at most 10,000 of them, with 256 MiB of payloads.
     *
     * @return the names of those that it created or changed
     * @throws IllegalArgumentException if a name is given twice
     * @throws PayloadTooLargeException if an encoded payload is over its kind's cap
     */
    Set<String> scheduleAll(List<RecurringTask> schedules);

    /**
     * Sends a signal to a task. It is stored until the task {@linkplain Run#await reads} it, so it may come before the wait.
     *
     * @return false if the task has succeeded, was cancelled or does not exist. A failed task keeps the signal for a retry.
     * @throws PayloadTooLargeException if the value encodes to more than {@value Run#MAX_VALUE_BYTES} bytes
     * @throws IllegalStateException if the task has {@value Signal#MAX_UNREAD} unread signals
     */
    <T> boolean signal(long taskId, Signal<T> signal, T value);

    /** Selects every task, to be narrowed and then listed or changed. */
    TaskSelection tasks();

    /** Lists, pauses, triggers and deletes schedules. */
    Schedules schedules();

    /** Lists, cancels and deletes batches. */
    Batches batches();
}
