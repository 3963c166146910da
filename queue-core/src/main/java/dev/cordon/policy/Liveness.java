package dev.cordon.policy;

import dev.cordon.Death;
import dev.cordon.spi.Pulse;
import java.time.Duration;

/**
 * When a worker is dead. A freed lock is trusted after a few missed heartbeats, which leaves time to reconnect. A held
 * lock proves nothing, since a lost host keeps it for hours, so the lease applies whatever the lock says.
 *
 * @param cause what the death would be put down to
 * @param timeLeft how much longer the worker must stay silent for that; zero or less if it is dead
 */
public record Liveness(Death.Cause cause, Duration timeLeft) {
    public static final int MISSED_HEARTBEATS = 3;

    /** Judges a pulse, for a judge that has itself been in touch with the store for the given time. */
    public static Liveness of(Pulse pulse, Duration inTouchFor) {
        Duration watched = inTouchFor.compareTo(pulse.storeUptime()) < 0 ? inTouchFor : pulse.storeUptime();
        if (pulse.silence().compareTo(watched) > 0) {
            // It fell silent in an outage, which frees every lock: it gets a full lease to come back.
            return new Liveness(Death.Cause.LEASE_EXPIRED, pulse.lease().minus(watched));
        }
        if (pulse.lockFreed()) {
            Duration grace = pulse.heartbeat().multipliedBy(MISSED_HEARTBEATS);
            return new Liveness(Death.Cause.LOCK_FREED, grace.minus(pulse.silence()));
        }
        return new Liveness(Death.Cause.LEASE_EXPIRED, pulse.lease().minus(pulse.silence()));
    }

    public boolean isDead() {
        return timeLeft.compareTo(Duration.ZERO) <= 0;
    }
}
