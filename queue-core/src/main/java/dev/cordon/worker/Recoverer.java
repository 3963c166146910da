package dev.cordon.worker;

import dev.cordon.containment.DeathPolicy;
import dev.cordon.containment.Liveness;
import dev.cordon.spi.WorkerStore;
import dev.cordon.spi.containment.DeathDecision;
import dev.cordon.spi.containment.DeathEvidence;
import dev.cordon.spi.containment.HeartbeatStatus;
import dev.cordon.util.Durations;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Notices the deaths of other workers. There is no leader: whoever sees one first holds the inquest. */
final class Recoverer implements Step {
    private final WorkerContext context;
    private final WorkerStore workers;
    private final Supplier<Duration> inTouchFor;
    private final Silences silences;

    /** The workers whose likely deaths the first claim waits for. Only the first look adds any, which bounds the wait. */
    private @Nullable Set<Long> unsettled;

    Recoverer(WorkerContext context, Supplier<Duration> inTouchFor) {
        this.context = context;
        this.workers = context.store().workers();
        this.inTouchFor = inTouchFor;
        this.silences = new Silences(context.ticker());
    }

    @Override
    public Duration step() {
        Duration next = UNTIL_SIGNALLED;
        Identity me = context.active(Identity.Stage.BEATING);
        if (me == null) {
            unsettled = null;
            return next;
        }
        List<HeartbeatStatus> pulses = workers.heartbeats();
        silences.retain(pulses);
        Set<Long> dying = new HashSet<>();
        for (HeartbeatStatus status : pulses) {
            if (status.worker() == me.id()) {
                continue;
            }
            Liveness liveness = liveness(status);
            if (status.dead() || liveness.isDead()) {
                workers.recover(status.worker(), this::judge).ifPresent(this::announce);
            } else if (liveness.likely()) {
                dying.add(status.worker());
                next = Durations.shorter(next, liveness.timeLeft());
            }
        }
        if (!me.hasReached(Identity.Stage.SETTLED)) {
            settle(me, dying);
        }
        return next;
    }

    /** Looks again, since the worker may have come back. */
    private Optional<DeathDecision> judge(DeathEvidence evidence) {
        Liveness liveness = liveness(evidence.status());
        return evidence.status().dead() || liveness.isDead()
                ? Optional.of(DeathPolicy.decide(evidence, liveness.cause(), Set.of()))
                : Optional.empty();
    }

    private Liveness liveness(HeartbeatStatus status) {
        return Liveness.of(status, silences.of(status), inTouchFor.get());
    }

    private void announce(DeathDecision decision) {
        context.signals().promote.raise();
        context.signals().survey.raise();
        context.signals().claim.raise();
        context.journal().verdict(decision);
    }

    private void settle(Identity me, Set<Long> dying) {
        if (unsettled != null) {
            dying.retainAll(unsettled);
        }
        unsettled = dying.isEmpty() ? null : dying;
        if (dying.isEmpty()) {
            me.reach(Identity.Stage.SETTLED);
            context.signals().fire.raise();
            context.signals().trim.raise();
            context.signals().promote.raise();
            context.signals().survey.raise();
        }
    }
}
