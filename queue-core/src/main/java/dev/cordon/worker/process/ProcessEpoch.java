package dev.cordon.worker.process;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of a process's life, which ends with the process or with an {@link OutOfMemoryError}. That may hit any
 * thread, so it is the death of every worker that joined in the era.
 */
public final class ProcessEpoch {
    private volatile long id;
    private volatile boolean over;

    /** Let go at the end. A task that leaks leaves the heap full, and the death could then be neither stored nor logged. */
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

    public void end() {
        reserve = null;
        over = true;
    }
}
