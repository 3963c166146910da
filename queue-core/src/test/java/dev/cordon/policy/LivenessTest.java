package dev.cordon.policy;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.spi.Pulse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LivenessTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            # behaviour,                                          silent, freed, uptime, in touch, cause,         left
            a freed lock leaves time to reconnect,                     2, true,     999,      999, LOCK_FREED,       1
            a freed lock and three missed heartbeats are a death,      3, true,     999,      999, LOCK_FREED,       0
            a held lock protects within the lease,                    29, false,    999,      999, LEASE_EXPIRED,    1
            a held lock proves nothing past the lease,                30, false,    999,      999, LEASE_EXPIRED,    0
            a restart of the store gives everyone a full lease,      500, true,       4,      999, LEASE_EXPIRED,   26
            so does an outage that only the judge saw,               500, true,     999,        4, LEASE_EXPIRED,   26
            who does not return within that lease is dead,           500, true,      30,      999, LEASE_EXPIRED,    0
            who returned and died since is judged as usual,            3, true,       4,        4, LOCK_FREED,       0
            """)
    void judges(String behaviour, int silent, boolean freed, int uptime, int inTouch, Death.Cause cause, int left) {
        Pulse pulse = new Pulse(1, ofSeconds(silent), ofSeconds(1), ofSeconds(30), freed, ofSeconds(uptime), false);

        Liveness liveness = Liveness.of(pulse, ofSeconds(inTouch));

        assertThat(liveness).as(behaviour).isEqualTo(new Liveness(cause, ofSeconds(left)));
        assertThat(liveness.isDead()).isEqualTo(left == 0);
    }
}
