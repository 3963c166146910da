package dev.cordon.testkit.process;

import dev.cordon.BatchStatus;
import dev.cordon.Run;
import dev.cordon.encoding.Encoder;
import java.sql.Connection;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A task's first run, with no queue behind it. It is never told to stop, and never loses its task. */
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
}
