package dev.cordon.worker.step;

import dev.cordon.PermanentFailure;
import dev.cordon.ResultKind;
import dev.cordon.StepStatus;
import dev.cordon.Steps;
import dev.cordon.StoreException;
import dev.cordon.TypeOf;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.step.NewStep;
import dev.cordon.util.Printable;
import dev.cordon.util.Require;
import dev.cordon.worker.process.MonotonicClock;
import java.sql.Connection;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the work of a run's steps, and stores their values and the run's result. */
public final class WorkSteps {
    private static final Logger log = LoggerFactory.getLogger(WorkSteps.class);

    /** Work that has been done should not be repeated because one connection of the pool was broken. */
    private static final int TRIES = 3;

    /** Thousands of runs may have ended before their worker records them, and each keeps its result until then. */
    private static final int SMALL_RESULT_BYTES = 2048;

    private final StepOwner owner;
    private final HandlerStore store;
    private final Encoder encoder;
    private final MonotonicClock clock;
    private final StepList steps;
    private final PendingCounts counts = new PendingCounts();
    private final Deque<UnderWay> underWay = new ConcurrentLinkedDeque<>();

    /** Whether each step is stored before its work too, so that a death can name it. */
    private final boolean announce;

    private volatile @Nullable Failure failure;

    private record UnderWay(String name, Thread thread) {}

    private record Failure(NewStep step, Throwable thrown) {}

    public WorkSteps(
            StepOwner owner,
            HandlerStore store,
            Encoder encoder,
            MonotonicClock clock,
            boolean hasSteps,
            boolean announce) {
        this.owner = owner;
        this.store = store;
        this.encoder = encoder;
        this.clock = clock;
        this.steps = new StepList(store, owner.run().task(), hasSteps);
        this.announce = announce;
    }

    /** See {@link Steps#step}. */
    @SuppressWarnings("NullAway") // It returns null only if the work did.
    public <T, E extends Exception> T step(
            String name, TypeOf<T> type, Steps.Work<? extends T, E> work, @Nullable Connection transaction) throws E {
        StepList.Reached reached = reach(name, StepStatus.Type.WORK, transaction);
        if (reached.done() != null) {
            // What was counted before this step was stored with it.
            counts.take();
            byte[] stored = reached.done().value();
            return stored == null || type.type() == Void.class
                    ? null
                    : encoder.decode(Encoder.Use.STEP, name, stored, type);
        }
        long start = clock.nanos();
        Map<String, Long> countedBefore = counts.snapshot();
        UnderWay begun = new UnderWay(name, Thread.currentThread());
        underWay.addLast(begun);
        try {
            if (announce) {
                note(new NewStep(name, reached.number(), StepStatus.State.RUNNING, Duration.ZERO, null, Map.of()));
            }
            T value = work.call();
            byte[] encoded =
                    value == null ? null : encodeOrFail(() -> encoder.value(Encoder.Use.STEP, name, value, type));
            steps.addValue(name, encoded == null ? 0 : encoded.length, transaction != null);
            save(
                    new NewStep(
                            name, reached.number(), StepStatus.State.DONE, clock.since(start), encoded, counts.take()),
                    transaction);
            return value;
        } catch (Exception e) {
            NewStep failed =
                    new NewStep(name, reached.number(), StepStatus.State.FAILED, clock.since(start), null, Map.of());
            counts.restore(countedBefore);
            failed(failed, e);
            throw e;
        } finally {
            underWay.remove(begun);
        }
    }

    /** Encodes a result. Running the handler again would not give one that can be stored. */
    public <R> byte[] encodeResult(ResultKind<?, R> kind, @Nullable R result) {
        if (result == null) {
            throw new PermanentFailure(
                    "The result of \"%s\" is null. Return a record that says that there is nothing.".formatted(kind));
        }
        return encodeOrFail(() -> encoder.value(Encoder.Use.RESULT, kind.name(), result, kind.resultType()));
    }

    /** Stores what is to count once the task has succeeded, if there is anything. */
    public void saveResult(byte @Nullable [] result, Connection transaction) {
        resultStep(result).ifPresent(step -> save(step, transaction));
    }

    /** The same outside a transaction. It returns a small result, for the worker to store together with others. */
    public Optional<NewStep> saveResultIfLarge(byte @Nullable [] result) {
        Optional<NewStep> step = resultStep(result);
        if (result == null || result.length <= SMALL_RESULT_BYTES) {
            return step;
        }
        save(step.orElseThrow(), null);
        return Optional.empty();
    }

    private Optional<NewStep> resultStep(byte @Nullable [] result) {
        Map<String, Long> amounts = counts.take();
        return result == null && amounts.isEmpty() ? Optional.empty() : Optional.of(NewStep.result(result, amounts));
    }

    /** Notes the step that a handler's exception came from, if any, and returns its name. */
    public Optional<String> noteFailure(@Nullable Throwable thrown) {
        Failure last = failure;
        if (last == null || !isOrWraps(thrown, last.thrown)) {
            return Optional.empty();
        }
        note(last.step);
        return Optional.of(last.step.name());
    }

    /** The step whose work began last, of those that are under way. */
    public Optional<String> current() {
        return Optional.ofNullable(underWay.peekLast()).map(UnderWay::name);
    }

    public PendingCounts counts() {
        return counts;
    }

    /** A step inside another would be skipped whenever the outer one is, so it could never be retried. */
    StepList.Reached reach(String name, StepStatus.Type type, @Nullable Connection transaction) {
        owner.requireActive();
        Require.stepName(name);
        for (UnderWay outer : underWay) {
            if (outer.thread.equals(Thread.currentThread())) {
                throw new IllegalStateException(
                        "Step %s is inside step %s, and steps cannot be nested. Call one after the other."
                                .formatted(Printable.quoted(name), Printable.quoted(outer.name)));
            }
        }
        return steps.reach(name, type, transaction);
    }

    StepList list() {
        return steps;
    }

    private void failed(NewStep step, Exception thrown) {
        steps.release(step.name());
        failure = new Failure(step, thrown);
        if (announce) {
            note(step);
        }
    }

    private static boolean isOrWraps(@Nullable Throwable thrown, Throwable cause) {
        return thrown != null && chain(thrown).anyMatch(cause::equals);
    }

    /** It is bounded, since causes may form a circle. */
    private static Stream<Throwable> chain(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(32);
    }

    private static byte[] encodeOrFail(Supplier<byte[]> encode) {
        try {
            return encode.get();
        } catch (IllegalArgumentException e) {
            // The causes are named but not kept, since their messages may quote the value.
            String causes =
                    chain(e).skip(1).map(cause -> cause.getClass().getName()).collect(Collectors.joining(", "));
            throw new PermanentFailure(e.getMessage() + (causes.isEmpty() ? "" : " Causes: " + causes + "."));
        }
    }

    private void save(NewStep step, @Nullable Connection transaction) {
        for (int tries = 1; ; tries++) {
            try {
                if (store.saveStep(owner.writerUnlessStopping(), owner.run(), step, transaction)) {
                    return;
                }
                throw owner.refusal();
            } catch (StoreException e) {
                if (transaction != null || tries == TRIES) {
                    throw e;
                }
            }
        }
    }

    /** The run does not depend on this write, so its failure changes nothing. */
    private void note(NewStep step) {
        try {
            store.noteStep(owner.writer(), owner.run(), step);
        } catch (StoreException e) {
            log.debug("The state of a step was not stored.", e);
        }
    }
}
