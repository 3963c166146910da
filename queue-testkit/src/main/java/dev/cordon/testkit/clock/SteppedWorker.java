package dev.cordon.testkit.clock;

import dev.cordon.WorkReport;
import dev.cordon.spi.WorkerSession;
import dev.cordon.worker.Engine;
import dev.cordon.worker.WorkerDefinition;
import dev.cordon.worker.loop.Loop;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.WorkerProcess;
import dev.cordon.worker.run.Runner;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Drives an {@link Engine} on the calling thread. It runs the same steps as in production, with no real time. */
public final class SteppedWorker {
    private final MonotonicClock clock;
    private final Engine engine;
    private final List<SteppedLoop> loops;
    private final List<SteppedRunner> runners = new ArrayList<>();
    private final Consumer<SteppedRun> onStart;
    private boolean closed;

    /** Joins the store. Each run is passed to {@code onStart} as it starts, during {@link #runDueSteps}. */
    public SteppedWorker(
            WorkerDefinition definition,
            Function<Duration, WorkerSession> sessions,
            WorkerProcess process,
            boolean untilIdle,
            Consumer<SteppedRun> onStart) {
        this.clock = process.platform();
        this.onStart = onStart;
        this.engine = new Engine(
                definition,
                sessions.apply(definition.settings().lease()),
                process,
                (slots, events) -> new SteppedRunner(slots),
                untilIdle);
        this.loops = Stream.of(engine.heartbeatLoop(), engine.workLoop(), engine.watchLoop())
                .map(SteppedLoop::new)
                .toList();
        engine.open();
    }

    /**
     * Runs each loop that is due, and starts the runs that have a slot. It may be called again from within a call to
     * the store, and then skips the loop that is waiting for that call.
     */
    public void runDueSteps() {
        for (SteppedLoop stepped : loops) {
            stepped.runIfDue();
        }
        for (SteppedRunner runner : runners) {
            runner.startRuns();
        }
        if (engine.shutdown().isOver() && !closed) {
            closed = true;
            engine.close();
        }
    }

    /** Returns the time until {@link #runDueSteps} has something to do. */
    public long dueInNanos() {
        long wait = Long.MAX_VALUE;
        for (SteppedLoop stepped : loops) {
            wait = Math.min(wait, stepped.dueIn());
        }
        for (SteppedRunner runner : runners) {
            wait = runner.canStart() ? 0 : wait;
        }
        return wait;
    }

    /** Receives any notification of new work that the store has. */
    public void listen() {
        engine.listen(Duration.ZERO);
    }

    /** Makes every step that polls due now. */
    public void poll() {
        engine.poll();
    }

    /**
     * Whether, after a poll that changed nothing, the worker would only poll until the store changes, a run ends, or a
     * deadline passes that it {@linkplain MonotonicClock#hasPassed asked about}.
     */
    public boolean isOnlyPolling() {
        return loops.stream().allMatch(stepped -> !stepped.running && !stepped.loop.isFailing())
                && engine.breakersAdmitAll();
    }

    /** Sends a heartbeat after the clock has jumped over a time in which the worker would only have polled. */
    public void afterClockJump() {
        engine.afterClockJump();
    }

    public void beginClosing() {
        engine.shutdown().begin();
    }

    public Optional<String> restartReason() {
        return engine.restartReason();
    }

    public boolean isClosed() {
        return closed;
    }

    public WorkReport report() {
        return engine.report();
    }

    /** Replaces a loop's thread. */
    private final class SteppedLoop {
        private final Loop loop;
        private long dueAt = clock.nanos();
        private boolean woken;
        private boolean running;

        SteppedLoop(Loop loop) {
            this.loop = loop;
            loop.onWake(() -> woken = true);
        }

        long dueIn() {
            if (running || engine.shutdown().isOver()) {
                return Long.MAX_VALUE;
            }
            return woken ? 0 : Math.max(0, dueAt - clock.nanos());
        }

        void runIfDue() {
            if (dueIn() == 0) {
                running = true;
                dueAt = clock.after(loop.runDueSteps());
                woken = false;
                running = false;
                // A real worker would log it and go on, which in a test would hide it.
                loop.unexpectedFailure().ifPresent(failure -> {
                    throw new IllegalStateException("A step of the worker has failed.", failure);
                });
            }
        }
    }

    /** Replaces a queue's handler threads. */
    private final class SteppedRunner implements Runner {
        private final Queue<PendingCall> waiting = new ArrayDeque<>();
        private int freeSlots;

        SteppedRunner(int concurrency) {
            this.freeSlots = concurrency;
            runners.add(this);
        }

        @Override
        public void submit(List<? extends PendingCall> calls) {
            waiting.addAll(calls);
        }

        @Override
        public void replaceThread() {
            freeSlots++;
        }

        boolean canStart() {
            return freeSlots > 0 && !waiting.isEmpty();
        }

        void startRuns() {
            while (canStart()) {
                PendingCall pending = waiting.remove();
                if (pending.begin(null)) {
                    freeSlots--;
                    onStart.accept(new SteppedRun(pending, () -> freeSlots += pending.wasGivenUp() ? 0 : 1));
                }
            }
        }
    }
}
