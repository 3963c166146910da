package dev.cordon.spi.step;

import dev.cordon.StepStatus;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A wait that a run has reached.
 *
 * @param timeout counted from when it was first reached; null for children
 * @param childrenOf the step that started the children that it waits for
 */
public record NewWait(
        String name,
        int number,
        StepStatus.Type type,
        @Nullable Duration timeout,
        List<String> signals,
        @Nullable String childrenOf) {}
