package dev.cordon.testkit;

import dev.cordon.WorkReport;
import dev.cordon.Worker;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.testkit.stage.Stage;
import dev.cordon.testkit.stage.StageProcess;
import dev.cordon.testkit.stage.Wire;
import dev.cordon.worker.SteppedWorker;
import dev.cordon.worker.WorkerDefinition;
import dev.cordon.worker.WorkerDriver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs a {@link TestQueue}'s workers, each in a process of its own under a supervisor. */
final class TestDriver implements WorkerDriver {
    private static final Duration RESTART = Duration.ofSeconds(1);
    private static final Duration FOR_EVER = Duration.ofDays(3650);

    private final Stage stage;
    private final Handlers handlers;
    private final List<Supervised> workers = new CopyOnWriteArrayList<>();
    private boolean running;
    private boolean closed;

    TestDriver(Stage stage, Scripts scripts) {
        this.stage = stage;
        this.handlers = new Handlers(scripts, this::restartTheDead);
    }

    @Override
    public Worker start(WorkerDefinition definition) {
        return supervise(definition, false);
    }

    @Override
    public WorkReport runUntilIdle(WorkerDefinition definition) {
        Supervised worker = supervise(definition, true);
        awaitEnd(List.of(worker));
        return worker.current.report();
    }

    @Override
    public void close() {
        closed = true;
        handlers.callNoMore();
        close(List.copyOf(workers));
    }

    void advance(Duration time) {
        requireOpen();
        run(() -> {
            stage.runFor(time);
            // A task that falls due in the last second would wait for the next poll.
            stage.poll();
            stage.runFor(Duration.ZERO);
        });
    }

    void killAll() {
        workers.forEach(worker -> worker.process.kill());
        restartTheDead();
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

    private void restartTheDead() {
        workers.forEach(Supervised::restartIfDead);
    }

    private void close(List<Supervised> closing) {
        closing.forEach(Supervised::beginClosing);
        if (!running) {
            awaitEnd(closing);
        }
    }

    private void awaitEnd(List<Supervised> ending) {
        run(() -> {
            if (!stage.runUntil(() -> ending.stream().allMatch(Supervised::hasEnded), FOR_EVER)) {
                throw new AssertionError("The worker still has work after ten simulated years.");
            }
        });
        workers.removeAll(ending);
    }

    private void run(Runnable time) {
        if (running) {
            throw new IllegalStateException("A handler cannot move the clock. Use runsOf(kind).take(duration).");
        }
        running = true;
        try {
            handlers.allowRuns(stage.store().queries().count(TaskFilter.ALL));
            stage.poll();
            time.run();
        } finally {
            running = false;
        }
    }

    private final class Supervised implements Worker {
        private final WorkerDefinition definition;
        private final boolean untilIdle;
        private StageProcess process;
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

        private void start() {
            process = stage.spawn(handlers, 1);
            current = process.start(definition, untilIdle, Wire.DIRECT);
        }

        void restartIfDead() {
            if (process.isDead() && !restarting) {
                restarting = true;
                stage.after(RESTART, () -> {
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
