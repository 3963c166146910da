package dev.cordon.spi.step;

import dev.cordon.StepStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A step as a run reads it back.
 *
 * @param number its place among the task's steps, from 1
 * @param signal the name of the signal that ended a wait, whose value it then has
 * @param childId the child that ended a wait for any
 * @param dueIn how long a wait with a time has yet to go
 */
@SuppressWarnings("ArrayRecordComponent") // Values are not copied on their way to the handler.
public record StoredStep(
        String name,
        int number,
        StepStatus.Type type,
        boolean done,
        byte @Nullable [] value,
        @Nullable String signal,
        @Nullable Long childId,
        @Nullable Duration dueIn) {
    /** The name under which a task's result is stored, as a step that no list shows. */
    public static final String RESULT = "";

    public int valueBytes() {
        return value == null ? 0 : value.length;
    }
}
