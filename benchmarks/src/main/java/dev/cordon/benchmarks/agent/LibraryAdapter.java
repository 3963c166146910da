package dev.cordon.benchmarks.agent;

import java.sql.SQLException;
import java.util.List;

/** A queue library, connected and installed in one schema. */
interface LibraryAdapter extends AutoCloseable {
    void enqueue(Payload payload);

    void enqueueAll(List<Payload> payloads);

    /** Starts a worker that passes each task to the handler, and returns what stops it. */
    Runnable start(CountingHandler handler);

    /** Whether the database shows any task still to be done. It looks for one, and counts nothing. */
    boolean hasUnfinished() throws SQLException;

    @Override
    void close();
}
