package dev.cordon.worker.process;

import org.jspecify.annotations.Nullable;

/**
 * A period of a process's life, which ends with the process or with an {@link OutOfMemoryError}. That error may be
 * thrown on any thread, so it counts as the death of every worker that joined in the epoch. While only handlers have met it, the
 * other runs may finish first. Its methods allocate nothing.
 */
public final class ProcessEpoch {
    private volatile long id;
    private volatile @Nullable OutOfMemoryError firstError;
    private volatile boolean over;
    private volatile boolean stopsRuns;
    private volatile long endedAt;

    /**
     * Released when the epoch ends. A task that leaks leaves the heap full, and without this memory the death could be
     * neither stored nor logged.
     */
    @SuppressWarnings("UnusedVariable")
    private volatile byte @Nullable [] reserve;

    ProcessEpoch(long id, int reserveBytes) {
        this.id = id;
        this.reserve = new byte[reserveBytes];
    }

    public long id() {
        return id;
    }

    void id(long id) {
        this.id = id;
    }

    public boolean isOver() {
        return over;
    }

    /** Whether it is over, and its runs must stop now. */
    public boolean stopsRuns() {
        return stopsRuns;
    }

    /** Valid while it is over and does not stop its runs. */
    public long endedAt() {
        return endedAt;
    }

    @Nullable
    OutOfMemoryError firstError() {
        return firstError;
    }

    /** Ends it, and lets its runs go on. */
    public synchronized void end(@Nullable OutOfMemoryError error, long now) {
        reserve = null;
        if (!over) {
            firstError = error;
            endedAt = now;
            over = true;
        }
    }

    public void stopRuns() {
        stopsRuns = true;
    }
}
