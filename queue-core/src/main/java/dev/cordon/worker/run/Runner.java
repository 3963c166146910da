package dev.cordon.worker.run;

import java.util.List;
import java.util.function.Supplier;

/** Runs one queue's tasks in order, up to the queue's concurrency at a time. */
public interface Runner {
    void submit(List<PendingRun> runs);

    /** A run that has not started, and the work that it will do. */
    record PendingRun(Execution run, Supplier<HandlerResult> work) {}
}
