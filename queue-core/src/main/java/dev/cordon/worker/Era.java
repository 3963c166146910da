package dev.cordon.worker;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of a process's life, which ends with the process or with an {@link OutOfMemoryError}. That may hit any
 * thread, so it is the death of every worker that joined in the era.
 */
final class Era {
    private volatile long id;
    private volatile boolean over;

    /** Let go at the end. A task that leaks leaves the heap full, and the death could then be neither stored nor logged. */
    @SuppressWarnings("UnusedVariable")
    private volatile byte @Nullable [] reserve;

    Era(long id, int reserveBytes) {
        this.id = id;
        this.reserve = new byte[reserveBytes];
    }

    long id() {
        return id;
    }

    void id(long id) {
        this.id = id;
    }

    boolean isOver() {
        return over;
    }

    void end() {
        reserve = null;
        over = true;
    }
}
