package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskState;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Breaks each promise on purpose, on the same rig, and passes only if every check notices. */
final class SabotageDrill implements FaultDrill {
    @Override
    public void run(Rig rig) throws Exception {
        String url = rig.closing(TestDatabase.embedded()).jdbcUrl();
        rig.open(url);
        rig.ledger().execute("""
                CREATE OR REPLACE FUNCTION cordon.fence(worker bigint, task bigint, claim bigint) RETURNS void
                LANGUAGE plpgsql AS 'BEGIN END'
                """);
        List<String> hasty = Stream.concat(Rig.SHORT_WAITS.stream(), Stream.of("-Dfailures=9"))
                .toList();
        List<Supervisor> workers = rig.startWorkers(3, url, hasty);

        rig.load().enqueue(Chore.Act.FAIL_ALWAYS, Duration.ZERO);
        rig.queue()
                .tasks()
                .withId(rig.load().enqueue(Chore.Act.RETURN, Duration.ofHours(1)))
                .delete();
        forgetASuccess(rig);
        // Until a stale run has got through, which takes a worker that was frozen with the right task.
        rig.waitUntil("a task has two effects", () -> {
            FreezeDrill.freeze(rig, rig.anyOf(workers));
            return rig.ledger().byTask().values().stream()
                    .anyMatch(entries -> entries.stream()
                                    .filter(entry -> entry.type() == Entry.Type.EFFECT)
                                    .count()
                            > 1);
        });
        workers.get(0).kill(); // Behind the rig's back.

        Evidence evidence = rig.settle();
        for (Check check : Check.values()) {
            long found = check.violations(evidence).count();
            rig.report("%s found %s".formatted(check, found));
            assertThat(found).as(check.name()).isPositive();
        }
    }

    private static void forgetASuccess(Rig rig) {
        long id = rig.load().enqueue(Chore.Act.RETURN, Duration.ZERO);
        rig.waitUntil(
                "a task succeeds", () -> rig.queue().find(id).orElseThrow().state() == TaskState.SUCCEEDED);
        rig.ledger().execute("""
                WITH undone AS (DELETE FROM cordon.ended WHERE task_id = %s RETURNING *)
                INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind)
                SELECT task_id, run_at, payload_bytes, 0, 'default', kind FROM undone
                """.formatted(id));
    }
}
