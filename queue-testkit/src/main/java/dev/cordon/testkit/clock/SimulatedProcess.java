package dev.cordon.testkit.clock;

import dev.cordon.StoreException;
import dev.cordon.spi.WorkerSession;
import dev.cordon.worker.WorkerDefinition;
import dev.cordon.worker.process.Platform;
import dev.cordon.worker.process.WorkerProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A process in a {@link SimulatedSystem}. It can be frozen and killed, and ends when its last worker has closed. */
public final class SimulatedProcess implements Platform {
    private static final long HEAP = 256L << 20;

    private final SimulatedSystem system;
    private final RunSimulator runSimulator;
    private final long pid;
    private final double clockRate;
    private final long clockOrigin;
    private final WorkerProcess shared;
    private final List<SteppedWorker> workers = new CopyOnWriteArrayList<>();
    private final List<WorkerSession> sessions = new ArrayList<>();
    private final Set<SteppedRun> uninterrupted = new LinkedHashSet<>();
    private final List<Runnable> whenThawed = new ArrayList<>();
    private boolean frozen;
    private boolean dead;
    private boolean leaked;

    SimulatedProcess(SimulatedSystem system, RunSimulator runSimulator, long pid, double clockRate) {
        this.system = system;
        this.runSimulator = runSimulator;
        this.pid = pid;
        this.clockRate = clockRate;
        this.clockOrigin = system.random().nextLong();
        this.shared = new WorkerProcess(this);
    }

    /** Starts a worker, each of whose calls to the store passes through the interceptor. */
    public SteppedWorker start(WorkerDefinition definition, boolean untilIdle, StoreInterceptor interceptor) {
        SteppedWorker worker =
                new SteppedWorker(definition, lease -> connect(lease, interceptor), shared, untilIdle, run -> {
                    if (!dead) {
                        uninterrupted.add(run);
                        runSimulator.started(this, run);
                    }
                });
        workers.add(worker);
        return worker;
    }

    /** Its workers that have not closed. */
    public List<SteppedWorker> workers() {
        return workers;
    }

    /** Runs an action in this process after a delay: later if it is frozen then, and never if it is dead. */
    public void after(Duration delay, Runnable action) {
        system.after(delay, () -> {
            if (frozen) {
                whenThawed.add(() -> after(Duration.ZERO, action));
            } else if (!dead) {
                action.run();
            }
        });
    }

    /** Ends it at once. Its locks are freed, and nothing that it still tries reaches the store. */
    public void kill() {
        killWithoutDisconnecting();
        sessions.forEach(WorkerSession::close);
    }

    /** Like {@link #kill}, but its connections stay open, as when a host is lost. */
    public void killWithoutDisconnecting() {
        dead = true;
        workers.clear();
    }

    public boolean isDead() {
        return dead;
    }

    public void freeze() {
        frozen = true;
    }

    public void thaw() {
        frozen = false;
        whenThawed.forEach(Runnable::run);
        whenThawed.clear();
    }

    @Override
    public long nanos() {
        return clockOrigin + system.nanos() + (long) (system.nanos() * (clockRate - 1));
    }

    @Override
    public boolean hasPassed(long deadline) {
        long left = deadline - nanos();
        if (left > 0) {
            system.limitJumpTo(systemTimeAfter(left));
        }
        return left <= 0;
    }

    @Override
    public RandomGenerator random() {
        return system.random();
    }

    @Override
    public String host() {
        return "simulated";
    }

    @Override
    public long pid() {
        return pid;
    }

    @Override
    public long heapUsed() {
        return 0;
    }

    @Override
    public long heapMax() {
        return HEAP;
    }

    @Override
    public long collections() {
        return 0;
    }

    @Override
    public Optional<String> exhaustedMemory(@Nullable OutOfMemoryError error) {
        return leaked ? Optional.of("The simulated memory is still exhausted") : Optional.empty();
    }

    /** Leaves its memory exhausted for good. */
    public void leak() {
        leaked = true;
    }

    public boolean hasLeaked() {
        return leaked;
    }

    /** Tells whether any worker had something to do. */
    boolean step() {
        boolean stepped = false;
        for (SteppedWorker worker : workers) {
            if (!frozen && !dead && worker.dueInNanos() == 0) {
                worker.runDueSteps();
                interruptRuns();
                system.observe();
                stepped = true;
            }
        }
        workers.removeIf(SteppedWorker::isClosed);
        return stepped;
    }

    long nextStep() {
        long wait = Long.MAX_VALUE;
        for (SteppedWorker worker : workers) {
            wait = Math.min(wait, worker.dueInNanos());
        }
        return frozen || wait == Long.MAX_VALUE ? Long.MAX_VALUE : systemTimeAfter(wait);
    }

    void listen() {
        if (!frozen) {
            workers.forEach(SteppedWorker::listen);
        }
    }

    void poll() {
        workers.forEach(SteppedWorker::poll);
    }

    void afterClockJump() {
        workers.forEach(SteppedWorker::afterClockJump);
    }

    boolean isOnlyPolling() {
        return !frozen && workers.stream().allMatch(SteppedWorker::isOnlyPolling);
    }

    boolean hasEnded() {
        return workers.isEmpty();
    }

    /** The system's time after a wait by this process's clock. */
    private long systemTimeAfter(long wait) {
        return system.nanos() + wait + (long) Math.ceil(wait * (1 / clockRate - 1));
    }

    private void interruptRuns() {
        for (Iterator<SteppedRun> runs = uninterrupted.iterator(); runs.hasNext(); ) {
            SteppedRun run = runs.next();
            if (run.hasEnded()) {
                runs.remove();
            } else if (run.isStopping()) {
                runs.remove();
                runSimulator.interrupted(this, run);
            }
        }
    }

    private WorkerSession connect(Duration lease, StoreInterceptor interceptor) {
        WorkerSession session = system.store().openSession(lease);
        sessions.add(session);
        return InterceptedSession.of(session, call -> {
            requireAlive();
            Object result = interceptor.intercept(call);
            requireAlive();
            return result;
        });
    }

    private void requireAlive() {
        if (dead) {
            throw new StoreException("The process is dead.");
        }
    }
}
