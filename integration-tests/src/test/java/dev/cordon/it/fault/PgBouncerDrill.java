package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.TaskState;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Everything through PgBouncer in transaction mode, from the install on: kills, freezes, a killer, and its own crash. */
final class PgBouncerDrill implements FaultDrill {
    @Override
    public void run(Rig rig) throws Exception {
        EmbeddedDatabase server = rig.closing(TestDatabase.embedded());
        PgBouncer pooler = rig.closing(new PgBouncer(server.jdbcUrl(), rig.directory));
        rig.open(pooler.jdbcUrl());
        List<Supervisor> workers = rig.startWorkers(3, pooler.jdbcUrl(), Rig.SHORT_WAITS);

        rig.pause(2000);
        pooler.kill();
        rig.pause(Rig.SHORT_LEASE, 1000);
        pooler.start();
        rig.awaitAllWorking();
        for (int round = 0; round < 2; round++) {
            FreezeDrill.freeze(rig, rig.anyOf(workers));
            rig.pause(1000);
            rig.kill(rig.anyOf(workers));
            rig.awaitAllWorking();
        }
        long killer = rig.load().enqueue(Chore.Act.HALT, Duration.ZERO);
        rig.waitUntil(
                "the killer is quarantined",
                () -> rig.queue().find(killer).orElseThrow().state() == TaskState.QUARANTINED);

        Evidence evidence = rig.audit();
        assertThat(evidence.remarks(killer, Remark.Type.HALTING)).hasSize(3);
        assertThat(evidence.deaths()).extracting(Death::cause).containsOnly(Death.Cause.LEASE_EXPIRED);
        workers.forEach(Supervisor::terminate);
        assertThat(stateOfEachSession(rig)).hasSize(PgBouncer.SESSIONS).containsOnly("{} 0 0 0");
    }

    /** Settings, channels, named statements and locks. Each open transaction keeps one of the pooler's sessions. */
    private static List<String> stateOfEachSession(Rig rig) {
        return Stream.generate(() -> rig.closing(rig.ledger().jdbi().open()))
                .limit(PgBouncer.SESSIONS)
                .map(handle -> {
                    handle.begin();
                    rig.closing(handle::rollback);
                    return handle.select("""
                            SELECT concat_ws(' ',
                                ARRAY(SELECT name FROM pg_settings WHERE source = 'session' AND setting <> reset_val
                                      AND name NOT IN ('application_name', 'TimeZone', 'extra_float_digits')),
                                (SELECT count(*) FROM pg_listening_channels()),
                                (SELECT count(*) FROM pg_prepared_statements),
                                (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'))
                            """).mapTo(String.class).one();
                })
                .toList();
    }
}
