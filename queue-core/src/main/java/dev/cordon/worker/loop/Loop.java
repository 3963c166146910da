package dev.cordon.worker.loop;

import dev.cordon.Backoff;
import dev.cordon.spi.NewerSchemaException;
import dev.cordon.spi.StoreBusyException;
import dev.cordon.util.Durations;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.process.ProcessEpoch;
import dev.cordon.worker.process.WorkerProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs steps on one thread, in order, as each falls due or is woken. A step that throws is retried with backoff. */
public final class Loop {
    private static final Backoff RETRY = Backoff.exponential(Duration.ofMillis(100), Duration.ofSeconds(2));

    private final Duration heartbeat;
    private final WorkerProcess process;
    private final EventDispatcher events;
    private final MonotonicClock clock;
    private final FailureLog failureLog;
    private final List<ScheduledStep> steps = new ArrayList<>();
    private volatile long healthyAt;
    private Consumer<NewerSchemaException> onNewerSchema = newer -> {};

    /** @param purpose completes the log message "The worker cannot ..." */
    public Loop(String purpose, Duration heartbeat, WorkerProcess process, EventDispatcher events) {
        this.heartbeat = heartbeat;
        this.process = process;
        this.events = events;
        this.clock = process.platform();
        this.failureLog = new FailureLog(purpose, clock);
        this.healthyAt = clock.nanos();
    }

    public Loop add(StepId id, Step step) {
        steps.add(new ScheduledStep(events.signal(id), step, false));
        return this;
    }

    /** Adds a step without which the worker does no work. */
    public Loop addEssential(StepId id, Step step) {
        steps.add(new ScheduledStep(events.signal(id), step, true));
        return this;
    }

    public void onNewerSchema(Consumer<NewerSchemaException> listener) {
        onNewerSchema = listener;
    }

    public void onWake(Runnable listener) {
        steps.forEach(step -> step.signal.onRaise(listener));
    }

    /** Returns the last time at which no essential step was failing, or the store answered that it is busy. */
    public long healthyAt() {
        return healthyAt;
    }

    public void markHealthy() {
        healthyAt = clock.nanos();
    }

    /** Ends the epoch in which an {@link OutOfMemoryError} was thrown on this loop's thread. It allocates nothing. */
    public void reportOutOfMemory(ProcessEpoch epoch, Throwable thrown) {
        epoch.end(OutOfMemoryErrors.find(thrown), clock.nanos());
        epoch.stopRuns();
        events.report(WorkerEvent.RAN_OUT_OF_MEMORY);
    }

    public Optional<Throwable> unexpectedFailure() {
        return failureLog.unexpectedFailure();
    }

    public boolean isFailing() {
        return failureLog.isFailing();
    }

    /** Runs the steps that are due, and returns the time until one is due again. */
    public Duration runDueSteps() {
        boolean failing = false;
        boolean stalled = false;
        for (ScheduledStep step : steps) {
            if (step.dueIn() == 0) {
                step.run();
            }
            failing |= step.failures > 0;
            stalled |= step.failures > 0 && step.essential;
        }
        if (!failing) {
            failureLog.succeeded();
        }
        if (!stalled) {
            markHealthy();
        }
        long wait = Long.MAX_VALUE;
        for (ScheduledStep step : steps) {
            wait = Math.min(wait, step.dueIn());
        }
        return Duration.ofNanos(wait);
    }

    private final class ScheduledStep {
        private final WakeSignal signal;
        private final Step step;
        private final boolean essential;
        private long dueAt = clock.nanos();
        private int failures;

        ScheduledStep(WakeSignal signal, Step step, boolean essential) {
            this.signal = signal;
            this.step = step;
            this.essential = essential;
        }

        long dueIn() {
            long now = clock.nanos();
            return Math.min(failures == 0 ? signal.dueIn(now) : Long.MAX_VALUE, Math.max(0, dueAt - now));
        }

        void run() {
            signal.lower();
            ProcessEpoch epoch = process.epoch();
            try {
                dueAt = clock.after(step.step());
                failures = 0;
            } catch (Throwable e) {
                if (OutOfMemoryErrors.foundIn(e)) {
                    reportOutOfMemory(epoch, e);
                } else if (e instanceof StoreBusyException) {
                    markHealthy();
                } else if (e instanceof NewerSchemaException newer) {
                    onNewerSchema.accept(newer);
                }
                failures = Math.min(failures, Integer.MAX_VALUE - 1) + 1;
                Duration wait = RETRY.after(failures, process.platform().random());
                // Only the answers of a busy store show that this worker could work, so retry at every heartbeat.
                dueAt = clock.after(e instanceof StoreBusyException ? Durations.shorter(wait, heartbeat) : wait);
                failureLog.failed(e);
            }
        }
    }
}
