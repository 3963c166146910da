package dev.cordon.worker;

import java.time.Duration;

/** The timetable of a worker's stop. By default all of it fits the 30 seconds that Kubernetes allows. */
final class Shutdown {
    /** For handlers to return once they are interrupted. */
    private static final Duration TO_RETURN = Duration.ofSeconds(3);

    /** For the last writes. A worker that cannot make them is later found dead. */
    private static final Duration TO_LEAVE = Duration.ofSeconds(5);

    private final Duration drainTimeout;
    private final Ticker ticker;
    private final Signals signals;
    private volatile boolean begun;
    private volatile boolean over;
    private volatile long drainEndsAt;
    private volatile long givesUpAt;

    Shutdown(Duration drainTimeout, Ticker ticker, Signals signals) {
        this.drainTimeout = drainTimeout;
        this.ticker = ticker;
        this.signals = signals;
    }

    synchronized void begin() {
        if (!begun) {
            drainEndsAt = ticker.after(drainTimeout);
            givesUpAt = drainEndsAt + TO_RETURN.plus(TO_LEAVE).toNanos();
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

    /** Notes that only leaving is left, so that a store which is down does not cost a whole drain. */
    void drained() {
        long soon = ticker.after(TO_LEAVE);
        if (soon - givesUpAt < 0) {
            givesUpAt = soon;
        }
    }

    boolean isOverdue() {
        return begun && ticker.hasPassed(givesUpAt);
    }

    void finish() {
        over = true;
        signals.watch.raise();
    }

    boolean isOver() {
        return over;
    }
}
