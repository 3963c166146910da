package dev.cordon.worker.containment;

import static java.util.stream.Collectors.toSet;

import dev.cordon.containment.ForgivenessPolicy;
import dev.cordon.containment.SuspectPolicy;
import dev.cordon.flow.AdmissionPolicy;
import dev.cordon.spi.IsolationStore;
import dev.cordon.spi.PollStore.PollResult;
import dev.cordon.spi.RunStore;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.containment.IsolationUsage;
import dev.cordon.spi.flow.Admission;
import dev.cordon.spi.task.RunUpdate;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters.Interruption;
import dev.cordon.util.Units;
import dev.cordon.worker.bulk.CallAssembler;
import dev.cordon.worker.claim.KindRestrictions;
import dev.cordon.worker.claim.RunLauncher;
import dev.cordon.worker.log.ActivityLog;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.IsolationLock;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.process.WorkerProcess;
import dev.cordon.worker.run.CircuitBreakers;
import dev.cordon.worker.run.Execution;
import dev.cordon.worker.run.RunOutcome;
import dev.cordon.worker.run.Slots;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.WorkerHealth;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs suspects, and tasks of kinds on trial, alone in the process. It reserves a kind, lets the process drain, and runs one task.
 * Then it leaves as much time for ordinary work as that kept it waiting.
 */
public final class Isolator implements Step {
    private static final Logger log = LoggerFactory.getLogger(Isolator.class);

    /** How often to check the lock, which other workers of the process change. A check makes no call to the store. */
    private static final Duration LOCK_CHECK_INTERVAL = Duration.ofMillis(20);

    private final WorkerSettings settings;
    private final IsolationStore store;

    private final RunStore runStore;
    private final CurrentIdentity identity;
    private final Slots slots;
    private final CircuitBreakers breakers;
    private final KindRestrictions restrictions;
    private final IsolationLock.Member member;
    private final RunLauncher launcher;
    private final ActivityLog activityLog;
    private final EventDispatcher events;
    private final MonotonicClock clock;
    private final IsolationLock lock;
    private final IsolationDrain drain;

    /** The least recently run kind goes first, so that one which always fails cannot keep another on trial. */
    private final Map<String, Long> lastRunByKind = new HashMap<>();

    private long runCount;
    private List<String> candidates = List.of();
    private @Nullable IsolatedRun isolation;

    public Isolator(
            WorkerSettings settings,
            IsolationStore store,
            RunStore runStore,
            WorkerProcess process,
            CurrentIdentity identity,
            Slots slots,
            CircuitBreakers breakers,
            KindRestrictions restrictions,
            IsolationLock.Member member,
            RunLauncher launcher,
            WorkerHealth health,
            ActivityLog activityLog,
            EventDispatcher events) {
        this.settings = settings;
        this.store = store;

        this.runStore = runStore;
        this.identity = identity;
        this.slots = slots;
        this.breakers = breakers;
        this.restrictions = restrictions;
        this.member = member;
        this.launcher = launcher;
        this.activityLog = activityLog;
        this.events = events;
        this.clock = process.platform();
        this.lock = process.isolationLock();
        this.drain = new IsolationDrain(lock, clock, health);
    }

    public void updateCandidates(Identity me, PollResult poll) {
        if (isolation == null && poll.reserved()) {
            store.release(me.id());
        }
        candidates = poll.toIsolate().stream()
                .filter(kind -> !slots.isSuspended()
                        && !slots.isFullOfStuckRuns(settings.binding(kind).kind()))
                .filter(breakers::admits)
                .filter(kind -> isAllowedByLimits(me, kind))
                .sorted(Comparator.comparing(kind -> lastRunByKind.getOrDefault(kind, 0L)))
                .toList();
        if (candidates.isEmpty()) {
            drain.end();
        }
        events.report(WorkerEvent.ISOLATION_CANDIDATES_UPDATED);
    }

    /** The worker must not drain for a task that its limits block. */
    private boolean isAllowedByLimits(Identity me, String kind) {
        Optional<Admission> preview = store.preview(
                me.id(), kind, AdmissionPolicy.isolate(kind, settings.scope().queues(), Admission.Action.NONE));
        preview.flatMap(Admission::opensIn).ifPresent(clock::registerDeadline);
        return preview.flatMap(Admission::chosen).isPresent();
    }

    @Override
    public Duration step() {
        if (isolation == null) {
            // Waiting for such a run needs no reservation, which leaves the task to any worker that is free sooner.
            if (!candidates.isEmpty() && drain.awaitsEarlierRun(candidates.get(0))) {
                return UNTIL_WOKEN;
            }
            isolation = reserve();
        }
        IsolatedRun current = isolation;
        if (current == null) {
            return candidates.isEmpty() ? UNTIL_WOKEN : LOCK_CHECK_INTERVAL;
        }
        Execution run = current.run;
        return run == null ? drainAndLaunch(current) : awaitEnd(current, run);
    }

    private @Nullable IsolatedRun reserve() {
        Identity me = identity.ifActive(Identity.Phase.READY);
        if (me == null) {
            candidates = List.of();
        }
        if (me == null || candidates.isEmpty() || !lock.tryAcquire(member)) {
            return null;
        }
        IsolatedRun reserved = null;
        try {
            boolean idle = lock.isIdle();
            for (String kind : candidates) {
                if (store.reserve(me.id(), kind, settings.scope().queues(), usage -> mayIsolate(usage, idle))) {
                    reserved = new IsolatedRun(me, kind);
                    break;
                }
            }
            return reserved;
        } finally {
            if (reserved == null) {
                candidates = List.of();
                lock.release(member, Duration.ZERO);
            }
        }
    }

    private boolean mayIsolate(IsolationUsage usage, boolean idle) {
        Duration pause = SuspectPolicy.pauseAfterCulprit(usage, settings.heartbeat());
        if (!idle && !pause.isZero()) {
            clock.registerDeadline(pause);
            return false;
        }
        return SuspectPolicy.mayIsolate(usage);
    }

    private Duration drainAndLaunch(IsolatedRun current) {
        if (!current.owner.equals(identity.ifActive(Identity.Phase.READY)) || !candidates.contains(current.kind)) {
            return end(current);
        }
        IsolationDrain.State state = drain.advance(current.kind);
        if (state == IsolationDrain.State.OTHER_WORK_GOES_ON) {
            current.blockedAt = clock.nanos();
            return UNTIL_WOKEN;
        }
        if (state == IsolationDrain.State.CLAIMS_BLOCKED) {
            return LOCK_CHECK_INTERVAL;
        }
        drain.end();
        List<String> queues = slots.demands(List.of()).stream()
                .filter(demand -> demand.slots() > 0 && restrictions.remainingCapacity(current.kind) > 0)
                .map(Demand::queue)
                .toList();
        current.owner.beginClaim();
        Optional<StoredTask> claimed = store.claim(
                current.owner.id(),
                current.kind,
                AdmissionPolicy.isolate(current.kind, queues, Admission.Action.CLAIM_ALONE));
        if (claimed.isEmpty()) {
            current.owner.endClaim();
            return end(current);
        }
        StoredTask task = claimed.get();
        Duration timeAlone = SuspectPolicy.timeAlone(task, settings.isolationLimit());
        log.info(
                "Task {} of \"{}\" runs alone, and no other starts for up to {}.",
                task.id(),
                task.kind(),
                Units.time(timeAlone));
        current.deadline = clock.after(timeAlone);
        current.launchedAt = clock.nanos();
        current.interruptions =
                task.counters().blamed() ? List.of() : task.counters().deaths();
        current.run = launcher.launch(current.owner, List.of(task.claim()), Map.of(), CallAssembler.Purpose.ISOLATION)
                .get(0);
        current.owner.endClaim();
        lastRunByKind.put(current.kind, ++runCount);
        return Duration.ZERO;
    }

    private Duration awaitEnd(IsolatedRun current, Execution run) {
        if (!current.owner.equals(identity.get())) {
            return end(current);
        }
        if (!slots.contains(run)) {
            if (run.outcome() != RunOutcome.DRAINED && run.outcome() != RunOutcome.CANCELLED) {
                recordSurvival(current);
            }
            return end(current);
        }
        if (!current.noLongerAlone && clock.hasPassed(current.deadline)) {
            recordSurvival(current);
            // Tell the store first. Otherwise a death caused by the other tasks would be blamed on the suspect.
            if (runStore.update(current.owner.id(), Map.of(run.id(), RunUpdate.END_OF_ISOLATION))
                    .isEmpty()) {
                return settings.heartbeat();
            }
            current.noLongerAlone = true;
            lock.allowAllClaims();
        }
        return current.noLongerAlone ? UNTIL_WOKEN : clock.until(current.deadline);
    }

    private void recordSurvival(IsolatedRun current) {
        if (!current.interruptions.isEmpty() && !current.owner.isDead()) {

            store.recordSurvival(
                            current.interruptions.stream()
                                    .map(Interruption::epoch)
                                    .collect(toSet()),
                            clock.since(current.launchedAt),
                            settings.isolationLimit(),
                            suspects -> ForgivenessPolicy.decide(suspects, settings.kinds(), settings.heartbeat()))
                    .forEach(activityLog::transition);
            current.interruptions = List.of();
        }
    }

    /** Ends the isolation in this process. The next poll releases the reservation in the store. */
    private Duration end(IsolatedRun current) {
        isolation = null;
        candidates = List.of();
        drain.end();
        lock.release(member, clock.since(current.blockedAt));
        if (current.run != null) {
            events.report(WorkerEvent.ISOLATED_RUN_ENDED);
        }
        return UNTIL_WOKEN;
    }

    /** Tracks one isolation, from its reservation to the end of its run. */
    private final class IsolatedRun {
        private final Identity owner;
        private final String kind;
        /** Since when all claims have been blocked. */
        private long blockedAt = clock.nanos();

        private long deadline;
        private @Nullable Execution run;
        private long launchedAt;

        /** The interruptions that made the task a suspect. Cleared once its survival is stored. */
        private List<Interruption> interruptions = List.of();

        private boolean noLongerAlone;

        IsolatedRun(Identity owner, String kind) {
            this.owner = owner;
            this.kind = kind;
        }
    }
}
