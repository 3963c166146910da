package dev.cordon.worker.run;

import dev.cordon.spi.claim.Demand;
import dev.cordon.util.Durations;
import dev.cordon.worker.log.ActivityLog;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.ProcessEpoch;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.Shutdown;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells runs to stop, gives up on those that do not, and ends a shutdown that is overdue. It never calls the store, so no outage can delay it. */
public final class Watchdog implements Step {
    private static final Logger log = LoggerFactory.getLogger(Watchdog.class);
    /** The deadline of a run keeps moving while it waits for a sandbox. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(1);

    private static final Duration SHUTDOWN_CHECK_INTERVAL = Duration.ofMillis(20);

    private final MonotonicClock clock;
    private final CurrentIdentity identity;
    private final Shutdown shutdown;
    private final Slots slots;
    private final StuckRuns stuckRuns;
    private final ActivityLog activityLog;
    private final EventDispatcher events;
    private final Duration drainTimeout;
    private final Duration lease;

    /** Short enough that a run which starts after one check cannot time out before the next. */
    private final Duration longestPause;

    public Watchdog(
            WorkerSettings settings,
            MonotonicClock clock,
            CurrentIdentity identity,
            Shutdown shutdown,
            Slots slots,
            StuckRuns stuckRuns,
            ActivityLog activityLog,
            EventDispatcher events) {
        this.clock = clock;
        this.identity = identity;
        this.shutdown = shutdown;
        this.slots = slots;
        this.stuckRuns = stuckRuns;
        this.lease = settings.lease();
        this.activityLog = activityLog;
        this.events = events;
        this.drainTimeout = settings.drainTimeout();
        this.longestPause = settings.bindings().values().stream()
                .map(binding -> binding.kind().timeout())
                .reduce(Demand.START_WITHIN.dividedBy(2), Durations::shorter);
    }

    @Override
    public Duration step() {
        Duration next = longestPause;
        stuckRuns.update();
        for (Execution run : slots.all()) {
            ProcessEpoch epoch = run.owner().epoch();
            if (epoch.isOver() && clock.hasPassed(epoch.endedAt() + drainTimeout.toNanos())) {
                epoch.stopRuns();
            }
            if (run.isStopping()) {
                if (run.wasThreadStoppedFor(lease)) {
                    stuckRuns.giveUp(run);
                }
            } else if (run.owner().mustStopRuns()) {
                run.stop(RunOutcome.INTERRUPTED);
            } else if (!run.hasStarted()) {
                if (epoch.isOver() || shutdown.hasBegun() || run.isTooLateToStart()) {
                    run.handBackIfNotStarted();
                }
            } else if (clock.hasPassed(run.timesOutAt())) {
                run.stop(RunOutcome.TIMED_OUT);
            } else if (shutdown.isDrainOver()) {
                stopAfterDrain(run);
            } else {
                next = Durations.shorter(next, Durations.longer(SHORTEST_PAUSE, clock.until(run.timesOutAt())));
            }
        }
        Identity me = identity.get();
        if (me != null && me.isDead()) {
            events.report(WorkerEvent.RUNS_STOPPED_AFTER_DEATH);
        }
        activityLog.summarizeIfDue();
        return shutdown.hasBegun() ? watchShutdown() : next;
    }

    private void stopAfterDrain(Execution run) {
        if (!run.isStopping() && run.outcome() == null) {
            run.stop(shutdown.wasExitCalled() ? RunOutcome.INTERRUPTED : RunOutcome.DRAINED);
            activityLog.outlastedDrain(run.task(), drainTimeout);
        }
    }

    private Duration watchShutdown() {
        if (!slots.isEmpty()) {
            shutdown.markBusy();
        }
        if (shutdown.isOverdue() && !shutdown.isOver()) {
            shutdown.finish();
            log.warn("The worker stops without having reached the database. Another will find it dead.");
        }
        return SHUTDOWN_CHECK_INTERVAL;
    }
}
