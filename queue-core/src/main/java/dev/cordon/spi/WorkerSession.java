package dev.cordon.spi;

/**
 * One worker's connections to the store. It reconnects after any failure, and stays open when the worker rejoins under
 * a new id. One thread uses {@link #heartbeats()} while another uses the other roles.
 */
public interface WorkerSession extends AutoCloseable {
    HeartbeatStore heartbeats();

    WorkerStore workers();

    ClaimStore claims();

    RunStore runs();

    PollStore polls();

    BatchStore batches();

    IsolationStore isolation();

    UpkeepStore upkeep();

    /** For handlers' threads. */
    HandlerStore handlers();

    /** May be called from any thread, and aborts a call in progress. */
    @Override
    void close();
}
