package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.spi.WorkerSession;
import dev.cordon.util.Durations;
import dev.cordon.worker.loop.Loop;
import dev.cordon.worker.process.ProcessEpoch;
import dev.cordon.worker.process.WorkerProcess;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.ExitCalls;
import dev.cordon.worker.run.HandlerThreads;
import dev.cordon.worker.run.ThreadRunner;
import dev.cordon.worker.state.Shutdown;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Drives an {@link Engine} with real threads: one for each of its loops, and one for each running task. */
final class ThreadedWorker implements Worker {
    /** A thread that listens on a socket cannot be woken, so it stops this often to check its signals. */
    private static final Duration LONGEST_LISTEN = Duration.ofMillis(50);

    private static final Duration THREAD_EXIT_TIMEOUT = Duration.ofMillis(500);
    private static final long PAUSE_AFTER_ERROR_NANOS = Duration.ofMillis(50).toNanos();

    private final boolean shutdownHook;
    private final ExecutorService handlers;
    private final Engine engine;
    private final Shutdown shutdown;
    private final Thread work;
    private final Thread heartbeat;
    private final Thread watch;
    private final Thread hook = new Thread(this::close, "cordon-shutdown");
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    ThreadedWorker(WorkerDefinition definition, WorkerSession session, boolean untilIdle) {
        this.shutdownHook = definition.settings().shutdownHook();
        this.handlers = HandlerThreads.create(definition.settings().virtualThreads());
        this.engine = new Engine(
                definition,
                session,
                WorkerProcess.CURRENT,
                (slots, events) -> new ThreadRunner(handlers, slots, WorkerProcess.CURRENT.platform(), events),
                untilIdle);
        this.shutdown = engine.shutdown();
        this.work = thread("cordon-work", engine.workLoop(), ThreadedWorker::park, () -> {});
        this.heartbeat = thread("cordon-heartbeat", engine.heartbeatLoop(), this::listen, () -> {});
        this.watch = thread("cordon-watch", engine.watchLoop(), ThreadedWorker::park, this::tearDown);
    }

    void start() {
        try {
            engine.open();
        } catch (RuntimeException | Error e) {
            tearDown();
            throw e;
        }
        work.start();
        heartbeat.start();
        watch.start();
        if (shutdownHook) {
            try {
                Runtime.getRuntime().addShutdownHook(hook);
            } catch (IllegalStateException exiting) {
                close();
            }
        }
    }

    void whenEnded(Runnable action) {
        var unused = ended.thenRun(action);
    }

    WorkReport report() {
        return engine.report();
    }

    /** Returns whether it has ended within the time. */
    boolean awaitEnd(Duration time) throws InterruptedException {
        try {
            ended.get(time.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException stillRunning) {
            return false;
        } catch (ExecutionException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    void beginClosing() {
        if (!shutdown.hasBegun()) {
            shutdown.begin(ExitCalls.blameCallers(engine.runs()));
        }
    }

    @Override
    public Optional<String> restartReason() {
        return engine.restartReason();
    }

    @Override
    public void close() {
        beginClosing();
        if (engine.runs().stream().noneMatch(Execution::isOnCurrentThread)) {
            ended.join();
        }
    }

    private Thread thread(String name, Loop loop, Consumer<Duration> pause, Runnable atEnd) {
        Thread thread = new Thread(
                () -> {
                    drive(loop, pause);
                    atEnd.run();
                },
                name);
        thread.setDaemon(false);
        loop.onWake(() -> LockSupport.unpark(thread));
        return thread;
    }

    private void drive(Loop loop, Consumer<Duration> pause) {
        while (!shutdown.isOver()) {
            ProcessEpoch epoch = WorkerProcess.CURRENT.epoch();
            try {
                Duration wait = loop.runDueSteps();
                if (!wait.isZero() && !shutdown.isOver()) {
                    pause.accept(wait);
                }
            } catch (Throwable e) {
                // The loop catches what its steps throw. This was thrown between steps, or while it logged.
                if (e instanceof OutOfMemoryError) {
                    loop.reportOutOfMemory(epoch, e);
                }
                LockSupport.parkNanos(PAUSE_AFTER_ERROR_NANOS);
            }
        }
    }

    private static void park(Duration wait) {
        Thread.interrupted(); // Clear the interrupt flag, or every park would return at once.
        LockSupport.parkNanos(wait.toNanos());
    }

    private void listen(Duration wait) {
        Duration timeout = Durations.shorter(wait, LONGEST_LISTEN);
        if (!engine.listen(timeout)) {
            park(timeout);
        }
    }

    private void tearDown() {
        try {
            LockSupport.unpark(work);
            stop(work);
            stop(heartbeat);
            engine.close();
            handlers.shutdown();
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The JVM is running its hooks already.
        } finally {
            ended.complete(null);
        }
    }

    /**
     * The interrupt stops a thread that waits for a connection. One that is inside a call stops when its connection is
     * closed.
     */
    private static void stop(Thread thread) {
        try {
            thread.join(THREAD_EXIT_TIMEOUT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }
}
