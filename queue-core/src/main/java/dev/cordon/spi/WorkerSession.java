package dev.cordon.spi;

/**
 * One worker's connections to the store. It reconnects after any failure, and stays open when the worker rejoins under
 * a new id. One thread uses {@link #heartbeats()} while another uses the other roles.
 *
 * @param handlers for handlers' threads
 * @param onClose ends the connections, which frees the worker's lock
 */
public record WorkerSession(
        HeartbeatStore heartbeats,
        WorkerStore workers,
        ClaimStore claims,
        RunStore runs,
        PollStore polls,
        BatchStore batches,
        IsolationStore isolation,
        UpkeepStore upkeep,
        HandlerStore handlers,
        Runnable onClose)
        implements AutoCloseable {

    /** May be called from any thread, and aborts a call in progress. */
    @Override
    public void close() {
        onClose.run();
    }
}
