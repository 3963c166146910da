package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.spi.TaskStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs workers on real threads. */
public final class ThreadDriver implements WorkerDriver {
    private final TaskStore store;
    private final Set<ThreadedWorker> running = ConcurrentHashMap.newKeySet();
    private boolean closed;

    public ThreadDriver(TaskStore store) {
        this.store = store;
    }

    @Override
    public Worker start(WorkerDefinition worker) {
        return start(worker, false);
    }

    @Override
    public WorkReport runUntilIdle(WorkerDefinition worker) throws InterruptedException {
        try (ThreadedWorker started = start(worker, true)) {
            while (!started.awaitEnd(worker.settings().heartbeat())) {
                worker.whileWaiting().run();
            }
            return started.report();
        }
    }

    private synchronized ThreadedWorker start(WorkerDefinition definition, boolean untilIdle) {
        if (closed) {
            throw new IllegalStateException("The queue is closed.");
        }
        ThreadedWorker worker = new ThreadedWorker(
                definition, store.openSession(definition.settings().lease()), untilIdle);
        worker.start();
        running.add(worker);
        worker.whenEnded(() -> running.remove(worker));
        return worker;
    }

    /** Drains all the workers at the same time. */
    @Override
    public void close() {
        List<ThreadedWorker> workers;
        synchronized (this) {
            closed = true;
            workers = List.copyOf(running);
        }
        workers.forEach(ThreadedWorker::beginClosing);
        workers.forEach(ThreadedWorker::close);
    }
}
