package dev.cordon.postgres.enqueue;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.StoreException;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Lets single enqueues from many threads share a statement and a commit. A caller writes at once if fewer than two are
 * writing. Otherwise it waits, and the first waiting caller writes for all of them. Each call returns only when its
 * task has committed.
 *
 * <p>Only small tasks without unique keys or batches are grouped. They have been validated and wait for no lock, so
 * none can fail or delay the others.
 */
public final class GroupCommitEnqueuer implements Enqueuer {
    private static final int MAX_WRITERS = 2;
    private static final int MAX_TASKS = 1000;
    private static final int MAX_PAYLOAD_BYTES = 16 * 1024;

    private final Enqueuer store;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition written = lock.newCondition();
    private final Set<Call> waiting = new LinkedHashSet<>();
    private int writers;

    public GroupCommitEnqueuer(Enqueuer store) {
        this.store = store;
    }

    @Override
    public EnqueuedBatch enqueue(@Nullable NewBatch newBatch, List<NewTask> tasks) {
        if (newBatch != null || tasks.size() > 1) {
            return store.enqueue(newBatch, tasks);
        }
        NewTask task = tasks.get(0);
        if (task.uniqueKey() != null || task.batch() != null || task.payload().length > MAX_PAYLOAD_BYTES) {
            return store.enqueue(null, tasks);
        }
        Call call = new Call(task);
        List<Call> batch = new ArrayList<>(List.of(call));
        if (awaitTurn(call)) {
            write(batch);
        }
        if (call.result == null) {
            throw new StoreException(
                    call.failure == null
                            ? "The call that was writing this task failed."
                            : String.valueOf(call.failure.getMessage()),
                    call.failure);
        }
        return new EnqueuedBatch(true, List.of(call.result));
    }

    /** Returns true when the caller is to write, and false when another has written for it. */
    private boolean awaitTurn(Call call) {
        lock.lock();
        try {
            waiting.add(call);
            while (!call.done && (writers == MAX_WRITERS || !waiting.contains(call))) {
                written.awaitUninterruptibly();
            }
            if (!call.done) {
                writers++;
                waiting.remove(call);
            }
            return !call.done;
        } finally {
            lock.unlock();
        }
    }

    private void write(List<Call> batch) {
        boolean interrupted = Thread.interrupted(); // It was meant for this thread, and not for the others' tasks.
        try {
            takeWaiting(batch);
            List<Enqueued> results = store.enqueue(
                            null, batch.stream().map(call -> call.task).toList())
                    .tasks();
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).result = results.get(i);
            }
        } catch (StoreException e) {
            batch.forEach(call -> call.failure = e);
            throw e;
        } finally {
            finish(batch);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void takeWaiting(List<Call> batch) {
        lock.lock();
        try {
            for (var calls = waiting.iterator(); calls.hasNext() && batch.size() < MAX_TASKS; ) {
                batch.add(calls.next());
                calls.remove();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Allocates nothing, so that no caller is left waiting when the heap is full. */
    private void finish(List<Call> batch) {
        lock.lock();
        try {
            writers--;
            for (int i = 0; i < batch.size(); i++) {
                batch.get(i).done = true;
            }
            written.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private static final class Call {
        private final NewTask task;
        private @Nullable Enqueued result;
        private @Nullable StoreException failure;
        private boolean done;

        Call(NewTask task) {
            this.task = task;
        }
    }
}
