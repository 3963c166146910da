package dev.cordon.worker;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs tasks on at most so many threads. A thread goes from one task to the next by itself. */
final class ThreadRunner implements Runner {
    private final Executor executor;
    private final int concurrency;
    private final Queue<Job> waiting = new ArrayDeque<>();
    private int threads;

    ThreadRunner(Executor executor, int concurrency) {
        this.executor = executor;
        this.concurrency = concurrency;
    }

    @Override
    public void submit(List<Job> jobs) {
        int wanted;
        synchronized (this) {
            waiting.addAll(jobs);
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
            for (Job job = next(); job != null; job = next()) {
                if (job.run().begin(Thread.currentThread())) {
                    job.run().finish(job.work());
                }
            }
            ranOut = true;
        } finally {
            retire(ranOut ? 0 : 1);
        }
    }

    /** A thread that finds nothing retires under the same lock, or a task submitted just then would have none. */
    private synchronized @Nullable Job next() {
        Job job = waiting.poll();
        if (job == null) {
            threads--;
        }
        return job;
    }

    private synchronized void retire(int count) {
        threads -= count;
    }
}
