package dev.cordon.worker.run;

import java.util.List;
import java.util.function.Supplier;

/** Runs one queue's tasks in order, up to the queue's concurrency at a time. */
public interface Runner {
    void submit(List<PendingRun> runs);

    /** Stops counting the thread of a run that was {@linkplain Execution#wasGivenUp given up}. That thread takes no further run. */
    void replaceThread();

    /** A run that has not started, and the work that it will do. */
    record PendingRun(Execution run, Supplier<HandlerResult> work) {}
}
