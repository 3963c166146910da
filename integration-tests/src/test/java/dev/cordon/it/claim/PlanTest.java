package dev.cordon.it.claim;

import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.Retention;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PlanTest extends PostgresTestBase {

    private static final int BACKLOG = 30_000;
    private static final List<String> TABLES =
            List.of("task", "ready", "waiting", "running", "ended", "task_key", "event");

    @Test
    void aBacklogOfAKindThatNoWorkerHandlesIsNeitherReadNorTrimmed() {
        sql.run("ALTER TABLE cordon.ready SET (autovacuum_enabled = false)");
        enqueue(
                5000,
                TaskKind.of("from-the-next-version", String.class).task("hi").priority(1));
        sql.run("UPDATE cordon.task SET created_at = created_at - interval '1 year'");
        enqueue(20, TEXT.task("hi"));

        Worker worker = worker().concurrency(1)
                .handle(TEXT.atMostOnce().retention(Retention.none()), (text, run) -> {})
                .start();
        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.task") == 5000);
        worker.close();

        waitUntil(() ->
                sql.number("SELECT n_tup_del FROM pg_stat_user_tables WHERE relid = 'cordon.ready'::regclass") == 20);
        assertThat(rowsRead("ready")).isLessThan(1000);
        assertThat(count(TaskState.READY)).isEqualTo(5000);
    }

    @Test
    void plansMadeForAnEmptyQueueDoNotScanItOnceItIsFull() {
        TABLES.forEach(table -> sql.run("ALTER TABLE cordon." + table + " SET (autovacuum_enabled = false)"));
        enqueue(TEXT.task("hi"));
        TABLES.forEach(table -> sql.run("VACUUM ANALYZE cordon." + table));
        AtomicInteger wanted = new AtomicInteger(Integer.MAX_VALUE);
        // It has bytes for four tasks, so it prefetches none.
        Worker worker = worker().concurrency(4)
                .maxHeldBytes(4L * "\"hi\"".length())
                .drainTimeout(Duration.ZERO)
                .handle(TEXT, (text, run) -> {
                    if (wanted.decrementAndGet() < 0) {
                        proceed.await();
                    } else if (run.attempt() == 1 && run.taskId() % 4 == 0) {
                        throw new IOException();
                    }
                })
                .start();
        // Enough rounds for the driver and the server to start using their cached plans.
        for (int i = 0; i < 30; i++) {
            awaitState(enqueue(TEXT.task("hi")), SUCCEEDED);
        }

        wanted.set(200);
        // The lock keeps the worker from reading rows that have not committed yet, which is no fault of a plan.
        sql.run("""
                DO $$ BEGIN
                LOCK cordon.waiting;
                PERFORM count(cordon.enqueue(CASE WHEN n %% 3 = 0 THEN 'unhandled' ELSE 'text' END, '"hi"',
                    run_at => CASE WHEN n %% 3 = 1 THEN now() + interval '1 day' END, unique_key => n::text))
                FROM generate_series(1, %s) n;
                END $$
                """.formatted(BACKLOG));
        waitUntil(() -> wanted.get() <= -4);
        assertThat(sql.number("SELECT count(*) FROM cordon.running")).isEqualTo(4);
        worker.close();

        waitUntil(() -> sql.number("SELECT n_tup_ins FROM pg_stat_user_tables WHERE relid = 'cordon.running'::regclass")
                >= 230);
        assertThat(TABLES)
                .allSatisfy(table -> assertThat(rowsRead(table)).as(table).isLessThan(BACKLOG / 10));
    }

    @Test
    void lookUpsThatBeganOnAnEmptyQueueDoNotScanItOnceItIsFull() {
        TABLES.forEach(table -> sql.run("ALTER TABLE cordon." + table + " SET (autovacuum_enabled = false)"));
        // Not through the queue, whose idle connection would keep its statistics to itself for ten seconds.
        long id = sql.number("SELECT cordon.enqueue('text', '\"hi\"')");
        TABLES.forEach(table -> sql.run("VACUUM ANALYZE cordon." + table));
        HikariDataSource oneConnection = pool(1);
        WorkQueue reader = open(PostgresQueue.builder(oneConnection));
        for (int i = 0; i < 30; i++) {
            assertThat(reader.find(id)).isPresent();
        }

        sql.run("SELECT count(cordon.enqueue('text', '\"hi\"')) FROM generate_series(1, %s)".formatted(BACKLOG));
        assertThat(reader.find(reader.enqueue(TEXT.task("hi")).id())).isPresent();
        oneConnection.close();

        waitUntil(() -> sql.number("SELECT n_tup_ins FROM pg_stat_user_tables WHERE relid = 'cordon.task'::regclass")
                == BACKLOG + 2);
        assertThat(rowsRead("task") + rowsRead("ready")).isLessThan(BACKLOG / 10);
    }
}
