package dev.cordon.worker;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs one queue's tasks in order, on at most so many threads. A thread goes from one task to the next by itself. */
final class Runners {
    private final Executor executor;
    private final int concurrency;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int threads;

    Runners(Executor executor, int concurrency) {
        this.executor = executor;
        this.concurrency = concurrency;
    }

    void submit(List<Runnable> runs) {
        int wanted;
        synchronized (this) {
            waiting.addAll(runs);
            wanted = Math.min(waiting.size(), concurrency - threads);
            threads += wanted;
        }
        try {
            for (; wanted > 0; wanted--) {
                executor.execute(this::work);
            }
        } finally {
            retire(wanted);
        }
    }

    private void work() {
        boolean ranOut = false;
        try {
            for (Runnable run = next(); run != null; run = next()) {
                run.run();
            }
            ranOut = true;
        } finally {
            retire(ranOut ? 0 : 1);
        }
    }

    /** A thread that finds nothing retires under the same lock, or a task submitted just then would have none. */
    private synchronized @Nullable Runnable next() {
        Runnable run = waiting.poll();
        if (run == null) {
            threads--;
        }
        return run;
    }

    private synchronized void retire(int count) {
        threads -= count;
    }
}
