package dev.cordon;

import dev.cordon.text.Require;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A task to be enqueued: an immutable value, made by {@link TaskKind#task}. */
public final class Task<T> {
    private static final Instant END_OF_TIME = Instant.parse("9999-12-31T23:59:59Z");

    private final TaskKind<T> kind;
    private final T payload;
    private final String queue;
    private final int priority;
    private final Duration delay;
    private final @Nullable Instant runAt;
    private final @Nullable UniqueKey uniqueKey;

    private Task(
            TaskKind<T> kind,
            T payload,
            String queue,
            int priority,
            Duration delay,
            @Nullable Instant runAt,
            @Nullable UniqueKey uniqueKey) {
        this.kind = kind;
        this.payload = payload;
        this.queue = queue;
        this.priority = priority;
        this.delay = delay;
        this.runAt = runAt;
        this.uniqueKey = uniqueKey;
    }

    static <T> Task<T> of(TaskKind<T> kind, T payload) {
        Objects.requireNonNull(payload, () -> "Payload of \"" + kind + "\" is null");
        return new Task<>(kind, payload, kind.queue(), 0, Duration.ZERO, null, null);
    }

    public TaskKind<T> kind() {
        return kind;
    }

    /** The same task under other settings of its kind. It moves to their queue, unless it was put in one of its own. */
    public Task<T> kind(TaskKind<T> kind) {
        String moved = queue.equals(this.kind.queue()) ? kind.queue() : queue;
        return new Task<>(kind, payload, moved, priority, delay, runAt, uniqueKey);
    }

    public T payload() {
        return payload;
    }

    public String queue() {
        return queue;
    }

    /** Puts it in a queue other than its kind's. */
    public Task<T> queue(String queue) {
        return new Task<>(kind, payload, Require.name("Queue", queue), priority, delay, runAt, uniqueKey);
    }

    public int priority() {
        return priority;
    }

    /** Within a queue, higher priorities start first: from -32,768 to 32,767, and 0 by default. */
    public Task<T> priority(int priority) {
        Require.between("priority", priority, Short.MIN_VALUE, Short.MAX_VALUE);
        return new Task<>(kind, payload, queue, priority, delay, runAt, uniqueKey);
    }

    public Duration delay() {
        return delay;
    }

    /** Makes it due this long after it is enqueued, by the database's clock. A negative delay is none. */
    public Task<T> delayedBy(Duration delay) {
        Duration checked = delay.isNegative() ? Duration.ZERO : Require.atLeast("delay", delay, Duration.ZERO);
        return new Task<>(kind, payload, queue, priority, checked, null, uniqueKey);
    }

    public Optional<Instant> runAt() {
        return Optional.ofNullable(runAt);
    }

    /** Makes it due at a fixed time, instead of after a delay. A time in the past is due at once. */
    public Task<T> runAt(Instant runAt) {
        if (runAt.isBefore(Instant.EPOCH) || runAt.isAfter(END_OF_TIME)) {
            throw new IllegalArgumentException("runAt is " + runAt + "; it must be in the years 1970 to 9999.");
        }
        return new Task<>(kind, payload, queue, priority, Duration.ZERO, runAt, uniqueKey);
    }

    public Optional<UniqueKey> uniqueKey() {
        return Optional.ofNullable(uniqueKey);
    }

    /** Adds it only if no unfinished task of its kind has this key: short for {@code uniqueBy(UniqueKey.of(key))}. */
    public Task<T> uniqueBy(String key) {
        return uniqueBy(UniqueKey.of(key));
    }

    public Task<T> uniqueBy(UniqueKey key) {
        return new Task<>(kind, payload, queue, priority, delay, runAt, Objects.requireNonNull(key, "key"));
    }

    /** Leaves the payload out, since it may be large or private. */
    @Override
    public String toString() {
        return "Task[kind=%s, queue=%s, priority=%d]".formatted(kind, queue, priority);
    }
}
