package dev.cordon.spring.worker;

import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import dev.cordon.spring.config.CordonProperties;
import dev.cordon.spring.config.PropertyKeys;
import dev.cordon.spring.config.SetupException;
import dev.cordon.spring.handler.ConfiguredKinds;
import dev.cordon.spring.handler.HandlerBinder;
import dev.cordon.spring.transaction.QueueTransactions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;

/** Configures this node's worker: its handlers, its queues, and the concurrency of each queue. */
public record WorkerConfigurer(
        CordonProperties properties,
        ConfiguredKinds kinds,
        QueueTransactions transactions,
        ApplicationContext context) {
    private static final Logger log = LoggerFactory.getLogger(WorkerConfigurer.class);
    private static final int MAX_DEFAULT_CONCURRENCY = 8;

    /** Empty if this node has nothing to run. */
    Optional<WorkerBuilder> configure(WorkQueue queue) {
        // Spring's shutdown hook stops the worker, in order with the other beans.
        WorkerBuilder builder = properties
                .worker()
                .applyTo(queue.worker()
                        .shutdownHook(false)
                        .virtualThreads(context.getEnvironment()
                                .getProperty("spring.threads.virtual.enabled", Boolean.class, false)));
        List<String> queues = servedQueues();
        if (!properties.worker().enabled() || kinds.handlers().isEmpty() || queues.isEmpty()) {
            return Optional.empty();
        }
        new HandlerBinder(context, kinds, transactions).addTo(builder);
        int share = shareOfPool(queues.size());
        queues.forEach(name -> serve(builder, name, share));
        return Optional.of(builder);
    }

    /** Warns of a configured queue that no handler's kind uses. It may be misspelt, and still takes a share of the pool. */
    void warnOfOtherQueues() {
        List<String> own = ownQueues();
        for (String key : properties.queues().keySet()) {
            if (!own.isEmpty() && own.stream().noneMatch(name -> PropertyKeys.matches(key, name))) {
                log.warn(
                        "{} is the queue of no handler's kind, so it applies only to tasks that name it. The kinds' queues are {}.",
                        PropertyKeys.path("cordon.queues", key),
                        own);
            }
        }
    }

    private List<String> ownQueues() {
        return kinds.handlers().stream()
                .map(handler -> kinds.of(handler).queue())
                .distinct()
                .toList();
    }

    private List<String> servedQueues() {
        return PropertyKeys.names(ownQueues(), properties.queues()).stream()
                .filter(name -> setting(name, CordonProperties.Queue::enabled).orElse(true))
                .toList();
    }

    private void serve(WorkerBuilder builder, String queue, int share) {
        Optional<Integer> own = setting(queue, CordonProperties.Queue::concurrency);
        Integer common = properties.worker().concurrency();
        int concurrency = own.orElse(Objects.requireNonNullElse(common, share));
        SetupException.checking(
                own.isEmpty() && common != null
                        ? "cordon.worker.concurrency"
                        : PropertyKeys.path("cordon.queues", queue),
                () -> builder.queue(queue, concurrency));
    }

    /** A handler may use a connection for as long as it runs. */
    private int shareOfPool(int queues) {
        return transactions
                .connectionsForHandlers()
                .map(connections -> Math.max(1, Math.min(MAX_DEFAULT_CONCURRENCY, connections / queues)))
                .orElse(MAX_DEFAULT_CONCURRENCY);
    }

    private <V> Optional<V> setting(String queue, Function<CordonProperties.Queue, @Nullable V> property) {
        return PropertyKeys.of(queue, properties.queues()).stream()
                .map(properties.queues()::get)
                .flatMap(settings -> Stream.ofNullable(property.apply(settings)))
                .reduce((under, over) -> over);
    }
}
