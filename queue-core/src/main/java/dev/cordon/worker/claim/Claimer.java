package dev.cordon.worker.claim;

import dev.cordon.spi.ClaimStore;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.ClaimResult;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import dev.cordon.util.Durations;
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
import java.util.List;
import java.util.Optional;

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
        this.events = events;
        this.clock = process.platform();
        this.isolationLock = process.isolationLock();
        this.activeAt = clock.nanos();
    }

    @Override
    public Duration step() {
        try {
            Identity me = identity.ifActive(Identity.Phase.READY);
            List<Execution> successes = recorder.successesForClaim();
            List<Demand> demands = slots.demands(successes);
            if (me == null || demands.isEmpty() || !isolationLock.beginClaim()) {
                return pollInterval;
            }
            try {
                return claim(me, successes, demands);
            } finally {
                isolationLock.endClaim();
            }
        } finally {
            recorder.takeBackSuccesses();
        }
    }

    private Duration claim(Identity me, List<Execution> successes, List<Demand> demands) {
        ClaimRequest request = new ClaimRequest(
                successes.stream().map(Execution::id).toList(),
                demands,
                restrictions::mayPrefetch,
                restrictions.caps(successes, isolationLock.stoppedKinds()));
        long began = clock.nanos();
        me.beginClaim();
        ClaimResult result = recorder.recordWithClaim(() -> store.claim(me.id(), request));
        Duration took = clock.since(began);
        List<Claim> claims = result.claims();
        if (!claims.isEmpty()) {
            activeAt = clock.nanos();
            launcher.launch(me, claims, result.loaded());
        }
        me.endClaim();
        recorder.markClaimsWorking();
        estimator.observeClaim(took);
        restrictions.observe(result, took);
        idle = claims.isEmpty() && slots.isEmpty();
        if (idle) {
            events.report(WorkerEvent.BECAME_IDLE);
        }
        // A worker that prefetches may already have room for the next batch, and a half-open breaker may allow another
        // task.
        boolean again = result.incomplete()
                || claims.size() > demands.stream().mapToInt(Demand::slots).sum()
                || restrictions.testsBreaker(claims);
        // Pausing for as long as there has been no work doubles the pause each time.
        Duration pause = Durations.shorter(clock.since(activeAt).plus(SHORTEST_PAUSE), pollInterval);
        return restrictions.takePause(again ? Duration.ZERO : pause);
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
