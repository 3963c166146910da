package dev.cordon.benchmarks.agent;

import static java.util.Collections.nCopies;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The patterns in which tasks are enqueued. */
final class Producers {
    private static final int THREADS = 8;
    private static final int CALL_SIZE = 1000;

    private Producers() {}

    /** Enqueues in calls of 1,000, one after another. */
    static void load(Consumer<List<Payload>> enqueueAll, long count, Payload payload) {
        for (long left = count; left > 0; left -= CALL_SIZE) {
            enqueueAll.accept(nCopies((int) Math.min(left, CALL_SIZE), payload));
        }
    }

    /** Enqueues one task a call from 8 threads for the given time, and returns how many. */
    static long singles(LibraryAdapter library, long millis) throws InterruptedException, ExecutionException {
        long end = Payload.micros() + millis * 1000;
        Callable<Long> producer = () -> {
            long count = 0;
            for (; Payload.micros() < end; count++) {
                library.enqueue(Payload.EMPTY);
            }
            return count;
        };
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            long total = 0;
            for (Future<Long> count : threads.invokeAll(nCopies(THREADS, producer))) {
                total += count.get();
            }
            return total;
        } finally {
            threads.shutdown();
        }
    }

    /** Enqueues stamped tasks at a steady mean rate. The gaps vary, so that they cannot fall in step with a poll. */
    static void pace(LibraryAdapter library, long calls, long gapMicros, int size) {
        long due = Payload.micros();
        for (long call = 0; call < calls; call++) {
            due += gapMicros / 2 + ThreadLocalRandom.current().nextLong(gapMicros + 1);
            while (Payload.micros() < due) {
                LockSupport.parkNanos((due - Payload.micros()) * 1000);
            }
            if (size == 1) {
                library.enqueue(Payload.stamped());
            } else {
                library.enqueueAll(nCopies(size, Payload.stamped()));
            }
        }
    }
}
