package dev.cordon.worker;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
import dev.cordon.worker.process.IsolationLock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Fills free slots with ordinary work. The tasks without limits or keys come in one claim, and each line of {@link Gates}
 * in another. Whichever of them has waited longest for a turn goes first.
 */
final class Claimer implements Step, IsolationLock.Member {
    /** A store drops the hints that closely follow another, so the claim after one is repeated this soon. */
    private static final Duration FOLLOW_UP = Duration.ofMillis(10);

    private final WorkerContext context;
    private final Launcher launcher;
    private final Gates gates;

    /** The store keeps back the kinds that have limits of their own, but does not know those of one worker. */
    private final Set<String> limitedPerWorker;

    /** By queue: until when its gated lines may prefetch. */
    private final Map<String, Long> prefetchUntil = new HashMap<>();

    private long turns;
    private long servedAt;
    private boolean more;
    private volatile long activeAt;
    private volatile boolean idle;

    Claimer(WorkerContext context, Launcher launcher, Gates gates) {
        this.context = context;
        this.launcher = launcher;
        this.gates = gates;
        this.limitedPerWorker = context.settings().scope().kinds().stream()
                .filter(kind -> context.settings()
                        .binding(kind)
                        .kind()
                        .maxRunningPerWorker()
                        .isPresent())
                .collect(toSet());
        this.activeAt = context.ticker().nanos();
    }

    @Override
    public Duration step() {
        Identity me = context.active(Identity.Stage.WORKING);
        IsolationLock gate = context.process().isolationLock();
        if (me == null || context.slots().demands().isEmpty() || !gate.beginClaim()) {
            return context.settings().pollInterval();
        }
        try {
            long before = turns;
            more = false;
            claimInTurn(me);
            idle = turns == before && context.slots().isEmpty();
        } finally {
            gate.endClaim();
        }
        if (idle) {
            context.signals().batch.raise();
        }
        // Waiting for as long as it has been quiet doubles the pause each time.
        Duration pause = Durations.shorter(
                context.ticker().since(activeAt).plus(FOLLOW_UP),
                context.settings().pollInterval());
        return gates.takePause(more ? Duration.ZERO : pause);
    }

    private void claimInTurn(Identity me) {
        List<Gates.Line> lines = new ArrayList<>(gates.due());
        lines.sort(comparingLong(line -> line.servedAt));
        boolean anyGated = !lines.isEmpty();
        long ungatedAt = servedAt;
        probe(me);
        lines.stream().takeWhile(line -> line.servedAt < ungatedAt).toList().forEach(line -> {
            lines.remove(line);
            claimGated(me, line);
        });
        List<Demand> demands = demands();
        List<Claim> claims = claimUngated(me, context.breakers().closed(), demands);
        if (anyGated) {
            demands.forEach(demand -> noteUngated(demand, claims));
        }
        int found = claims.size();
        servedAt = found > 0 ? turns : servedAt;
        // If it is prefetching, there may be room for the next batch already.
        more |= found > demands.stream().mapToInt(Demand::slots).sum();
        lines.forEach(line -> claimGated(me, line));
    }

    /** Prefetching never leaves a slot free, so it pauses until a task that cannot be prefetched has had one. */
    private List<Demand> demands() {
        List<Demand> demands = new ArrayList<>();
        for (Demand demand : context.slots().demands()) {
            boolean pauses = demand.prefetch() > 0
                    && (gates.needsSlot(demand.queue())
                            || (demand.slots() == 0
                                    && context.breakers().tripped().stream().anyMatch(context.breakers()::admits)));
            if (demand.slots() > 0 || !pauses) {
                demands.add(pauses ? demand.withoutPrefetch() : demand);
            }
        }
        return demands;
    }

    /**
     * Ungated tasks may need a free slot too. So gated lines prefetch only for a moment after those were found to have run
     * out, or were prefetched themselves.
     */
    private void noteUngated(Demand demand, List<Claim> claims) {
        long found = claims.stream()
                .filter(claim -> claim.queue().equals(demand.queue()))
                .count();
        if (found != demand.slots()) {
            prefetchUntil.put(demand.queue(), context.ticker().after(Pace.PATIENCE));
        } else if (found > 0) {
            prefetchUntil.remove(demand.queue());
        }
    }

    private List<Demand> gatedDemands() {
        return demands().stream()
                .map(demand -> gatedMayPrefetch(demand.queue()) ? demand : demand.withoutPrefetch())
                .filter(demand -> demand.slots() + demand.prefetch() > 0)
                .toList();
    }

    private boolean gatedMayPrefetch(String queue) {
        Long until = prefetchUntil.get(queue);
        return until != null && !context.ticker().hasElapsed(until, Duration.ZERO);
    }

    /** Starts single tasks of kinds whose breakers let a few through. */
    private void probe(Identity me) {
        for (String kind : context.breakers().tripped()) {
            for (Demand demand : context.slots().demands()) {
                if (demand.slots() > 0 && context.breakers().admits(kind)) {
                    claimUngated(me, List.of(kind), List.of(single(demand)));
                }
            }
        }
    }

    private List<Claim> claimUngated(Identity me, List<String> kinds, List<Demand> demands) {
        List<String> free =
                kinds.stream().filter(kind -> !limitedPerWorker.contains(kind)).toList();
        return free.isEmpty() || demands.isEmpty()
                ? List.of()
                : launch(
                        me,
                        () -> context.store()
                                .claims()
                                .claim(me.id(), free, context.pace().quickKinds(), demands));
    }

    private void claimGated(Identity me, Gates.Line line) {
        String kind = line.backlog().kind();
        if (!context.breakers().admits(kind)) {
            line.passOver();
            return;
        }
        for (Demand demand : gatedDemands()) {
            if (demand.queue().equals(line.backlog().queue()) && line.isWorthAsking(demand)) {
                Demand offered = context.breakers().tripped().contains(kind) ? single(demand) : demand;
                if (!launch(me, () -> line.claim(me, offered)).isEmpty()) {
                    line.servedAt = turns;
                    more = true;
                }
            }
        }
    }

    private List<Claim> launch(Identity me, Supplier<List<Claim>> claim) {
        me.beginClaim();
        List<Claim> claimed = claim.get();
        if (!claimed.isEmpty()) {
            activeAt = context.ticker().nanos();
            turns++;
            launcher.launch(me, claimed);
        }
        me.endClaim();
        return claimed;
    }

    private static Demand single(Demand demand) {
        return new Demand(demand.queue(), Math.min(1, demand.slots()), 0, demand.bytes());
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
