package dev.cordon.worker;

import dev.cordon.WorkReport;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.UpkeepStore;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import java.time.Duration;
import java.util.function.IntFunction;

/**
 * A worker's steps, wired into three loops that cannot hold each other up. It owns no thread.
 *
 * <p>Everything that changes tasks shares one loop, in an order that matters: outcomes are recorded before more is
 * claimed, and deaths are counted and suspects looked for before that too.
 */
final class Engine {
    private final WorkerContext context;
    private final Lifecycle lifecycle;
    private final Sideline sideline;
    private final Recorder recorder;
    private final Gates gates;
    private final Claimer claimer;
    private final Heartbeat heartbeat;
    private final BatchEnd batchEnd;
    private final Loop workLoop;
    private final Loop heartbeatLoop;
    private final Loop watchLoop;

    Engine(WorkerContext context, IntFunction<Runner> newRunner, boolean untilIdle) {
        this.context = context;
        Signals signals = context.signals();
        Launcher launcher = new Launcher(context, newRunner);
        workLoop = new Loop(context, "claim and record");
        sideline = new Sideline(context);
        recorder = new Recorder(context, sideline);
        lifecycle = new Lifecycle(context, recorder);
        gates = new Gates(context);
        claimer = new Claimer(context, launcher, gates);
        heartbeat = new Heartbeat(context, workLoop::healthyAt);
        Trimmer trimmer = new Trimmer(context);
        batchEnd = new BatchEnd(context, trimmer);
        UpkeepStore upkeep = context.store().upkeep();
        Isolator isolator = new Isolator(context, claimer, launcher, gates);

        workLoop.addVital(signals.record, recorder)
                .addVital(signals.lifecycle, lifecycle)
                .add(signals.recover, new Recoverer(context, heartbeat::inTouchFor))
                .add(
                        signals.fire,
                        new DueWork(
                                context, () -> upkeep.fire(context.settings().scope(), this::firing), signals.promote))
                .add(signals.promote, new DueWork(context, upkeep::promote, signals.claim))
                .add(signals.survey, new Surveyor(context, isolator, gates))
                .add(signals.isolate, isolator)
                .addVital(signals.claim, claimer)
                .add(signals.trim, trimmer);
        if (untilIdle) {
            workLoop.add(signals.batch, batchEnd).onNewerSchema(batchEnd::fail);
        }
        heartbeatLoop = new Loop(context, "send heartbeats")
                .add(signals.sideline, sideline)
                .add(signals.heartbeat, sideline.beside(heartbeat));
        watchLoop = new Loop(context, "watch its runs").add(signals.watch, new Watchdog(context));
    }

    /** Joins on the caller's thread, so that a store which cannot be used is the caller's error. */
    void open() {
        lifecycle.join();
        context.process().isolationLock().add(claimer);
    }

    /** Leaves the gate and closes the lines, once the loops have ended. */
    void close() {
        context.process().isolationLock().remove(claimer);
        context.store().close();
        context.monitor().flush();
    }

    Loop workLoop() {
        return workLoop;
    }

    Loop heartbeatLoop() {
        return heartbeatLoop;
    }

    Loop watchLoop() {
        return watchLoop;
    }

    /** What the heartbeat loop's thread does between turns. Returns false, at once, if it should wait for a signal instead. */
    boolean listen(Duration timeout) {
        if (sideline.attend()) {
            return false;
        }
        if (heartbeat.awaitWork(timeout)) {
            claimer.hurry();
        }
        return true;
    }

    /** Makes every step that polls due now. */
    void poll() {
        gates.wake();
        context.signals().polled().forEach(Signal::raise);
    }

    /** Takes a leap of a fake clock for a time in which all was well. */
    void catchUp() {
        workLoop.markHealthy();
        heartbeat.catchUp();
    }

    /** @throws StoreException if a batch job has ended because it cannot use the store */
    WorkReport report() {
        return batchEnd.report(recorder.succeeded());
    }

    private Firing firing(StoredSchedule schedule) {
        return FireTimes.firing(
                schedule,
                context.settings().binding(schedule.status().kind()).kind().poison());
    }
}
