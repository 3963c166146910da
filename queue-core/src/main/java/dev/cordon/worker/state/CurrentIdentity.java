package dev.cordon.worker.state;

import dev.cordon.worker.loop.EventDispatcher;
import dev.cordon.worker.loop.WorkerEvent;
import dev.cordon.worker.process.WorkerProcess;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the identity under which a worker is registered now. */
public final class CurrentIdentity {
    private static final Logger log = LoggerFactory.getLogger(CurrentIdentity.class);

    private final WorkerProcess process;
    private final Shutdown shutdown;
    private final EventDispatcher events;
    private volatile @Nullable Identity identity;

    public CurrentIdentity(WorkerProcess process, Shutdown shutdown, EventDispatcher events) {
        this.process = process;
        this.shutdown = shutdown;
        this.events = events;
    }

    /** Returns the identity, dead or alive, or null if one has ended and the next has not joined. */
    public @Nullable Identity get() {
        return identity;
    }

    public void set(@Nullable Identity identity) {
        this.identity = identity;
    }

    /** Returns the identity if it has reached the phase, is alive and is not shutting down. Otherwise returns null. */
    public @Nullable Identity ifActive(Identity.Phase phase) {
        Identity me = identity;
        return me != null && me.hasReached(phase) && !me.isDead() && !shutdown.hasBegun() ? me : null;
    }

    /** Handles the store's answer that an identity of this worker is not alive. */
    public void markDeclaredDead(Identity me) {
        if (me.markDeclaredDead()) {
            process.renumber(me.epoch(), me.registration().epoch());
            events.report(WorkerEvent.DECLARED_DEAD);
            log.error(
                    "Worker {} was declared dead and has lost its tasks. It stops its handlers, then rejoins.",
                    me.name());
        }
    }
}
