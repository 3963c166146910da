package dev.cordon.worker.process;

import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Gives a worker the clock, random numbers and heap of its process: this JVM, or a simulated one. */
public interface Platform extends MonotonicClock {
    /** The share of the heap from which it counts as full. */
    double FULL_HEAP = 0.9;

    RandomGenerator random();

    String host();

    long pid();

    long heapUsed();

    long heapMax();

    /** Returns how many garbage collections there have been. */
    long collections();

    /** Names the memory that is still exhausted after an error, now that no task runs, as it is after a leak. */
    Optional<String> exhaustedMemory(@Nullable OutOfMemoryError error);

    /** Returns how many bytes of heap to reserve, so that an {@link OutOfMemoryError} can still be reported. */
    default int reserveBytes() {
        return 0;
    }
}
