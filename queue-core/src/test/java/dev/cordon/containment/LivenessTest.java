package dev.cordon.containment;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.spi.containment.HeartbeatStatus;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LivenessTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            # behaviour,                                             age, seen, freed, uptime, connected, cause,         left
            a freed lock leaves time to reconnect,                     2,    0, true,     999,      999, LOCK_FREED,       1
            a freed lock and three missed heartbeats are a death,      3,    0, true,     999,      999, LOCK_FREED,       0
            a taken lock protects within the lease,                     2,   27, false,    999,      999, LEASE_EXPIRED,    1
            a taken lock proves nothing past the lease,                 2,   28, false,    999,      999, LEASE_EXPIRED,    0
            a restart of the store gives everyone a full lease,      496,    4, true,       4,      999, LEASE_EXPIRED,   26
            so does an outage that only the observer saw,               496,    4, true,     999,        4, LEASE_EXPIRED,   26
            who does not return within that lease is dead,           470,   30, true,      30,      999, LEASE_EXPIRED,    0
            who returned and died since is treated as usual,            2,    1, true,       4,        4, LOCK_FREED,       0
            a clock that was set forwards expires no lease at once,   60,    0, false,    999,      999, LEASE_EXPIRED,    3
            nor does it soon after an outage,                         60,    1, false,    999,       45, LEASE_EXPIRED,    2
            an old heartbeat and three more missed ones are a death,  60,    3, false,    999,      999, LEASE_EXPIRED,    0
            a clock that was set back does not extend the lease,    -600,   30, false,   -100,      999, LEASE_EXPIRED,    0
            nor shorten it for a worker that has yet to reconnect,  -600,    4, true,       4,        4, LEASE_EXPIRED,   26
            nor hide that the store has only just restarted,          14,    0, true,      -4,      999, LOCK_FREED,       3
            """)
    void decides(
            String behaviour,
            int age,
            int seen,
            boolean freed,
            int uptime,
            int connected,
            Death.Cause cause,
            int left) {
        HeartbeatStatus status = new HeartbeatStatus(
                1, Instant.EPOCH, ofSeconds(age + seen), ofSeconds(1), ofSeconds(30), freed, ofSeconds(uptime), false);

        Liveness liveness =
                Liveness.of(status, new Liveness.Silence(ofSeconds(age), ofSeconds(seen)), ofSeconds(connected));

        assertThat(liveness.cause()).as(behaviour).isEqualTo(cause);
        assertThat(liveness.timeLeft()).as(behaviour).hasSeconds(left);
        assertThat(liveness.isDead()).isEqualTo(left == 0);
    }
}
