package dev.cordon.benchmarks.agent;

import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The handler of every task. It counts them, and records how long the stamped ones waited. */
final class CountingHandler {
    private final LongAdder handled = new LongAdder();
    private final Queue<Long> waits = new ConcurrentLinkedQueue<>();

    void handle(Payload payload) {
        if (payload.sentAt() != 0) {
            waits.add(Payload.micros() - payload.sentAt());
        }
        if (payload.sleepMillis() > 0) {
            sleep(payload.sleepMillis());
        }
        handled.increment();
    }

    long handled() {
        return handled.sum();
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
