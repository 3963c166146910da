package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.spi.WorkerSession;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.WorkerProcess;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** An {@link Engine} that is turned by hand, on one thread: the same steps as in production, with no real time. */
public final class SteppedWorker {
    private final WorkerContext context;
    private final Engine engine;
    private final List<Crank> cranks;
    private final List<Starter> starters = new ArrayList<>();
    private final Consumer<SteppedRun> onStart;
    private boolean closed;

    /** Joins. Each run is passed to the consumer as it starts, during a {@link #runDueSteps}. */
    public SteppedWorker(
            WorkerDefinition definition,
            Function<Duration, WorkerSession> sessions,
            WorkerProcess process,
            boolean untilIdle,
            Consumer<SteppedRun> onStart) {
        this.context = definition.connect(sessions, process);
        this.onStart = onStart;
        this.engine = new Engine(context, Starter::new, untilIdle);
        this.cranks = Stream.of(engine.heartbeatLoop(), engine.workLoop(), engine.watchLoop())
                .map(Crank::new)
                .toList();
        engine.open();
    }

    /**
     * Turns each loop that is due, and starts the runs that have a slot. It may be called again from within a call to
     * the store, and then leaves out the loop that waits for that call.
     */
    public void runDueSteps() {
        for (Crank crank : cranks) {
            crank.turnIfDue();
        }
        for (Starter starter : starters) {
            starter.startRuns();
        }
        if (context.shutdown().isOver() && !closed) {
            closed = true;
            engine.close();
        }
    }

    /** The time until a turn has something to do. */
    public long dueInNanos() {
        long wait = Long.MAX_VALUE;
        for (Crank crank : cranks) {
            wait = Math.min(wait, crank.dueIn());
        }
        for (Starter starter : starters) {
            wait = starter.canStart() ? 0 : wait;
        }
        return wait;
    }

    /** Takes any hint of new work that the store has. */
    public void listen() {
        engine.listen(Duration.ZERO);
    }

    /** Makes every step that polls due now. */
    public void poll() {
        engine.poll();
    }

    /**
     * Whether, after a poll that changed nothing, it would do nothing but poll until the store changes, a run ends, or
     * a deadline passes that it {@linkplain MonotonicClock#hasPassed asked about}.
     */
    public boolean isOnlyPolling() {
        return cranks.stream().allMatch(crank -> !crank.turning && !crank.loop.isFailing())
                && context.breakers().tripped().stream().allMatch(context.breakers()::admits);
    }

    /** After the clock has leapt over a calm time: sends the heartbeat that would have been the last of it. */
    public void afterClockJump() {
        engine.catchUp();
    }

    public void beginClosing() {
        context.shutdown().begin(Outcome.DRAINED);
    }

    public boolean isClosed() {
        return closed;
    }

    public WorkReport report() {
        return engine.report();
    }

    /** Stands in for a loop's thread. */
    private final class Crank {
        private final Loop loop;
        private long dueAt = context.ticker().nanos();
        private boolean signalled;
        private boolean turning;

        Crank(Loop loop) {
            this.loop = loop;
            loop.onSignal(() -> signalled = true);
        }

        long dueIn() {
            if (turning || context.shutdown().isOver()) {
                return Long.MAX_VALUE;
            }
            return signalled ? 0 : Math.max(0, dueAt - context.ticker().nanos());
        }

        void turnIfDue() {
            if (dueIn() == 0) {
                turning = true;
                dueAt = context.ticker().after(loop.turn());
                signalled = false;
                turning = false;
                // A real worker would log it and go on, which in a test would hide it.
                loop.bug().ifPresent(bug -> {
                    throw new IllegalStateException("A step of the worker has failed.", bug);
                });
            }
        }
    }

    /** Stands in for a queue's handler threads. */
    private final class Starter implements Runner {
        private final Queue<Job> waiting = new ArrayDeque<>();
        private int free;

        Starter(int concurrency) {
            this.free = concurrency;
            starters.add(this);
        }

        @Override
        public void submit(List<Job> jobs) {
            waiting.addAll(jobs);
        }

        boolean canStart() {
            return free > 0 && !waiting.isEmpty();
        }

        void startRuns() {
            while (canStart()) {
                Job job = waiting.remove();
                if (job.run().begin(null)) {
                    free--;
                    onStart.accept(new SteppedRun(job, () -> free++));
                }
            }
        }
    }
}
