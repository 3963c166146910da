package dev.cordon.benchmarks.agent;

import dev.cordon.benchmarks.agent.TaskSource.PlannedTask;
import java.sql.SQLException;
import java.util.List;

/** A queue library, connected and installed in one schema. db-scheduler and JobRunr take only the payloads of tasks. */
interface LibraryAdapter extends AutoCloseable {
    void enqueue(PlannedTask task);

    void enqueueAll(List<PlannedTask> tasks) throws SQLException;

    /** Starts a worker that passes each task to the handler, and returns what stops it. */
    Runnable start(Work work, CountingHandler handler) throws SQLException;

    /** Whether the database shows any task still to be done. It looks for one, and counts nothing. */
    boolean hasUnfinished() throws SQLException;

    @Override
    void close();
}
