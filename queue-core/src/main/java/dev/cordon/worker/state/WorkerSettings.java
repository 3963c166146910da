package dev.cordon.worker.state;

import dev.cordon.spi.claim.Scope;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A worker's validated settings.
 *
 * @param bindings the handlers, by each name and alias of their kinds
 * @param queues the concurrency of each queue that the worker serves
 * @param batch the batch whose end stops a batch job; if null, a batch job stops when it is idle
 */
public record WorkerSettings(
        Map<String, HandlerBinding<?>> bindings,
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

    /** Returns the time between polls of the store. A step that a poll wakes handles any shorter wait itself. */
    public Duration storePollInterval() {
        return Durations.shorter(heartbeat, pollInterval);
    }

    public Scope scope() {
        return new Scope(List.copyOf(queues.keySet()), List.copyOf(bindings.keySet()));
    }

    public HandlerBinding<?> binding(String kind) {
        return Objects.requireNonNull(bindings.get(kind));
    }

    public List<KindSettings> kinds() {
        return bindings.values().stream()
                .flatMap(binding -> KindSettings.of(binding.kind()).stream())
                .distinct()
                .toList();
    }
}
