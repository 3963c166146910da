package dev.cordon.spi;

/**
 * One worker's line to the store. It connects again after any failure, and outlives the worker's
 * identities. One thread uses {@link #heartbeats()} and another the other roles, side by side.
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

    /** May be called from any thread, and breaks off a call that is under way. */
    @Override
    void close();
}
