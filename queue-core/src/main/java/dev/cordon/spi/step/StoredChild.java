package dev.cordon.spi.step;

import dev.cordon.Children;
import dev.cordon.TaskState;
import org.jspecify.annotations.Nullable;

/**
 * A child as its parent reads it.
 *
 * @param result null if it has none, or if the results up to and including it exceed {@link Children#MAX_RESULT_BYTES}
 */
@SuppressWarnings("ArrayRecordComponent") // Results are not copied on their way to the handler.
public record StoredChild(long id, String kind, TaskState state, boolean hasResult, byte @Nullable [] result) {}
