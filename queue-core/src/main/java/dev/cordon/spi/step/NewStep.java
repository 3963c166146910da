package dev.cordon.spi.step;

import dev.cordon.StepStatus;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step of work to be stored. It never replaces one that is done, unless it is the {@linkplain StoredStep#RESULT result}.
 *
 * @param state running, failed or done
 * @param took how long ago it began
 * @param counts what to add to the counts of the task's batch: at once or, for the result, with the task's success
 */
@SuppressWarnings("ArrayRecordComponent") // Values are not copied on their way to the store.
public record NewStep(
        String name,
        int number,
        StepStatus.State state,
        Duration took,
        byte @Nullable [] value,
        Map<String, Long> counts) {
    /** What a run stores just before its success. */
    public static NewStep result(byte @Nullable [] value, Map<String, Long> counts) {
        return new NewStep(StoredStep.RESULT, Integer.MAX_VALUE, StepStatus.State.DONE, Duration.ZERO, value, counts);
    }
}
