package dev.cordon.worker;

import dev.cordon.policy.Durations;
import dev.cordon.policy.Inquest;
import dev.cordon.policy.Liveness;
import dev.cordon.spi.Pulse;
import dev.cordon.spi.Roster;
import dev.cordon.spi.Scene;
import dev.cordon.spi.Verdict;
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
    private final Roster roster;
    private final Supplier<Duration> inTouchFor;
    private final Silences silences;

    /** The workers whose likely deaths the first claim waits for. Only the first look adds any, which bounds the wait. */
    private @Nullable Set<Long> unsettled;

    Recoverer(WorkerContext context, Supplier<Duration> inTouchFor) {
        this.context = context;
        this.roster = context.store().roster();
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
        List<Pulse> pulses = roster.pulses();
        silences.retain(pulses);
        Set<Long> dying = new HashSet<>();
        for (Pulse pulse : pulses) {
            if (pulse.worker() == me.id()) {
                continue;
            }
            Liveness liveness = liveness(pulse);
            if (pulse.dead() || liveness.isDead()) {
                roster.recover(pulse.worker(), this::judge).ifPresent(this::announce);
            } else if (liveness.likely()) {
                dying.add(pulse.worker());
                next = Durations.shorter(next, liveness.timeLeft());
            }
        }
        if (!me.hasReached(Identity.Stage.SETTLED)) {
            settle(me, dying);
        }
        return next;
    }

    /** Looks again, since the worker may have come back. */
    private Optional<Verdict> judge(Scene scene) {
        Liveness liveness = liveness(scene.pulse());
        return scene.pulse().dead() || liveness.isDead()
                ? Optional.of(Inquest.of(scene, liveness.cause(), Set.of()))
                : Optional.empty();
    }

    private Liveness liveness(Pulse pulse) {
        return Liveness.of(pulse, silences.of(pulse), inTouchFor.get());
    }

    private void announce(Verdict verdict) {
        context.signals().promote.raise();
        context.signals().survey.raise();
        context.signals().claim.raise();
        context.journal().verdict(verdict);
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
