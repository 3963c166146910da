package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.Worker;

/** Runs the workers of one queue: on real threads, or by hand on a fake clock. */
public interface Driver extends AutoCloseable {
    Worker start(Blueprint worker);

    WorkReport runUntilIdle(Blueprint worker) throws InterruptedException;

    /** Closes the workers that still run. */
    @Override
    void close();
}
