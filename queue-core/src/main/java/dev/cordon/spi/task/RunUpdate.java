package dev.cordon.spi.task;

import dev.cordon.Progress;
import org.jspecify.annotations.Nullable;

/**
 * A change to a task that goes on running.
 *
 * @param event an event to add to its history
 * @param endsIsolation whether other work is about to start beside it, after it has run alone
 */
public record RunUpdate(
        @Nullable Progress progress, @Nullable NewEvent event, boolean endsIsolation) {
    public static final RunUpdate END_OF_ISOLATION = new RunUpdate(null, null, true);

    public static RunUpdate of(Progress progress) {
        return new RunUpdate(progress, null, false);
    }

    public static RunUpdate of(NewEvent event) {
        return new RunUpdate(null, event, false);
    }
}
