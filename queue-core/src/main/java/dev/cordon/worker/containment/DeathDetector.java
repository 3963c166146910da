package dev.cordon.worker.containment;

import dev.cordon.containment.DeathPolicy;
import dev.cordon.containment.Liveness;
import dev.cordon.spi.WorkerStore;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.util.Durations;
import dev.cordon.worker.log.ActivityLog;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Detects and records the deaths of other workers. There is no leader: the first worker to detect a death records it.
 */
public final class DeathDetector implements Step {
    private final WorkerStore store;
    private final CurrentIdentity identity;
    private final Supplier<Duration> connectedFor;
    private final ActivityLog activityLog;
    private final EventDispatcher events;

    private final SilenceTracker silences;

    /**
     * The workers that are probably dead, and that this worker's first claim waits for. Only the first check adds any,
     * which limits the wait.
     */
    private @Nullable Set<Long> awaitedDeaths;

    public DeathDetector(
            WorkerStore store,
            MonotonicClock clock,
            CurrentIdentity identity,
            Supplier<Duration> connectedFor,
            ActivityLog activityLog,
            EventDispatcher events) {
        this.store = store;
        this.identity = identity;
        this.connectedFor = connectedFor;
        this.activityLog = activityLog;
        this.events = events;
        this.silences = new SilenceTracker(clock);
    }

    @Override
    public Duration step() {
        Duration next = UNTIL_WOKEN;
        Identity me = identity.ifActive(Identity.Phase.HEARTBEAT_SENT);
        if (me == null) {
            awaitedDeaths = null;
            return next;
        }
        List<HeartbeatStatus> statuses = store.heartbeats();
        silences.retain(statuses);
        Set<Long> likelyDead = new HashSet<>();
        for (HeartbeatStatus status : statuses) {
            if (status.worker() == me.id()) {
                continue;
            }
            Liveness liveness = liveness(status);
            if (status.dead() || liveness.isDead()) {
                store.recover(status.worker(), this::decide).ifPresent(this::report);
            } else if (liveness.awaitsOnlyGracePeriod()) {
                likelyDead.add(status.worker());
                next = Durations.shorter(next, liveness.timeLeft());
            }
        }
        if (!me.hasReached(Identity.Phase.DEATHS_RECORDED)) {
            awaitEarlierDeaths(me, likelyDead);
        }
        return next;
    }

    /** Checks liveness again, since the worker may have sent a heartbeat meanwhile. */
    private Optional<DeathDecision> decide(DeathEvidence evidence) {
        Liveness liveness = liveness(evidence.status());
        return evidence.status().dead() || liveness.isDead()
                ? Optional.of(DeathPolicy.decide(evidence, liveness.cause(), Set.of()))
                : Optional.empty();
    }

    private Liveness liveness(HeartbeatStatus status) {
        return Liveness.of(status, silences.of(status), connectedFor.get());
    }

    private void report(DeathDecision decision) {
        events.report(WorkerEvent.DEATH_RECORDED);
        activityLog.death(decision);
    }

    private void awaitEarlierDeaths(Identity me, Set<Long> likelyDead) {
        if (awaitedDeaths != null) {
            likelyDead.retainAll(awaitedDeaths);
        }
        awaitedDeaths = likelyDead.isEmpty() ? null : likelyDead;
        if (likelyDead.isEmpty()) {
            me.reach(Identity.Phase.DEATHS_RECORDED);
            events.report(WorkerEvent.EARLIER_DEATHS_RECORDED);
        }
    }
}
