package dev.cordon.it.schema;

import static dev.cordon.it.schema.DumpContents.MAIL;
import static dev.cordon.it.support.PostgresTestBase.waitUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.BatchStatus;
import dev.cordon.Death;
import dev.cordon.KindStatus;
import dev.cordon.Run;
import dev.cordon.ScheduleStatus;
import dev.cordon.TaskEvent;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.Psql;
import dev.cordon.migrations.Migration;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release stored survives every later one. Each dump is restored on a new server, migrated, read back and run to its end. */
class UpgradeTest {
    static final List<String> VIEWS = List.of("tasks", "schedules", "batches", "deaths");

    /** The SHA-256 of each released file. A database that has run one never runs it again, so a change would reach only new ones. */
    private static final Map<String, String> RELEASED = Map.of(
            "V1__initial_schema.sql",
            "5734bf845b44d678217c5c5a1ff72811afc1131dd633d356b321dbc6080f057e",
            "V2__runs_replacements_and_leases.sql",
            "b95a30afe5b1aac157da9e803f58bf0b6fa648515277ce84763ae77752563381");

    /** Each thing in a schema on a line, without the schema's name. */
    private static final String CATALOGUE = """
            SELECT replace(replace(line, '"', ''), 'cordon.', '') FROM (
                SELECT concat_ws(' ', table_name, column_name, udt_name, collation_name, is_nullable, column_default, generation_expression)
                FROM information_schema.columns WHERE table_schema = 'cordon'
                UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'cordon'
                UNION ALL SELECT concat_ws(' ', relname, relkind, relpersistence, relreplident, reloptions)
                FROM pg_class WHERE relnamespace = 'cordon'::regnamespace
                UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'cordon'::regnamespace
                UNION ALL SELECT concat_ws(' ', proname, pg_get_function_arguments(oid), proconfig, prosrc)
                FROM pg_proc WHERE pronamespace = 'cordon'::regnamespace
            ) things (line)
            """;

    private static final Set<String> TICKS = Set.of("hourly", "nightly", "polling", "parked", "declared");

    private final List<String> ran = new CopyOnWriteArrayList<>();
    private Map<String, Long> ids;
    private Psql sql;
    private WorkQueue queue;

    @Test
    void releasedMigrationsNeverChange() throws Exception {
        Map<String, String> today = new HashMap<>();
        for (Migration migration : Migration.ALL) {
            byte[] digest =
                    MessageDigest.getInstance("SHA-256").digest(migration.sql().getBytes(UTF_8));
            today.put(migration.fileName(), HexFormat.of().formatHex(digest));
        }

        assertThat(today).as("Put the change into a new migration").containsAllEntriesOf(RELEASED);
    }

    @ParameterizedTest
    @MethodSource("dev.cordon.it.schema.Dump#all")
    void aReleasedDatabaseMigratesReadsBackWholeAndRunsToItsEnd(Dump dump) throws Exception {
        try (TestDatabase server = TestDatabase.embedded()) {
            sql = new Psql(server.dataSource(), "cordon");
            dump.restoreOn(server);
            assertThat(sql.number("SELECT max(version) FROM cordon.schema_version"))
                    .as("Each migration of a release needs its checksum")
                    .isLessThanOrEqualTo(RELEASED.size());

            try (WorkQueue migrated = PostgresQueue.builder(server.jdbcUrl()).build()) {
                queue = migrated;
                theSchemaIsThatOfANewInstallation(server);
                theFirstReleaseIsToldToUpgrade();
                theViewsShowWhatTheyShowed();
                tasksReadBack();
                settingsReadBack();
                keysAreStillHeldAndIdsGoOn();
                whatIsDueRunsAndNothingElseDoes();
                theRestRunsOnceItIsLetGo();
            }
        }
    }

    private void theSchemaIsThatOfANewInstallation(TestDatabase server) {
        PostgresQueue.builder(server.jdbcUrl()).schema("fresh").build().close();

        assertThat(sql.run(CATALOGUE))
                .containsExactlyInAnyOrderElementsOf(new Psql(server.dataSource(), "fresh").run(CATALOGUE));
    }

    /** Each function is called with as many arguments as 0.1.0 passes. */
    private void theFirstReleaseIsToldToUpgrade() {
        Map.of("put_tasks", 14, "declare_schedule", 12, "recent_deaths", 2, "succeed", 2, "fence", 2)
                .forEach((function, count) -> {
                    String arguments = String.join(", ", Collections.nCopies(count, "NULL"));
                    assertThatThrownBy(() -> sql.run("SELECT cordon.%s(%s)".formatted(function, arguments)))
                            .as(function)
                            .hasStackTraceContaining("Cordon 0.1.0 cannot use it. Upgrade Cordon");
                });
    }

    /** They may have gained columns. */
    private void theViewsShowWhatTheyShowed() {
        for (String view : VIEWS) {
            String today =
                    "SELECT jsonb_populate_record(NULL::expected.%1$s, to_jsonb(v)) FROM cordon.%1$s v".formatted(view);
            assertThat(sql.run(today))
                    .as(view)
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(sql.run("SELECT v FROM expected." + view + " v"));
        }
    }

    private void tasksReadBack() throws IOException {
        ids = Dump.taskIds(queue);

        assertThat(queue.tasks().list(100)).extracting(TaskStatus::state).containsOnly(TaskState.values());
        assertThat(task("suspect"))
                .extracting(TaskStatus::suspect, TaskStatus::interruptions)
                .containsExactly(true, 2);
        assertThat(task("running").progress()).hasValue(DumpContents.PROGRESS);
        assertThat(queue.history(task("quarantined").id()))
                .extracting(TaskEvent::type)
                .containsExactly(TaskEvent.Type.FAILED, TaskEvent.Type.FAILED, TaskEvent.Type.QUARANTINED);
        assertThat(queue.history(task("failed").id()).get(0).stackTrace()).hasValue(ManualWorker.FAILURE.stackTrace());
        assertThat(queue.deaths())
                .hasSize(6)
                .allSatisfy(death -> assertThat(death.tasks()).hasSize(1))
                .filteredOn(death -> death.culprit().orElse(0) == task("killer").id())
                .hasSize(3);
        assertThat(queue.batches().list(10))
                .extracting(BatchStatus::name, BatchStatus::state, BatchStatus::unfinished, BatchStatus::stuck)
                .containsExactly(
                        tuple("open", BatchStatus.State.OPEN, 1L, false),
                        tuple("ended", BatchStatus.State.SUCCEEDED, 0L, false),
                        tuple("stuck", BatchStatus.State.OPEN, 1L, true));
        assertThat(queue.overview().blockedKeys()).hasSize(1);
    }

    /** No worker has stored them again yet. */
    private void settingsReadBack() {
        for (TaskKind<?> kind : DumpContents.KINDS) {
            assertThat(queue.kinds())
                    .extracting(
                            KindStatus::name,
                            KindStatus::queue,
                            KindStatus::maxPayloadBytes,
                            KindStatus::poison,
                            KindStatus::limits)
                    .contains(tuple(kind.name(), kind.queue(), kind.maxPayloadBytes(), kind.poison(), kind.limits()));
        }
        assertThat(queue.kinds())
                .filteredOn(kind -> kind.state() == KindStatus.State.ON_TRIAL)
                .extracting(KindStatus::name)
                .containsExactly("render");
        assertThat(queue.schedules().list("", 10))
                .extracting(ScheduleStatus::name, ScheduleStatus::schedule, ScheduleStatus::paused)
                .containsExactly(
                        tuple("hourly", DumpContents.HOURLY, false),
                        tuple("nightly", DumpContents.NIGHTLY, false),
                        tuple("paused", DumpContents.HOURLY, true),
                        tuple("polling", DumpContents.POLLING, false),
                        tuple("unadopted", DumpContents.HOURLY, false));
        assertThat(queue.schedule("nightly", DumpContents.NIGHTLY, DumpContents.TICK.task("nightly")))
                .as("whether declaring it again changes it")
                .isFalse();
        assertThat(queue.pauses().queues()).containsExactly("bulk");
        assertThat(queue.pauses().kinds()).containsExactly("report");
    }

    private void keysAreStillHeldAndIdsGoOn() {
        long newest = sql.number("SELECT max(id) FROM cordon.tasks");

        assertThat(queue.enqueue(MAIL.task("duplicate").uniqueBy("taken")).id())
                .isEqualTo(task("ready").id());
        assertThat(queue.enqueue(MAIL.task("duplicate").uniqueBy("held")).id())
                .isEqualTo(task("succeeded").id());
        assertThat(queue.enqueue(MAIL.task("new").uniqueBy("freed")).id()).isGreaterThan(newest);
    }

    private void whatIsDueRunsAndNothingElseDoes() {
        List<String> due = List.of(
                "urgent",
                "ready",
                "new",
                DumpContents.AWKWARD,
                "under an alias",
                "retrying",
                "interrupted",
                "suspect",
                "running from " + DumpContents.CHECKPOINT,
                "within the rate");

        try (Worker worker = worker().start()) {
            waitUntil(
                    () -> ran.containsAll(due) && ran.containsAll(List.of("hourly", "nightly", "polling", "declared")));
            waitUntil(() -> queue.find(ids.get("expired")).isEmpty());
        }

        assertThat(oneOffRuns())
                .containsExactlyInAnyOrderElementsOf(due)
                .containsSubsequence("urgent", "ready", DumpContents.AWKWARD, "new");
        assertThat(ran).doesNotContain("parked");
        assertThat(task("being cancelled").state()).isEqualTo(TaskState.CANCELLED);
        assertThat(task("at most once"))
                .extracting(TaskStatus::state, TaskStatus::outcomeUnknown)
                .containsExactly(TaskState.FAILED, true);
        assertThat(queue.deaths()).extracting(Death::host).hasSize(7).containsOnly(ManualWorker.HOST);
    }

    private void theRestRunsOnceItIsLetGo() throws InterruptedException {
        ran.clear();
        queue.pauses().resumeQueue("bulk");
        queue.pauses().resumeKind("report");
        queue.schedules().resume("paused");
        queue.tasks().release();
        queue.tasks().retry();
        queue.enqueue(
                MAIL.task("brought forward").uniqueBy(UniqueKey.of("later").debouncing()));
        queue.tasks().withId(ids.get("over the rate")).cancel();

        assertThat(worker().runUntilIdle().exitCode()).isZero();

        assertThat(oneOffRuns())
                .containsExactlyInAnyOrder(
                        "in a paused queue",
                        "of a paused kind",
                        "after open, of 2",
                        "killer",
                        "quarantined",
                        "failed",
                        "at most once",
                        "blocker",
                        "blocked",
                        "after stuck, of 1",
                        "brought forward")
                .containsSubsequence("blocker", "blocked");
        assertThat(ran).contains("parked");
        assertThat(sql.run("SELECT DISTINCT state FROM cordon.tasks WHERE schedule IS NULL"))
                .containsOnly("succeeded", "cancelled");
        assertThat(queue.batches().list(10)).extracting(BatchStatus::exitCode).containsExactly(0, 0, 0);
    }

    /** One slot in each queue, so that tasks run in the order of their claims. */
    private WorkerBuilder worker() {
        WorkerBuilder worker = queue.worker().heartbeat(PostgresTestBase.BEAT);
        DumpContents.QUEUES.forEach(name -> worker.queue(name, 1));
        DumpContents.KINDS.forEach(kind -> worker.handle(kind, (name, run) -> ran.add(describe(name, run))));
        return worker;
    }

    private static String describe(String name, Run run) {
        return name.startsWith("after ")
                ? name + ", of " + run.batch().orElseThrow().succeeded()
                : name + run.lastCheckpoint(String.class).map(" from "::concat).orElse("");
    }

    /** How often a schedule fires depends on the time of day. */
    private List<String> oneOffRuns() {
        return ran.stream().filter(name -> !TICKS.contains(name)).toList();
    }

    private TaskStatus task(String name) {
        return queue.find(ids.get(name)).orElseThrow();
    }
}
