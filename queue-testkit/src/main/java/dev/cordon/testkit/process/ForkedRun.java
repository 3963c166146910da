package dev.cordon.testkit.process;

import dev.cordon.BatchStatus;
import dev.cordon.Child;
import dev.cordon.Children;
import dev.cordon.GivenUp;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.Snooze;
import dev.cordon.Task;
import dev.cordon.TypeOf;
import dev.cordon.encoding.Encoder;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A task's first run, with no queue behind it. It is never told to stop, and never loses its task. A wait ends it as a snooze does. */
public final class ForkedRun implements Run, Run.InTransaction {
    private final String idempotencyKey = UUID.randomUUID().toString();
    private final String kind;
    private final String queue;
    private final Encoder encoder;
    private volatile byte @Nullable [] checkpoint;

    public ForkedRun(String kind, String queue, Encoder encoder) {
        this.kind = kind;
        this.queue = queue;
        this.encoder = encoder;
    }

    @Override
    public long taskId() {
        return 1;
    }

    @Override
    public String idempotencyKey() {
        return idempotencyKey;
    }

    @Override
    public String kind() {
        return kind;
    }

    @Override
    public String queue() {
        return queue;
    }

    @Override
    public int attempt() {
        return 1;
    }

    @Override
    public int interruptions() {
        return 0;
    }

    @Override
    public void throwIfStopping() {}

    @Override
    public Optional<Instant> fireTime() {
        return Optional.empty();
    }

    @Override
    public Optional<BatchStatus> batch() {
        return Optional.empty();
    }

    @Override
    public void progress(long done, long total) {}

    @Override
    public <C> Optional<C> lastCheckpoint(Class<C> type) {
        return Optional.ofNullable(checkpoint).flatMap(saved -> encoder.decodeCheckpoint(saved, type));
    }

    @Override
    public void checkpoint(Object state) {
        checkpoint = encoder.checkpoint(kind, state);
    }

    @Override
    public InTransaction within(Connection connection) {
        return this;
    }

    @Override
    public void complete() {}

    @Override
    public void complete(Object result) {}

    @Override
    public <T, E extends Exception> T step(String name, TypeOf<T> type, Work<? extends T, E> work) throws E {
        T value = work.call();
        if (value != null) {
            encoder.value(Encoder.Use.STEP, name, value, type);
        }
        return value;
    }

    @Override
    public void sleep(String name, Duration duration) {
        throw new Snooze(duration);
    }

    @Override
    public <T> Optional<Signal.Received<T>> awaitAny(
            String name, List<? extends Signal<? extends T>> signals, Duration timeout) {
        throw new Snooze(timeout);
    }

    @Override
    public Children start(String name, List<? extends Task<?>> tasks) {
        tasks.forEach(encoder::task);
        return new Children() {
            @Override
            public List<Long> ids() {
                return LongStream.range(0, tasks.size())
                        .mapToObj(index -> taskId() + 1 + index)
                        .toList();
            }

            @Override
            public List<Child> awaitAll() {
                throw new Snooze(Duration.ZERO);
            }

            @Override
            public Optional<Child> awaitAny() {
                throw new Snooze(Duration.ZERO);
            }
        };
    }

    @Override
    public void count(String name, long amount) {}

    @Override
    public Optional<GivenUp> givenUp() {
        return Optional.empty();
    }
}
