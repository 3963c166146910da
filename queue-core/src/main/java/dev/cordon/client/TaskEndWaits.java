package dev.cordon.client;

import dev.cordon.StoreException;
import dev.cordon.spi.TaskQueries;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets threads wait for tasks to end. One of them at a time asks the store about the tasks of all, so the number of queries
 * does not grow with the number of threads. A thread that has waited longer asks less often.
 */
final class TaskEndWaits {
    private static final long SHORTEST_PAUSE = Duration.ofMillis(5).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofMillis(500).toNanos();

    /** A pause is this fraction of the time waited so far, and this multiple of the time that the last query took. */
    private static final int PAUSE_FACTOR = 5;

    private final TaskQueries queries;
    private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
    private final Lock asking = new ReentrantLock();
    private long answeredAt = System.nanoTime();
    private long queryNanos;

    private record Waiter(long taskId, CountDownLatch ended) {}

    TaskEndWaits(TaskQueries queries) {
        this.queries = queries;
    }

    /** Returns when the task has ended or is gone, or the time has passed. It outlasts a failure of the store. */
    void await(long taskId, Duration timeout) throws InterruptedException {
        Waiter waiter = new Waiter(taskId, new CountDownLatch(1));
        long start = System.nanoTime();
        waiters.add(waiter);
        try {
            for (long waited = 0; waited < timeout.toNanos(); waited = System.nanoTime() - start) {
                long pause = Math.max(SHORTEST_PAUSE, Math.min(LONGEST_PAUSE, waited / PAUSE_FACTOR));
                if (waiter.ended.await(Math.min(pause, timeout.toNanos() - waited), TimeUnit.NANOSECONDS)) {
                    return;
                }
                askUnlessAskedWithin(pause);
            }
        } finally {
            waiters.remove(waiter);
        }
    }

    private void askUnlessAskedWithin(long pause) {
        if (!asking.tryLock()) {
            return;
        }
        try {
            long start = System.nanoTime();
            if (start - answeredAt >= Math.max(pause, Math.min(LONGEST_PAUSE, queryNanos * PAUSE_FACTOR))) {
                ask();
                answeredAt = System.nanoTime();
                queryNanos = answeredAt - start;
            }
        } finally {
            asking.unlock();
        }
    }

    private void ask() {
        List<Waiter> asked = List.copyOf(waiters);
        try {
            Set<Long> unfinished =
                    queries.unfinished(asked.stream().map(Waiter::taskId).toList());
            asked.stream()
                    .filter(waiter -> !unfinished.contains(waiter.taskId))
                    .forEach(waiter -> waiter.ended.countDown());
        } catch (StoreException e) {
            // If the failure lasts until the timeout, the caller's own read reports it.
        }
    }
}
