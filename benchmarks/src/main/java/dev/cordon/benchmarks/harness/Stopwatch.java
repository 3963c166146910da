package dev.cordon.benchmarks.harness;

/** Runs from its creation. */
public final class Stopwatch {
    private final long started = System.nanoTime();

    public double seconds() {
        return (System.nanoTime() - started) / 1e9;
    }
}
