package dev.cordon.worker;

import dev.cordon.TaskEvent;
import dev.cordon.spi.claim.LoadedTask;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.util.Units;
import dev.cordon.worker.run.Throwables;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a task, from its start to its outcome.
 *
 * <p>Once it is told to stop, the reason is its outcome whatever the handler does next. Many handlers answer an
 * interrupt by returning, and half-done work must not pass for a success.
 */
final class Execution {
    /** Stands until the work gives a result, so that there is one even if it ends in an unforeseen error. */
    private static final Result BROKEN = Result.failure("The run ended in an error that could not be described.");

    private final WorkerContext context;
    private final Identity owner;
    private final Claim task;
    private final Binding<?> binding;
    private final Breakers.Permit permit;
    private final RunHandle handle;
    private final long claimedAt;

    private volatile @Nullable Thread thread;
    private volatile boolean started;
    private volatile long startedAt;
    private long endedAt;
    private volatile @Nullable Outcome stop;
    private volatile long stoppedAt;
    private volatile @Nullable Outcome outcome;
    private volatile @Nullable NewEvent event;
    private volatile Duration snooze = Duration.ZERO;
    private volatile boolean accused;

    Execution(WorkerContext context, Identity owner, Claim task, @Nullable LoadedTask load) {
        this.context = context;
        this.owner = owner;
        this.task = task;
        this.binding = context.settings().binding(task.kind());
        this.permit = context.breakers().permit(binding);
        this.handle = new RunHandle(context, owner, task, load, () -> stop);
        this.claimedAt = context.ticker().nanos();
    }

    /** Does the work of a run that has begun. It always leaves an outcome, even with a full heap. */
    Result finish(Supplier<Result> work) {
        Result result = BROKEN;
        try {
            result = work.get();
            permit.settle(stop == null ? result : BROKEN);
        } catch (OutOfMemoryError e) {
            result = Result.OUT_OF_MEMORY;
        } finally {
            end(result);
        }
        return result;
    }

    /** Starts it on the thread that a stop is to interrupt, and tells whether it may go on. */
    synchronized boolean begin(@Nullable Thread on) {
        if (owner.isDead() || context.shutdown().hasBegun()) {
            stop(owner.isDead() ? Outcome.INTERRUPTED : Outcome.DRAINED);
        }
        if (outcome != null) {
            return false;
        }
        thread = on;
        startedAt = context.ticker().nanos();
        started = true;
        return true;
    }

    private synchronized void end(Result result) {
        thread = null;
        Thread.interrupted(); // A stop meant for this run must not reach the thread's next one.
        if (result.outcome() == Outcome.INTERRUPTED) {
            accused = true;
            context.ranOutOfMemory(owner.era());
        }
        Outcome reason = stop;
        if (owner.isDead() && (reason != null || result.outcome() != Outcome.SUCCEEDED)) {
            conclude(Outcome.INTERRUPTED);
        } else if (reason != null) {
            conclude(reason);
        } else {
            event = result.note();
            snooze = result.snooze();
            conclude(result.outcome());
        }
    }

    /** Ends the run without its thread, unless it has ended. */
    synchronized void conclude(Outcome result) {
        if (outcome == null) {
            endedAt = context.ticker().nanos();
            outcome = result;
            context.signals().record.raise();
        }
    }

    /** Replaces a success that turned out to be none. */
    synchronized void overrule(Result result) {
        event = result.note();
        outcome = result.outcome();
    }

    /** Tells the handler to stop, once. The run keeps its task and slot until its thread returns. */
    synchronized void stop(Outcome reason) {
        if (stop != null || outcome != null) {
            return;
        }
        if (!started) {
            permit.settle(BROKEN);
            conclude(reason);
            return;
        }
        if (reason == Outcome.TIMED_OUT) {
            String message = "Timed out after " + Units.time(binding.kind().timeout()) + ".";
            event = new NewEvent(TaskEvent.Type.TIMED_OUT, message, message + Throwables.frames(stack()));
            permit.timedOut();
        }
        stoppedAt = context.ticker().nanos();
        stop = reason;
        Thread running = thread;
        if (running != null) {
            running.interrupt();
        }
        context.signals().record.raise();
    }

    /** Has it handed back, unless it has started. */
    synchronized void giveBack() {
        if (!started) {
            stop(Outcome.DRAINED);
        }
    }

    /** Gives up on a thread that was told to stop and has not returned. */
    void abandon() {
        Outcome reason = stop;
        conclude(reason == null ? Outcome.DRAINED : reason);
    }

    /** Ends a run whose own thread is bringing the process down. */
    void accuse() {
        accused = true;
        conclude(Outcome.INTERRUPTED);
    }

    StackTraceElement[] stack() {
        Thread running = thread;
        return running == null ? new StackTraceElement[0] : running.getStackTrace();
    }

    boolean isOnCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    boolean hasStarted() {
        return started;
    }

    boolean isStopping() {
        return stop != null;
    }

    /** Whether it ignores a stop, or has left its transaction open. */
    boolean isStuck(Duration patience) {
        return outcome == null
                ? stop != null && context.ticker().hasPassed(stoppedAt + patience.toNanos())
                : handle.hasOpenTransaction();
    }

    synchronized boolean hasBeenOverFor(Duration time) {
        return outcome != null && context.ticker().hasPassed(endedAt + time.toNanos());
    }

    boolean isTick() {
        return handle.fireTime().isPresent();
    }

    boolean isAccused() {
        return accused;
    }

    /** Null while it runs. */
    @Nullable
    Outcome outcome() {
        return outcome;
    }

    /** What its task's history has yet to gain. */
    @Nullable
    NewEvent note() {
        return event;
    }

    void noted() {
        event = null;
    }

    Duration snooze() {
        return snooze;
    }

    Identity owner() {
        return owner;
    }

    Claim task() {
        return task;
    }

    RunId id() {
        return task.run();
    }

    long taskId() {
        return task.id();
    }

    Binding<?> binding() {
        return binding;
    }

    RunHandle handle() {
        return handle;
    }

    long claimedAt() {
        return claimedAt;
    }

    /** Once it has started. */
    long timesOutAt() {
        return startedAt + binding.kind().timeout().toNanos();
    }

    /** How long it took, once it has ended. */
    synchronized long nanos() {
        return endedAt - startedAt;
    }
}
