package dev.cordon.testkit.stage;

import static java.util.Comparator.comparingLong;

import dev.cordon.testkit.memory.Backstage;
import dev.cordon.testkit.memory.MemoryStore;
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
 * them has changed nothing, the clock leaps to the next time at which anything can.
 */
public final class Stage {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();
    private static final long SHORTEST_LEAP = 2 * SECOND;
    private static final long NEVER = Long.MAX_VALUE;
    private static final int MAX_IDLE_ROUNDS = 100_000;

    private final Instant start;
    private final RandomGenerator random;
    private final MemoryStore store;
    private final Backstage backstage;
    private final List<StageProcess> processes = new CopyOnWriteArrayList<>();
    private final Queue<Cue> cues = new PriorityQueue<>(comparingLong(Cue::at).thenComparingLong(Cue::order));
    private Runnable observer = () -> {};
    private Duration storeSkew = Duration.ZERO;
    private Duration stepsForwards = Duration.ZERO;
    private long nanos;
    private long cuesGiven;
    private long versionHeard;
    private long processesStarted;
    private long noLeapBefore;
    private long deadline = NEVER;

    private record Cue(long at, long order, Runnable action) {}

    public Stage(Instant start, long seed) {
        this.start = start;
        this.random = new SplittableRandom(seed);
        this.store = new MemoryStore(this::now);
        this.backstage = store.backstage();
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
        return start.plus(stepsForwards).plusNanos(nanos);
    }

    public Duration elapsed() {
        return Duration.ofNanos(nanos);
    }

    /** Sets the store's clock forwards or back, while no time passes for anyone else. */
    public void stepStoreClock(Duration step) {
        storeSkew = storeSkew.plus(step);
        stepsForwards = step.isNegative() ? stepsForwards : stepsForwards.plus(step);
    }

    /** Has the action run after every turn of a worker and every cue. */
    public void observe(Runnable action) {
        observer = action;
    }

    public void after(Duration delay, Runnable action) {
        cues.add(new Cue(nanos + delay.toNanos(), cuesGiven++, action));
    }

    /** Starts a process, whose own clock has any origin and runs at the given rate. */
    public StageProcess spawn(Director director, double clockRate) {
        StageProcess process = new StageProcess(this, director, ++processesStarted, clockRate);
        processes.add(process);
        return process;
    }

    /** Has every worker look at the store now, as each would within a second. */
    public void poll() {
        processes.forEach(StageProcess::poll);
    }

    /** It may be called from within a call to the store, which then takes that long. */
    public void runFor(Duration time) {
        runUntil(() -> false, time);
    }

    /** Tells whether the condition came to hold within the limit. */
    public boolean runUntil(BooleanSupplier condition, Duration limit) {
        long end = nanos + limit.toNanos();
        for (doWhatIsDue(); !condition.getAsBoolean(); doWhatIsDue()) {
            if (nanos >= end) {
                return false;
            }
            if (!tryToLeap(end)) {
                nanos = Math.min(Math.min(end, nextCue()), nextTurn());
            }
        }
        return true;
    }

    long nanos() {
        return nanos;
    }

    /** A time that no leap may pass. */
    void mind(long time) {
        deadline = Math.min(deadline, time);
    }

    void observe() {
        observer.run();
    }

    private void doWhatIsDue() {
        long cuesBefore = cuesGiven;
        for (int idleRounds = 0; idleRounds < MAX_IDLE_ROUNDS; idleRounds++) {
            while (nextCue() <= nanos) {
                cues.remove().action().run();
                observe();
            }
            if (versionHeard != backstage.version()) {
                versionHeard = backstage.version();
                processes.forEach(StageProcess::listen);
            }
            boolean turned = false;
            for (StageProcess process : processes) {
                turned |= process.turn();
            }
            processes.removeIf(StageProcess::isOver);
            if (!turned && nextCue() > nanos) {
                return;
            }
            if (cuesBefore != cuesGiven) {
                cuesBefore = cuesGiven;
                idleRounds = 0;
            }
        }
        throw new IllegalStateException("The workers keep turning at %s, and start no run.".formatted(now()));
    }

    /** Returns false if nothing has happened, and the clock must go on step by step. */
    private boolean tryToLeap(long end) {
        if (nanos < noLeapBefore || !isCalm()) {
            return false;
        }
        long horizon = Math.min(Math.min(end, nextCue()), nextDue());
        if (horizon - nanos < SHORTEST_LEAP) {
            noLeapBefore = horizon;
            return false;
        }
        long before = activity();
        deadline = NEVER;
        poll();
        doWhatIsDue();
        horizon = Math.min(horizon, deadline);
        if (activity() != before || !isCalm()) {
            noLeapBefore = nanos + 1;
        } else if (horizon - nanos < SHORTEST_LEAP) {
            noLeapBefore = horizon;
        } else {
            // Whole seconds, so that a heartbeat is as stale at the next event as it would have been.
            nanos += (horizon - nanos) / SECOND * SECOND;
            processes.forEach(StageProcess::catchUp);
            poll();
        }
        return true;
    }

    /** A worker that the store knows and that does not beat is about to be found dead. */
    private boolean isCalm() {
        int beating = 0;
        for (StageProcess process : processes) {
            if (!process.isCalm()) {
                return false;
            }
            beating += process.workers().size();
        }
        return beating > 0 && beating == backstage.workers();
    }

    private long activity() {
        return backstage.version() + cuesGiven + nanos;
    }

    private long nextCue() {
        Cue cue = cues.peek();
        return cue == null ? NEVER : cue.at();
    }

    private long nextDue() {
        return backstage
                .nextDue()
                .map(due -> Duration.between(now(), due))
                .filter(wait -> wait.compareTo(Require.MAX_DURATION) < 0)
                .map(wait -> nanos + wait.toNanos())
                .orElse(NEVER);
    }

    private long nextTurn() {
        long next = NEVER;
        for (StageProcess process : processes) {
            next = Math.min(next, process.nextTurn());
        }
        return next;
    }
}
