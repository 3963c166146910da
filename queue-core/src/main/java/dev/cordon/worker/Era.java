package dev.cordon.worker;

/**
 * A stretch of a process's life, which ends with the process or with an {@link OutOfMemoryError}. That may hit any
 * thread, so it is the death of every worker that joined in the era.
 */
final class Era {
    private volatile long id;
    private volatile boolean over;

    Era(long id) {
        this.id = id;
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
        over = true;
    }
}
