package dev.cordon.testkit.clock;

import static java.util.Comparator.comparingLong;

import dev.cordon.testkit.memory.MemoryStore;
import dev.cordon.testkit.memory.StoreTestHooks;
import dev.cordon.util.Require;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/**
 * A store in memory, processes with workers, and a clock that moves only when all that is due has been done. It all
 * happens on the calling thread, so one seed gives one history.
 *
 * <p>Idle workers poll several times a second, which would make a simulated week take seconds. So when one poll by all of
 * them has changed nothing, the clock jumps to the next time at which anything can.
 */
public final class SimulatedSystem {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();
    private static final long SHORTEST_JUMP = 2 * SECOND;
    private static final long NEVER = Long.MAX_VALUE;
    private static final int MAX_IDLE_ROUNDS = 100_000;

    private final Instant start;
    private final RandomGenerator random;
    private final MemoryStore store;
    private final StoreTestHooks hooks;
    private final List<SimulatedProcess> processes = new CopyOnWriteArrayList<>();
    private final Queue<TimedAction> actions =
            new PriorityQueue<>(comparingLong(TimedAction::at).thenComparingLong(TimedAction::order));
    private Runnable observer = () -> {};
    private Duration storeSkew = Duration.ZERO;
    private Duration forwardSkew = Duration.ZERO;
    private long nanos;
    private long actionsAdded;
    private long notifiedVersion;
    private long processesStarted;
    private long noJumpBefore;
    private long deadline = NEVER;

    private record TimedAction(long at, long order, Runnable action) {}

    public SimulatedSystem(Instant start, long seed) {
        this.start = start;
        this.random = new SplittableRandom(seed);
        this.store = new MemoryStore(this::now);
        this.hooks = store.testHooks();
    }

    public MemoryStore store() {
        return store;
    }

    public RandomGenerator random() {
        return random;
    }

    /** The store's time. */
    public Instant now() {
        return start.plus(storeSkew).plusNanos(nanos);
    }

    /** The store's time if it had never been set back. It cannot tell a step forwards from time that has passed. */
    public Instant steadyNow() {
        return start.plus(forwardSkew).plusNanos(nanos);
    }

    public Duration elapsed() {
        return Duration.ofNanos(nanos);
    }

    /** Sets the store's clock forwards or back, and leaves the processes' clocks alone. */
    public void shiftStoreClock(Duration step) {
        storeSkew = storeSkew.plus(step);
        forwardSkew = step.isNegative() ? forwardSkew : forwardSkew.plus(step);
    }

    /** Has the action run after every step of a worker and every timed action. */
    public void observe(Runnable action) {
        observer = action;
    }

    public void after(Duration delay, Runnable action) {
        actions.add(new TimedAction(nanos + delay.toNanos(), actionsAdded++, action));
    }

    /** Starts a process, whose own clock has any origin and runs at the given rate. */
    public SimulatedProcess spawn(RunSimulator runSimulator, double clockRate) {
        SimulatedProcess process = new SimulatedProcess(this, runSimulator, ++processesStarted, clockRate);
        processes.add(process);
        return process;
    }

    /** Makes every worker poll the store now, as each would within a second. */
    public void poll() {
        processes.forEach(SimulatedProcess::poll);
    }

    /** Does all that can happen without moving the clock, including what workers find only when they poll. */
    public void runUntilNothingChanges() {
        for (int idleRounds = 0; idleRounds < MAX_IDLE_ROUNDS; idleRounds++) {
            long before = activity();
            long actionsBefore = actionsAdded;
            poll();
            doWhatIsDue();
            if (activity() == before) {
                return;
            }
            idleRounds = actionsAdded == actionsBefore ? idleRounds : 0;
        }
        throw new IllegalStateException("Each poll at %s changes the store, and starts no run.".formatted(now()));
    }

    /** It may be called from within a call to the store, which then takes that long. */
    public void runFor(Duration time) {
        runUntil(() -> false, time);
    }

    /** Tells whether the condition became true within the limit. */
    public boolean runUntil(BooleanSupplier condition, Duration limit) {
        long end = nanos + limit.toNanos();
        for (doWhatIsDue(); !condition.getAsBoolean(); doWhatIsDue()) {
            if (nanos >= end) {
                return false;
            }
            if (!tryToJump(end)) {
                nanos = Math.min(Math.min(end, nextAction()), nextStep());
            }
        }
        return true;
    }

    long nanos() {
        return nanos;
    }

    /** Keeps the next jump of the clock from passing this time. */
    void limitJumpTo(long time) {
        deadline = Math.min(deadline, time);
    }

    void observe() {
        observer.run();
    }

    private void doWhatIsDue() {
        long actionsBefore = actionsAdded;
        for (int idleRounds = 0; idleRounds < MAX_IDLE_ROUNDS; idleRounds++) {
            while (nextAction() <= nanos) {
                actions.remove().action().run();
                observe();
            }
            if (notifiedVersion != hooks.version()) {
                notifiedVersion = hooks.version();
                processes.forEach(SimulatedProcess::listen);
            }
            boolean stepped = false;
            for (SimulatedProcess process : processes) {
                stepped |= process.step();
            }
            processes.removeIf(SimulatedProcess::hasEnded);
            if (!stepped && nextAction() > nanos) {
                return;
            }
            if (actionsBefore != actionsAdded) {
                actionsBefore = actionsAdded;
                idleRounds = 0;
            }
        }
        throw new IllegalStateException("The workers keep running steps at %s, and start no run.".formatted(now()));
    }

    /** Returns false if nothing has happened, and the clock must go on step by step. */
    private boolean tryToJump(long end) {
        if (nanos < noJumpBefore || !canJump()) {
            return false;
        }
        long horizon = Math.min(Math.min(end, nextAction()), nextDue());
        if (horizon - nanos < SHORTEST_JUMP) {
            noJumpBefore = horizon;
            return false;
        }
        long before = activity();
        deadline = NEVER;
        poll();
        doWhatIsDue();
        horizon = Math.min(horizon, deadline);
        if (activity() != before || !canJump()) {
            noJumpBefore = nanos + 1;
        } else if (horizon - nanos < SHORTEST_JUMP) {
            noJumpBefore = horizon;
        } else {
            // Whole seconds, so that a heartbeat is as stale at the next event as it would have been.
            nanos += (horizon - nanos) / SECOND * SECOND;
            processes.forEach(SimulatedProcess::afterClockJump);
            poll();
        }
        return true;
    }

    /** A registered worker that sends no heartbeats is about to be declared dead, so it prevents a jump. */
    private boolean canJump() {
        int liveWorkers = 0;
        for (SimulatedProcess process : processes) {
            if (!process.isOnlyPolling()) {
                return false;
            }
            liveWorkers += process.workers().size();
        }
        return liveWorkers > 0 && liveWorkers == hooks.workers();
    }

    private long activity() {
        return hooks.version() + actionsAdded + nanos;
    }

    private long nextAction() {
        TimedAction action = actions.peek();
        return action == null ? NEVER : action.at();
    }

    private long nextDue() {
        return hooks.nextDue()
                .map(due -> Duration.between(now(), due))
                .filter(wait -> wait.compareTo(Require.MAX_DURATION) < 0)
                .map(wait -> nanos + wait.toNanos())
                .orElse(NEVER);
    }

    private long nextStep() {
        long next = NEVER;
        for (SimulatedProcess process : processes) {
            next = Math.min(next, process.nextStep());
        }
        return next;
    }
}
