package dev.cordon.spi;

/**
 * One worker's line to the store. It connects again after any failure, and outlives the worker's
 * identities. One thread uses {@link #presence()} and another the other roles, side by side.
 */
public interface WorkerSession extends AutoCloseable {
    Presence presence();

    Roster roster();

    ClaimStore claims();

    RunStore runs();

    PollStore polls();

    BatchBook batches();

    Isolation isolation();

    Upkeep upkeep();

    /** For handlers' threads. */
    RunWrites runWrites();

    /** May be called from any thread, and breaks off a call that is under way. */
    @Override
    void close();
}
