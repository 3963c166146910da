package dev.cordon.worker;

import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;

/** The timetable of a worker's stop. By default all of it fits the 30 seconds that Kubernetes allows. */
final class Shutdown {
    /** For handlers to return once they are interrupted. */
    private static final Duration TO_RETURN = Duration.ofSeconds(3);

    /** For the last writes. A worker that cannot make them is later found dead. */
    private static final Duration TO_LEAVE = Duration.ofSeconds(5);

    private final Duration drainTimeout;
    private final MonotonicClock ticker;
    private final Signals signals;
    private volatile boolean begun;
    private volatile boolean over;
    private volatile long drainEndsAt;
    private volatile long busyAt;
    private volatile Outcome afterDrain = Outcome.DRAINED;

    Shutdown(Duration drainTimeout, MonotonicClock ticker, Signals signals) {
        this.drainTimeout = drainTimeout;
        this.ticker = ticker;
        this.signals = signals;
    }

    /** Takes how the runs that outlast the drain are to end. */
    synchronized void begin(Outcome afterDrain) {
        if (!begun) {
            drainEndsAt = ticker.after(drainTimeout);
            busyAt = ticker.nanos();
            this.afterDrain = afterDrain;
            begun = true;
            signals.lifecycle.raise();
            signals.isolate.raise();
            signals.watch.raise();
        }
    }

    boolean hasBegun() {
        return begun;
    }

    boolean isDrainOver() {
        return begun && ticker.hasPassed(drainEndsAt);
    }

    boolean hasWaitedForHandlers() {
        return begun && ticker.hasPassed(drainEndsAt + TO_RETURN.toNanos());
    }

    Outcome afterDrain() {
        return afterDrain;
    }

    void stillBusy() {
        busyAt = ticker.nanos();
    }

    /** With nothing left but to leave, a store that is down does not cost a whole drain. */
    boolean isOverdue() {
        return begun
                && (ticker.hasPassed(busyAt + TO_LEAVE.toNanos())
                        || ticker.hasPassed(
                                drainEndsAt + TO_RETURN.plus(TO_LEAVE).toNanos()));
    }

    void finish() {
        over = true;
        signals.watch.raise();
    }

    boolean isOver() {
        return over;
    }
}
