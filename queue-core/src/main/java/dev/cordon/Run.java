package dev.cordon;

import java.util.concurrent.CancellationException;

/** One run of a task, as its handler sees it. */
public interface Run {
    /** The same in every run of a task: use it as the idempotency key. */
    long taskId();

    String kind();

    String queue();

    /** Which attempt this is, counted from 1. An interrupted run does not advance it. */
    int attempt();

    /** How many runs in a row before this one were cut off by a worker's death. */
    int interruptions();

    /**
     * Lets work that never blocks notice a stop: a timeout, the end of a drain, or the death of the worker. Work that
     * blocks is interrupted.
     *
     * @throws CancellationException if the run was told to stop
     */
    void throwIfStopping();
}
