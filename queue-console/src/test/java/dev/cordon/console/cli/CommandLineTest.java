package dev.cordon.console.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.Batch;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Schedule;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import dev.cordon.console.cli.output.Terminal;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CommandLineTest {
    private static final TaskKind<String> MAIL =
            TaskKind.of("mail", String.class).queue("post").maxPayloadBytes(50_000);
    private static final String HOSTILE = "\033]0;title\007\u009b2J\u202e";

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private WorkQueue queue;

    private record Result(int status, String out, String err) {
        JsonNode json() throws IOException {
            return new ObjectMapper().readTree(out);
        }

        String all() {
            return out + err;
        }
    }

    @AfterEach
    void closeQueue() {
        if (queue != null) {
            queue.close();
        }
    }

    @Test
    void doctorNamesTheTaskThatKillsWorkersAndReportsHealthyWithoutOne() throws IOException {
        install();
        assertThat(cordon("doctor"))
                .returns(0, Result::status)
                .extracting(Result::out)
                .asString()
                .startsWith("HEALTHY");

        long killer = queue.enqueue(MAIL.task("huge")).id();
        try (Worker worker = queue.worker()
                .heartbeat(Duration.ofMillis(100))
                .handle(MAIL, (mail, run) -> {
                    throw new OutOfMemoryError("Java heap space");
                })
                .start()) {
            awaitState(killer, TaskState.QUARANTINED);
        }

        Result doctor = cordon("doctor");
        assertThat(doctor.status()).isEqualTo(1);
        assertThat(doctor.out())
                .containsSubsequence(
                        "NOTICE   Workers have had 3 deaths",
                        "The crash loop is contained",
                        "named it the culprit",
                        "$ cordon task 1",
                        "Recent deaths",
                        "ran out of memory",
                        "Task 1 (mail) was in all 3 deaths",
                        "$ cordon release 1",
                        "In quarantine",
                        "\"huge\"",
                        "Queue \"post\" has 100%");
        assertThat(cordon("doctor", "--json").json().at("/likelyKiller/id").asLong())
                .isEqualTo(killer);
        for (JsonNode finding : cordon("doctor", "--json").json().get("findings")) {
            assertThat(cordon(finding.get("command")
                                    .asText()
                                    .substring("cordon ".length())
                                    .split(" ", -1))
                            .status())
                    .isZero();
        }
        assertThat(cordon("task", "1").out())
                .containsSubsequence("enqueued", "interrupted", "suspected", "quarantined", "Deaths that it was in");
        assertThat(cordon("release", "#1").out()).contains("Released 1 task.");
        assertThat(cordon("tasks", "--suspects", "--json").json().at("/0/state").asText())
                .isEqualTo("ready");
        queue.tasks().withId(killer).cancel();
        assertThat(cordon("doctor").status()).isZero();
    }

    @Test
    void listsAreSearchedAndPaged() {
        install();
        for (String name : List.of("report-a", "report-b", "report-c", "other")) {
            queue.schedule(name, Schedule.every(Duration.ofDays(1)), MAIL.task("hi"));
            queue.enqueueBatch(Batch.named(name), List.of(MAIL.task("hi")));
        }

        for (String list : List.of("schedules", "batches")) {
            Result page = cordon(list, "--search", "REPORT", "--skip", "1", "-n", "1");
            assertThat(page.out()).contains("report-b").hasLineCount(2);
            assertThat(page.err()).contains("2–2 of 3. Previous page: --skip 0. Next page: --skip 2.");
        }
        for (String list : List.of("schedules", "batches", "workers", "deaths", "status")) {
            assertThat(cordon(list, "--search", "absent").out()).contains("Nothing matches \"absent\".");
            assertThat(cordon(list, "--skip", "-1").err()).contains("it must be 0 or more");
        }
    }

    @Test
    void doctorShowsWhoRunsTheOldestTask() {
        install();
        long id = queue.enqueue(MAIL.task("slow")).id();
        CountDownLatch seen = new CountDownLatch(1);
        try (Worker worker =
                queue.worker().handle(MAIL, (mail, run) -> seen.await()).start()) {
            awaitState(id, TaskState.RUNNING);
            String name = queue.workers().get(0).name();

            assertThat(cordon("doctor").out()).containsSubsequence("Running longest", "ATTEMPTS", name);
            assertThat(cordon("workers").out()).containsSubsequence(name, "post", "mail");
            seen.countDown();
        }
    }

    @Test
    void migratePrintsTheSqlBetweenTwoVersions() {
        assertThat(cordon("migrate", "--sql", "--from", "1").out())
                .contains("schema, version 2")
                .doesNotContain("schema, version 1");
        assertThat(cordon("migrate", "--sql", "--from", "0", "--to", "1").out())
                .contains("schema, version 1")
                .doesNotContain("schema, version 2");
        assertThat(cordon("migrate", "--sql", "--from", "99").err()).contains("no schema version 99");
        assertThat(cordon("migrate", "--sql", "--to", "-1").err()).contains("no schema version -1");
        assertThat(cordon("migrate", "--sql", "--from", "2", "--to", "1").err()).contains("restore a backup");
        assertThat(cordon("migrate", "--to", "1").err()).contains("Add --sql");
        assertThat(cordon("status").err()).contains("is not installed");
    }

    @Test
    void onlyMigrateCreatesASchema() throws SQLException {
        for (String command : List.of("doctor", "status", "tasks", "dashboard --port 0", "enqueue mail {}")) {
            Result result = cordon(command.split(" ", -1));
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("is not installed", "cordon migrate");
        }
        assertThat(cordon("migrate", "--sql").out()).contains("CREATE TABLE \"" + schema + "\".task");
        try (Connection connection = database.dataSource().getConnection();
                ResultSet schemas = connection.getMetaData().getSchemas(null, schema)) {
            assertThat(schemas.next()).isFalse();
        }

        assertThat(cordon("migrate").status()).isZero();
        assertThat(cordon("status").out()).contains("No tasks.");
    }

    @Test
    void readOnlyCommandsWriteNothing() {
        install();
        queue.enqueue(MAIL.task("a"));
        String readOnly = database.jdbcUrl() + (database.jdbcUrl().contains("?") ? "&" : "?")
                + "options=-c%20default_transaction_read_only=on";

        for (String command : List.of(
                "doctor", "status", "tasks", "task 1", "deaths", "workers", "schedules", "cancel 1 --dry-run")) {
            assertThat(cordon((command + " --url " + readOnly).split(" ", -1)).status())
                    .as(command)
                    .isZero();
        }
        assertThat(cordon("cancel", "1", "--url", readOnly).err()).contains("read-only");
    }

    @Test
    void aBulkChangeIsCountedAndConfirmedFirst() throws IOException {
        install();
        queue.enqueueAll(Collections.nCopies(1500, MAIL.task("a")));
        long other = queue.enqueue(TaskKind.of("other", String.class).task("b")).id();

        assertThat(cordon("cancel").err()).contains("--all");
        for (String command :
                List.of("cancel --kind mial --yes", "cancel --kind mial --dry-run", "tasks --queue psot")) {
            assertThat(cordon(command.split(" ", -1)).out()).as(command).contains("check its spelling");
        }
        assertThat(cordon("retry", "--kind", "mail").out())
                .startsWith("Nothing changed")
                .doesNotContain("spelling");
        assertThat(cordon("cancel", "--kind", "mail").err())
                .contains("would cancel 1,500 tasks of kind \"mail\". Pass --yes");
        assertThat(cordon("cancel", "--kind", "mail", "--dry-run", "--yes").out())
                .contains("Would cancel 1,500 tasks");
        assertThat(cordonWithInput("\n", "cancel", "--kind", "mail").status()).isEqualTo(1);
        assertThat(queue.tasks().inState(TaskState.READY).count()).isEqualTo(1501);

        assertThat(cordonWithInput("Y\n", "cancel", "--kind", "mail").out()).contains("Cancelled 1,500 tasks.");
        assertThat(cordon("delete", "--state", "Cancelled", "--yes", "--json")
                        .json()
                        .get("changed")
                        .asLong())
                .isEqualTo(1500);
        assertThat(queue.tasks().list(10)).extracting(TaskStatus::id).containsExactly(other);
    }

    @Test
    void aRetryFromAStepTakesTheTasksThatReachedIt() throws InterruptedException {
        install();
        queue.enqueueAll(List.of(MAIL.task("draft"), MAIL.task("send")));
        queue.worker()
                .handle(MAIL, (step, run) -> {
                    run.step(step, () -> {});
                    throw new PermanentFailure("It broke");
                })
                .runUntilIdle();

        assertThat(cordonWithInput("y\n", "retry", "--all", "--from-step", "send")
                        .all())
                .contains("Retry 1 failed task from step \"send\"?", "has not reached that step", "Retried 1 task.");
        assertThat(queue.tasks().inState(TaskState.READY).ids(10)).containsExactly(2L);
    }

    @Test
    void aChangeByIdSaysWhichTasksItSkipped() {
        install();
        queue.enqueueAll(Collections.nCopies(2, MAIL.task("a")));

        assertThat(cordon("postpone", "1,2", "--for", "2h").out()).contains("Postponed 2 tasks.");
        assertThat(queue.tasks().inState(TaskState.DELAYED).count()).isEqualTo(2);
        Result release = cordon("release", "1", "9");
        assertThat(release.status()).isEqualTo(1);
        assertThat(release.all())
                .contains("task 1: its state is delayed", "There is no task 9", "applies to quarantined tasks");
        assertThat(cordon("task", "9").status()).isEqualTo(1);
    }

    @Test
    void enqueueTakesAllOrNothingUnderTheKindsOwnCapAndQueue(@TempDir Path folder) throws Exception {
        install();
        List<String> handled = Collections.synchronizedList(new ArrayList<>());
        WorkerBuilder worker = queue.worker().concurrency(1).handle(MAIL, (mail, run) -> handled.add(mail));
        worker.runUntilIdle();
        Path file = Files.writeString(folder.resolve("mails.jsonl"), "\"a\"\n\"" + "b".repeat(50_000) + "\"\n");

        Result refused = cordon("enqueue", "mail", "--file", file.toString());
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("Line 2 has a payload over 50 kB");
        assertThat(queue.tasks().count()).isZero();

        assertThat(cordonWithInput("\"Zoë\"\r\n\"Åke\"\r\n", "enqueue", "mail").out())
                .contains("Enqueued 2 tasks");
        worker.runUntilIdle();
        assertThat(handled).containsExactly("Zoë", "Åke");
        assertThat(cordon("enqueue", "mial", "{}").out()).contains("check its spelling");
    }

    @Test
    void aTasksTextCannotControlTheTerminalAndItsPayloadComesBackTheSame() throws Exception {
        install();
        String payload = HOSTILE + "x".repeat(20_000);
        queue.enqueue(MAIL.task(payload).uniqueBy(HOSTILE));
        queue.worker()
                .handle(MAIL, (mail, run) -> {
                    throw new PermanentFailure(HOSTILE);
                })
                .runUntilIdle();
        queue.schedule(HOSTILE, Schedule.every(Duration.ofHours(1)), MAIL.task("a"));

        for (String command : List.of(
                "tasks", "task 1", "task 1 --json", "task 1 --payload", "doctor", "schedules", "retry -s " + HOSTILE)) {
            assertThat(cordon(command.split(" ", -1)).all())
                    .as(command)
                    .containsIgnoringCase("\\u202e")
                    .doesNotContain("\033", "\007", "\u009b", "\u202e");
        }
        assertThat(cordon("task", "1").out()).contains("Cut off here").hasSizeLessThan(20_000);
        assertThat(cordon("task", "1", "--payload").json().asText()).isEqualTo(payload);
        assertThat(cordon("retry", "--all", "--yes").out()).contains("Retried 1 task.");
    }

    @Test
    void pausesAndSchedulesAreChangedByName() throws IOException {
        install();
        queue.schedule("digest", Schedule.cron("0 6 * * *", ZoneOffset.UTC), MAIL.task("a"));

        assertThat(cordon("pause", "queue", "psot").out()).contains("check its spelling");
        assertThat(cordon("status").out()).contains("cordon resume queue psot");
        assertThat(cordon("resume", "queue", "psot").out()).contains("Resumed");
        assertThat(cordon("pause", "schedule", "digest").status()).isZero();
        assertThat(cordon("schedules", "--json").json().at("/0/paused").asBoolean())
                .isTrue();
        assertThat(cordon("trigger-schedule", "digest").status()).isZero();
        assertThat(cordon("delete-schedule", "digest").status()).isZero();
        assertThat(cordon("trigger-schedule", "digest").status()).isEqualTo(1);
        assertThat(queue.pauses().queues()).isEmpty();
    }

    @Test
    void batchesAndBlockedKeysAreShownAndChanged() throws Exception {
        install();
        TaskKind<String> book = TaskKind.of("book", String.class).order(KeyOrder.STRICT);
        queue.enqueueBatch(
                Batch.named("payments"), Collections.nCopies(2, book.task("a").flowKey("account-7")));
        queue.worker()
                .handle(book, (entry, run) -> {
                    throw new PermanentFailure("No such account");
                })
                .runUntilIdle();

        assertThat(cordon("doctor").out()).containsSubsequence("Blocking", "failed", "account-7", "payments");
        assertThat(cordon("task", "1").out()).contains("It blocks key \"account-7\"");
        assertThat(cordon("enqueue", "book", "1").err()).contains("need a flow key");
        assertThat(cordon("enqueue", "book", "1", "--flow-key", "account-7", "--priority", "5")
                        .err())
                .contains("order of their keys");
        assertThat(cordon("enqueue", "book", "1", "--flow-key", "account-7", "--queue", "other")
                        .err())
                .contains("order of their keys");
        assertThat(cordon("enqueue", "book", "1", "--flow-key", "account-8", "--batch", "payments")
                        .status())
                .isZero();
        assertThat(cordon("tasks", "--batch", "payments", "--flow-key", "account-7", "--json")
                        .json())
                .hasSize(2);
        assertThat(cordon("batches", "payments", "--json").json().at("/0/total").asLong())
                .isEqualTo(3);
        assertThat(cordon("cancel-batch", "payments").err()).contains("with 2 unfinished tasks. Pass --yes");
        assertThat(cordon("cancel-batch", "payments", "--yes").status()).isZero();
        assertThat(queue.tasks().inState(TaskState.CANCELLED).count()).isEqualTo(2);
        assertThat(cordon("delete-batch", "payments").status()).isZero();
        assertThat(cordon("batches").out()).contains("No batches.");
    }

    @Test
    void cronShowsLocalTimesAcrossAChangeOfTheClocks() {
        assertThat(cordon("cron", "0 9 * * *", "--zone", "europe/berlin", "--after", "2030-03-30T00:00Z", "-n", "2")
                        .out())
                .containsSubsequence("Sat 2030-03-30 09:00:00 +01:00", "Sun 2030-03-31 09:00:00 +02:00");
        assertThat(cordon("cron", "61 * * * *").status()).isEqualTo(2);
    }

    @Test
    void helpIsGivenHoweverItIsAskedFor() {
        assertThat(cordon("help"))
                .isEqualTo(cordon())
                .isEqualTo(cordon("--help"))
                .returns(0, Result::status);
        assertThat(cordon("help", "tasks").out()).startsWith("Usage: cordon tasks");
    }

    @Test
    void noPasswordIsPrintedWhateverGoesWrong() throws IOException {
        String address =
                URI.create(database.jdbcUrl().substring("jdbc:".length())).getAuthority();
        String url = "postgres://nobody:hunter2@" + address + "/none";
        for (String command : List.of(
                "doctor --url " + url,
                "doctor " + url,
                "task " + url,
                url,
                "doctor --url x" + url,
                "doctor --ulr=x?password=hunter2",
                "dashboard --password hunter2")) {
            Result result = cordon(command.split(" ", -1));
            assertThat(result.status()).as(command).isEqualTo(2);
            assertThat(result.all()).as(command).startsWith("cordon: ").doesNotContain("hunter2");
        }
    }

    private void install() {
        queue = PostgresQueue.builder(database.jdbcUrl()).schema(schema).build();
    }

    private void awaitState(long id, TaskState state) {
        await().atMost(Duration.ofSeconds(90))
                .until(() -> queue.find(id).orElseThrow().state() == state);
    }

    private Result cordon(String... arguments) {
        return run("", false, arguments);
    }

    private Result cordonWithInput(String input, String... arguments) {
        return run(input, true, arguments);
    }

    private Result run(String input, boolean interactive, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                interactive);
        int status = CommandRunner.run(
                terminal, Map.of("CORDON_URL", database.jdbcUrl(), "CORDON_SCHEMA", schema), arguments);
        return new Result(status, out.toString(), err.toString());
    }
}
