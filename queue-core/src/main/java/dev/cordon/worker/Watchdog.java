package dev.cordon.worker;

import dev.cordon.util.Durations;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells runs to stop, and ends a shutdown that is overdue. It never calls the store, so no outage can delay it. */
final class Watchdog implements Step {
    private static final Logger log = LoggerFactory.getLogger(Watchdog.class);
    private static final Duration WHILE_STOPPING = Duration.ofMillis(20);

    private final WorkerContext context;

    /** No run that starts after one look can time out before the next. */
    private final Duration longestPause;

    Watchdog(WorkerContext context) {
        this.context = context;
        this.longestPause = context.settings().bindings().values().stream()
                .map(binding -> binding.kind().timeout())
                .reduce(Pace.PATIENCE.dividedBy(2), Durations::shorter);
    }

    @Override
    public Duration step() {
        Duration next = longestPause;
        for (Execution run : context.slots().all()) {
            if (run.owner().isDead()) {
                run.stop(Outcome.INTERRUPTED);
            } else if (!run.hasStarted()) {
                if (context.shutdown().hasBegun()
                        || context.ticker().hasPassed(run.claimedAt() + Pace.PATIENCE.toNanos())) {
                    run.giveBack();
                }
            } else if (context.ticker().hasPassed(run.timesOutAt())) {
                run.stop(Outcome.TIMED_OUT);
            } else if (context.shutdown().isDrainOver()) {
                cutOff(run);
            } else {
                next = Durations.shorter(next, context.ticker().until(run.timesOutAt()));
            }
        }
        Identity me = context.identity();
        if (me != null && me.isDead()) {
            context.signals().lifecycle.raise();
        }
        return context.shutdown().hasBegun() ? watchShutdown(context.shutdown()) : next;
    }

    private void cutOff(Execution run) {
        if (!run.isStopping() && run.outcome() == null) {
            run.stop(context.shutdown().afterDrain());
            context.journal().outlastedDrain(run.task(), context.settings().drainTimeout());
        }
    }

    private Duration watchShutdown(Shutdown shutdown) {
        if (!context.slots().isEmpty()) {
            shutdown.stillBusy();
        }
        if (shutdown.isOverdue() && !shutdown.isOver()) {
            shutdown.finish();
            log.warn("The worker stops without having reached the database. Another will find it dead.");
        }
        return WHILE_STOPPING;
    }
}
