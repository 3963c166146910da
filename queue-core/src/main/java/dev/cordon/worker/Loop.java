package dev.cordon.worker;

import dev.cordon.Backoff;
import dev.cordon.spi.NewerSchemaException;
import dev.cordon.spi.StoreBusyException;
import dev.cordon.util.Durations;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.process.ProcessEpoch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Steps that share a thread, run in order as each falls due or is signalled. A step that throws backs off. */
final class Loop {
    private static final Backoff RETRY = Backoff.exponential(Duration.ofMillis(100), Duration.ofSeconds(2));

    private final WorkerContext context;
    private final MonotonicClock ticker;
    private final TroubleLog trouble;
    private final List<Part> parts = new ArrayList<>();
    private volatile long healthyAt;
    private Consumer<NewerSchemaException> onNewerSchema = refusal -> {};

    Loop(WorkerContext context, String activity) {
        this.context = context;
        this.ticker = context.ticker();
        this.trouble = new TroubleLog(activity, ticker);
        this.healthyAt = ticker.nanos();
    }

    Loop add(Signal signal, Step step) {
        parts.add(new Part(signal, step, false));
        return this;
    }

    /** Adds a step without which the worker does no work. */
    Loop addVital(Signal signal, Step step) {
        parts.add(new Part(signal, step, true));
        return this;
    }

    void onNewerSchema(Consumer<NewerSchemaException> listener) {
        onNewerSchema = listener;
    }

    void onSignal(Runnable listener) {
        parts.forEach(part -> part.signal.onRaise(listener));
    }

    /** When a turn last ended with every vital step in order, or the store last answered that it is busy. */
    long healthyAt() {
        return healthyAt;
    }

    void markHealthy() {
        healthyAt = ticker.nanos();
    }

    Optional<Throwable> bug() {
        return trouble.bug();
    }

    boolean isFailing() {
        return trouble.isOngoing();
    }

    /** Runs the steps that are due, and returns the time until one is due again. */
    Duration turn() {
        boolean failing = false;
        boolean stalled = false;
        for (Part part : parts) {
            if (part.dueIn() == 0) {
                part.run();
            }
            failing |= part.failures > 0;
            stalled |= part.failures > 0 && part.vital;
        }
        if (!failing) {
            trouble.passed();
        }
        if (!stalled) {
            markHealthy();
        }
        long wait = Long.MAX_VALUE;
        for (Part part : parts) {
            wait = Math.min(wait, part.dueIn());
        }
        return Duration.ofNanos(wait);
    }

    private final class Part {
        private final Signal signal;
        private final Step step;
        private final boolean vital;
        private long dueAt = ticker.nanos();
        private int failures;

        Part(Signal signal, Step step, boolean vital) {
            this.signal = signal;
            this.step = step;
            this.vital = vital;
        }

        long dueIn() {
            return failures == 0 && signal.isRaised() ? 0 : Math.max(0, dueAt - ticker.nanos());
        }

        void run() {
            signal.lower();
            ProcessEpoch epoch = context.process().epoch();
            try {
                dueAt = ticker.after(step.step());
                failures = 0;
            } catch (Throwable e) {
                if (OutOfMemoryErrors.foundIn(e)) {
                    context.ranOutOfMemory(epoch);
                } else if (e instanceof StoreBusyException) {
                    markHealthy();
                } else if (e instanceof NewerSchemaException refusal) {
                    onNewerSchema.accept(refusal);
                }
                failures = Math.min(failures, Integer.MAX_VALUE - 1) + 1;
                Duration wait = RETRY.after(failures, context.random());
                // Only a busy store's answers show that this worker could work, so it asks at every heartbeat.
                dueAt = ticker.after(
                        e instanceof StoreBusyException
                                ? Durations.shorter(wait, context.settings().heartbeat())
                                : wait);
                trouble.failed(e);
            }
        }
    }
}
