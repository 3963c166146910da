package dev.cordon.worker.lifecycle;

import dev.cordon.spi.HeartbeatStore;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.util.Durations;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.Step;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.MonotonicClock;
import dev.cordon.worker.state.CurrentIdentity;
import dev.cordon.worker.state.Identity;
import dev.cordon.worker.state.WorkerSettings;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends heartbeats, but only while the worker is able to work, and tracks how long it has been connected to the store.
 */
public final class Heartbeat implements Step {
    private static final Logger log = LoggerFactory.getLogger(Heartbeat.class);

    /** A call on a lost connection takes one lease to fail, and that alone must not count as a stall. */
    private static final int LEASES_BEFORE_STALL = 3;

    private final WorkerSettings settings;
    private final HeartbeatStore store;
    private final MonotonicClock clock;
    private final CurrentIdentity identity;
    private final Supplier<WorkerMetrics> metrics;
    private final LongSupplier workedAt;
    private final EventDispatcher events;
    private volatile long sentAt;
    private volatile long connectedSince;
    private volatile boolean failing;
    private volatile boolean everDisconnected;
    private boolean suspended;

    /** @param workedAt gives the last time at which the worker was able to claim and record */
    public Heartbeat(
            WorkerSettings settings,
            HeartbeatStore store,
            MonotonicClock clock,
            CurrentIdentity identity,
            Supplier<WorkerMetrics> metrics,
            LongSupplier workedAt,
            EventDispatcher events) {
        this.settings = settings;
        this.store = store;
        this.clock = clock;
        this.identity = identity;
        this.metrics = metrics;
        this.workedAt = workedAt;
        this.events = events;
        this.sentAt = clock.nanos();
        this.connectedSince = sentAt;
    }

    @Override
    public Duration step() {
        Identity me = identity.get();
        if (me != null && !me.isDeclaredDead()) {
            if (isStalled()) {
                suspend(me);
            } else {
                send(me);
            }
        }
        return settings.heartbeat();
    }

    /** Sends a heartbeat after a fake clock has jumped, without treating the jump as a disconnection. */
    public void afterClockJump() {
        sentAt = clock.nanos();
        step();
    }

    /** Waits for a notification of new work. Only the thread that runs this step may call it. */
    public boolean awaitWork(Duration timeout) {
        try {
            return store.awaitWork(timeout);
        } catch (RuntimeException e) {
            // The lock was lost with the connection. The next heartbeat takes it again, or logs why it cannot.
            failing = true;
            events.report(WorkerEvent.HEARTBEAT_CONNECTION_FAILED);
            return false;
        }
    }

    /**
     * Returns how long this worker has reached the store without a break. It can only trust the silence of others for
     * that long.
     */
    public Duration connectedFor() {
        if (isDisconnected()) {
            return Duration.ZERO;
        }
        return everDisconnected ? clock.since(connectedSince) : Require.MAX_DURATION;
    }

    private void send(Identity me) {
        WorkerMetrics current = metrics.get();
        boolean alive;
        try {
            alive = store.send(me.id(), current);
        } catch (RuntimeException e) {
            failing = true;
            throw e;
        }
        if (isDisconnected()) {
            connectedSince = clock.nanos();
            everDisconnected = true;
        }
        sentAt = clock.nanos();
        failing = false;
        suspended = false;
        if (!alive) {
            identity.markDeclaredDead(me);
        } else if (me.reach(Identity.Phase.HEARTBEAT_SENT)) {
            events.report(WorkerEvent.FIRST_HEARTBEAT_SENT);
        }
    }

    private boolean isDisconnected() {
        return failing || clock.hasElapsed(sentAt, settings.lease());
    }

    /** Whether the worker has long been unable to work, although its heartbeats reached the store. */
    private boolean isStalled() {
        Duration limit = stallLimit();
        return clock.hasElapsed(workedAt.getAsLong(), limit)
                && (suspended || (!isDisconnected() && clock.hasElapsed(connectedSince, limit)));
    }

    private Duration stallLimit() {
        return Durations.shorter(settings.lease().multipliedBy(LEASES_BEFORE_STALL), Require.MAX_DURATION);
    }

    private void suspend(Identity me) {
        if (!suspended) {
            suspended = true;
            failing = true;

            log.error(
                    "Worker {} has been unable to claim or record for {}. It stops its heartbeat until it can, "
                            + "so that other workers take its tasks.",
                    me.name(),
                    Units.time(stallLimit()));
        }
        if (!store.releaseLock(me.id())) {
            identity.markDeclaredDead(me);
        }
    }
}
