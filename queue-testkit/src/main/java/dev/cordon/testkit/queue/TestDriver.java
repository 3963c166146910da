package dev.cordon.testkit.queue;

import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.testkit.clock.SimulatedProcess;
import dev.cordon.testkit.clock.SimulatedSystem;
import dev.cordon.testkit.clock.SteppedWorker;
import dev.cordon.testkit.clock.StoreInterceptor;
import dev.cordon.worker.WorkerDefinition;
import dev.cordon.worker.WorkerDriver;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Runs each of a {@code TestQueue}'s workers in a simulated process of its own, and restarts it when it dies. */
public final class TestDriver implements WorkerDriver {
    private static final Duration RESTART = Duration.ofSeconds(1);
    private static final Duration FOR_EVER = Duration.ofDays(3650);

    private final SimulatedSystem system;
    private final ScriptedRunSimulator runs;
    private final List<Supervised> workers = new CopyOnWriteArrayList<>();
    private boolean running;
    private boolean closed;

    /** @param isCrash recognises the error with which a handler kills its process */
    public TestDriver(SimulatedSystem system, RunScripts scripts, Predicate<Throwable> isCrash) {
        this.system = system;
        this.runs = new ScriptedRunSimulator(scripts, isCrash, this::restartDeadWorkers);
    }

    @Override
    public Worker start(WorkerDefinition definition) {
        return supervise(definition, false);
    }

    @Override
    public WorkReport runUntilIdle(WorkerDefinition definition) {
        Supervised worker = supervise(definition, true);
        Duration heartbeat = definition.settings().heartbeat();
        run(() -> {
            Duration end = system.elapsed().plus(FOR_EVER);
            while (!worker.hasEnded()) {
                // The limit is not the heartbeat, since that would keep the clock from jumping over long waits.
                Duration next = system.elapsed().plus(heartbeat);
                runUntil(() -> worker.hasEnded() || system.elapsed().compareTo(next) >= 0, end);
                runWhileWaiting(worker);
            }
        });
        workers.remove(worker);
        return worker.current.report();
    }

    @Override
    public void close() {
        closed = true;
        runs.stopCallingHandlers();
        close(List.copyOf(workers));
    }

    public void advance(Duration time) {
        requireOpen();
        run(() -> {
            system.runFor(time);
            // A task that falls due in the last second would wait for the next poll.
            system.runUntilNothingChanges();
        });
    }

    /** Moves the clock until the condition is true, but by no more than the limit, and returns whether it is true. */
    public boolean advanceUntil(BooleanSupplier condition, Duration limit) {
        requireOpen();
        AtomicBoolean met = new AtomicBoolean();
        run(() -> {
            system.runUntilNothingChanges();
            met.set(system.runUntil(condition, limit));
            if (!met.get()) {
                system.runUntilNothingChanges();
                met.set(condition.getAsBoolean());
            }
        });
        return met.get();
    }

    public void killAll() {
        workers.forEach(worker -> worker.process.kill());
        restartDeadWorkers();
    }

    private Supervised supervise(WorkerDefinition definition, boolean untilIdle) {
        requireOpen();
        Supervised worker = new Supervised(definition, untilIdle);
        workers.add(worker);
        return worker;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The queue is closed.");
        }
    }

    private void restartDeadWorkers() {
        workers.forEach(Supervised::restartIfDead);
    }

    private void close(List<Supervised> closing) {
        closing.forEach(Supervised::beginClosing);
        if (!running) {
            awaitEnd(closing);
        }
    }

    private void awaitEnd(List<Supervised> ending) {
        run(() -> runUntil(
                () -> ending.stream().allMatch(Supervised::hasEnded),
                system.elapsed().plus(FOR_EVER)));
        workers.removeAll(ending);
    }

    private void runUntil(BooleanSupplier condition, Duration end) {
        if (!system.runUntil(condition, end.minus(system.elapsed()))) {
            throw new AssertionError("The worker still has work after ten simulated years.");
        }
    }

    /** As on real threads, an action that throws closes the worker. */
    private void runWhileWaiting(Supervised worker) {
        try {
            if (!worker.hasEnded()) {
                worker.definition.whileWaiting().run();
            }
        } catch (RuntimeException | Error e) {
            worker.beginClosing();
            runUntil(worker::hasEnded, system.elapsed().plus(FOR_EVER));
            throw e;
        }
    }

    private void run(Runnable time) {
        if (running) {
            throw new IllegalStateException("A handler cannot move the clock. Use runsOf(kind).take(duration).");
        }
        running = true;
        try {
            runs.allowRuns(system.store().queries().count(TaskFilter.ALL));
            system.poll();
            time.run();
        } finally {
            running = false;
        }
    }

    private final class Supervised implements Worker {
        private final WorkerDefinition definition;
        private final boolean untilIdle;
        private SimulatedProcess process;
        private SteppedWorker current;
        private boolean restarting;
        private boolean closing;

        Supervised(WorkerDefinition definition, boolean untilIdle) {
            this.definition = definition;
            this.untilIdle = untilIdle;
            start();
        }

        @Override
        public void close() {
            TestDriver.this.close(List.of(this));
        }

        @Override
        public Optional<String> restartReason() {
            return process.isDead() ? Optional.empty() : current.restartReason();
        }

        private void start() {
            process = system.spawn(runs, 1);
            current = process.start(definition, untilIdle, StoreInterceptor.NONE);
        }

        void restartIfDead() {
            if (process.isDead() && !restarting) {
                restarting = true;
                system.after(RESTART, () -> {
                    restarting = false;
                    if (!hasEnded()) {
                        start();
                    }
                });
            }
        }

        void beginClosing() {
            closing = true;
            current.beginClosing();
        }

        boolean hasEnded() {
            return current.isClosed() || (closing && process.isDead());
        }
    }
}
