package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.util.Durations;
import dev.cordon.worker.process.ProcessEpoch;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Drives an {@link Engine} with real threads: one for each of its loops, and one for each running task. */
final class ThreadedWorker implements Worker {
    /** A thread that listens on a socket cannot be woken, so it comes up this often to look at its signal. */
    private static final Duration LISTEN_SLICE = Duration.ofMillis(50);

    private static final Duration THREAD_EXIT = Duration.ofMillis(500);
    private static final long AFTER_ERROR_NANOS = Duration.ofMillis(50).toNanos();

    private final WorkerContext context;
    private final ExecutorService handlers;
    private final Engine engine;
    private final Thread work;
    private final Thread heartbeat;
    private final Thread watch;
    private final Thread hook = new Thread(this::close, "cordon-shutdown");
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    ThreadedWorker(WorkerContext context, boolean untilIdle) {
        this.context = context;
        this.handlers = HandlerThreads.create(context.settings().virtualThreads());
        this.engine = new Engine(context, slots -> new ThreadRunner(handlers, slots), untilIdle);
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
        if (context.settings().shutdownHook()) {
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

    WorkReport awaitEnd() throws InterruptedException {
        try {
            ended.get();
            return engine.report();
        } catch (ExecutionException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    void beginClosing() {
        if (!context.shutdown().hasBegun()) {
            context.shutdown().begin(ExitCalls.examine(context.slots().all()));
        }
    }

    @Override
    public void close() {
        beginClosing();
        if (context.slots().all().stream().noneMatch(Execution::isOnCurrentThread)) {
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
        loop.onSignal(() -> LockSupport.unpark(thread));
        return thread;
    }

    private void drive(Loop loop, Consumer<Duration> pause) {
        while (!context.shutdown().isOver()) {
            ProcessEpoch epoch = context.process().epoch();
            try {
                Duration wait = loop.turn();
                if (!wait.isZero() && !context.shutdown().isOver()) {
                    pause.accept(wait);
                }
            } catch (Throwable e) {
                // The loop deals with what its steps throw. This is what struck between them, or while it logged.
                if (e instanceof OutOfMemoryError) {
                    context.ranOutOfMemory(epoch);
                }
                LockSupport.parkNanos(AFTER_ERROR_NANOS);
            }
        }
    }

    private static void park(Duration wait) {
        Thread.interrupted(); // A stray interrupt would turn every park into a spin.
        LockSupport.parkNanos(wait.toNanos());
    }

    private void listen(Duration wait) {
        Duration slice = Durations.shorter(wait, LISTEN_SLICE);
        if (!engine.listen(slice)) {
            park(slice);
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

    /** A thread that waits for a connection needs the interrupt; one inside a call needs its line closed. */
    private static void stop(Thread thread) {
        try {
            thread.join(THREAD_EXIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }
}
