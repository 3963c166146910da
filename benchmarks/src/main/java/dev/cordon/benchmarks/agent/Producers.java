package dev.cordon.benchmarks.agent;

import static java.util.Collections.nCopies;

import dev.cordon.benchmarks.agent.TaskSource.PlannedTask;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The patterns in which tasks are enqueued. */
final class Producers {
    private static final int THREADS = 8;
    private static final int CALL_SIZE = 1000;

    private Producers() {}

    interface Call {
        void run() throws SQLException;
    }

    /** Enqueues in calls of 1,000, one after another. */
    static void load(LibraryAdapter library, TaskSource tasks, long count) throws SQLException {
        for (long left = count; left > 0; left -= CALL_SIZE) {
            library.enqueueAll(tasks.next(Math.min(left, CALL_SIZE)));
        }
    }

    /** Enqueues one task a call from 8 threads for the given time, and returns how many. */
    static long singles(LibraryAdapter library, TaskSource tasks, long millis)
            throws InterruptedException, ExecutionException {
        return repeat(THREADS, millis, () -> library.enqueue(tasks.next()));
    }

    /** Repeats a call on several threads for the given time, and returns how often it was made. */
    static long repeat(int threadCount, long millis, Call call) throws InterruptedException, ExecutionException {
        long end = Payload.micros() + millis * 1000;
        Callable<Long> caller = () -> {
            long count = 0;
            for (; Payload.micros() < end; count++) {
                call.run();
            }
            return count;
        };
        return sum(threadCount, caller);
    }

    /** Makes one call for each item, from 8 threads, and returns how many of the calls gave true. */
    static <T> long each(List<T> items, Predicate<T> call) throws InterruptedException, ExecutionException {
        Queue<T> left = new ConcurrentLinkedQueue<>(items);
        return sum(
                THREADS,
                () -> Stream.generate(left::poll)
                        .takeWhile(Objects::nonNull)
                        .filter(call)
                        .count());
    }

    private static long sum(int threadCount, Callable<Long> caller) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newFixedThreadPool(threadCount);
        try {
            long total = 0;
            for (Future<Long> count : threads.invokeAll(nCopies(threadCount, caller))) {
                total += count.get();
            }
            return total;
        } finally {
            threads.shutdown();
        }
    }

    /** Enqueues stamped tasks at a steady mean rate. The gaps vary, so that they cannot fall in step with a poll. */
    static void pace(LibraryAdapter library, TaskSource tasks, long calls, long gapMicros, int size)
            throws SQLException {
        long due = Payload.micros();
        for (long call = 0; call < calls; call++) {
            due += gapMicros / 2 + ThreadLocalRandom.current().nextLong(gapMicros + 1);
            while (Payload.micros() < due) {
                LockSupport.parkNanos((due - Payload.micros()) * 1000);
            }
            if (size == 1) {
                library.enqueue(tasks.next().stamped());
            } else {
                library.enqueueAll(
                        tasks.next(size).stream().map(PlannedTask::stamped).toList());
            }
        }
    }
}
