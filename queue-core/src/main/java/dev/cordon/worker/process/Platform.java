package dev.cordon.worker.process;

import java.util.random.RandomGenerator;

/** What a worker asks of the process that it runs in: this JVM, or a simulated one. */
public interface Platform extends MonotonicClock {
    RandomGenerator random();

    String host();

    long pid();

    long heapUsed();

    long heapMax();

    void collectGarbage();

    /** How much of the heap to keep aside for reporting that the rest has run out. */
    default int reserveBytes() {
        return 0;
    }
}
