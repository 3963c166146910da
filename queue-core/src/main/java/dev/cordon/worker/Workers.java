package dev.cordon.worker;

import dev.cordon.WorkerBuilder;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.TaskStore;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Starts the workers of one queue, and closes those that still run when the queue closes. */
public final class Workers implements AutoCloseable {
    private final TaskStore store;
    private final Encoder encoder;
    private final Set<ThreadedWorker> running = ConcurrentHashMap.newKeySet();
    private boolean closed;

    public Workers(TaskStore store, Encoder encoder) {
        this.store = store;
        this.encoder = encoder;
    }

    public WorkerBuilder builder() {
        return new SettingsBuilder(this);
    }

    synchronized ThreadedWorker start(WorkerSettings settings, boolean untilIdle) {
        if (closed) {
            throw new IllegalStateException("The queue is closed.");
        }
        WorkerContext context = new WorkerContext(
                settings,
                store.openSession(settings.lease()),
                encoder,
                WorkerProcess.CURRENT,
                Ticker.SYSTEM,
                new Random());
        ThreadedWorker worker = new ThreadedWorker(context, untilIdle);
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
