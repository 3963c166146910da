package dev.cordon.worker;

import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.util.Durations;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import dev.cordon.worker.process.MonotonicClock;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows that the worker lives, but only while it can work, and keeps track of its own contact with the store. */
final class Heartbeat implements Step {
    private static final Logger log = LoggerFactory.getLogger(Heartbeat.class);

    /** A call on a lost connection takes a lease to fail, and that alone is no stall. */
    private static final int LEASES_BEFORE_STALL = 3;

    private final WorkerContext context;
    private final MonotonicClock ticker;
    private final LongSupplier workedAt;
    private volatile long beatAt;
    private volatile long inTouchSince;
    private volatile boolean failing;
    private volatile boolean everOutOfTouch;
    private boolean withdrawn;

    /** Takes the source of the last time at which the worker was able to claim and record. */
    Heartbeat(WorkerContext context, LongSupplier workedAt) {
        this.context = context;
        this.ticker = context.ticker();
        this.workedAt = workedAt;
        this.beatAt = ticker.nanos();
        this.inTouchSince = beatAt;
    }

    @Override
    public Duration step() {
        Identity me = context.identity();
        if (me != null && !me.isDismissed()) {
            if (isStalled()) {
                withdraw(me);
            } else {
                beat(me);
            }
        }
        return context.settings().heartbeat();
    }

    /** Beats as if it had not missed one. */
    void catchUp() {
        beatAt = ticker.nanos();
        step();
    }

    /** Waits for a hint of new work instead of sleeping. It is for the thread that runs this step. */
    boolean awaitWork(Duration timeout) {
        try {
            return context.store().heartbeats().awaitWork(timeout);
        } catch (RuntimeException e) {
            // The lock went with the connection. The next beat takes it again, or reports why it cannot.
            failing = true;
            context.signals().heartbeat.raise();
            return false;
        }
    }

    /** How long this worker has been able to reach the store without a break, and so to judge others by silence. */
    Duration inTouchFor() {
        if (isOutOfTouch()) {
            return Duration.ZERO;
        }
        return everOutOfTouch ? ticker.since(inTouchSince) : Require.MAX_DURATION;
    }

    private void beat(Identity me) {
        WorkerMetrics metrics = context.vitals();
        boolean alive;
        try {
            alive = context.store().heartbeats().send(me.id(), metrics);
        } catch (RuntimeException e) {
            failing = true;
            throw e;
        }
        if (isOutOfTouch()) {
            inTouchSince = ticker.nanos();
            everOutOfTouch = true;
        }
        beatAt = ticker.nanos();
        failing = false;
        withdrawn = false;
        if (!alive) {
            context.foundDead(me);
        } else if (me.reach(Identity.Stage.BEATING)) {
            context.signals().recover.raise();
        }
    }

    private boolean isOutOfTouch() {
        return failing || ticker.hasElapsed(beatAt, context.settings().lease());
    }

    /** Whether work has been impossible for long, and no outage that heartbeats also met explains it. */
    private boolean isStalled() {
        Duration limit = stallLimit();
        return ticker.hasElapsed(workedAt.getAsLong(), limit)
                && (withdrawn || (!isOutOfTouch() && ticker.hasElapsed(inTouchSince, limit)));
    }

    private Duration stallLimit() {
        return Durations.shorter(context.settings().lease().multipliedBy(LEASES_BEFORE_STALL), Require.MAX_DURATION);
    }

    private void withdraw(Identity me) {
        if (!withdrawn) {
            withdrawn = true;
            failing = true;

            log.error(
                    "Worker {} has been unable to claim or record for {}. It stops its heartbeat until it can, "
                            + "so that other workers take its tasks.",
                    me.name(),
                    Units.time(stallLimit()));
        }
        if (!context.store().heartbeats().releaseLock(me.id())) {
            context.foundDead(me);
        }
    }
}
