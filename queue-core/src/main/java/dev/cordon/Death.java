package dev.cordon;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;

/**
 * The death of a worker.
 *
 * @param heapUsed bytes of heap in use at the last heartbeat
 * @param heapMax the heap's limit, in bytes
 * @param tasks the tasks that it owned, by id
 * @param culprit the task that was quarantined for this death, then or later
 */
public record Death(
        long id,
        String worker,
        String host,
        long pid,
        Cause cause,
        Instant lastHeartbeat,
        Instant noticedAt,
        long heapUsed,
        long heapMax,
        List<HeldTask> tasks,
        OptionalLong culprit) {
    /** How many of the latest deaths are kept. */
    public static final int KEPT = 10_000;

    public Death {
        tasks = List.copyOf(tasks);
    }

    /** How the death was noticed. */
    public enum Cause {
        /** The database saw its connection end, and its heartbeats stopped: the process exited or was killed. */
        LOCK_FREED,
        /** It sent no heartbeat for its whole lease: frozen, cut off, or killed behind a connection pooler. */
        LEASE_EXPIRED,
        /** The JVM survived an {@link OutOfMemoryError}, and the worker reported it. */
        OUT_OF_MEMORY,
        /** A handler called {@link System#exit}, and the worker reported it. */
        EXIT_CALLED
    }

    /**
     * A task that a worker owned when it died.
     *
     * @param age from its claim to the worker's last heartbeat
     * @param alone whether it was isolated, with nothing else running in the process
     */
    public record HeldTask(long id, String queue, String kind, int payloadBytes, Duration age, boolean alone) {}
}
