package dev.cordon.worker.step;

import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.StepStatus;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.step.NewWait;
import dev.cordon.spi.step.StoredStep;
import dev.cordon.util.Printable;
import dev.cordon.util.Require;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ends a run at a wait that is not over, and lets it pass one that is. */
public final class WaitSteps {
    /** A wait for children has no time of its own. Should nothing end it, the task looks for itself after this long. */
    private static final Duration RECHECK = Duration.ofDays(1);

    private final StepOwner owner;
    private final HandlerStore store;
    private final Encoder encoder;
    private final WorkSteps work;
    private volatile @Nullable WaitError begun;

    public WaitSteps(StepOwner owner, HandlerStore store, Encoder encoder, WorkSteps work) {
        this.owner = owner;
        this.store = store;
        this.encoder = encoder;
        this.work = work;
    }

    /** Returns null unless the run has begun to wait. */
    public @Nullable WaitError begun() {
        return begun;
    }

    public void sleep(String name, Duration duration) {
        pass(
                Require.stepName(name),
                StepStatus.Type.SLEEP,
                atLeastZero("The sleep", duration),
                List.of(),
                null,
                done -> true);
    }

    /** See {@link Run#awaitAny}. */
    public <T> Optional<Signal.Received<T>> awaitAny(
            String name, List<? extends Signal<? extends T>> signals, Duration timeout) {
        Require.between("The number of signals to await", signals.size(), 1, Signal.MAX_UNREAD);
        List<String> names = signals.stream().map(Signal::name).toList();
        StoredStep step = pass(
                Require.stepName(name),
                StepStatus.Type.SIGNAL,
                atLeastZero("The timeout", timeout),
                names,
                null,
                done -> true);
        if (step.signal() == null) {
            return Optional.empty();
        }
        String cure = " To wait for another, retry the task from step %s.".formatted(Printable.quoted(name));
        if (!names.contains(step.signal())) {
            throw new IllegalStateException(
                    "Signal \"%s\" has ended a wait that no longer lists it.".formatted(step.signal()) + cure);
        }
        Signal<? extends T> signal = signals.get(names.indexOf(step.signal()));
        try {
            return Optional.of(new Signal.Received<>(
                    signal,
                    encoder.decode(
                            Encoder.Use.SIGNAL, signal.name(), Objects.requireNonNull(step.value()), signal.type())));
        } catch (IllegalStateException e) {
            throw new IllegalStateException(e.getMessage() + cure, e.getCause());
        }
    }

    /**
     * Returns the step of a wait that is over. Otherwise it marks the run as waiting, and throws.
     *
     * @param stillOver whether a wait that an earlier run has passed need not be asked about again
     */
    StoredStep pass(
            String name,
            StepStatus.Type type,
            @Nullable Duration timeout,
            List<String> signals,
            @Nullable String childrenOf,
            Predicate<StoredStep> stillOver) {
        owner.requireActive();
        work.current().ifPresent(step -> {
            throw new IllegalStateException(
                    "The task cannot wait at %s while step %s is under way, since that work would be repeated. Wait before or after the step."
                            .formatted(Printable.quoted(name), Printable.quoted(step)));
        });
        StepList.Reached reached = work.list().reach(name, type, null);
        if (reached.done() != null && stillOver.test(reached.done())) {
            return reached.done();
        }
        StoredStep step;
        try {
            step = store.await(
                            owner.writerUnlessStopping(),
                            owner.run(),
                            new NewWait(name, reached.number(), type, timeout, signals, childrenOf))
                    .orElseThrow(owner::refusal);
        } catch (RuntimeException e) {
            work.list().release(name);
            throw e;
        }
        if (!step.done()) {
            WaitError waiting = new WaitError(Objects.requireNonNullElse(step.dueIn(), RECHECK));
            begun = waiting;
            throw waiting;
        }
        work.list().remember(step);
        return step;
    }

    private static Duration atLeastZero(String what, Duration duration) {
        return duration.isNegative() ? Duration.ZERO : Require.atLeast(what, duration, Duration.ZERO);
    }
}
