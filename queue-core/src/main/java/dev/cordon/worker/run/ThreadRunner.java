package dev.cordon.worker.run;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs tasks on a limited number of threads. Each thread takes the next waiting task when it finishes one. */
public final class ThreadRunner implements Runner {
    private final Executor executor;
    private final int concurrency;
    private final Queue<PendingRun> waiting = new ArrayDeque<>();
    private int threads;

    public ThreadRunner(Executor executor, int concurrency) {
        this.executor = executor;
        this.concurrency = concurrency;
    }

    @Override
    public void submit(List<PendingRun> runs) {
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
            releaseThreads(wanted);
        }
    }

    private void work() {
        boolean queueEmptied = false;
        try {
            for (PendingRun pending = next(); pending != null; pending = next()) {
                if (pending.run().begin(Thread.currentThread())) {
                    pending.run().finish(pending.work());
                }
            }
            queueEmptied = true;
        } finally {
            releaseThreads(queueEmptied ? 0 : 1);
        }
    }

    /**
     * If nothing waits, uncounts the thread under the same lock. Otherwise a task submitted at that moment would get no
     * thread.
     */
    private synchronized @Nullable PendingRun next() {
        PendingRun pending = waiting.poll();
        if (pending == null) {
            threads--;
        }
        return pending;
    }

    private synchronized void releaseThreads(int count) {
        threads -= count;
    }
}
