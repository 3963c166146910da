package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;

/** {@code SIGSTOP} past the lease. Each worker wakes while others run its tasks, and its handlers go on to write. */
final class FreezeDrill implements FaultDrill {
    @Override
    public void run(Rig rig) throws Exception {
        String url = rig.closing(TestDatabase.embedded()).jdbcUrl();
        rig.open(url);
        List<Supervisor> workers = rig.startWorkers(3, url, Rig.SHORT_WAITS);

        for (int round = 0; round < 6; round++) {
            freeze(rig, rig.anyOf(workers));
        }

        assertThat(rig.audit().remarks(Remark.Type.REFUSED))
                .as("stale writes that were tried")
                .isNotEmpty();
    }

    static void freeze(Rig rig, Supervisor victim) throws InterruptedException {
        rig.pause(1000);
        rig.silence(victim, victim::freeze);
        rig.pause(2000);
        victim.thaw();
        rig.awaitJoined(victim, Duration.ZERO);
        rig.awaitAllWorking();
    }
}
