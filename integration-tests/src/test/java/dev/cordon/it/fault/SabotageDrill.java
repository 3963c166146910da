package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import dev.cordon.it.fault.support.DrillCheck;
import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.DrillPayload;
import dev.cordon.it.fault.support.DrillResults;
import dev.cordon.it.fault.support.LedgerEntry;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Breaks each promise on purpose, in the same environment, and passes only if every check notices. */
final class SabotageDrill implements FaultDrill {
    @Override
    public void run(DrillEnvironment env) throws Exception {
        String url = env.closing(TestDatabase.embedded()).jdbcUrl();
        env.open(url);
        env.ledger().execute("""
                CREATE OR REPLACE FUNCTION cordon.fence(worker bigint, task bigint, claim bigint) RETURNS void
                LANGUAGE plpgsql AS 'BEGIN END'
                """);
        List<String> tooFewFailures = Stream.concat(DrillEnvironment.SHORT_WAITS.stream(), Stream.of("-Dfailures=9"))
                .toList();
        List<Supervisor> workers = env.startWorkers(3, url, tooFewFailures);

        env.load().enqueue(DrillPayload.Act.FAIL_ALWAYS, Duration.ZERO);
        env.queue()
                .tasks()
                .withId(env.load().enqueue(DrillPayload.Act.RETURN, Duration.ofHours(1)))
                .delete();
        forgetASuccess(env);
        // Until a stale run has got through, which takes a worker that was frozen with the right task.
        env.waitUntil("a task has two effects", () -> {
            FreezeDrill.freeze(env, env.anyOf(workers));
            return env.ledger().byTask().values().stream()
                    .anyMatch(entries -> entries.stream()
                                    .filter(entry -> entry.type() == LedgerEntry.Type.EFFECT)
                                    .count()
                            > 1);
        });
        workers.get(0).kill(); // A fault that the environment does not record.

        DrillResults results = env.finishWork();
        for (DrillCheck check : DrillCheck.values()) {
            long found = check.violations(results).count();
            env.report("%s found %s".formatted(check, found));
            assertThat(found).as(check.name()).isPositive();
        }
    }

    private static void forgetASuccess(DrillEnvironment env) {
        long id = env.load().enqueue(DrillPayload.Act.RETURN, Duration.ZERO);
        env.waitUntil(
                "a task succeeds", () -> env.queue().find(id).orElseThrow().state() == TaskState.SUCCEEDED);
        env.ledger().execute("""
                WITH undone AS (DELETE FROM cordon.ended WHERE task_id = %s RETURNING *)
                INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind)
                SELECT task_id, run_at, payload_bytes, 0, 'default', kind FROM undone
                """.formatted(id));
    }
}
