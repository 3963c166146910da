package dev.cordon.worker;

import dev.cordon.BatchStatus;
import dev.cordon.Progress;
import dev.cordon.Run;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Claim;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A run as its handler sees it, and what the handler has done through it that the worker must follow up. */
final class RunHandle implements Run {
    /** A write in this name fails the store's fence, which also spoils the transaction that it is made in. */
    private static final long NOBODY = 0;

    private final WorkerContext context;
    private final Identity owner;
    private final Claim task;
    private final long salt;
    private final @Nullable Instant fireTime;
    private final Supplier<@Nullable Outcome> stop;

    private volatile @Nullable Progress progress;
    private @Nullable Progress reported;
    private volatile boolean usedTransaction;
    private volatile boolean completed;
    private volatile boolean openTransaction;
    private volatile boolean over;

    RunHandle(
            WorkerContext context,
            Identity owner,
            Claim task,
            @Nullable LoadedTask load,
            Supplier<@Nullable Outcome> stop) {
        this.context = context;
        this.owner = owner;
        this.task = task;
        this.salt = load == null ? 0 : load.salt();
        this.fireTime = load == null ? null : load.fireTime();
        this.stop = stop;
    }

    @Override
    public long taskId() {
        return task.id();
    }

    /** Other systems store it, so the way in which it is made must never change. */
    @Override
    public String idempotencyKey() {
        return UUID.nameUUIDFromBytes(ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(salt)
                        .putLong(task.id())
                        .array())
                .toString();
    }

    @Override
    public String kind() {
        return task.kind();
    }

    @Override
    public String queue() {
        return task.queue();
    }

    @Override
    public int attempt() {
        return Math.min(task.attempts(), Integer.MAX_VALUE - 1) + 1;
    }

    @Override
    public int interruptions() {
        return task.interruptions();
    }

    @Override
    public Optional<Instant> fireTime() {
        return Optional.ofNullable(fireTime);
    }

    @Override
    public Optional<BatchStatus> batch() {
        return store().batchOf(task.id());
    }

    @Override
    public void throwIfStopping() {
        Outcome reason = stop.get();
        if (reason != null) {
            throw new CancellationException("The run of task %s was stopped: %s"
                    .formatted(task.id(), reason.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
        }
    }

    @Override
    public void progress(long done, long total) {
        progress = new Progress(done, total);
    }

    @Override
    public <C> Optional<C> lastCheckpoint(Class<C> type) {
        Optional<byte[]> stored = store().readCheckpoint(task.id());
        try {
            return stored.isEmpty()
                    ? Optional.empty()
                    : Optional.ofNullable(context.encoder().codec().decode(stored.get(), type));
        } catch (IOException e) {
            throw new UncheckedIOException("The checkpoint did not decode", e);
        }
    }

    /** Works after an interrupt too, since that is when a handler most wants to save its place. */
    @Override
    public void checkpoint(Object state) {
        boolean interrupted = Thread.interrupted();
        try {
            save(state, null);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public InTransaction within(Connection connection) {
        Objects.requireNonNull(connection, "connection");
        return new InTransaction() {
            @Override
            public void checkpoint(Object state) {
                usedTransaction = true;
                save(state, connection);
            }

            @Override
            public void complete() {
                usedTransaction = true;
                completed = true;
                fence(store().complete(over || stop.get() != null ? NOBODY : owner.id(), task.run(), connection));
            }
        };
    }

    private void save(Object state, @Nullable Connection transaction) {
        byte[] encoded = context.encoder().checkpoint(task.kind(), Objects.requireNonNull(state, "state"));
        fence(store().saveCheckpoint(over ? NOBODY : owner.id(), task.run(), encoded, transaction));
    }

    private void fence(boolean passed) {
        if (!passed) {
            throwIfStopping();
            throw new CancellationException(
                    "This run no longer holds task %s, so it can write nothing.".formatted(task.id()));
        }
    }

    private HandlerStore store() {
        return context.store().handlers();
    }

    /** A thread that outlives its handler can write nothing, also before the run's outcome is recorded. */
    void close() {
        over = true;
    }

    /** The outcome of a run whose work has had the given one: a stop takes precedence. */
    Outcome outcome(Outcome ofWork) {
        return Objects.requireNonNullElse(stop.get(), ofWork);
    }

    /** The latest progress, unless it was {@linkplain #reported reported} already. */
    @Nullable
    Progress newProgress() {
        Progress latest = progress;
        return Objects.equals(latest, reported) ? null : latest;
    }

    void reported(Progress progress) {
        reported = progress;
    }

    boolean usedTransaction() {
        return usedTransaction;
    }

    /** Whether the handler left its success to a transaction. */
    boolean completedInTransaction() {
        return completed;
    }

    /** Whether the handler has ended, and its transaction had not when the worker last looked. */
    boolean hasOpenTransaction() {
        return openTransaction;
    }

    void openTransaction(boolean open) {
        openTransaction = open;
    }
}
