package dev.cordon.postgres.connection;

import dev.cordon.StoreException;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.util.DaemonThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lets small writes from many threads share a statement and a commit. A call returns only when its write has committed.
 *
 * <p>While there are few callers, each writes by itself. Further callers wait, and a background thread writes for all that
 * are waiting. It is not one of the callers, because an interrupt of that caller would fail the others' writes.
 *
 * <p>A caller also writes by itself if the shared statement left its item out, or if the server refused that statement.
 * So a wait for a lock, or an error, reaches only the caller whose item caused it.
 */
public final class GroupCommit<T, R> {
    private static final int MAX_DIRECT_WRITERS = 2;
    private static final int MAX_ITEMS = 128;
    private static final int MAX_ITEM_BYTES = 16 * 1024;

    /**
     * A group waits this long, for each background thread that is writing, before it starts another. So one thread serves a
     * database that is near, several serve one that is far, and a connection that hangs delays only its own group.
     */
    private static final long WAIT_PER_WRITER_NANOS = TimeUnit.MICROSECONDS.toNanos(750);

    private final boolean enabled;
    private final ToIntFunction<T> bytes;
    private final Function<List<T>, List<Optional<R>>> writeTogether;

    /** Its threads end when they are idle, so it needs no closing. */
    private final Executor threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            100,
            TimeUnit.MILLISECONDS,
            new SynchronousQueue<>(),
            work -> DaemonThreads.create("cordon-commit", work));

    /** The group that callers join. No thread has begun to write it. */
    private @Nullable Group waiting;

    private int directWriters;
    private int groupWriters;

    /**
     * @param pooled the connections that are written on. Nothing is shared if they may depend on the calling thread.
     * @param writeTogether writes items in one transaction, and waits for no other. It returns a result for each, which is
     *     empty if it left the item out.
     */
    public GroupCommit(
            PooledExecutor pooled, ToIntFunction<T> bytes, Function<List<T>, List<Optional<R>>> writeTogether) {
        this.enabled = pooled.isSameForAllThreads();
        this.bytes = bytes;
        this.writeTogether = writeTogether;
    }

    /**
     * Writes an item, and returns once it has committed.
     *
     * @param writeAlone writes the same item by itself. It runs on the calling thread, and may wait for locks.
     */
    public R write(T item, Supplier<R> writeAlone) {
        if (!enabled || bytes.applyAsInt(item) > MAX_ITEM_BYTES) {
            return writeAlone.get();
        }
        // A pool may refuse an interrupted thread. Whether the write is shared must make no difference to that.
        boolean interrupted = Thread.interrupted();
        try {
            Member member = joinUnlessIdle(item);
            return member == null ? writeDirectly(writeAlone) : member.await().orElseGet(writeAlone);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns null if the caller is to write directly. */
    private synchronized @Nullable Member joinUnlessIdle(T item) {
        if (groupWriters == 0 && directWriters < MAX_DIRECT_WRITERS) {
            directWriters++;
            return null;
        }
        Group group = waiting == null ? new Group() : waiting;
        Member member = new Member(group, group.items.size(), groupWriters * WAIT_PER_WRITER_NANOS);
        group.items.add(item);
        waiting = group;
        if (groupWriters == 0 || group.items.size() == MAX_ITEMS) {
            startWriterIfWaiting(group);
        }
        notifyAll();
        return member;
    }

    private R writeDirectly(Supplier<R> writeAlone) {
        try {
            return writeAlone.get();
        } finally {
            synchronized (this) {
                directWriters--;
            }
        }
    }

    private synchronized void startWriterIfWaiting(Group group) {
        if (waiting != group) {
            return;
        }
        waiting = null;
        try {
            threads.execute(() -> writeFrom(group));
            groupWriters++;
        } catch (OutOfMemoryError noThread) {
            group.done.countDown(); // With no results, each caller writes by itself.
        }
    }

    private void writeFrom(Group first) {
        for (Group group = first; group != null; group = takeWaitingOrStop(group)) {
            group.write();
        }
    }

    /**
     * The callers of a group are likely to write again at once. So the last writer waits a moment for them, or the first
     * of them would each take a commit of their own.
     */
    @SuppressWarnings("WaitNotInLoop") // Waking early only ends the writer early.
    private synchronized @Nullable Group takeWaitingOrStop(Group written) {
        if (waiting == null && groupWriters == 1 && written.items.size() > 1) {
            try {
                wait(1);
            } catch (InterruptedException e) {
                // It goes on, since callers may rely on it. An interrupt would make the pool refuse it.
            }
        }
        Group group = waiting;
        waiting = null;
        if (group == null) {
            groupWriters--;
        }
        return group;
    }

    /** The items of one statement. */
    private final class Group {
        private final List<T> items = new ArrayList<>();
        private final CountDownLatch done = new CountDownLatch(1);
        private @Nullable List<Optional<R>> results;
        private @Nullable Throwable failure;

        void write() {
            try {
                results = writeTogether.apply(items);
            } catch (RuntimeException | Error e) {
                failure = e;
            }
            done.countDown();
        }
    }

    /** One caller's place in a group. */
    private final class Member {
        private final Group group;
        private final int index;
        private final long waitNanos;

        Member(Group group, int index, long waitNanos) {
            this.group = group;
            this.index = index;
            this.waitNanos = waitNanos;
        }

        /** Returns nothing if the item was certainly not written. */
        Optional<R> await() {
            awaitUninterruptibly();
            if (group.failure instanceof Error error) {
                // A run that throws an OutOfMemoryError is suspected of causing it, so only one caller gets it.
                if (index == 0) {
                    throw error;
                }
                throw new StoreException("The thread that wrote for this call failed with "
                        + error.getClass().getName() + ".");
            }
            if (group.failure instanceof RuntimeException e && !SqlErrors.isRefusal(e)) {
                throw new StoreException(
                        String.valueOf(e.getMessage()), e instanceof StoreException ? e.getCause() : e);
            }
            return group.results == null ? Optional.empty() : group.results.get(index);
        }

        /** The first member also limits how long the group waits for a writer. */
        private void awaitUninterruptibly() {
            boolean interrupted = false;
            while (group.done.getCount() > 0) {
                try {
                    if (index == 0 && !group.done.await(waitNanos, TimeUnit.NANOSECONDS)) {
                        startWriterIfWaiting(group);
                    }
                    group.done.await();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
