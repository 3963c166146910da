package dev.cordon.worker.process;

import org.jspecify.annotations.Nullable;

/**
 * A period of a process's life, which ends with the process or with an {@link OutOfMemoryError}. That error may be
 * thrown on any thread, so it counts as the death of every worker that joined in the epoch.
 */
public final class ProcessEpoch {
    private volatile long id;
    private volatile boolean over;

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

    public void end() {
        reserve = null;
        over = true;
    }
}
