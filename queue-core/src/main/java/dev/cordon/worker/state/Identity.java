package dev.cordon.worker.state;

import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.worker.process.ProcessEpoch;

/** One registration of a worker in the store. After a death, the worker joins again with a new identity. */
public final class Identity {
    /** An identity goes through these phases, in order, before its first claim. */
    public enum Phase {
        JOINED,
        /** The worker has its lock, so a death from now on is noticed quickly. */
        HEARTBEAT_SENT,
        /**
         * Earlier deaths are recorded. Otherwise a worker in a fast crash loop could die again before they were
         * counted.
         */
        DEATHS_RECORDED,
        /** The worker has polled for suspects while it still owns no task, and may now claim. */
        READY
    }

    private final PendingKeyHolds keyHolds = new PendingKeyHolds();
    private final WorkerRegistration registration;
    private final ProcessEpoch epoch;
    private volatile Phase phase = Phase.JOINED;
    private volatile boolean declaredDead;
    private volatile boolean leaving;
    private int unconfirmedClaims;

    public Identity(WorkerRegistration registration, ProcessEpoch epoch) {
        this.registration = registration;
        this.epoch = epoch;
    }

    public long id() {
        return registration.id();
    }

    public String name() {
        return registration.name();
    }

    public WorkerRegistration registration() {
        return registration;
    }

    public ProcessEpoch epoch() {
        return epoch;
    }

    public boolean hasReached(Phase wanted) {
        return phase.compareTo(wanted) >= 0;
    }

    /** Advances to the phase, and returns false if it was reached before. */
    public synchronized boolean reach(Phase next) {
        boolean advanced = !hasReached(next);
        if (advanced) {
            phase = next;
        }
        return advanced;
    }

    public boolean isDead() {
        return declaredDead || epoch.isOver();
    }

    /** Whether it is dead, and its runs may not finish first. */
    public boolean mustStopRuns() {
        return declaredDead || epoch.stopsRuns();
    }

    /** Whether the store has declared it dead, so that it can record nothing. */
    public boolean isDeclaredDead() {
        return declaredDead;
    }

    /** Notes that the store no longer lists it as alive. Returns false if that was already known or expected. */
    synchronized boolean markDeclaredDead() {
        boolean unexpected = !declaredDead && !leaving;
        declaredDead |= unexpected;
        return unexpected;
    }

    /** Notes that the store is expected to stop listing it as alive. */
    public void beginLeaving() {
        leaving = true;
    }

    /**
     * Counts a claim as unconfirmed until {@link #endClaim}. If the claim fails, the store may have given this worker
     * tasks that it does not know of.
     */
    public void beginClaim() {
        unconfirmedClaims++;
    }

    public void endClaim() {
        unconfirmedClaims--;
    }

    public boolean hasUnconfirmedClaims() {
        return unconfirmedClaims > 0;
    }

    public void clearUnconfirmedClaims() {
        unconfirmedClaims = 0;
    }

    public PendingKeyHolds keyHolds() {
        return keyHolds;
    }
}
