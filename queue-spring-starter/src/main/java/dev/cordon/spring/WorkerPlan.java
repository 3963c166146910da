package dev.cordon.spring;

import dev.cordon.Handler;
import dev.cordon.WorkQueue;
import dev.cordon.WorkerBuilder;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;

/** Which handlers this node runs, in which queues, and how many at once. */
final class WorkerPlan {
    private static final Logger log = LoggerFactory.getLogger(WorkerPlan.class);
    private static final int MOST_BY_DEFAULT = 8;

    private final CordonProperties properties;
    private final Kinds kinds;
    private final Transactions transactions;
    private final ApplicationContext context;

    WorkerPlan(CordonProperties properties, Kinds kinds, Transactions transactions, ApplicationContext context) {
        this.properties = properties;
        this.kinds = kinds;
        this.transactions = transactions;
        this.context = context;
    }

    /** Empty if this node has nothing to run. */
    Optional<WorkerBuilder> describe(WorkQueue queue) {
        // Spring's own hook stops the worker, in its turn.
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
        for (HandlerMethod handler : kinds.handlers()) {
            Handler<Object> bound = handler.bind(context, transactions);
            SetupException.checking(handler.toString(), () -> builder.handle(kinds.of(handler), bound));
        }
        int share = shareOfPool(queues.size());
        queues.forEach(name -> serve(builder, name, share));
        return Optional.of(builder);
    }

    /** Such a queue may be misspelt, and takes its share of the pool all the same. */
    void warnOfOtherQueues() {
        List<String> own = ownQueues();
        for (String key : properties.queues().keySet()) {
            if (!own.isEmpty() && own.stream().noneMatch(name -> Keys.matches(key, name))) {
                log.warn(
                        "{} is the queue of no handler's kind, so it applies only to tasks that name it. The kinds' queues are {}.",
                        Keys.path("cordon.queues", key),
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
        return Keys.names(ownQueues(), properties.queues()).stream()
                .filter(name -> setting(name, CordonProperties.Queue::enabled).orElse(true))
                .toList();
    }

    private void serve(WorkerBuilder builder, String queue, int share) {
        Optional<Integer> own = setting(queue, CordonProperties.Queue::concurrency);
        Integer common = properties.worker().concurrency();
        int concurrency = own.orElse(Objects.requireNonNullElse(common, share));
        SetupException.checking(
                own.isEmpty() && common != null ? "cordon.worker.concurrency" : Keys.path("cordon.queues", queue),
                () -> builder.queue(queue, concurrency));
    }

    /** A handler may hold a connection for as long as it runs. */
    private int shareOfPool(int queues) {
        return transactions
                .connectionsForHandlers()
                .map(connections -> Math.max(1, Math.min(MOST_BY_DEFAULT, connections / queues)))
                .orElse(MOST_BY_DEFAULT);
    }

    private <V> Optional<V> setting(String queue, Function<CordonProperties.Queue, @Nullable V> property) {
        return Keys.of(queue, properties.queues()).stream()
                .map(properties.queues()::get)
                .flatMap(settings -> Stream.ofNullable(property.apply(settings)))
                .reduce((under, over) -> over);
    }
}
