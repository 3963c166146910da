package dev.cordon;

import dev.cordon.util.Require;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A task to be enqueued: an immutable value, made by {@link TaskKind#task}. */
public final class Task<T> {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

    private final TaskKind<T> kind;
    private final T payload;
    private final Options options;

    private Task(TaskKind<T> kind, T payload, Options options) {
        this.kind = kind;
        this.payload = payload;
        this.options = options;
    }

    static <T> Task<T> of(TaskKind<T> kind, T payload) {
        Objects.requireNonNull(
                payload,
                () -> "Payload of \"" + kind
                        + "\" is null. For a task that needs none, use a record with no components.");
        return new Task<>(kind, payload, Options.NONE);
    }

    public TaskKind<T> kind() {
        return kind;
    }

    /** The same task under other settings of its kind. It moves to their queue, unless it was put in one of its own. */
    public Task<T> kind(TaskKind<T> kind) {
        return new Task<>(kind, payload, options);
    }

    public T payload() {
        return payload;
    }

    public String queue() {
        return Objects.requireNonNullElse(options.queue, kind.queue());
    }

    /** Puts it in a queue other than its kind's. */
    public Task<T> queue(String queue) {
        return with(copy -> copy.queue = Require.name("Queue", queue));
    }

    public int priority() {
        return options.priority;
    }

    /** Within a queue, higher priorities start first: from -32,768 to 32,767, and 0 by default. */
    public Task<T> priority(int priority) {
        return with(copy -> copy.priority = Require.between("priority", priority, Short.MIN_VALUE, Short.MAX_VALUE));
    }

    public Duration delay() {
        return options.delay;
    }

    /** Makes it due this long after it is enqueued, by the database's clock. A negative delay is none. */
    public Task<T> delayedBy(Duration delay) {
        return with(copy -> {
            copy.delay = delay.isNegative() ? Duration.ZERO : Require.atLeast("delay", delay, Duration.ZERO);
            copy.runAt = null;
        });
    }

    public Optional<Instant> runAt() {
        return Optional.ofNullable(options.runAt);
    }

    /** Makes it due at a fixed time, instead of after a delay. A time in the past is due at once. */
    public Task<T> runAt(Instant runAt) {
        requireStorable("runAt", runAt);
        return with(copy -> {
            copy.delay = Duration.ZERO;
            copy.runAt = runAt;
        });
    }

    public Optional<Instant> deadline() {
        return Optional.ofNullable(options.deadline);
    }

    /**
     * Makes it expire at this time, unless it has ended: no run starts after that, and it ends {@code failed}. A run that has
     * begun may finish.
     */
    public Task<T> deadline(Instant deadline) {
        requireStorable("deadline", deadline);
        return with(copy -> {
            copy.expiresAfter = null;
            copy.deadline = deadline;
        });
    }

    public Optional<Duration> expiresAfter() {
        return Optional.ofNullable(options.expiresAfter);
    }

    /** Sets its {@linkplain #deadline(Instant) deadline} this long after it is enqueued, by the database's clock. */
    public Task<T> expiresAfter(Duration time) {
        return with(copy -> {
            copy.expiresAfter = Require.positive("expiresAfter", time);
            copy.deadline = null;
        });
    }

    public Optional<UniqueKey> uniqueKey() {
        return Optional.ofNullable(options.uniqueKey);
    }

    /** Adds it only if no unfinished task of its kind has this key: short for {@code uniqueBy(UniqueKey.of(key))}. */
    public Task<T> uniqueBy(String key) {
        return uniqueBy(UniqueKey.of(key));
    }

    public Task<T> uniqueBy(UniqueKey key) {
        return with(copy -> copy.uniqueKey = Objects.requireNonNull(key, "key"));
    }

    public Optional<String> flowKey() {
        return Optional.ofNullable(options.flowKey);
    }

    /**
     * Assigns it to a group, such as a host or a tenant. The keys of a kind take turns, so that one with a large
     * backlog does not starve the others, and the kind's {@linkplain Limits limits per key} apply to each.
     *
     * @param key 1 to 2,048 bytes of UTF-8
     */
    public Task<T> flowKey(String key) {
        return with(copy -> copy.flowKey = Require.key("Flow key", key));
    }

    public Optional<String> batch() {
        return Optional.ofNullable(options.batch);
    }

    /** Adds it to a batch that has neither ended nor been cancelled. A batch does not end while one of its tasks runs. */
    public Task<T> inBatch(String name) {
        return with(copy -> copy.batch = Require.key("Batch name", name));
    }

    /** Leaves the payload out, since it may be large or private. */
    @Override
    public String toString() {
        return "Task[kind=%s, queue=%s, priority=%s]".formatted(kind, queue(), priority());
    }

    private static void requireStorable(String what, Instant time) {
        if (time.isBefore(Instant.EPOCH) || time.isAfter(END_OF_TIME)) {
            throw new IllegalArgumentException("%s is %s; it must be in the years 1970 to 9999.".formatted(what, time));
        }
    }

    private Task<T> with(Consumer<Options> change) {
        Options copy = options.copy();
        change.accept(copy);
        return new Task<>(kind, payload, copy);
    }

    /** Never changed after it is given to a task. */
    private static final class Options implements Cloneable {
        static final Options NONE = new Options();

        @Nullable
        String queue;

        int priority;
        Duration delay = Duration.ZERO;

        @Nullable
        Instant runAt;

        @Nullable
        Instant deadline;

        @Nullable
        Duration expiresAfter;

        @Nullable
        UniqueKey uniqueKey;

        @Nullable
        String flowKey;

        @Nullable
        String batch;

        Options copy() {
            try {
                return (Options) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }
}
