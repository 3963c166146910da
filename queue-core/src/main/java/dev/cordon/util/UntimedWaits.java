package dev.cordon.util;

import org.jspecify.annotations.Nullable;

/** Adds up the waits of one run that are not its own fault, such as for a child of a sandbox. They do not count towards its timeout. */
public final class UntimedWaits {
    private static final ThreadLocal<@Nullable UntimedWaits> current = new ThreadLocal<>();

    private long ended;
    private @Nullable Long waitingSince;

    /** A wait that has begun. */
    public interface Wait {
        void end();
    }

    /** Says whose waits this thread's are from now on. */
    public static void setForThread(@Nullable UntimedWaits waits) {
        current.set(waits);
    }

    /** Begins a wait of the run on this thread, if there is one. */
    public static Wait begin() {
        UntimedWaits waits = current.get();
        return waits == null ? () -> {} : waits.beginWait();
    }

    /** The total so far, with any wait that is going on. */
    public synchronized long nanos() {
        return waitingSince == null ? ended : ended + System.nanoTime() - waitingSince;
    }

    private synchronized Wait beginWait() {
        waitingSince = System.nanoTime();
        return this::endWait;
    }

    private synchronized void endWait() {
        ended = nanos();
        waitingSince = null;
    }
}
