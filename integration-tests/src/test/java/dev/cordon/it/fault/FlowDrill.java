package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.DrillResults;
import dev.cordon.it.fault.support.FlowCheck;
import dev.cordon.it.fault.support.FlowPayload;
import dev.cordon.it.fault.support.PgBouncer;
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
    public void run(DrillEnvironment env) throws Exception {
        String url = open(env);
        PgBouncer pooler = env.closing(new PgBouncer(url, env.directory));
        List<Supervisor> workers = new ArrayList<>(env.startWorkers(2, url, options(0)));
        workers.addAll(env.startWorkers(1, pooler.jdbcUrl(), options(0)));

        for (int kill = 0; kill < KILLS; kill++) {
            Supervisor victim = workers.get(kill % workers.size());
            env.awaitJoined(victim, Duration.ofSeconds(1));
            enqueueBatch(env, "batch " + kill);
            env.pause(Duration.ofMillis(500), 1500);
            env.kill(victim);
            awaitRecovery(env, kill + 1);
        }
        awaitBatches(env);

        DrillResults results = env.verify();
        long permitsLost = results.deaths().stream()
                .flatMap(death -> death.tasks().stream())
                .filter(task ->
                        FlowPayload.kinds(0).stream().map(TaskKind::name).anyMatch(task.kind()::equals))
                .count();
        env.report("%s kills, which cut off %s runs that had permits".formatted(KILLS, permitsLost));
        assertThat(permitsLost).as("runs with permits that were cut off").isGreaterThan(KILLS / 2);
        for (FlowCheck check : FlowCheck.values()) {
            assertThat(check.violations(env.ledger())).as(check.name()).isEmpty();
        }
        assertThat(FlowCheck.limitsNeverReached(env.ledger()))
                .as("limits that were never reached")
                .isEmpty();
    }

    /** Allows one more than each limit, lets tasks pass a retry and enqueues a follow-up early. Every check must notice. */
    static void sabotage(DrillEnvironment env) throws Exception {
        String url = open(env);
        env.ledger().execute("""
                CREATE OR REPLACE FUNCTION cordon.earlier_tasks(
                    task bigint, in_flow bigint, in_queue text, names text[], lines text[], key_order text) RETURNS SETOF bigint
                LANGUAGE sql STABLE AS 'SELECT task WHERE false';
                SELECT cordon.enqueue('follow-up', '{"batch": "batch 0", "millis": 0, "failsOnce": false, "spawns": false}',
                                      flow_key => 'batch 0');
                """);
        for (int batch = 0; batch < 5; batch++) {
            enqueueBatch(env, "batch " + batch);
        }
        env.startWorkers(3, url, options(1));
        awaitBatches(env);

        for (FlowCheck check : FlowCheck.values()) {
            int found = check.violations(env.ledger()).size();
            env.report("%s found %s".formatted(check, found));
            assertThat(found).as(check.name()).isPositive();
        }
    }

    private static String open(DrillEnvironment env) {
        String url = env.closing(TestDatabase.embedded()).jdbcUrl();
        env.open(url);
        env.ledger().execute(FlowCheck.LEDGER);
        return url;
    }

    private static List<String> options(int slack) {
        return Stream.concat(DrillEnvironment.SHORT_WAITS.stream(), Stream.of("-Dslack=" + slack))
                .toList();
    }

    private static void enqueueBatch(DrillEnvironment env, String name) {
        List<Task<FlowPayload>> tasks = new ArrayList<>();
        for (TaskKind<FlowPayload> kind : FlowPayload.kinds(0)) {
            for (int i = 0; i < 30; i++) {
                FlowPayload payload = new FlowPayload(
                        name, env.random.nextInt(50, 600), env.random.nextInt(6) == 0, env.random.nextInt(4) == 0);
                tasks.add(kind.task(payload).flowKey("key " + env.random.nextInt(3)));
            }
        }
        Task<FlowPayload> followUp = FlowPayload.FOLLOW_UP
                .task(new FlowPayload(name, 0, false, false))
                .flowKey(name);
        env.queue().enqueueBatch(Batch.named(name).then(followUp), tasks);
    }

    /** Kills in quick succession would pass for an overload, and workers would run too few tasks to reach any limit. */
    private static void awaitRecovery(DrillEnvironment env, int deaths) {
        env.waitUntil(
                "the interrupted tasks have run again",
                () -> env.queue().deaths().size() >= deaths
                        && env
                                .queue()
                                .tasks()
                                .inState(TaskState.READY, TaskState.DELAYED, TaskState.RUNNING)
                                .list(10_000)
                                .stream()
                                .allMatch(task -> task.interruptions() == 0));
    }

    private static void awaitBatches(DrillEnvironment env) {
        env.waitUntil(
                "every batch has ended",
                () -> env.queue().batches().list(KILLS).stream()
                        .allMatch(batch -> batch.endedAt().isPresent()));
    }
}
