package dev.cordon.worker;

import dev.cordon.spi.worker.WorkerRegistration;
import dev.cordon.worker.process.ProcessEpoch;

/** One life of a worker in the store. After a death the worker goes on under a new one. */
final class Identity {
    /** What must have happened, in order, before the first claim. */
    enum Stage {
        JOINED,
        /** It holds its lock, so a death from here on is noticed quickly. */
        BEATING,
        /** Earlier deaths are counted, or a fast crash loop would outrun the counting. */
        SETTLED,
        /** It has looked for suspects while it is still empty. */
        WORKING
    }

    private final WorkerRegistration registration;
    private final ProcessEpoch epoch;
    private volatile Stage stage = Stage.JOINED;
    private volatile boolean dismissed;
    private volatile boolean leaving;
    private int claimsInDoubt;

    Identity(WorkerRegistration registration, ProcessEpoch epoch) {
        this.registration = registration;
        this.epoch = epoch;
    }

    long id() {
        return registration.id();
    }

    String name() {
        return registration.name();
    }

    WorkerRegistration registration() {
        return registration;
    }

    ProcessEpoch era() {
        return epoch;
    }

    boolean hasReached(Stage wanted) {
        return stage.compareTo(wanted) >= 0;
    }

    /** Returns whether the stage is new. */
    synchronized boolean reach(Stage next) {
        boolean advanced = !hasReached(next);
        if (advanced) {
            stage = next;
        }
        return advanced;
    }

    boolean isDead() {
        return dismissed || epoch.isOver();
    }

    /** Whether the store has declared it dead, so that it can record nothing. */
    boolean isDismissed() {
        return dismissed;
    }

    /** Notes that the store no longer knows it, and returns whether that is news. */
    synchronized boolean dismiss() {
        boolean news = !dismissed && !leaving;
        dismissed |= news;
        return news;
    }

    /** From here on it is no news that the store does not know it. */
    void beginLeaving() {
        leaving = true;
    }

    /** A claim that is begun and never ended may have left tasks with this worker that it does not know of. */
    void beginClaim() {
        claimsInDoubt++;
    }

    void endClaim() {
        claimsInDoubt--;
    }

    boolean hasClaimsInDoubt() {
        return claimsInDoubt > 0;
    }

    void settleClaims() {
        claimsInDoubt = 0;
    }
}
