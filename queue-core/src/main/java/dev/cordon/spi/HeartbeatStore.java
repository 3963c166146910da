package dev.cordon.spi;

import dev.cordon.spi.worker.WorkerMetrics;
import java.time.Duration;

/** Sends a worker's heartbeats, and receives notifications of new work. */
public interface HeartbeatStore extends SuccessStore {
    /**
     * Records a heartbeat and, where the store can, takes a lock that the store frees when this process dies.
     *
     * @return false if the worker was declared dead or has left
     */
    boolean send(long worker, WorkerMetrics metrics);

    /** Waits up to the timeout for a notification that there is work. Notifications may be merged or lost. */
    boolean awaitWork(Duration timeout);

    /**
     * Frees the lock instead of sending a heartbeat, as the death of the process would. The next heartbeat takes it
     * again.
     *
     * @return false if the worker was declared dead or has left
     */
    boolean releaseLock(long worker);
}
