package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Limits, order, rates and batches beside the usual load, under {@code kill -9}. One of the workers is behind PgBouncer. */
final class FlowDrill implements FaultDrill {
    private static final int KILLS = 12;

    @Override
    public void run(Rig rig) throws Exception {
        String url = open(rig);
        PgBouncer pooler = rig.closing(new PgBouncer(url, rig.directory));
        List<Supervisor> workers = new ArrayList<>(rig.startWorkers(2, url, options(0)));
        workers.addAll(rig.startWorkers(1, pooler.jdbcUrl(), options(0)));

        for (int kill = 0; kill < KILLS; kill++) {
            Supervisor victim = workers.get(kill % workers.size());
            rig.awaitJoined(victim, Duration.ofSeconds(1));
            enqueueBatch(rig, "batch " + kill);
            rig.pause(Duration.ofMillis(500), 1500);
            rig.kill(victim);
            awaitRecovery(rig, kill + 1);
        }
        awaitBatches(rig);

        Evidence evidence = rig.audit();
        long permitsLost = evidence.deaths().stream()
                .flatMap(death -> death.tasks().stream())
                .filter(task -> Errand.kinds(0).stream().map(TaskKind::name).anyMatch(task.kind()::equals))
                .count();
        rig.report("%s kills, which cut off %s runs that held permits".formatted(KILLS, permitsLost));
        assertThat(permitsLost).as("runs with permits that were cut off").isGreaterThan(KILLS / 2);
        for (FlowCheck check : FlowCheck.values()) {
            assertThat(check.violations(rig.ledger())).as(check.name()).isEmpty();
        }
        assertThat(FlowCheck.limitsNeverReached(rig.ledger()))
                .as("limits that were never reached")
                .isEmpty();
    }

    /** Allows one more than each limit, lets tasks pass a retry and enqueues a follow-up early. Every check must notice. */
    static void sabotage(Rig rig) throws Exception {
        String url = open(rig);
        rig.ledger().execute("""
                CREATE OR REPLACE FUNCTION cordon.is_behind(
                    task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text) RETURNS boolean
                LANGUAGE plpgsql STABLE AS 'BEGIN RETURN false; END';
                SELECT cordon.enqueue('follow-up', '{"batch": "batch 0", "millis": 0, "failsOnce": false, "spawns": false}',
                                      flow_key => 'batch 0');
                """);
        for (int batch = 0; batch < 5; batch++) {
            enqueueBatch(rig, "batch " + batch);
        }
        rig.startWorkers(3, url, options(1));
        awaitBatches(rig);

        for (FlowCheck check : FlowCheck.values()) {
            int found = check.violations(rig.ledger()).size();
            rig.report("%s found %s".formatted(check, found));
            assertThat(found).as(check.name()).isPositive();
        }
    }

    private static String open(Rig rig) {
        String url = rig.closing(TestDatabase.embedded()).jdbcUrl();
        rig.open(url);
        rig.ledger().execute(FlowCheck.LEDGER);
        return url;
    }

    private static List<String> options(int slack) {
        return Stream.concat(Rig.SHORT_WAITS.stream(), Stream.of("-Dslack=" + slack))
                .toList();
    }

    private static void enqueueBatch(Rig rig, String name) {
        List<Task<Errand>> tasks = new ArrayList<>();
        for (TaskKind<Errand> kind : Errand.kinds(0)) {
            for (int i = 0; i < 30; i++) {
                Errand errand = new Errand(
                        name, rig.random.nextInt(50, 600), rig.random.nextInt(6) == 0, rig.random.nextInt(4) == 0);
                tasks.add(kind.task(errand).flowKey("key " + rig.random.nextInt(3)));
            }
        }
        Task<Errand> followUp =
                Errand.FOLLOW_UP.task(new Errand(name, 0, false, false)).flowKey(name);
        rig.queue().enqueueBatch(Batch.named(name).then(followUp), tasks);
    }

    /** Kills in quick succession would pass for an overload, and workers would run too few tasks to reach any limit. */
    private static void awaitRecovery(Rig rig, int deaths) {
        rig.waitUntil(
                "the interrupted tasks have run again",
                () -> rig.queue().deaths().size() >= deaths
                        && rig
                                .queue()
                                .tasks()
                                .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                                .list(10_000)
                                .stream()
                                .allMatch(task -> task.interruptions() == 0));
    }

    private static void awaitBatches(Rig rig) {
        rig.waitUntil(
                "every batch has ended",
                () -> rig.queue().batches().list(KILLS).stream()
                        .allMatch(batch -> batch.endedAt().isPresent()));
    }
}
