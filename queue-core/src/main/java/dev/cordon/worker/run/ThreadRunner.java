package dev.cordon.worker.run;

import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on a limited number of threads. Each thread takes the next waiting task when it finishes one.
 * Before it starts a task, it wakes threads for those that still wait, so very short tasks wake few threads.
 * Outcomes wait briefly for others, so that one call to the store records many.
 */
public final class ThreadRunner implements Runner {
    /** How long an outcome waits while prefetched tasks keep every slot busy. */
    private static final Duration WAIT_WHILE_BUSY = Duration.ofMillis(5);
    /** While a slot is free, an outcome waits only this long after the last claim, for the rest of its tasks. */
    private static final Duration WAIT_AFTER_CLAIM = Duration.ofNanos(500_000);

    private final Executor executor;
    private final int concurrency;
    private final Queue<PendingCall> waiting = new ArrayDeque<>();
    private final MonotonicClock clock;
    private final EventDispatcher events;
    private int threads;
    /** Those of the threads that have yet to look for a task. */
    private int starting;

    private long submittedAt;

    public ThreadRunner(Executor executor, int concurrency, MonotonicClock clock, EventDispatcher events) {
        this.clock = clock;
        this.events = events;
        this.executor = executor;
        this.concurrency = concurrency;
    }

    @Override
    public void submit(List<? extends PendingCall> calls) {
        synchronized (this) {
            waiting.addAll(calls);
            submittedAt = clock.nanos();
        }
        addThreads();
    }

    @Override
    public void replaceThread() {
        releaseThreads(1);
        addThreads();
    }

    /** The more threads are at work, the more may be starting, so their number grows exponentially while they are needed. */
    private void addThreads() {
        while (reserveThread()) {
            boolean added = false;
            try {
                executor.execute(this::work);
                added = true;
            } finally {
                if (!added) {
                    countStarted();
                    releaseThreads(1);
                }
            }
        }
    }

    private synchronized boolean reserveThread() {
        boolean needed = threads < concurrency && starting < waiting.size() && starting <= (threads - starting) / 2;
        if (needed) {
            threads++;
            starting++;
        }
        return needed;
    }

    private synchronized void countStarted() {
        starting--;
    }

    private void work() {
        boolean uncounted = false;
        try {
            countStarted();
            for (PendingCall pending = next(); pending != null; pending = uncounted ? null : next()) {
                try {
                    addThreads();
                } catch (RejectedExecutionException | OutOfMemoryError e) {
                    // The threads that exist go on. If none does, the next claim meets the same error.
                }
                if (pending.begin(Thread.currentThread())) {
                    try {
                        pending.finish(WAIT_WHILE_BUSY);
                    } finally {
                        uncounted = pending.wasGivenUp();
                    }
                }
            }
            uncounted = true;
        } finally {
            releaseThreads(uncounted ? 0 : 1);
        }
    }

    /**
     * If nothing waits, uncounts the thread under the same lock. Otherwise a task submitted at that moment would get no
     * thread.
     */
    private synchronized @Nullable PendingCall next() {
        PendingCall pending = waiting.poll();
        if (pending == null) {
            threads--;
            events.reportBy(
                    WorkerEvent.RUN_ENDED, submittedAt + (threads == starting ? 0 : WAIT_AFTER_CLAIM.toNanos()));
        }
        return pending;
    }

    private synchronized void releaseThreads(int count) {
        threads -= count;
    }
}
