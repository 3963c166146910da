package dev.cordon.worker.run;

import dev.cordon.BatchStatus;
import dev.cordon.Children;
import dev.cordon.GivenUp;
import dev.cordon.Handler;
import dev.cordon.Progress;
import dev.cordon.ResultHandler;
import dev.cordon.ResultKind;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TypeOf;
import dev.cordon.encoding.TaskEncoder;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.step.NewStep;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.RunId;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.step.ChildSteps;
import dev.cordon.worker.step.RunSteps;
import dev.cordon.worker.step.StepOwner;
import dev.cordon.worker.step.WaitError;
import dev.cordon.worker.step.WaitSteps;
import dev.cordon.worker.step.WorkSteps;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Implements the {@link Run} that a handler receives, and notes the calls that the worker must act on later. */
public final class RunHandle implements Run, StepOwner {
    /** A write with this worker id fails the store's fence, which also aborts the transaction that it is made in. */
    private static final long NO_WORKER = 0;

    private final Identity owner;
    private final Claim task;
    private final TaskKind<?> kind;
    private final HandlerStore store;
    private final TaskEncoder encoder;
    private final MonotonicClock clock;
    private final boolean hasSteps;
    private final long expiresInNanos;
    private final long salt;
    private final @Nullable Instant fireTime;
    private volatile @Nullable RunOutcome stopReason;

    private volatile @Nullable Progress progress;
    private @Nullable Progress storedProgress;
    private volatile boolean usedTransaction;
    private volatile boolean completed;
    private volatile boolean openTransaction;
    private volatile boolean closed;

    /** Made at the first use, so that a run without steps pays nothing. */
    private volatile @Nullable RunSteps steps;

    private volatile @Nullable ResultKind<?, ?> resultKind;
    private byte @Nullable [] result;
    private volatile @Nullable NewStep unstoredResult;
    private volatile Optional<String> failedStep = Optional.empty();

    RunHandle(
            Identity owner,
            Claim task,
            @Nullable LoadedTask loaded,
            TaskKind<?> kind,
            HandlerStore store,
            TaskEncoder encoder,
            MonotonicClock clock) {
        this.owner = owner;
        this.task = task;
        this.store = store;
        this.encoder = encoder;
        this.kind = kind;
        this.clock = clock;
        this.hasSteps = loaded != null && loaded.hasSteps();
        this.expiresInNanos = loaded == null || loaded.expiresIn() == null
                ? Long.MAX_VALUE
                : TimeUnit.NANOSECONDS.convert(loaded.expiresIn());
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
        return store.readCheckpoint(task.id())
                .flatMap(saved -> encoder.encoder().decodeCheckpoint(saved, type));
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
    public <T, E extends Exception> T step(String name, TypeOf<T> type, Work<? extends T, E> work) throws E {
        return steps().work().step(name, type, work, null);
    }

    @Override
    public void sleep(String name, Duration duration) {
        steps().waits().sleep(name, duration);
    }

    @Override
    public <T> Optional<Signal.Received<T>> awaitAny(
            String name, List<? extends Signal<? extends T>> signals, Duration timeout) {
        return steps().waits().awaitAny(name, signals, timeout);
    }

    @Override
    public Children start(String name, List<? extends Task<?>> tasks) {
        return steps().children().start(name, tasks);
    }

    @Override
    public void count(String name, long amount) {
        steps().work().counts().add(name, amount);
    }

    @Override
    public Optional<GivenUp> givenUp() {
        return store.givenUp(task.id());
    }

    @Override
    public InTransaction within(Connection connection) {
        Objects.requireNonNull(connection, "connection");
        return new InTransaction() {
            @Override
            public <T, E extends Exception> T step(String name, TypeOf<T> type, Work<? extends T, E> work) throws E {
                store.requireTransaction(connection);
                usedTransaction = true;
                return steps().work().step(name, type, work, connection);
            }

            @Override
            public void checkpoint(Object state) {
                usedTransaction = true;
                save(state, connection);
            }

            @Override
            public void complete() {
                if (resultKind != null) {
                    throw new IllegalStateException(
                            "Kind \"%s\" has a result. Pass it to complete(result).".formatted(kind));
                }
                completeIn(connection, null);
            }

            @Override
            public void complete(Object value) {
                ResultKind<?, ?> returning = resultKind;
                if (returning == null) {
                    throw new IllegalStateException(
                            "The handler of \"%s\" has no result. Call complete(), or handle a ResultKind."
                                    .formatted(kind));
                }
                if (returning.resultType().type() instanceof Class<?> expected
                        && !expected.isPrimitive()
                        && !expected.isInstance(Objects.requireNonNull(value, "result"))) {
                    throw new IllegalArgumentException("The result of \"%s\" is a %s, but complete was given a %s."
                            .formatted(
                                    kind, expected.getName(), value.getClass().getName()));
                }
                completeIn(connection, encodeResult(returning, value));
            }
        };
    }

    @SuppressWarnings("unchecked") // The codec refuses a value of another type.
    private <R> byte[] encodeResult(ResultKind<?, R> returning, @Nullable Object value) {
        return steps().work().encodeResult(returning, (R) value);
    }

    private void completeIn(Connection transaction, byte @Nullable [] encodedResult) {
        throwIfWaiting();
        usedTransaction = true;
        completed = true;
        if (steps != null) {
            steps.work().saveResult(encodedResult, transaction);
        }
        requireAccepted(store.complete(writerUnlessStopping(), task.run(), transaction));
    }

    private void save(Object state, @Nullable Connection transaction) {
        throwIfWaiting();
        byte[] encoded = encoder.encoder().checkpoint(task.kind(), Objects.requireNonNull(state, "state"));
        Map<String, Long> counts =
                steps == null ? Map.of() : steps.work().counts().take();
        requireAccepted(store.saveCheckpoint(writer(), task.run(), encoded, counts, transaction));
    }

    private void requireAccepted(boolean accepted) {
        if (!accepted) {
            throw refusal();
        }
    }

    private synchronized RunSteps steps() {
        if (steps == null) {
            WorkSteps work = new WorkSteps(this, store, encoder.encoder(), clock, hasSteps, task.interruptions() > 0);
            WaitSteps waits = new WaitSteps(this, store, encoder.encoder(), work);
            steps = new RunSteps(work, waits, new ChildSteps(this, kind, store, encoder, work, waits));
        }
        return steps;
    }

    void throwIfWaiting() {
        WaitError waiting = steps == null ? null : steps.waits().begun();
        if (waiting != null) {
            throw waiting;
        }
    }

    @Override
    public RunId run() {
        return task.run();
    }

    @Override
    public long writer() {
        return closed ? NO_WORKER : owner.id();
    }

    @Override
    public long writerUnlessStopping() {
        return stopReason != null ? NO_WORKER : writer();
    }

    @Override
    public void requireActive() {
        throwIfStopping();
        throwIfWaiting();
        requireAccepted(!closed);
    }

    @Override
    public RuntimeException refusal() {
        throwIfStopping();
        return new CancellationException(
                "This run no longer owns task %s, so it can write nothing.".formatted(task.id()));
    }

    boolean hasExpiredAfter(long nanosSinceClaim) {
        return nanosSinceClaim >= expiresInNanos;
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

    /** Returns what the worker must store before the run's success, if anything. */
    public @Nullable NewStep unstoredResult() {
        return unstoredResult;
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

    /** Adapts a handler so that its result is stored with the task's success. It must be given the worker's own {@link Run}. */
    public static <T, R> Handler<T> keepingResult(
            ResultKind<T, R> kind, ResultHandler<? super T, ? extends R> handler) {
        return (payload, run) -> {
            RunHandle handle = (RunHandle) run;
            handle.resultKind = kind;
            R value = handler.handle(payload, run);
            if (!handle.completed) {
                handle.result = handle.encodeResult(kind, value);
            }
        };
    }

    /** Stores what the handler has left to store, and returns the run's real result. Call it once, on the handler's thread. */
    public HandlerResult conclude(HandlerResult ended) {
        try {
            return steps == null || ended.outcome() == RunOutcome.INTERRUPTED ? ended : concludeSteps(steps, ended);
        } catch (RuntimeException e) {
            return HandlerResult.ofHandler(e);
        } finally {
            close();
        }
    }

    private HandlerResult concludeSteps(RunSteps used, HandlerResult ended) {
        WaitError waiting = used.waits().begun();
        if (waiting != null) {
            return new HandlerResult(RunOutcome.WAITING, null, waiting.atMost(), null);
        }
        if (ended.outcome() != RunOutcome.SUCCEEDED) {
            // A pool may refuse an interrupted thread.
            Thread.interrupted();
            failedStep =
                    ended.outcome().isPause() ? Optional.empty() : used.work().noteFailure(ended.thrown());
        } else if (!completed && stopReason == null) {
            unstoredResult = used.work().saveResultIfLarge(result).orElse(null);
            result = null;
        }
        return ended;
    }

    /** The step that is under way, or whose failure ended the run. */
    public Optional<String> step() {
        return steps == null ? Optional.empty() : failedStep.or(steps.work()::current);
    }
}
