package dev.cordon.it.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskEvent;
import dev.cordon.TaskState;
import dev.cordon.it.fault.support.DrillEnvironment;
import dev.cordon.it.fault.support.DrillPayload;
import dev.cordon.it.fault.support.DrillResults;
import dev.cordon.it.fault.support.DrillSignals;
import dev.cordon.it.fault.support.StepHandlers;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tasks with steps, signals and children beside the usual load, under {@code kill -9}, and one whose second step kills its JVM. */
final class StepsDrill implements FaultDrill {
    private static final int KILLS = 8;
    private static final int PIPELINES_PER_KILL = 12;

    @Override
    public void run(DrillEnvironment env) throws Exception {
        String url = env.closing(TestDatabase.embedded()).jdbcUrl();
        env.open(url);
        env.ledger().execute(StepHandlers.LEDGER);
        List<Supervisor> workers = env.startWorkers(
                3,
                url,
                Stream.concat(DrillEnvironment.SHORT_WAITS.stream(), Stream.of("-Dsteps=true"))
                        .toList());
        containLethalStep(env);

        DrillSignals sender = env.closing(new DrillSignals(env));
        List<Long> pipelines = new ArrayList<>();
        for (int kill = 0; kill < KILLS; kill++) {
            Supervisor victim = workers.get(kill % workers.size());
            env.awaitJoined(victim, Duration.ZERO);
            for (int i = 0; i < PIPELINES_PER_KILL; i++) {
                long id = env.queue()
                        .enqueue(StepHandlers.PIPELINE.task(pipelines.size()))
                        .id();
                pipelines.add(id);
                sender.plan(id, StepHandlers.SIGNALS);
            }
            env.pause(Duration.ofMillis(700), 1000);
            env.kill(victim);
        }
        Map<Long, List<Integer>> signals = sender.finish();
        // It gives up long before a signal times out, or a parent looks at its children again by itself.
        DrillResults results = env.verify();
        checkResults(env, pipelines, signals);
        checkLedger(env, pipelines);

        long cutOff = results.deaths().stream()
                .flatMap(death -> death.tasks().stream())
                .filter(task -> List.of(StepHandlers.PIPELINE.name(), StepHandlers.SQUARE.name())
                        .contains(task.kind()))
                .count();
        env.report("%s kills, which cut off %s runs of %s pipelines and their children"
                .formatted(KILLS, cutOff, pipelines.size()));
        assertThat(cutOff).as("runs with steps that were cut off").isGreaterThan(KILLS / 2);
    }

    /** This comes before the kills, since it takes more deaths to blame a task where workers die anyway. */
    private static void containLethalStep(DrillEnvironment env) {
        long id = env.queue()
                .enqueue(StepHandlers.LETHAL.task(new DrillPayload(0, DrillPayload.Act.HALT, 0)))
                .id();
        env.waitUntil(
                "the lethal task is quarantined",
                () -> env.queue().find(id).orElseThrow().state() == TaskState.QUARANTINED);
        assertThat(env.queue().history(id))
                .filteredOn(event -> event.type() == TaskEvent.Type.QUARANTINED)
                .singleElement()
                .satisfies(event -> {
                    env.report(
                            "After %s deaths: %s".formatted(env.queue().deaths().size(), event.message()));
                    assertThat(event.message()).contains("in step \"parse\"");
                });
        assertThat(select(env, "SELECT task_id FROM ledger.step WHERE type = 'began'"))
                .as("runs of the step before the lethal one")
                .containsExactly(id);
    }

    private static void checkResults(DrillEnvironment env, List<Long> pipelines, Map<Long, List<Integer>> signals) {
        for (int number = 0; number < pipelines.size(); number++) {
            long id = pipelines.get(number);
            List<Integer> squares = IntStream.range(number, number + StepHandlers.CHILDREN)
                    .mapToObj(n -> n * n)
                    .toList();
            assertThat(env.queue().result(id, StepHandlers.PIPELINE))
                    .as("the result of %s", env.queue().find(id))
                    .contains(new StepHandlers.Report(signals.get(id), squares));
        }
        assertThat(env.queue().tasks().ofKind(StepHandlers.SQUARE.name()).count())
                .as("children")
                .isEqualTo((long) pipelines.size() * StepHandlers.CHILDREN);
    }

    private static void checkLedger(DrillEnvironment env, List<Long> pipelines) {
        assertThat(select(env, "SELECT task_id FROM ledger.step WHERE type = 'effect'"))
                .as("effects of steps in transactions")
                .containsExactlyInAnyOrderElementsOf(pipelines);
        assertThat(select(env, """
                        SELECT task_id FROM ledger.step began JOIN ledger.step stored USING (task_id, step)
                        WHERE began.type = 'began' AND stored.type = 'stored' AND began.place > stored.place
                        """))
                .as("tasks that began a step which was stored")
                .isEmpty();
        List<Long> begun = select(env, """
                SELECT count(*) FILTER (WHERE type = 'began') FROM ledger.step GROUP BY task_id, step
                HAVING bool_or(type = 'began') AND bool_or(type = 'stored')
                """);
        assertThat(begun).as("plain steps").hasSize(1 + 2 * pipelines.size() * (1 + StepHandlers.CHILDREN));
        env.report("%s plain steps, of which %s were cut off and begun again"
                .formatted(
                        begun.size(), begun.stream().filter(times -> times > 1).count()));
    }

    private static List<Long> select(DrillEnvironment env, String sql) {
        return env.ledger()
                .jdbi()
                .withHandle(handle -> handle.select(sql).mapTo(long.class).list());
    }
}
