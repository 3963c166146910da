package dev.cordon.spi.task;

import dev.cordon.TaskEvent;
import org.jspecify.annotations.Nullable;

/** A {@link TaskEvent} to be stored. Its text is bounded and printable already. */
public record NewEvent(
        TaskEvent.Type type, String message, @Nullable SplitTrace trace) {
    public NewEvent(TaskEvent.Type type, String message) {
        this(type, message, (SplitTrace) null);
    }

    public NewEvent(TaskEvent.Type type, String message, String stackTrace) {
        this(type, message, SplitTrace.of(stackTrace));
    }

    public @Nullable String stackTrace() {
        return trace == null ? null : trace.join();
    }
}
