package dev.cordon.worker;

import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A worker's checked settings.
 *
 * @param bindings by each name of each kind
 * @param queues the concurrency of each queue that it serves
 * @param batch the batch whose end a batch job waits for, in place of being idle
 */
record WorkerSettings(
        Map<String, Binding<?>> bindings,
        Map<String, Integer> queues,
        boolean virtualThreads,
        long maxHeldBytes,
        Duration drainTimeout,
        boolean shutdownHook,
        Duration pollInterval,
        Duration heartbeat,
        Duration lease,
        Duration isolationLimit,
        @Nullable String batch) {

    /** The time between surveys, within which the steps that they wake keep their own time. */
    Duration surveyInterval() {
        return Durations.shorter(heartbeat, pollInterval);
    }

    Scope scope() {
        return new Scope(List.copyOf(queues.keySet()), List.copyOf(bindings.keySet()));
    }

    Binding<?> binding(String kind) {
        return Objects.requireNonNull(bindings.get(kind));
    }

    List<KindSettings> kinds() {
        return bindings.values().stream()
                .flatMap(binding -> KindSettings.of(binding.kind()).stream())
                .distinct()
                .toList();
    }
}
