package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;
import java.util.Objects;

/**
 * Makes a task unique within its kind. The database decides, so it applies across all publishers.
 *
 * @param value 1 to 2,048 bytes of UTF-8
 * @param heldAfterEnd how long the key stays taken after its task has succeeded, failed or been cancelled
 * @param onDuplicate what enqueueing does to a task that has the key and still waits
 */
public record UniqueKey(String value, Duration heldAfterEnd, OnDuplicate onDuplicate) {
    public UniqueKey {
        Require.key("Unique key", value);
        Require.atLeast("heldAfterEnd", heldAfterEnd, Duration.ZERO);
        Objects.requireNonNull(onDuplicate, "onDuplicate");
    }

    /** A key that is taken while its task is unfinished. Duplicates are not added. */
    public static UniqueKey of(String value) {
        return new UniqueKey(value, Duration.ZERO, OnDuplicate.KEEP);
    }

    public UniqueKey heldAfterEnd(Duration duration) {
        return new UniqueKey(value, duration, onDuplicate);
    }

    /** See {@link OnDuplicate#REPLACE}. */
    public UniqueKey replacing() {
        return new UniqueKey(value, heldAfterEnd, OnDuplicate.REPLACE);
    }

    /** See {@link OnDuplicate#DEBOUNCE}. Give the task a delay too. */
    public UniqueKey debouncing() {
        return new UniqueKey(value, heldAfterEnd, OnDuplicate.DEBOUNCE);
    }

    /**
     * Neither way of replacing ends a quarantine or resets a counter. If the task with the key is running already, it
     * is too late to replace: the new task is added, takes the key over, and starts when the old run has ended. The old
     * task is not retried.
     */
    public enum OnDuplicate {
        /** Nothing changes. */
        KEEP,
        /** It takes the new payload, queue and priority, and keeps its time. */
        REPLACE,
        /** It takes the new time too, so it runs once the duplicates stop coming. */
        DEBOUNCE
    }
}
