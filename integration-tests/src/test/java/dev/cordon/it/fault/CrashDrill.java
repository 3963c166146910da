package dev.cordon.it.fault;

import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Immediate stops of PostgreSQL, every other one for longer than the lease. No worker may be declared dead. */
final class CrashDrill implements FaultDrill {
    @Override
    public void run(DrillEnvironment env) throws Exception {
        EmbeddedDatabase server = env.closing(TestDatabase.embedded());
        env.open(server.jdbcUrl());
        env.startWorkers(3, server.jdbcUrl(), DrillEnvironment.SHORT_WAITS);

        List<Duration> recoveries = new ArrayList<>();
        for (int round = 0; round < 6; round++) {
            env.pause(Duration.ofSeconds(1), 2000);
            server.crash();
            env.pause(round % 2 == 0 ? Duration.ZERO : DrillEnvironment.SHORT_LEASE, 1000);
            server.start();
            recoveries.add(env.awaitAllWorking());
        }

        env.report("Every worker was back at work within %s of a restart"
                .formatted(Units.time(Collections.max(recoveries))));
        env.verify();
    }
}
