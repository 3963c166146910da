package dev.cordon.containment;

import static dev.cordon.util.Durations.longer;
import static dev.cordon.util.Durations.shorter;

import dev.cordon.Death;
import dev.cordon.spi.containment.HeartbeatStatus;
import java.time.Duration;

/**
 * When a worker is dead. A freed lock is trusted after a few missed heartbeats, which leaves time to reconnect. A held
 * lock proves nothing, since a lost host keeps it for hours, so the lease applies whatever the lock says.
 *
 * <p>The store's clock can be set forwards or back, so it only says how old a heartbeat was when the judge first saw it. The
 * time since then is measured by the judge's own clock. A lease never expires before the judge has itself seen the worker miss
 * a few heartbeats.
 *
 * @param cause what the death would be put down to
 * @param timeLeft how much longer the worker must stay silent for that; zero or less if it is dead
 * @param likely whether the evidence is complete, and only those few heartbeats are left to wait for
 */
public record Liveness(Death.Cause cause, Duration timeLeft, boolean likely) {
    public static final int MISSED_HEARTBEATS = 3;

    /**
     * What a judge has seen of a worker's latest heartbeat.
     *
     * @param ageWhenSeen by the store's clock, when the judge first saw it
     * @param seenFor the time since then, by the judge's clock
     */
    public record Silence(Duration ageWhenSeen, Duration seenFor) {}

    /** Judges a pulse, for a judge that has itself been in touch with the store for the given time. */
    public static Liveness of(HeartbeatStatus status, Silence seen, Duration inTouchFor) {
        Duration grace = status.heartbeat().multipliedBy(MISSED_HEARTBEATS);
        Duration silence = longer(seen.ageWhenSeen(), Duration.ZERO).plus(seen.seenFor());
        Duration watched = status.storeUptime().isNegative() ? inTouchFor : shorter(inTouchFor, status.storeUptime());
        // An outage frees every lock, so a worker that fell silent in one gets a full lease to come back.
        // A heartbeat from before the clock was set back may be that old too.
        boolean sinceOutage = silence.compareTo(watched) <= 0
                && !seen.ageWhenSeen().plus(status.heartbeat()).isNegative();
        if (status.lockFreed() && sinceOutage) {
            return new Liveness(Death.Cause.LOCK_FREED, grace.minus(silence), true);
        }
        Duration leaseLeft = status.lease().minus(shorter(silence, watched));
        return new Liveness(
                Death.Cause.LEASE_EXPIRED,
                longer(leaseLeft, grace.minus(seen.seenFor())),
                leaseLeft.compareTo(Duration.ZERO) <= 0);
    }

    public boolean isDead() {
        return timeLeft.compareTo(Duration.ZERO) <= 0;
    }
}
