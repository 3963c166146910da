package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.TaskState;
import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.DrillPayload;
import dev.cordon.it.fault.support.DrillResults;
import dev.cordon.it.fault.support.HandlerEvent;
import dev.cordon.it.fault.support.PgBouncer;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Everything through PgBouncer in transaction mode, from the install on: kills, freezes, a killer, and its own crash. */
final class PgBouncerDrill implements FaultDrill {
    @Override
    public void run(DrillEnvironment env) throws Exception {
        EmbeddedDatabase server = env.closing(TestDatabase.embedded());
        PgBouncer pooler = env.closing(new PgBouncer(server.jdbcUrl(), env.directory));
        env.open(pooler.jdbcUrl());
        List<Supervisor> workers = env.startWorkers(3, pooler.jdbcUrl(), DrillEnvironment.SHORT_WAITS);

        env.pause(2000);
        pooler.kill();
        env.pause(DrillEnvironment.SHORT_LEASE, 1000);
        pooler.start();
        env.awaitAllWorking();
        // Before the other deaths, since a killer costs exactly three only in a quiet fleet.
        long killer = env.load().enqueue(DrillPayload.Act.HALT, Duration.ZERO);
        env.waitUntil(
                "the killer is quarantined",
                () -> env.queue().find(killer).orElseThrow().state() == TaskState.QUARANTINED);
        env.awaitAllWorking();

        for (int round = 0; round < 2; round++) {
            FreezeDrill.freeze(env, env.anyOf(workers));
            env.pause(1000);
            env.kill(env.anyOf(workers));
            env.awaitAllWorking();
        }

        DrillResults results = env.verify();
        assertThat(results.events(killer, HandlerEvent.Type.HALTING)).hasSize(3);
        assertThat(results.deaths()).extracting(Death::cause).containsOnly(Death.Cause.LEASE_EXPIRED);
        workers.forEach(Supervisor::terminate);
        assertThat(stateOfEachSession(env)).hasSize(PgBouncer.SESSIONS).containsOnly("{} 0 0 0");
    }

    /** Settings, channels, named statements and locks. Each open transaction keeps one of the pooler's sessions. */
    private static List<String> stateOfEachSession(DrillEnvironment env) {
        return Stream.generate(() -> env.closing(env.ledger().jdbi().open()))
                .limit(PgBouncer.SESSIONS)
                .map(handle -> {
                    handle.begin();
                    env.closing(handle::rollback);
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
