package dev.cordon.worker.state;

import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;

/** Keeps the deadlines of a worker's shutdown. By default they all fit in the 30 seconds that Kubernetes allows. */
public final class Shutdown {
    /** How long handlers have to return after they are interrupted. */
    private static final Duration HANDLER_GRACE = Duration.ofSeconds(3);

    /** How long the last writes may take. A worker that cannot make them is later found dead. */
    private static final Duration LEAVE_GRACE = Duration.ofSeconds(5);

    private final Duration drainTimeout;
    private final MonotonicClock clock;
    private final EventDispatcher events;
    private volatile boolean begun;
    private volatile boolean over;
    private volatile long drainEndsAt;
    private volatile long busyAt;
    private volatile boolean exitCalled;

    public Shutdown(Duration drainTimeout, MonotonicClock clock, EventDispatcher events) {
        this.drainTimeout = drainTimeout;
        this.clock = clock;
        this.events = events;
    }

    /**
     * Starts the drain, unless it has started.
     *
     * @param exitCalled whether a handler may have caused it with {@link System#exit}, so that the runs which outlast
     *     the drain count as interrupted
     */
    public synchronized void begin(boolean exitCalled) {
        if (!begun) {
            drainEndsAt = clock.after(drainTimeout);
            busyAt = clock.nanos();
            this.exitCalled = exitCalled;
            begun = true;
            events.report(WorkerEvent.SHUTDOWN_BEGAN);
        }
    }

    public void begin() {
        begin(false);
    }

    public boolean hasBegun() {
        return begun;
    }

    public boolean isDrainOver() {
        return begun && clock.hasPassed(drainEndsAt);
    }

    public boolean hasWaitedForHandlers() {
        return begun && clock.hasPassed(drainEndsAt + HANDLER_GRACE.toNanos());
    }

    public boolean wasExitCalled() {
        return exitCalled;
    }

    public void markBusy() {
        busyAt = clock.nanos();
    }

    /**
     * Whether to stop without leaving the store. A worker with no runs waits only {@link #LEAVE_GRACE} for a store that
     * is down, and not for the whole drain.
     */
    public boolean isOverdue() {
        return begun
                && (clock.hasPassed(busyAt + LEAVE_GRACE.toNanos())
                        || clock.hasPassed(
                                drainEndsAt + HANDLER_GRACE.plus(LEAVE_GRACE).toNanos()));
    }

    public void finish() {
        over = true;
        events.report(WorkerEvent.SHUTDOWN_ENDED);
    }

    public boolean isOver() {
        return over;
    }
}
