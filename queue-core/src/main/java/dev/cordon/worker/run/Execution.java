package dev.cordon.worker.run;

import dev.cordon.TaskEvent;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.flow.Flows;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.RunId;
import dev.cordon.transition.TransitionBuilder;
import dev.cordon.util.Units;
import dev.cordon.util.UntimedWaits;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.OutOfMemoryErrors;
import dev.cordon.worker.state.HandlerBinding;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.Shutdown;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks one run of a task, from its claim to its outcome.
 *
 * <p>Once the run is told to stop, the reason for the stop is its outcome, whatever the handler does next. Many
 * handlers respond to an interrupt by returning, and half-done work must not count as a success.
 */
public final class Execution {
    /** The result of a run whose work throws an unexpected error. */
    static final HandlerResult UNKNOWN_ERROR =
            HandlerResult.failure("The run ended in an error that could not be described.");

    private final RunHandle handle;
    private final HandlerBinding<?> binding;

    /** Null unless its handler is a bulk handler. */
    private final @Nullable SharedCall call;

    private final CircuitBreakers.Permit permit;
    private final MonotonicClock clock;
    private final Shutdown shutdown;
    private final EventDispatcher events;
    private final Identity owner;
    private final Claim task;
    private final long flow;
    private final long claimedAt;
    private final UntimedWaits untimed;

    private volatile @Nullable Thread thread;
    private volatile boolean started;
    private volatile long startedAt;
    private long endedAt;
    private volatile long recordWithinNanos;

    private volatile long stoppedAt;
    private volatile @Nullable RunOutcome outcome;
    private volatile @Nullable NewEvent event;
    private volatile Duration snooze = Duration.ZERO;
    private volatile boolean holdsKey;
    private volatile boolean blamed;
    private volatile boolean givenUp;
    private volatile boolean returned;

    Execution(
            RunHandle handle,
            HandlerBinding<?> binding,
            long flow,
            @Nullable SharedCall call,
            CircuitBreakers.Permit permit,
            MonotonicClock clock,
            Shutdown shutdown,
            EventDispatcher events) {
        this.handle = handle;
        this.binding = binding;
        this.flow = flow;
        this.call = call;
        this.untimed = call == null ? new UntimedWaits() : call.untimed();
        this.permit = permit;
        this.clock = clock;
        this.shutdown = shutdown;
        this.events = events;
        this.owner = handle.owner();
        this.task = handle.task();
        this.claimedAt = clock.nanos();
    }

    /**
     * Does the work of a run that has begun. It always sets an outcome, even with a full heap.
     *
     * @param recordWithin how long the outcome may wait for others
     */
    public HandlerResult finish(Supplier<HandlerResult> work, Duration recordWithin) {
        recordWithinNanos = recordWithin.toNanos();
        HandlerResult result = UNKNOWN_ERROR;
        try {
            UntimedWaits.setForThread(untimed);
            result = work.get();
            permit.report(isStopping() ? UNKNOWN_ERROR : result);
        } catch (OutOfMemoryError e) {
            result = HandlerResult.OUT_OF_MEMORY;
            owner.epoch().end(e, clock.nanos());
        } finally {
            end(result);
            UntimedWaits.setForThread(null);
        }
        return result;
    }

    /** Starts the run, and returns false if it must not start. A stop will interrupt the given thread. */
    public synchronized boolean begin(@Nullable Thread handlerThread) {
        long now = clock.nanos();
        if (owner.mustStopRuns()) {
            stop(RunOutcome.INTERRUPTED);
        } else if (owner.isDead()
                || shutdown.hasBegun()
                || permit.isWithdrawn()
                || isKeyHeld()
                || now - readyAt() >= Demand.START_WITHIN.toNanos()) {
            stop(RunOutcome.DRAINED);
        } else if (handle.hasExpiredAfter(now - claimedAt)) {
            // Handing it back ends it.
            stop(RunOutcome.CANCELLED);
        }
        if (outcome != null) {
            return false;
        }
        thread = handlerThread;
        startedAt = now;
        started = true;
        return true;
    }

    private synchronized void end(HandlerResult result) {
        thread = null;
        Thread.interrupted(); // A stop meant for this run must not reach the thread's next one.
        returned = true;
        if (result.outcome() == RunOutcome.INTERRUPTED) {
            blamed = true;
            owner.epoch().end(OutOfMemoryErrors.find(result.thrown()), clock.nanos());
            events.report(WorkerEvent.RAN_OUT_OF_MEMORY);
        }
        if (outcome != null) {
            events.report(WorkerEvent.STUCK_THREAD_ENDED);
            return;
        }
        RunOutcome reason = handle.stopReason();
        if (blamed || (owner.mustStopRuns() && (reason != null || result.outcome() != RunOutcome.SUCCEEDED))) {
            endWith(RunOutcome.INTERRUPTED);
        } else if (reason != null) {
            endWith(reason);
        } else {
            event = result.event();
            snooze = result.snooze();
            try {
                holdKeyIfAsked(result);
            } finally {
                endWith(result.outcome());
            }
        }
    }

    /** This thread may go on to a prefetched task of the same key before the hold is stored. */
    private void holdKeyIfAsked(HandlerResult result) {
        if (flow != Flows.NO_KEY && result.snoozesWholeKey()) {
            holdsKey = true;
            owner.keyHolds().add(id(), binding.kind().name(), flow);
        }
    }

    /** Whether it has snoozed its whole flow key. */
    public boolean holdsKey() {
        return holdsKey;
    }

    private boolean isKeyHeld() {
        return owner.keyHolds().contains(binding.kind().name(), flow);
    }

    /** Call it once its hold is stored. Later claims see that, so only the given runs of its worker could still start. */
    public void endPendingHold(List<Execution> others) {
        for (Execution other : others) {
            if (other.flow == flow && other.isKeyHeld()) {
                other.handBackIfNotStarted();
            }
        }
        owner.keyHolds().remove(id(), binding.kind().name(), flow);
    }

    /** Sets the outcome, unless there is one. It does not wait for the thread. */
    synchronized void endWith(RunOutcome result) {
        if (outcome == null) {
            endedAt = clock.nanos();
            outcome = result;
            events.reportBy(WorkerEvent.RUN_ENDED, endedAt + recordWithinNanos);
        }
    }

    /** Replaces a success whose transaction did not commit. */
    public synchronized void replaceResult(HandlerResult result) {
        event = result.event();
        outcome = result.outcome();
    }

    /** Tells the handler to stop, once. The run keeps its task and slot until its thread returns. */
    public synchronized void stop(RunOutcome reason) {
        if (isStopping() || outcome != null) {
            return;
        }
        if (!started) {
            permit.report(UNKNOWN_ERROR);
            endWith(reason);
            return;
        }
        boolean split = false;
        if (reason == RunOutcome.TIMED_OUT && call != null) {
            split = call.splitsOnFailure();
            if (call.markFailed("timed out")) {
                permit.timedOut();
            }
        }
        if (reason == RunOutcome.TIMED_OUT && !split) {
            String message = "Timed out after " + Units.time(binding.kind().timeout())
                    + TransitionBuilder.inStep(handle.step()) + ".";
            event = new NewEvent(TaskEvent.Type.TIMED_OUT, message, message + Throwables.innerAndOuterFrames(stack()));
            permit.timedOut();
        }
        stoppedAt = clock.nanos();
        handle.stop(split ? RunOutcome.DRAINED : reason);
        Thread running = thread;
        if ((call == null || call.stopIfNoRunGoesOn()) && running != null) {
            running.interrupt();
        }
        events.report(WorkerEvent.RUN_TOLD_TO_STOP);
    }

    synchronized void handBackIfNotStarted() {
        if (!started) {
            stop(RunOutcome.DRAINED);
        }
    }

    /** Ends a run that has ignored its stop for too long, and returns false if it has ended meanwhile. */
    synchronized boolean giveUp() {
        if (outcome != null) {
            return false;
        }
        givenUp = true;
        handle.close();
        if (sharesItsCall()) {
            event = new NewEvent(
                    TaskEvent.Type.INTERRUPTED, "Its call, which had other tasks too, ignored being told to stop.");
        }
        endWith(handle.stopReason() == RunOutcome.INTERRUPTED ? RunOutcome.INTERRUPTED : RunOutcome.STUCK);
        return true;
    }

    public boolean wasGivenUp() {
        return givenUp;
    }

    boolean hasReturned() {
        return returned;
    }

    public boolean hasTimedOut() {
        return handle.stopReason() == RunOutcome.TIMED_OUT;
    }

    /** Whether its thread was told to stop this long ago. A thread that goes on for other runs was not. */
    boolean wasThreadStoppedFor(Duration time) {
        if (call == null) {
            return isStopping() && clock.hasPassed(stoppedAt + time.toNanos());
        }
        OptionalLong callStoppedAt = call.stoppedAt();
        return callStoppedAt.isPresent() && clock.hasPassed(callStoppedAt.getAsLong() + time.toNanos());
    }

    /** Whether it has neither ended nor been told to stop. */
    public boolean goesOn() {
        return outcome == null && !isStopping();
    }

    @Nullable
    SharedCall call() {
        return call;
    }

    /** Whether its handler was called for other tasks too. */
    public boolean sharesItsCall() {
        return call != null && call.size() > 1;
    }

    /** Counts a result for its breaker, in place of the run's own. */
    void reportToBreaker(HandlerResult result) {
        permit.report(result);
    }

    /** Returns the name of an outcome of this run in metrics and traces. */
    public String word(RunOutcome ending) {
        return call != null && ending == RunOutcome.DRAINED && call.wasSplit() ? SharedCall.SPLIT : ending.word();
    }

    public long claimedAt() {
        return claimedAt;
    }

    /** Ends a run whose thread was told to stop and has not returned, as its worker leaves. */
    public void abandon() {
        RunOutcome reason = handle.stopReason();
        endWith(reason == null ? RunOutcome.DRAINED : reason);
    }

    /** Ends a run whose own thread has called {@link System#exit}. */
    void blame() {
        blamed = true;
        endWith(RunOutcome.INTERRUPTED);
    }

    StackTraceElement[] stack() {
        Thread running = thread;
        return running == null ? new StackTraceElement[0] : running.getStackTrace();
    }

    public boolean isOnCurrentThread() {
        return Thread.currentThread().equals(thread);
    }

    public boolean hasStarted() {
        return started;
    }

    public boolean isStopping() {
        return handle.stopReason() != null;
    }

    /** Whether it ignores a stop, or has left its transaction open. */
    public boolean isStuck(Duration grace) {
        return outcome == null ? wasThreadStoppedFor(grace) : handle.hasOpenTransaction();
    }

    public synchronized boolean hasBeenOverFor(Duration time) {
        return outcome != null && clock.hasPassed(endedAt + time.toNanos());
    }

    public boolean isTick() {
        return handle.fireTime().isPresent();
    }

    public boolean isBlamed() {
        return blamed;
    }

    /** Returns null until the run has ended. */
    public @Nullable RunOutcome outcome() {
        return outcome;
    }

    /** Returns the event that is still to be added to the task's history. */
    public @Nullable NewEvent event() {
        return event;
    }

    public void clearEvent() {
        event = null;
    }

    public Duration snooze() {
        return snooze;
    }

    public Identity owner() {
        return owner;
    }

    public Claim task() {
        return task;
    }

    public RunId id() {
        return task.run();
    }

    public long taskId() {
        return task.id();
    }

    public HandlerBinding<?> binding() {
        return binding;
    }

    public RunHandle handle() {
        return handle;
    }

    boolean isTooLateToStart() {
        return clock.hasPassed(readyAt() + Demand.START_WITHIN.toNanos());
    }

    /** Since when it has waited for a thread. A call that is still being filled does not wait for one yet. */
    private long readyAt() {
        return call == null ? claimedAt : call.submittedAt().orElseGet(clock::nanos);
    }

    /** Valid once the run has started. */
    long timesOutAt() {
        return startedAt + untimed.nanos() + binding.kind().timeout().toNanos();
    }

    /** Returns how long the run took. Valid once it has ended. */
    public synchronized long nanos() {
        return endedAt - startedAt;
    }

    /** Valid once the run has ended. */
    public synchronized long endedAt() {
        return endedAt;
    }
}
