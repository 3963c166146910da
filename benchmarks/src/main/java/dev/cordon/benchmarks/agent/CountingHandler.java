package dev.cordon.benchmarks.agent;

import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The handler of every task. It counts them, and records how long the stamped ones waited. */
final class CountingHandler {
    private final LongAdder handled = new LongAdder();
    private final DoubleAdder progress = new DoubleAdder();
    private final Queue<Long> waits = new ConcurrentLinkedQueue<>();

    /** When the first run began, by {@link Payload#micros()}, or 0. */
    private volatile long firstBeganAt;

    void handle(Payload payload) {
        begin(payload);
        end(true, 1);
    }

    void begin(Payload payload) {
        if (firstBeganAt == 0) {
            firstBeganAt = Payload.micros();
        }
        if (payload.sentAt() != 0) {
            waits.add(Payload.micros() - payload.sentAt());
        }
        if (payload.sleepMillis() > 0) {
            sleep(payload.sleepMillis());
        }
    }

    /** @param runs how many the task takes in all, including those that fail */
    void end(boolean succeeded, int runs) {
        progress.add(1.0 / runs);
        if (succeeded) {
            handled.increment();
        }
    }

    /** A child adds to the progress, but not to the handled tasks, which are those that a producer enqueued. */
    void handleChild() {
        progress.add(1);
    }

    long handled() {
        return handled.sum();
    }

    /** The tasks that are done. One that takes two runs counts half for each, so that a round can be cut off at any time. */
    long progress() {
        return Math.round(progress.sum());
    }

    /** Zero until a run has begun. */
    long microsSinceFirst() {
        return firstBeganAt == 0 ? 0 : Payload.micros() - firstBeganAt;
    }

    /** The waits since the last call, in microseconds. */
    LongStream takeWaits() {
        return Stream.generate(waits::poll).takeWhile(Objects::nonNull).mapToLong(Long::longValue);
    }

    private static void sleep(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("A slow task was interrupted.", e);
        }
    }
}
