package dev.cordon.worker.step;

import dev.cordon.spi.task.RunId;

/** A run, as its steps need it. */
public interface StepOwner {
    RunId run();

    /** The worker id to write with. It fails the store's fence once the run may write no more. */
    long writer();

    /** The same, but it also fails the fence once the run was told to stop. */
    long writerUnlessStopping();

    /** Throws if the run was told to stop, or has begun to wait. */
    void requireActive();

    /** The exception for a write that the store refused. */
    RuntimeException refusal();
}
