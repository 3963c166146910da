package dev.cordon.it.fault;

import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Immediate stops of PostgreSQL, every other one for longer than the lease. No worker may be taken for dead. */
final class CrashDrill implements FaultDrill {
    @Override
    public void run(Rig rig) throws Exception {
        EmbeddedDatabase server = rig.closing(TestDatabase.embedded());
        rig.open(server.jdbcUrl());
        rig.startWorkers(3, server.jdbcUrl(), Rig.SHORT_WAITS);

        List<Duration> recoveries = new ArrayList<>();
        for (int round = 0; round < 6; round++) {
            rig.pause(Duration.ofSeconds(1), 2000);
            server.crash();
            rig.pause(round % 2 == 0 ? Duration.ZERO : Rig.SHORT_LEASE, 1000);
            server.start();
            recoveries.add(rig.awaitAllWorking());
        }

        rig.report("Every worker was back at work within %s of a restart"
                .formatted(Units.time(Collections.max(recoveries))));
        rig.audit();
    }
}
