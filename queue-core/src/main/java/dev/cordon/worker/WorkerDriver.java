package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.Worker;

/** Runs the workers of one queue: on real threads, or step by step on a fake clock. */
public interface WorkerDriver extends AutoCloseable {
    Worker start(WorkerDefinition worker);

    WorkReport runUntilIdle(WorkerDefinition worker) throws InterruptedException;

    /** Closes the workers that still run. */
    @Override
    void close();
}
