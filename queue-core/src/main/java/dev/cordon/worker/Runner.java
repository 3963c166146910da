package dev.cordon.worker;

import java.util.List;
import java.util.function.Supplier;

/** Runs one queue's tasks in order, so many at a time. */
interface Runner {
    void submit(List<Job> jobs);

    /** A run that has yet to start, and the work that it is to do. */
    record Job(Execution run, Supplier<Result> work) {}
}
