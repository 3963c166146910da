package dev.cordon.worker.claim;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toSet;

import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.IsolationLock;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.WorkerProcess;
import dev.cordon.worker.run.CircuitBreakers;
import dev.cordon.worker.run.PrefetchEstimator;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Fills free slots with tasks that need no isolation. One claim takes the unlimited tasks, which have no limits or flow
 * keys. The limited tasks take one claim for each queue and kind, through the {@link AdmissionClaimer}. Whichever of
 * these claims was least recently served goes first.
 */
public final class Claimer implements Step, IsolationLock.Member {
    /** A store drops notifications that closely follow another, so a claim after one is repeated this soon. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);

    private final WorkerSettings settings;
    private final ClaimStore store;
    private final CurrentIdentity identity;
    private final Slots slots;
    private final PrefetchEstimator estimator;
    private final CircuitBreakers breakers;
    private final AdmissionClaimer admissions;
    private final RunLauncher launcher;
    private final EventDispatcher events;
    private final MonotonicClock clock;
    private final IsolationLock isolationLock;

    /** The store leaves kinds with limits out of an unlimited claim, but it does not know the limits of one worker. */
    private final Set<String> limitedPerWorker;

    /** By queue, the time until which limited tasks may be prefetched. */
    private final Map<String, Long> limitedPrefetchUntil = new HashMap<>();

    /** Counts the claims that found tasks. Each {@code servedAt} is its value when that claim last found any. */
    private long claimCount;

    private long unlimitedServedAt;
    private boolean claimAgain;
    private volatile long activeAt;
    private volatile boolean idle;

    public Claimer(
            WorkerSettings settings,
            ClaimStore store,
            WorkerProcess process,
            CurrentIdentity identity,
            Slots slots,
            PrefetchEstimator estimator,
            CircuitBreakers breakers,
            AdmissionClaimer admissions,
            RunLauncher launcher,
            EventDispatcher events) {
        this.settings = settings;
        this.store = store;
        this.identity = identity;
        this.slots = slots;
        this.estimator = estimator;
        this.breakers = breakers;
        this.admissions = admissions;
        this.launcher = launcher;
        this.events = events;
        this.clock = process.platform();
        this.isolationLock = process.isolationLock();
        this.limitedPerWorker = settings.scope().kinds().stream()
                .filter(kind ->
                        settings.binding(kind).kind().maxRunningPerWorker().isPresent())
                .collect(toSet());
        this.activeAt = clock.nanos();
    }

    @Override
    public Duration step() {
        Identity me = identity.ifActive(Identity.Phase.READY);

        if (me == null || slots.demands().isEmpty() || !isolationLock.beginClaim()) {
            return settings.pollInterval();
        }
        try {
            long before = claimCount;
            claimAgain = false;
            claimAll(me);
            idle = claimCount == before && slots.isEmpty();
        } finally {
            isolationLock.endClaim();
        }
        if (idle) {
            events.report(WorkerEvent.BECAME_IDLE);
        }
        // Pausing for as long as there has been no work doubles the pause each time.
        Duration pause = Durations.shorter(clock.since(activeAt).plus(SHORTEST_PAUSE), settings.pollInterval());
        return admissions.takePause(claimAgain ? Duration.ZERO : pause);
    }

    private void claimAll(Identity me) {
        List<AdmissionClaimer.BacklogState> backlogs = new ArrayList<>(admissions.due());
        backlogs.sort(comparingLong(backlog -> backlog.servedAt));
        boolean anyLimited = !backlogs.isEmpty();
        long unlimitedAt = unlimitedServedAt;
        probeBreakers(me);
        backlogs.stream()
                .takeWhile(backlog -> backlog.servedAt < unlimitedAt)
                .toList()
                .forEach(backlog -> {
                    backlogs.remove(backlog);
                    claimLimited(me, backlog);
                });
        List<Demand> demands = demands();
        List<Claim> claims = claimUnlimited(me, breakers.closed(), demands);
        if (anyLimited) {
            demands.forEach(demand -> updateLimitedPrefetch(demand, claims));
        }
        int found = claims.size();
        unlimitedServedAt = found > 0 ? claimCount : unlimitedServedAt;
        // A worker that prefetches may already have room for the next batch.
        claimAgain |= found > demands.stream().mapToInt(Demand::slots).sum();
        backlogs.forEach(backlog -> claimLimited(me, backlog));
    }

    /** Prefetching never leaves a slot free, so it pauses while a task that cannot be prefetched is waiting for one. */
    private List<Demand> demands() {
        List<Demand> demands = new ArrayList<>();
        for (Demand demand : slots.demands()) {
            boolean pauses = demand.prefetch() > 0
                    && (admissions.needsSlot(demand.queue())
                            || (demand.slots() == 0
                                    && breakers.notClosed().stream().anyMatch(breakers::admits)));
            if (demand.slots() > 0 || !pauses) {
                demands.add(pauses ? demand.withoutPrefetch() : demand);
            }
        }
        return demands;
    }

    /**
     * Unlimited tasks may need a free slot too. So limited tasks are prefetched only for a short time after the
     * unlimited ones ran out, or were prefetched themselves.
     */
    private void updateLimitedPrefetch(Demand demand, List<Claim> claims) {
        long found = claims.stream()
                .filter(claim -> claim.queue().equals(demand.queue()))
                .count();
        if (found != demand.slots()) {
            limitedPrefetchUntil.put(demand.queue(), clock.after(PrefetchEstimator.START_TIMEOUT));
        } else if (found > 0) {
            limitedPrefetchUntil.remove(demand.queue());
        }
    }

    private List<Demand> limitedDemands() {
        return demands().stream()
                .map(demand -> limitedMayPrefetch(demand.queue()) ? demand : demand.withoutPrefetch())
                .filter(demand -> demand.slots() + demand.prefetch() > 0)
                .toList();
    }

    private boolean limitedMayPrefetch(String queue) {
        Long until = limitedPrefetchUntil.get(queue);
        return until != null && !clock.hasElapsed(until, Duration.ZERO);
    }

    /** Claims single tasks of the kinds whose breakers are half-open. */
    private void probeBreakers(Identity me) {
        for (String kind : breakers.notClosed()) {
            for (Demand demand : slots.demands()) {
                if (demand.slots() > 0 && breakers.admits(kind)) {
                    claimUnlimited(me, List.of(kind), List.of(single(demand)));
                }
            }
        }
    }

    private List<Claim> claimUnlimited(Identity me, List<String> kinds, List<Demand> demands) {
        List<String> unlimited =
                kinds.stream().filter(kind -> !limitedPerWorker.contains(kind)).toList();
        return unlimited.isEmpty() || demands.isEmpty()
                ? List.of()
                : launch(me, () -> store.claim(me.id(), unlimited, estimator.quickKinds(), demands));
    }

    private void claimLimited(Identity me, AdmissionClaimer.BacklogState backlog) {
        String kind = backlog.kind();
        if (!breakers.admits(kind)) {
            backlog.skip();
            return;
        }
        for (Demand demand : limitedDemands()) {
            if (demand.queue().equals(backlog.queue()) && backlog.shouldClaim(demand)) {
                Demand offered = breakers.notClosed().contains(kind) ? single(demand) : demand;
                if (!launch(me, () -> backlog.claim(me, offered)).isEmpty()) {
                    backlog.servedAt = claimCount;
                    claimAgain = true;
                }
            }
        }
    }

    private List<Claim> launch(Identity me, Supplier<List<Claim>> claim) {
        me.beginClaim();
        List<Claim> claimed = claim.get();
        if (!claimed.isEmpty()) {
            activeAt = clock.nanos();
            claimCount++;
            launcher.launch(me, claimed);
        }
        me.endClaim();
        return claimed;
    }

    private static Demand single(Demand demand) {
        return new Demand(demand.queue(), Math.min(1, demand.slots()), 0, demand.bytes());
    }

    /** Handles the store's notification of new work. */
    public void onNotification() {
        activeAt = clock.nanos();
        events.report(WorkerEvent.NEW_WORK_NOTIFIED);
    }

    @Override
    public boolean ownsTasks() {
        return !slots.isEmpty();
    }

    @Override
    public boolean isIdle() {
        return idle;
    }

    @Override
    public void resumeClaims() {
        idle = false;
        events.report(WorkerEvent.CLAIMS_ALLOWED_AFTER_ISOLATION);
    }
}
