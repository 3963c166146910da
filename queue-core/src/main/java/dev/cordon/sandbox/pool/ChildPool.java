package dev.cordon.sandbox.pool;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.cordon.sandbox.call.CallOutcome;
import dev.cordon.sandbox.process.ChildEndedException;
import dev.cordon.sandbox.process.ChildJvm;
import dev.cordon.sandbox.process.Message;
import dev.cordon.util.DaemonThreads;
import dev.cordon.util.Printable;
import dev.cordon.util.UntimedWaits;
import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each call a child to itself. A caller starts one only while it has a permit and none is idle, or to replace its own, so there
 * are never more children than permits.
 */
public final class ChildPool implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ChildPool.class);
    private static final int OUTPUT_SHOWN = 2000;

    /** What a caller does with its child. */
    @FunctionalInterface
    public interface Call {
        CallOutcome in(ChildJvm child) throws ChildEndedException, InterruptedException;
    }

    private final List<String> command;
    private final Message setUp;
    private final long idleNanos;
    private final Semaphore permits;
    private final Set<PooledChild> all = ConcurrentHashMap.newKeySet();

    /** The last to be used comes first, so that children which are not needed stay idle and are let go. */
    private final Deque<PooledChild> idle = new ConcurrentLinkedDeque<>();

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(work -> DaemonThreads.create("cordon-sandbox-idle", work));
    private volatile boolean closed;

    @SuppressWarnings("FutureReturnValueIgnored")
    public ChildPool(List<String> command, Message setUp, int processes, Duration idleTimeout) {
        this.command = command;
        this.setUp = setUp;
        this.idleNanos = idleTimeout.toNanos();
        this.permits = new Semaphore(processes, true);
        timer.scheduleWithFixedDelay(this::discardIdle, idleNanos, idleNanos / 4, NANOSECONDS);
    }

    /**
     * Throws {@link ChildEndedException} only if the call killed a child that had run no other.
     *
     * @param prepare is called once a child is free, so that waiting callers keep no encoded arguments
     */
    public CallOutcome run(Supplier<Call> prepare) throws ChildEndedException, NoChildException, InterruptedException {
        UntimedWaits.Wait wait = UntimedWaits.begin();
        try {
            permits.acquire();
        } finally {
            wait.end();
        }
        try {
            Call call = prepare.get();
            PooledChild child = take();
            boolean fresh = !child.used;
            try {
                return runIn(child, call, fresh);
            } catch (ChildEndedException e) {
                if (fresh) {
                    throw e;
                }
                log.info(
                        "A child JVM {} after earlier calls had used it. The call is repeated in a new one.",
                        e.getMessage());
                return runIn(launch(), call, true);
            }
        } finally {
            permits.release();
        }
    }

    private PooledChild take() throws NoChildException {
        for (PooledChild child = idle.poll(); child != null; child = idle.poll()) {
            if (child.jvm.isAlive()) {
                return child;
            }
            discard(child);
        }
        return launch();
    }

    /** A child that ends is replaced, unless it died and this is not the last try, which starts its own. */
    private CallOutcome runIn(PooledChild child, Call call, boolean last)
            throws ChildEndedException, NoChildException, InterruptedException {
        awaitReady(child);
        boolean replace = true;
        try {
            child.used = true;
            CallOutcome outcome = call.in(child.jvm);
            child.record(outcome);
            return outcome;
        } catch (ChildEndedException e) {
            requireOpen();
            replace = last;
            throw e;
        } finally {
            if (child.jvm.isAlive()) {
                putBack(child);
            } else {
                discard(child);
                if (replace) {
                    launchIdle();
                }
            }
        }
    }

    private void awaitReady(PooledChild child) throws NoChildException, InterruptedException {
        UntimedWaits.Wait wait = UntimedWaits.begin();
        try {
            child.jvm.awaitReady();
        } catch (InterruptedException e) {
            // The next call can use it.
            putBack(child);
            throw e;
        } catch (ChildEndedException e) {
            discard(child);
            requireOpen();
            throw new NoChildException(
                    "The sandbox cannot start a child JVM: it %s. Check the heap, the JVM options and the codec. It printed: %s"
                            .formatted(
                                    e.getMessage(),
                                    Printable.line(e.output().strip().replaceAll("\\s+", " "), OUTPUT_SHOWN)),
                    null);
        } finally {
            wait.end();
        }
    }

    private void putBack(PooledChild child) {
        child.idleSinceNanos = System.nanoTime();
        if (child.used) {
            idle.addFirst(child);
        } else {
            idle.addLast(child);
        }
    }

    private void launchIdle() {
        try {
            putBack(launch());
        } catch (NoChildException e) {
            // The next call tries again, and reports the cause.
        }
    }

    private PooledChild launch() throws NoChildException {
        requireOpen();
        try {
            PooledChild child = new PooledChild(ChildJvm.launch(command, setUp));
            all.add(child);
            if (closed) {
                discard(child);
            }
            return child;
        } catch (IOException e) {
            throw new NoChildException(
                    "The sandbox cannot start a child JVM: %s. It needs to run java, and to write in java.io.tmpdir."
                            .formatted(e),
                    e);
        }
    }

    private void requireOpen() throws NoChildException {
        if (closed) {
            throw new NoChildException("The sandbox is closed. Close it after the workers that use it.", null);
        }
    }

    /** It takes a permit, so that no caller starts a child before this one has ended. */
    private void discardIdle() {
        for (PooledChild child : List.copyOf(idle)) {
            if (System.nanoTime() - child.idleSinceNanos >= idleNanos && permits.tryAcquire()) {
                try {
                    if (idle.remove(child)) {
                        discard(child);
                    }
                } finally {
                    permits.release();
                }
            }
        }
    }

    private void discard(PooledChild child) {
        child.jvm.close();
        all.remove(child);
    }

    /** Calls that are running then fail, and pass their permits to those that wait, which fail too. */
    @Override
    public void close() {
        closed = true;
        timer.shutdown();
        all.forEach(this::discard);
    }
}
