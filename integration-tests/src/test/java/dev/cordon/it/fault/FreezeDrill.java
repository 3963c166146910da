package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.HandlerEvent;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;

/** {@code SIGSTOP} past the lease. Each worker wakes while others run its tasks, and its handlers go on to write. */
final class FreezeDrill implements FaultDrill {
    @Override
    public void run(DrillEnvironment env) throws Exception {
        String url = env.closing(TestDatabase.embedded()).jdbcUrl();
        env.open(url);
        List<Supervisor> workers = env.startWorkers(3, url, DrillEnvironment.SHORT_WAITS);

        for (int round = 0; round < 6; round++) {
            freeze(env, env.anyOf(workers));
        }

        assertThat(env.verify().events(HandlerEvent.Type.REFUSED))
                .as("stale writes that were tried")
                .isNotEmpty();
    }

    static void freeze(DrillEnvironment env, Supervisor victim) throws InterruptedException {
        env.pause(1000);
        env.stopHeartbeats(victim, victim::freeze);
        env.pause(2000);
        victim.thaw();
        env.awaitJoined(victim, Duration.ZERO);
        env.awaitAllWorking();
    }
}
