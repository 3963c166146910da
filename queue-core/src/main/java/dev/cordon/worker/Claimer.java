package dev.cordon.worker;

import dev.cordon.spi.Dispatch.Demand;
import dev.cordon.spi.Entry;
import java.time.Duration;
import java.util.List;

/** Fills free slots with ordinary work. */
final class Claimer implements Step, IsolationGate.Member {
    /** A store drops the hints that closely follow another, so the claim after one is repeated this soon. */
    private static final Duration FOLLOW_UP = Duration.ofMillis(10);

    private final WorkerContext context;
    private final Launcher launcher;
    private final List<String> kinds;
    private volatile long activeAt;
    private volatile boolean idle;

    Claimer(WorkerContext context, Launcher launcher) {
        this.context = context;
        this.launcher = launcher;
        this.kinds = context.settings().scope().kinds();
        this.activeAt = context.ticker().nanos();
    }

    @Override
    public Duration step() {
        Identity me = context.active(Identity.Stage.WORKING);
        List<Demand> demands = context.slots().demands();
        IsolationGate gate = context.process().gate();
        if (me == null || demands.isEmpty() || !gate.beginClaim()) {
            return context.settings().pollInterval();
        }
        try {
            List<Entry> claimed = context.store().dispatch().claim(me.id(), kinds, demands);
            idle = claimed.isEmpty() && context.slots().isEmpty();
            if (!claimed.isEmpty()) {
                activeAt = context.ticker().nanos();
                launcher.launch(me, claimed);
            }
        } finally {
            gate.endClaim();
        }
        if (idle) {
            context.signals().batch.raise();
        }
        // Waiting for as long as it has been quiet doubles the pause each time.
        return Step.sooner(
                context.ticker().since(activeAt).plus(FOLLOW_UP),
                context.settings().pollInterval());
    }

    /** Takes a hint that there is new work. */
    void hurry() {
        activeAt = context.ticker().nanos();
        context.signals().claim.raise();
    }

    @Override
    public boolean holdsTasks() {
        return !context.slots().isEmpty();
    }

    @Override
    public boolean isIdle() {
        return idle;
    }

    @Override
    public void resume() {
        idle = false;
        context.signals().claim.raise();
    }
}
