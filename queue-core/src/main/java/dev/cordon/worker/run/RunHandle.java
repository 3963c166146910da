package dev.cordon.worker.run;

import dev.cordon.Handler;
import dev.cordon.spi.Monitor;
import dev.cordon.ResultHandler;
import dev.cordon.ResultKind;
import dev.cordon.TaskKind;
import dev.cordon.BatchStatus;
import dev.cordon.Progress;
import dev.cordon.Run;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Claim;
import dev.cordon.worker.state.Identity;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Implements the {@link Run} that a handler receives, and notes the calls that the worker must act on later. */
public final class RunHandle implements Run {
    /** A write with this worker id fails the store's fence, which also aborts the transaction that it is made in. */
    private static final long NO_WORKER = 0;

    private final Identity owner;
    private final Claim task;
    private final HandlerStore store;
    private final Encoder encoder;
    private final long salt;
    private final @Nullable Instant fireTime;
    private volatile @Nullable RunOutcome stopReason;

    private volatile @Nullable Progress progress;
    private @Nullable Progress storedProgress;
    private volatile boolean usedTransaction;
    private volatile boolean completed;
    private volatile boolean openTransaction;
    private volatile boolean closed;

    RunHandle(Identity owner, Claim task, @Nullable LoadedTask loaded, TaskKind<?> kind, HandlerStore store, Encoder encoder, Monitor monitor) {
        this.owner = owner;
        this.task = task;
        this.store = store;
        this.encoder = encoder;
        this.salt = loaded == null ? 0 : loaded.salt();
        this.fireTime = loaded == null ? null : loaded.fireTime();
    }

    @Override
    public long taskId() {
        return task.id();
    }

    /** Other systems store this key, so its formula must never change. */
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
        return store.batchOf(task.id());
    }

    @Override
    public void throwIfStopping() {
        RunOutcome reason = stopReason;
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
        return store.readCheckpoint(task.id()).flatMap(saved -> encoder.decodeCheckpoint(saved, type));
    }

    /** Also works after an interrupt, since that is when a handler most needs to save its state. */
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
                requireAccepted(
                        store.complete(closed || stopReason != null ? NO_WORKER : owner.id(), task.run(), connection));
            }
        };
    }

    private void save(Object state, @Nullable Connection transaction) {
        byte[] encoded = encoder.checkpoint(task.kind(), Objects.requireNonNull(state, "state"));
        requireAccepted(store.saveCheckpoint(closed ? NO_WORKER : owner.id(), task.run(), encoded, transaction));
    }

    private void requireAccepted(boolean accepted) {
        if (!accepted) {
            throwIfStopping();
            throw new CancellationException(
                    "This run no longer owns task %s, so it can write nothing.".formatted(task.id()));
        }
    }

    Identity owner() {
        return owner;
    }

    Claim task() {
        return task;
    }

    /** Returns why the run was told to stop, or null if it was not. */
    @Nullable
    RunOutcome stopReason() {
        return stopReason;
    }

    void stop(RunOutcome reason) {
        stopReason = reason;
    }

    /** Rejects later writes from any thread that the handler started, even before the run's outcome is recorded. */
    public void close() {
        closed = true;
    }

    /** Returns the reason for a stop, if there was one, and otherwise the given outcome. */
    RunOutcome outcome(RunOutcome handlerOutcome) {
        return Objects.requireNonNullElse(stopReason, handlerOutcome);
    }

    /** Returns the latest progress, or null if it is {@linkplain #markStored stored} already. */
    public @Nullable Progress unstoredProgress() {
        Progress latest = progress;
        return Objects.equals(latest, storedProgress) ? null : latest;
    }

    public void markStored(Progress progress) {
        storedProgress = progress;
    }

    public boolean usedTransaction() {
        return usedTransaction;
    }

    /** Whether the handler completed its task in a transaction of its own. */
    public boolean completedInTransaction() {
        return completed;
    }

    /** Whether the handler has ended, but its transaction was still open at the last check. */
    public boolean hasOpenTransaction() {
        return openTransaction;
    }

    public void openTransaction(boolean open) {
        openTransaction = open;
    }


    public static <T, R> Handler<T> keepingResult(ResultKind<T, R> kind, ResultHandler<? super T, ? extends R> handler) {
        return handler::handle;
    }

    /** Call it once, on the handler's thread, when the handler has ended. It may write to the store, and returns the run's real result. */
    public HandlerResult conclude(HandlerResult result) {
        close();
        return result;
    }

    String inStep() {
        return "";
    }
}
