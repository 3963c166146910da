package dev.cordon;

import dev.cordon.util.Require;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kind of task: its stored name, the type of its payload, and how it is run. Publishers and workers share this
 * immutable value; only workers need the handler. The name alone is stored, so classes can be moved and renamed.
 */
public final class TaskKind<T> {
    /** The queue of a kind that names no other. */
    public static final String DEFAULT_QUEUE = "default";

    private static final int MIB = 1 << 20;

    private final String name;
    private final Class<T> payloadType;
    private final Options options;

    private TaskKind(String name, Class<T> payloadType, Options options) {
        this.name = name;
        this.payloadType = payloadType;
        this.options = options;
    }

    /**
     * A kind with default settings.
     *
     * @param name 1 to 100 ASCII letters, digits and {@code _ . : / -}
     */
    public static <T> TaskKind<T> of(String name, Class<T> payloadType) {
        return new TaskKind<>(
                Require.name("Kind", name), Objects.requireNonNull(payloadType, "payloadType"), new Options());
    }

    /** A task of this kind, due at once, in the kind's queue, with priority 0. */
    public Task<T> task(T payload) {
        return Task.of(this, payload);
    }

    public String name() {
        return name;
    }

    public Class<T> payloadType() {
        return payloadType;
    }

    public String queue() {
        return options.queue;
    }

    /** The queue that its tasks go to unless they name another. */
    public TaskKind<T> queue(String queue) {
        return with(copy -> copy.queue = Require.name("Queue", queue));
    }

    public int maxPayloadBytes() {
        return options.maxPayloadBytes;
    }

    /** The largest encoded payload that a publisher accepts: 1 MiB by default, 128 MiB at most. */
    public TaskKind<T> maxPayloadBytes(int bytes) {
        return with(copy -> copy.maxPayloadBytes = Require.between("maxPayloadBytes", bytes, 1, 128 * MIB));
    }

    public Duration timeout() {
        return options.timeout;
    }

    /** How long a run may take before it is interrupted and counted as a failure: 1 hour by default. */
    public TaskKind<T> timeout(Duration timeout) {
        return with(copy -> copy.timeout = Require.positive("timeout", timeout));
    }

    public Backoff backoff() {
        return options.backoff;
    }

    /** How long a task waits after a failure. */
    public TaskKind<T> backoff(Backoff backoff) {
        return with(copy -> copy.backoff = Objects.requireNonNull(backoff, "backoff"));
    }

    public PoisonPolicy poison() {
        return options.poison;
    }

    /** When a task that keeps failing, or keeps killing its worker, is quarantined. */
    public TaskKind<T> poison(PoisonPolicy poison) {
        return with(copy -> copy.poison = Objects.requireNonNull(poison, "poison"));
    }

    public Retention retention() {
        return options.retention;
    }

    /** How much is kept of its succeeded and cancelled tasks: 24 hours by default. */
    public TaskKind<T> retention(Retention retention) {
        return with(copy -> copy.retention = Objects.requireNonNull(retention, "retention"));
    }

    public boolean isAtMostOnce() {
        return options.atMostOnce;
    }

    /**
     * For work that must not be repeated, such as charging a card. A run that does not succeed ends its task
     * {@code failed}, with its {@linkplain TaskStatus#outcomeUnknown() outcome marked unknown} if it was cut off.
     */
    public TaskKind<T> atMostOnce() {
        return with(copy -> copy.atMostOnce = true);
    }

    public Optional<CircuitBreakerConfig> circuitBreaker() {
        return Optional.ofNullable(options.circuitBreaker);
    }

    /**
     * Gives each worker a breaker for this kind. While it is open the worker claims none of its tasks, so an outage
     * downstream does not use up their attempts. Exceptions and timeouts count, but neither permanent failures nor
     * slowness.
     */
    public TaskKind<T> circuitBreaker(CircuitBreakerConfig config) {
        return with(copy -> copy.circuitBreaker = Objects.requireNonNull(config, "config"));
    }

    public Limits limits() {
        return new Limits(
                options.maxRunning,
                options.maxRunningPerKey,
                options.rateLimit,
                options.rateLimitPerKey,
                options.order);
    }

    /** How many of its tasks may run at once, on all workers together. */
    public TaskKind<T> maxRunning(int tasks) {
        return with(copy -> copy.maxRunning = limit("maxRunning", tasks));
    }

    /** How many tasks with one {@linkplain Task#flowKey(String) flow key} may run at once, on all workers together. */
    public TaskKind<T> maxRunningPerKey(int tasks) {
        return with(copy -> copy.maxRunningPerKey = limit("maxRunningPerKey", tasks));
    }

    public OptionalInt maxRunningPerWorker() {
        return options.maxRunningPerWorker;
    }

    /** How many of its tasks one worker may own at once, as for a kind that needs much memory. */
    public TaskKind<T> maxRunningPerWorker(int tasks) {
        return with(copy -> copy.maxRunningPerWorker = limit("maxRunningPerWorker", tasks));
    }

    /**
     * How many runs may start in any interval this long, on all workers together. The rest wait, and use up no
     * attempts.
     */
    public TaskKind<T> rateLimit(int starts, Duration period) {
        return with(copy -> copy.rateLimit = Optional.of(new Limits.Rate(starts, period)));
    }

    /** The same, for each {@linkplain Task#flowKey(String) flow key}. */
    public TaskKind<T> rateLimitPerKey(int starts, Duration period) {
        return with(copy -> copy.rateLimitPerKey = Optional.of(new Limits.Rate(starts, period)));
    }

    /** The order among tasks with one {@linkplain Task#flowKey(String) flow key}: any, by default. */
    public TaskKind<T> order(KeyOrder order) {
        return with(copy -> copy.order = Objects.requireNonNull(order, "order"));
    }

    public List<String> aliases() {
        return options.aliases;
    }

    /** Its former names. Tasks stored under them run with its handler, and share its unique keys and its pause. */
    public TaskKind<T> aliases(String first, String... more) {
        List<String> aliases = Stream.concat(Stream.of(first), Arrays.stream(more))
                .map(alias -> Require.name("Kind", alias))
                .filter(alias -> !alias.equals(name))
                .distinct()
                .toList();
        return with(copy -> copy.aliases = aliases);
    }

    public Optional<TaskKind<?>> cleanUp() {
        return Optional.ofNullable(options.cleanUp);
    }

    /**
     * Enqueues a task of another kind, with the same payload and flow key, when one of this kind fails for good, expires or is
     * cancelled. Both happen in one transaction. {@link Run#givenUp()} tells that task why. Workers store this setting, so it
     * applies once one that handles this kind has started.
     */
    public TaskKind<T> cleanUpWith(TaskKind<? super T> kind) {
        if (kind.name().equals(name)) {
            throw new IllegalArgumentException(
                    "Kind \"%s\" cannot clean up after itself, since that might never end. Use another kind."
                            .formatted(name));
        }
        return with(copy -> copy.cleanUp = kind);
    }

    /** This kind, with a handler that returns a result. Call it last, after the other settings. */
    public <R> ResultKind<T, R> returning(Class<R> resultType) {
        return returning(TypeOf.of(resultType));
    }

    /** The same, for a result with type arguments. */
    public <R> ResultKind<T, R> returning(TypeOf<R> resultType) {
        return new ResultKind<>(this, resultType);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TaskKind<?> that
                && name.equals(that.name)
                && payloadType.equals(that.payloadType)
                && options.values().equals(that.options.values());
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }

    private static OptionalInt limit(String name, int tasks) {
        return OptionalInt.of(Require.between(name, tasks, 1, Integer.MAX_VALUE));
    }

    private TaskKind<T> with(Consumer<Options> change) {
        Options copy = options.copy();
        change.accept(copy);
        return new TaskKind<>(name, payloadType, copy);
    }

    /** Never changed after it is given to a kind. */
    private static final class Options implements Cloneable {
        String queue = DEFAULT_QUEUE;
        int maxPayloadBytes = MIB;
        Duration timeout = Duration.ofHours(1);
        Backoff backoff = Backoff.defaults();
        PoisonPolicy poison = PoisonPolicy.defaults();
        Retention retention = Retention.defaults();
        boolean atMostOnce;

        @Nullable
        CircuitBreakerConfig circuitBreaker;

        List<String> aliases = List.of();
        OptionalInt maxRunning = OptionalInt.empty();
        OptionalInt maxRunningPerKey = OptionalInt.empty();
        OptionalInt maxRunningPerWorker = OptionalInt.empty();
        Optional<Limits.Rate> rateLimit = Optional.empty();
        Optional<Limits.Rate> rateLimitPerKey = Optional.empty();
        KeyOrder order = KeyOrder.ANY;

        @Nullable
        TaskKind<?> cleanUp;

        Options copy() {
            try {
                return (Options) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }

        List<Object> values() {
            return List.of(
                    queue,
                    maxPayloadBytes,
                    timeout,
                    backoff,
                    poison,
                    retention,
                    atMostOnce,
                    Optional.ofNullable(circuitBreaker),
                    aliases,
                    maxRunning,
                    maxRunningPerKey,
                    maxRunningPerWorker,
                    rateLimit,
                    rateLimitPerKey,
                    order,
                    Optional.ofNullable(cleanUp));
        }
    }
}
