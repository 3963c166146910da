package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.List;

/**
 * {@code LOCK TABLE} for six leases, on one table after another, beside two busy workers and an idle one. No worker may be taken
 * for dead, and so no task that runs at most once may fail.
 */
final class LockDrill implements FaultDrill {
    private static final List<String> TABLES = List.of("ended", "running", "worker", "ready");

    @Override
    public void run(Rig rig) throws Exception {
        String url = rig.closing(TestDatabase.embedded()).jdbcUrl();
        rig.open(url);
        rig.load().includeAtMostOnce();
        rig.startIdleWorker(url, Rig.SHORTEST_WAITS);
        rig.startWorkers(2, url, Rig.SHORTEST_WAITS);

        for (String table : TABLES) {
            rig.pause(Duration.ofSeconds(1), 500);
            rig.ledger().jdbi().useTransaction(handle -> {
                handle.execute("LOCK TABLE cordon." + table);
                rig.pause(Rig.SHORTEST_LEASE.multipliedBy(6), 500);
            });
            rig.report("After a lock on %s, every worker was back at work in %s"
                    .formatted(table, Units.time(rig.awaitAllWorking())));
            assertThat(rig.queue().deaths()).as("deaths").isEmpty();
        }

        assertThat(rig.audit().deaths()).isEmpty();
    }
}
