package dev.cordon.worker.claim;

import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
import dev.cordon.worker.bulk.CallAssembler;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.IsolationLock;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.WorkerProcess;
import dev.cordon.worker.record.Recorder;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.PrefetchEstimator;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Fills free slots with tasks that need no isolation. The same call to the store records the successes that free those slots. */
public final class Claimer implements Step, IsolationLock.Member {
    /** A store drops notifications that closely follow another, so a claim after one is repeated this soon. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);

    private final Duration pollInterval;
    private final ClaimStore store;
    private final CurrentIdentity identity;
    private final Slots slots;
    private final PrefetchEstimator estimator;
    private final KindRestrictions restrictions;
    private final Recorder recorder;
    private final RunLauncher launcher;
    private final CallAssembler calls;
    private final EventDispatcher events;
    private final MonotonicClock clock;
    private final IsolationLock isolationLock;
    private volatile long activeAt;
    private volatile boolean idle;

    public Claimer(
            Duration pollInterval,
            ClaimStore store,
            WorkerProcess process,
            CurrentIdentity identity,
            Slots slots,
            PrefetchEstimator estimator,
            KindRestrictions restrictions,
            Recorder recorder,
            RunLauncher launcher,
            EventDispatcher events) {
        this.pollInterval = pollInterval;
        this.store = store;
        this.identity = identity;
        this.slots = slots;
        this.estimator = estimator;
        this.restrictions = restrictions;
        this.recorder = recorder;
        this.launcher = launcher;
        this.calls = launcher.calls();
        this.events = events;
        this.clock = process.platform();
        this.isolationLock = process.isolationLock();
        this.activeAt = clock.nanos();
    }

    @Override
    public Duration step() {
        Duration pause = pollInterval;
        boolean mayClaim = false;
        try {
            Identity me = identity.ifActive(Identity.Phase.READY);
            List<Demand> demands = slots.demands(recorder.successesForClaim());
            mayClaim = me != null && (!demands.isEmpty() || calls.hasOpenCall()) && isolationLock.beginClaim();
            if (me != null && mayClaim) {
                try {
                    pause = claim(me, demands);
                } finally {
                    isolationLock.endClaim();
                }
            }
        } finally {
            recorder.takeBackSuccesses();
            if (calls.hasOpenCall()) {
                pause = Durations.shorter(pause, calls.submitDue(mayClaim));
            }
        }
        return pause;
    }

    private Duration claim(Identity me, List<Demand> demands) {
        List<Claim> claims = List.of();
        boolean again = false;
        if (!demands.isEmpty()) {
            List<ClaimRequest.Cap> caps = restrictions.caps(recorder.successesForClaim(), isolationLock.stoppedKinds());
            ClaimResult result = claimAndLaunch(me, demands, caps, CallAssembler.Purpose.FREE_SLOT);
            claims = result.claims();
            // A worker that prefetches may already have room for the next batch, and a half-open breaker may allow
            // another task.
            again = result.incomplete()
                    || claims.size() > demands.stream().mapToInt(Demand::slots).sum()
                    || restrictions.testsBreaker(claims);
        }
        if (calls.hasBulkHandler()) {
            again |= fillCalls(me, demands, claims);
        }
        idle = claims.isEmpty() && slots.isEmpty();
        if (idle) {
            events.report(WorkerEvent.BECAME_IDLE);
        }
        // Pausing for as long as there has been no work doubles the pause each time.
        Duration pause = Durations.shorter(clock.since(activeAt).plus(SHORTEST_PAUSE), pollInterval);
        return restrictions.takePause(again ? Duration.ZERO : pause);
    }

    /** Fills the open calls after a claim, and returns whether its tasks share slots, so that some are still free for more. */
    private boolean fillCalls(Identity me, List<Demand> demands, List<Claim> claims) {
        Set<String> exhausted = new HashSet<>();
        for (Demand demand : demands) {
            if (claims.stream()
                            .filter(task -> task.queue().equals(demand.queue()))
                            .count()
                    < demand.slots()) {
                exhausted.add(demand.queue());
            }
        }
        calls.fill(
                exhausted,
                (kind, demand) -> claimAndLaunch(
                        me,
                        List.of(demand),
                        restrictions.capsForOnly(kind, recorder.successesForClaim(), isolationLock.stoppedKinds()),
                        CallAssembler.Purpose.OPEN_CALL));
        return claims.stream().anyMatch(task -> calls.takesInBulk(task.kind()) && !exhausted.contains(task.queue()));
    }

    private ClaimResult claimAndLaunch(
            Identity me, List<Demand> demands, List<ClaimRequest.Cap> caps, CallAssembler.Purpose purpose) {
        ClaimRequest request = new ClaimRequest(
                recorder.successesForClaim().stream().map(Execution::id).toList(),
                demands,
                restrictions::mayPrefetch,
                caps);
        long began = clock.nanos();
        me.beginClaim();
        ClaimResult result = recorder.recordWithClaim(() -> store.claim(me.id(), request));
        Duration took = clock.since(began);
        if (!result.claims().isEmpty()) {
            activeAt = clock.nanos();
            launcher.launch(me, result.claims(), result.loaded(), purpose);
        }
        me.endClaim();
        recorder.markClaimsWorking();
        estimator.observeClaim(took);
        restrictions.observe(result, took);
        return result;
    }

    /** Handles the store's notification of new work. */
    public void onNotification() {
        activeAt = clock.nanos();
        events.report(WorkerEvent.NEW_WORK_NOTIFIED);
    }

    @Override
    public Optional<IsolationLock.OwnedRun> oldestRun() {
        return slots.oldest()
                .map(run -> new IsolationLock.OwnedRun(
                        run.taskId(), run.binding().kind().name(), run.claimedAt()));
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
