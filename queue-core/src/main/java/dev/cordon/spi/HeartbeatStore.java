package dev.cordon.spi;

import dev.cordon.spi.worker.WorkerMetrics;
import java.time.Duration;

/** Shows that a worker lives, and hears of new work. */
public interface HeartbeatStore extends SuccessStore {
    /**
     * Records a heartbeat and, where the store can, holds a lock that it frees when this process dies.
     *
     * @return false if the worker was declared dead or has left
     */
    boolean send(long worker, WorkerMetrics metrics);

    /** Waits up to the timeout for a hint that there is work. Hints may be merged or lost. */
    boolean awaitWork(Duration timeout);

    /**
     * Instead of a beat: frees the lock, as the death of the process would. The next beat takes it again.
     *
     * @return false if the worker was declared dead or has left
     */
    boolean releaseLock(long worker);
}
