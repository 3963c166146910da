package dev.cordon.spi;

import dev.cordon.TaskEvent;
import org.jspecify.annotations.Nullable;

/** A {@link TaskEvent} to be stored. Its text is bounded and printable already. */
public record Note(
        TaskEvent.Type type, String message, @Nullable String stackTrace) {
    public Note(TaskEvent.Type type, String message) {
        this(type, message, null);
    }
}
