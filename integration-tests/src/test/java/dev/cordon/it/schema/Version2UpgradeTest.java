package dev.cordon.it.schema;

import static dev.cordon.it.schema.Version2Contents.APPROVED;
import static dev.cordon.it.schema.Version2Contents.WORK;
import static dev.cordon.it.support.PostgresTestBase.waitUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.StepStatus;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** As {@link UpgradeTest}, for {@link Version2Contents}. */
class Version2UpgradeTest {
    private WorkQueue queue;
    private Map<String, Long> ids;

    static Stream<Dump> dumps() throws IOException {
        return Dump.all().stream().filter(dump -> !dump.release().equals("0.1.0"));
    }

    @ParameterizedTest
    @MethodSource("dumps")
    void stepsSignalsChildrenAndReplacementsReadBackAndGoOn(Dump dump) throws Exception {
        try (TestDatabase server = TestDatabase.embedded()) {
            dump.restoreOn(server);
            try (WorkQueue migrated = PostgresQueue.builder(server.jdbcUrl())
                    .schema(Version2Contents.SCHEMA)
                    .build()) {
                queue = migrated;
                ids = Dump.taskIds(queue);
                everythingReadsBack();
                theWorkGoesOnAndRepeatsNoStep();
            }
        }
    }

    private void everythingReadsBack() {
        assertThat(queue.steps(ids.get("checkout")))
                .extracting(StepStatus::name, StepStatus::state)
                .containsExactly(tuple("begin", StepStatus.State.DONE), tuple("approved", StepStatus.State.WAITING));
        assertThat(queue.unreadSignals(ids.get("checkout"))).containsExactly("note");
        assertThat(task("checkout").deadline()).isPresent();
        assertThat(task("second child").parent()).hasValue(ids.get("parent"));
        assertThat(task("refused").snoozes()).isEqualTo(1);
        assertThat(queue.result(ids.get("finished"), WORK)).hasValue("finished");
        assertThat(counts()).isEqualTo(Map.of("rows", 3L));
        assertThat(queue.overview().heldKeys()).hasSize(1);
        assertThat(queue.overview().orphanedSchedules()).containsExactly("orphan");
    }

    private void theWorkGoesOnAndRepeatsNoStep() throws Exception {
        Version2Contents handlers = new Version2Contents();
        List<String> due = List.of("new", "undo cancelled, CANCELLED", "undo expired, EXPIRED");
        for (String name : List.of("checkout", "pending", "second child")) {
            assertThat(queue.signal(ids.get(name), APPROVED, "approved")).isTrue();
        }

        try (Worker worker = handlers.worker(queue).start()) {
            assertThat(result("checkout")).isEqualTo("approved, an early note");
            assertThat(result("parent")).isEqualTo("first child, approved");
            assertThat(result("sleeper")).isEqualTo("awake");
            assertThat(result("pending")).isEqualTo("approved");
            waitUntil(() -> handlers.done.containsAll(due));
        }

        assertThat(handlers.done).containsExactlyInAnyOrderElementsOf(due);
        assertThat(task("old").state()).isEqualTo(TaskState.CANCELLED);
        assertThat(counts()).isEqualTo(Map.of("rows", 6L));
    }

    private String result(String name) throws Exception {
        return queue.awaitResult(ids.get(name), WORK, Duration.ofSeconds(40));
    }

    private Map<String, Long> counts() {
        return queue.batches().find("counted").orElseThrow().counts();
    }

    private TaskStatus task(String name) {
        return queue.find(ids.get(name)).orElseThrow();
    }
}
