package dev.cordon.worker.process;

import java.util.random.RandomGenerator;

/** Gives a worker the clock, random numbers and heap of its process: this JVM, or a simulated one. */
public interface Platform extends MonotonicClock {
    RandomGenerator random();

    String host();

    long pid();

    long heapUsed();

    long heapMax();

    void collectGarbage();

    /** Returns how many bytes of heap to reserve, so that an {@link OutOfMemoryError} can still be reported. */
    default int reserveBytes() {
        return 0;
    }
}
