package dev.cordon.containment;

import static dev.cordon.util.Durations.longer;
import static dev.cordon.util.Durations.shorter;

import dev.cordon.Death;
import dev.cordon.spi.containment.HeartbeatStatus;
import java.time.Duration;

/**
 * Decides whether a worker is dead. A freed lock counts as a death after a few missed heartbeats, which leaves time to
 * reconnect. A lock that is still taken proves nothing, since a lost host keeps it for hours, so the lease always
 * applies.
 *
 * <p>The observer is the worker that decides. The store's clock can be set forwards or back, so it only gives the age
 * of a heartbeat when the observer first saw it. The observer's own clock measures the time since then. A lease never
 * expires before the observer has itself seen the worker miss a few heartbeats.
 *
 * @param cause the cause to record if the worker is dead
 * @param timeLeft how much longer the worker must send no heartbeat to count as dead; zero or less if it is dead
 * @param awaitsOnlyGracePeriod whether the evidence is complete, and only those few heartbeats are left to wait for
 */
public record Liveness(Death.Cause cause, Duration timeLeft, boolean awaitsOnlyGracePeriod) {
    public static final int MISSED_HEARTBEATS = 3;

    /**
     * The age of a worker's latest heartbeat, as the observer knows it.
     *
     * @param ageWhenSeen by the store's clock, when the observer first saw it
     * @param seenFor the time since then, by the observer's clock
     */
    public record Silence(Duration ageWhenSeen, Duration seenFor) {}

    /** Evaluates a heartbeat, for an observer that has been connected to the store for the given time. */
    public static Liveness of(HeartbeatStatus status, Silence seen, Duration connectedFor) {
        Duration grace = status.heartbeat().multipliedBy(MISSED_HEARTBEATS);
        Duration silence = longer(seen.ageWhenSeen(), Duration.ZERO).plus(seen.seenFor());
        Duration observedFor =
                status.storeUptime().isNegative() ? connectedFor : shorter(connectedFor, status.storeUptime());
        // An outage frees every lock, so a worker whose heartbeats stopped during one gets a full lease to reconnect. A
        // heartbeat from before the clock was set back may be that old too.
        boolean sinceOutage = silence.compareTo(observedFor) <= 0
                && !seen.ageWhenSeen().plus(status.heartbeat()).isNegative();
        if (status.lockFreed() && sinceOutage) {
            // If the clock was set back past the store's start, an outage may just have ended, and only the observer's
            // clock counts.
            return new Liveness(
                    Death.Cause.LOCK_FREED,
                    grace.minus(status.storeUptime().isNegative() ? seen.seenFor() : silence),
                    true);
        }
        Duration leaseLeft = status.lease().minus(shorter(silence, observedFor));
        return new Liveness(
                Death.Cause.LEASE_EXPIRED,
                longer(leaseLeft, grace.minus(seen.seenFor())),
                leaseLeft.compareTo(Duration.ZERO) <= 0);
    }

    public boolean isDead() {
        return timeLeft.compareTo(Duration.ZERO) <= 0;
    }
}
