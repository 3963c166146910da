package dev.cordon.worker;

import dev.cordon.PayloadCodec;
import dev.cordon.WorkerBuilder;
import dev.cordon.spi.TaskStore;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Starts the workers of one queue, and closes those that still run when the queue closes. */
public final class Workers implements AutoCloseable {
    private final TaskStore store;
    private final PayloadCodec codec;
    private final Set<ThreadedWorker> running = ConcurrentHashMap.newKeySet();
    private boolean closed;

    public Workers(TaskStore store, PayloadCodec codec) {
        this.store = store;
        this.codec = codec;
    }

    public WorkerBuilder builder() {
        return new SettingsBuilder(this);
    }

    synchronized ThreadedWorker start(WorkerSettings settings, boolean untilIdle) {
        if (closed) {
            throw new IllegalStateException("The queue is closed.");
        }
        WorkerContext context = new WorkerContext(
                settings, store.openSession(settings.lease()), WorkerProcess.CURRENT, Ticker.SYSTEM, new Random());
        ThreadedWorker worker = new ThreadedWorker(context, codec, untilIdle);
        worker.start();
        running.add(worker);
        worker.whenEnded(() -> running.remove(worker));
        return worker;
    }

    /** The workers drain side by side. */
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
