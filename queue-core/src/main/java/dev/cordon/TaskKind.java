package dev.cordon;

import dev.cordon.text.Require;
import java.time.Duration;
import java.util.Objects;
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
    private final String queue;
    private final int maxPayloadBytes;
    private final Duration timeout;
    private final Backoff backoff;
    private final PoisonPolicy poison;

    private TaskKind(
            String name,
            Class<T> payloadType,
            String queue,
            int maxPayloadBytes,
            Duration timeout,
            Backoff backoff,
            PoisonPolicy poison) {
        this.name = Require.name("Kind", name);
        this.payloadType = Objects.requireNonNull(payloadType, "payloadType");
        this.queue = Require.name("Queue", queue);
        this.maxPayloadBytes = Require.between("maxPayloadBytes", maxPayloadBytes, 1, 128 * MIB);
        this.timeout = Require.positive("timeout", timeout);
        this.backoff = Objects.requireNonNull(backoff, "backoff");
        this.poison = Objects.requireNonNull(poison, "poison");
    }

    /**
     * A kind with default settings.
     *
     * @param name 1 to 100 ASCII letters, digits and {@code _ . : / -}
     */
    public static <T> TaskKind<T> of(String name, Class<T> payloadType) {
        return new TaskKind<>(
                name,
                payloadType,
                DEFAULT_QUEUE,
                MIB,
                Duration.ofHours(1),
                Backoff.defaults(),
                PoisonPolicy.defaults());
    }

    /** A task of this kind, due at once, in the kind's queue, with priority 0. */
    public Task<T> task(T payload) {
        return new Task<>(this, payload, queue, 0, Duration.ZERO, null, null);
    }

    public String name() {
        return name;
    }

    public Class<T> payloadType() {
        return payloadType;
    }

    public String queue() {
        return queue;
    }

    /** The queue that its tasks go to unless they name another. */
    public TaskKind<T> queue(String queue) {
        return new TaskKind<>(name, payloadType, queue, maxPayloadBytes, timeout, backoff, poison);
    }

    public int maxPayloadBytes() {
        return maxPayloadBytes;
    }

    /** The largest encoded payload that a publisher accepts: 1 MiB by default, 128 MiB at most. */
    public TaskKind<T> maxPayloadBytes(int maxPayloadBytes) {
        return new TaskKind<>(name, payloadType, queue, maxPayloadBytes, timeout, backoff, poison);
    }

    public Duration timeout() {
        return timeout;
    }

    /** How long a run may take before it is interrupted and counted as a failure: 1 hour by default. */
    public TaskKind<T> timeout(Duration timeout) {
        return new TaskKind<>(name, payloadType, queue, maxPayloadBytes, timeout, backoff, poison);
    }

    public Backoff backoff() {
        return backoff;
    }

    /** How long a task waits after a failure. */
    public TaskKind<T> backoff(Backoff backoff) {
        return new TaskKind<>(name, payloadType, queue, maxPayloadBytes, timeout, backoff, poison);
    }

    public PoisonPolicy poison() {
        return poison;
    }

    /** When a task that keeps failing, or keeps killing its worker, is quarantined. */
    public TaskKind<T> poison(PoisonPolicy poison) {
        return new TaskKind<>(name, payloadType, queue, maxPayloadBytes, timeout, backoff, poison);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TaskKind<?> that
                && name.equals(that.name)
                && payloadType.equals(that.payloadType)
                && queue.equals(that.queue)
                && maxPayloadBytes == that.maxPayloadBytes
                && timeout.equals(that.timeout)
                && backoff.equals(that.backoff)
                && poison.equals(that.poison);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
