package dev.cordon.spi.task;

import dev.cordon.TaskEvent;
import org.jspecify.annotations.Nullable;

/** A {@link TaskEvent} to be stored. Its text is bounded and printable already. */
public record NewEvent(
        TaskEvent.Type type, String message, @Nullable String stackTrace) {
    public NewEvent(TaskEvent.Type type, String message) {
        this(type, message, null);
    }
}
