package dev.cordon.worker;

import dev.cordon.spi.Claim;
import dev.cordon.spi.Dispatch.Demand;
import java.time.Duration;
import java.util.List;

/** Fills free slots with ordinary work. */
final class Claimer implements Step, IsolationGate.Member {
    /** A store drops the hints that closely follow another, so the claim after one is repeated this soon. */
    private static final Duration FOLLOW_UP = Duration.ofMillis(10);

    private final WorkerContext context;
    private final Launcher launcher;

    private volatile long activeAt;
    private volatile boolean idle;

    Claimer(WorkerContext context, Launcher launcher) {
        this.context = context;
        this.launcher = launcher;

        this.activeAt = context.ticker().nanos();
    }

    @Override
    public Duration step() {
        Identity me = context.active(Identity.Stage.WORKING);

        IsolationGate gate = context.process().gate();
        if (me == null || context.slots().demands().isEmpty() || !gate.beginClaim()) {
            return context.settings().pollInterval();
        }
        try {
            // Prefetching never leaves a slot free, so it pauses until a probe that is due has had one.
            boolean probeWaits = context.slots().demands().stream().anyMatch(demand -> demand.slots() == 0)
                    && context.breakers().tripped().stream().anyMatch(context.breakers()::admits);
            boolean probed = probe(me);
            List<Demand> demands = context.slots().demands().stream()
                    .filter(demand -> demand.slots() > 0 || !probeWaits)
                    .toList();
            int found = claim(me, context.breakers().closed(), demands);
            idle = !probed && found == 0 && context.slots().isEmpty();
            if (found > demands.stream().mapToInt(Demand::slots).sum()) {
                return Duration.ZERO; // It is prefetching, and there may be room for the next batch already.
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

    /** Starts single tasks of kinds whose breakers let a few through. */
    private boolean probe(Identity me) {
        boolean found = false;
        for (String kind : context.breakers().tripped()) {
            for (Demand demand : context.slots().demands()) {
                if (demand.slots() > 0 && context.breakers().admits(kind)) {
                    found |= claim(me, List.of(kind), List.of(new Demand(demand.queue(), 1, 0, demand.bytes()))) > 0;
                }
            }
        }
        return found;
    }

    private int claim(Identity me, List<String> kinds, List<Demand> demands) {
        if (kinds.isEmpty() || demands.isEmpty()) {
            return 0;
        }
        me.beginClaim();
        List<Claim> claimed =
                context.store().dispatch().claim(me.id(), kinds, context.pace().quickKinds(), demands);
        if (!claimed.isEmpty()) {
            activeAt = context.ticker().nanos();
            launcher.launch(me, claimed);
        }
        me.endClaim();
        return claimed.size();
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
