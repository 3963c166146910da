package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.testkit.TestDatabase;
import dev.cordon.util.Units;
import java.time.Duration;
import java.util.List;

/**
 * {@code LOCK TABLE} for six leases, on one table after another, beside two busy workers and an idle one. No worker may be declared
 * dead, and so no task that runs at most once may fail.
 */
final class LockDrill implements FaultDrill {
    private static final List<String> TABLES = List.of("ended", "running", "worker", "ready");

    @Override
    public void run(DrillEnvironment env) throws Exception {
        String url = env.closing(TestDatabase.embedded()).jdbcUrl();
        env.open(url);
        env.load().includeAtMostOnce();
        env.startIdleWorker(url, DrillEnvironment.SHORTEST_WAITS);
        env.startWorkers(2, url, DrillEnvironment.SHORTEST_WAITS);

        for (String table : TABLES) {
            env.pause(Duration.ofSeconds(1), 500);
            env.ledger().jdbi().useTransaction(handle -> {
                handle.execute("LOCK TABLE cordon." + table);
                env.pause(DrillEnvironment.SHORTEST_LEASE.multipliedBy(6), 500);
            });
            env.report("After a lock on %s, every worker was back at work in %s"
                    .formatted(table, Units.time(env.awaitAllWorking())));
            assertThat(env.queue().deaths()).as("deaths").isEmpty();
        }

        assertThat(env.verify().deaths()).isEmpty();
    }
}
