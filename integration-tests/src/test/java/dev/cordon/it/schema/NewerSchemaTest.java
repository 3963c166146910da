package dev.cordon.it.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.KeyOrder;
import dev.cordon.Retention;
import dev.cordon.StoreException;
import dev.cordon.TaskKind;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.WorkQueue;
import dev.cordon.WorkReport;
import dev.cordon.WorkerStatus;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.LogCapture;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.claim.Demand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** This library on a newer schema, as in a rolling deploy or after a roll-back. */
class NewerSchemaTest extends PostgresTestBase {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final String BREAK = "INSERT INTO cordon.schema_version (version, usable_from) VALUES (999, 999)";

    @Test
    void allThatAConsoleShowsIsTheSameAfterAdditions() throws Exception {
        DumpContents.fill(queue, session());
        waitUntil(() -> queue.workers().stream().allMatch(WorkerStatus::silent));
        Instant start = Instant.now().minus(HOUR);
        List<Object> before = show(queue, start);

        add();

        assertThat(show(queue, start)).isEqualTo(before);
        assertThat(show(open(PostgresQueue.builder(database.jdbcUrl()).migrate(false)), start))
                .isEqualTo(before);
    }

    @Test
    void statementsThatWerePreparedBeforeTheAdditionsStillServe() throws Exception {
        WorkerSession session = session();
        List<String> before = play(session);
        String tables = sql.value("""
                SELECT string_agg('cordon.' || tablename, ', ') FROM pg_tables
                WHERE schemaname = 'cordon' AND tablename <> 'schema_version'
                """);
        sql.run("TRUNCATE " + tables);

        add();

        assertThat(play(session)).isEqualTo(before);
    }

    @Test
    void aWorkerAndAPublisherGoOnWithoutAnErrorWhileTheAdditionsLand() throws Exception {
        TaskKind<String> ordered =
                TaskKind.of("ordered", String.class).order(KeyOrder.STRICT).rateLimit(100_000, HOUR);
        Connection publisher = transaction();
        Connection handler = transaction();
        AtomicInteger runs = new AtomicInteger();
        LogCapture log = closing(new LogCapture());
        worker().handle(TEXT, (text, run) -> runs.incrementAndGet())
                .handle(ordered, (text, run) -> {
                    runs.incrementAndGet();
                    run.within(handler).checkpoint(text);
                    run.within(handler).complete();
                    handler.commit();
                })
                .start();
        AtomicInteger rounds = new AtomicInteger();
        Runnable round = () -> {
            String name = "round " + rounds.incrementAndGet();
            try {
                queue.within(publisher)
                        .enqueueBatch(
                                Batch.named(name).then(TEXT.task("after")),
                                List.of(ordered.task("hi").flowKey("a")));
                queue.within(publisher).enqueue(TEXT.task("plain"));
                queue.within(publisher).enqueue(TEXT.task("old").uniqueBy(name));
                queue.within(publisher)
                        .enqueue(TEXT.task("new").uniqueBy(UniqueKey.of(name).replacing()));
                sql.run(publisher, "SELECT cordon.enqueue('text', '\"from SQL\"')");
                publisher.commit();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            waitUntil(() -> count(TaskState.SUCCEEDED) == 5L * rounds.get());
        };
        // The driver prepares a statement on the application's connection at its fifth use.
        for (int i = 0; i < 6; i++) {
            round.run();
        }

        CompletableFuture<Void> migration = CompletableFuture.runAsync(this::add);
        waitUntil(() -> {
            round.run();
            return migration.isDone();
        });
        migration.join();
        round.run();

        assertThat(runs).hasValue(5 * rounds.get());
        assertThat(log.text()).doesNotContain("The worker cannot");
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void aSchemaThatDidMoreThanAddIsRefusedAtTheStart() {
        sql.run(BREAK);

        for (boolean migrate : List.of(true, false)) {
            assertThatThrownBy(
                            () -> open(PostgresQueue.builder(database.jdbcUrl()).migrate(migrate)))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll("schema version 999", "Upgrade Cordon");
        }
        assertThatThrownBy(() -> worker().handle(TEXT, (text, run) -> {}).start())
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("Upgrade Cordon");
    }

    @Test
    void aRunningWorkerStopsWorkingOnSuchASchemaAndSaysWhy() {
        LogCapture log = closing(new LogCapture());
        worker().handle(TEXT, (text, run) -> {}).start();
        awaitState(enqueue(TEXT.task("before")), TaskState.SUCCEEDED);

        sql.run(BREAK);

        // Once for its work, and once for its heartbeat.
        waitUntil(() -> log.text()
                        .lines()
                        .filter(line -> line.contains("Upgrade Cordon"))
                        .count()
                >= 2);
        long id = enqueue(TEXT.task("after"));
        Instant lastBeat = queue.workers().get(0).lastHeartbeat();
        await().during(BEAT.multipliedBy(10)).until(() -> status(id).state() == TaskState.READY);
        assertThat(queue.workers().get(0).lastHeartbeat()).isEqualTo(lastBeat);

        sql.run("DELETE FROM cordon.schema_version WHERE version = 999");
        awaitState(id, TaskState.SUCCEEDED);
    }

    @Test
    void aBatchJobThrowsOnSuchASchema() {
        enqueue(TEXT.task("later").delayedBy(Duration.ofSeconds(50)));
        FutureTask<WorkReport> job =
                new FutureTask<>(() -> worker().handle(TEXT, (text, run) -> {}).runUntilIdle());
        new Thread(job).start();
        waitUntil(() -> !queue.workers().isEmpty());

        sql.run(BREAK);

        assertThatThrownBy(() -> job.get(40, TimeUnit.SECONDS))
                .cause()
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("Upgrade Cordon");
    }

    private void add() {
        try {
            sql.run(Files.readString(Path.of("src/test/resources/upgrade/additions.sql")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private WorkerSession session() {
        return closing(closing(PostgresStore.open(database.jdbcUrl(), schema)).openSession(Duration.ofSeconds(30)));
    }

    /** Fills the queue, asks what else a worker asks, and returns the state of each task. */
    private List<String> play(WorkerSession session) {
        DumpContents.fill(queue, session);
        ManualWorker worker = ManualWorker.join(session, 1, DumpContents.QUEUES, DumpContents.KINDS);
        assertThat(session.polls()
                        .poll(worker.id, worker.scope, List.of(), true)
                        .alive())
                .isTrue();
        assertThat(worker.claim(new Demand(TaskKind.DEFAULT_QUEUE, 2, 0, Long.MAX_VALUE)))
                .hasSize(2);
        assertThat(session.polls().remainingWork(worker.scope, HOUR, HOUR)).isEmpty();
        assertThat(session.polls()
                        .remainingWork(worker.scope, HOUR, null)
                        .orElseThrow()
                        .quarantined())
                .isEqualTo(2);
        assertThat(session.workers().heartbeats()).hasSize(2);
        assertThat(session.workers().loadsAtDeath(worker.scope, HOUR)).isNotEmpty();
        assertThat(session.batches().list("stuck", 1))
                .extracting(BatchStatus::stuck)
                .containsExactly(true);
        assertThat(session.upkeep().findExpiredHistory(Retention.defaults())).isEmpty();
        return sql.run("SELECT concat_ws(' ', kind, state, attempts, interruptions) FROM cordon.tasks ORDER BY 1");
    }

    private static List<Object> show(WorkQueue queue, Instant start) {
        List<Object> shown = new ArrayList<>(List.of(
                queue.deaths(),
                queue.workers(),
                queue.kinds(),
                queue.schedules().list("", 10),
                queue.batches().list(10),
                queue.pauses().kinds(),
                queue.throughput(start, HOUR, 2),
                queue.overview().blockedKeys(),
                queue.overview().workloads().stream()
                        .map(workload -> workload.ready().tasks())
                        .sorted()
                        .toList(),
                queue.tasks().payloads(100, 100),
                queue.tasks().suspects().list(100),
                queue.tasks().containing("broke").list(100),
                queue.tasks().inBatch("open").count()));
        for (TaskSelection.Order order : TaskSelection.Order.values()) {
            shown.add(queue.tasks().list(order, 100));
        }
        queue.tasks().list(100).forEach(task -> shown.add(queue.history(task.id())));
        return shown;
    }
}
