package dev.cordon.it.enqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.it.support.PostgresTestBase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

class SqlInterfaceTest extends PostgresTestBase {
    record Fetch(String url) {}

    private static final TaskKind<Fetch> FETCH = TaskKind.of("fetch", Fetch.class);

    @Test
    void textJsonAndJsonbPayloadsAllReachAJavaHandler() throws InterruptedException {
        sql.run("SELECT cordon.enqueue('fetch', '  {\"url\": \"é\\u0000\"}\n')");
        sql.run("SELECT cordon.enqueue('fetch', json_build_object('url', 'json'))");
        sql.run("SELECT cordon.enqueue('fetch', jsonb_build_object('url', 'jsonb'))");
        List<String> seen = new CopyOnWriteArrayList<>();

        worker().concurrency(1)
                .handle(FETCH, (fetch, run) -> seen.add(fetch.url()))
                .runUntilIdle();

        assertThat(seen).containsExactly("é\0", "json", "jsonb");
    }

    @Test
    void namedArgumentsSetQueuePriorityTimeAndKey() {
        String call = "SELECT cordon.enqueue('fetch', '{}', queue => 'web', priority => 5, "
                + "run_at => now() + interval '1 hour', unique_key => 'k')";

        TaskStatus task = status(sql.number(call));

        assertThat(task.queue()).isEqualTo("web");
        assertThat(task.priority()).isEqualTo(5);
        assertThat(task.state()).isEqualTo(TaskState.DELAYED);
        assertThat(sql.number(call)).isEqualTo(task.id());
    }

    @Test
    void theCapAndQueueThatAWorkerStoredApplyInSqlToo() throws InterruptedException {
        String twoMegabytes = "SELECT cordon.enqueue('fetch', to_json(repeat('x', 2000000)))";
        assertThatThrownBy(() -> sql.run(twoMegabytes))
                .hasMessageContaining("Payload of \"fetch\" is 2000002 bytes; the limit is 1048576 bytes.")
                .hasMessageContaining("raise maxPayloadBytes");

        worker().handle(FETCH.queue("web").maxPayloadBytes(2_000_002), (fetch, run) -> {})
                .runUntilIdle();

        assertThat(status(sql.number(twoMegabytes)).queue()).isEqualTo("web");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'my kind', '{}'                              | Kind name "my kind" is not valid
            E'fetch\\n', '{}'                            | Kind name "fetch\\n" is not valid
            NULL, '{}'                                   | Kind name null is not valid
            'fetch', '{}', queue => repeat('q', 101)     | Use 1 to 100 ASCII letters
            'fetch', '{url: 1}'                          | invalid input syntax for type json
            'fetch', NULL                                | Payload of "fetch" is null
            'fetch', 'null'                              | Payload of "fetch" is null
            'fetch', '{}', priority => 40000             | priority is 40000
            'fetch', '{}', run_at => 'infinity'          | run_at is infinity
            'fetch', '{}', on_duplicate => 'merge'       | on_duplicate is "merge"
            'fetch', '{}', held_after_end => '-1 day'    | held_after_end is -1 days
            'fetch', '{}', unique_key => ''              | Unique key is 0 bytes
            'fetch', '{}', unique_key => repeat('é', 1025) | Unique key is 2050 bytes
            """)
    void badArgumentsAreRefusedWithTheCause(String arguments, String message) {
        assertThatThrownBy(() -> sql.run("SELECT cordon.enqueue(" + arguments + ")"))
                .hasMessageContaining(message);
        assertThat(queue.tasks().count()).isZero();
    }

    @Test
    void theViewsShowTasksAndDeaths() {
        long id = enqueue(TEXT.task("hi"));
        worker().handle(TEXT, (text, run) -> {
                    if (run.interruptions() == 0) {
                        throw new OutOfMemoryError();
                    }
                    proceed.await();
                })
                .start();
        waitUntil(() -> status(id).interruptions() == 1 && status(id).state() == TaskState.RUNNING);

        assertThat(sql.value(
                        "SELECT concat_ws(' ', id, queue, kind, state, attempts, interruptions, payload_bytes, worker) "
                                + "FROM cordon.tasks WHERE run_at <= now()"))
                .isEqualTo(id + " default text running 0 1 4 "
                        + queue.workers().get(0).name());
        assertThat(sql.value("SELECT concat_ws(' ', cause, pid, task_ids) FROM cordon.deaths"))
                .isEqualTo("out_of_memory " + ProcessHandle.current().pid() + " {" + id + "}");
    }

    @Test
    void aTaskCanBeReplacedFromSql() {
        long id = sql.number("SELECT cordon.enqueue('fetch', '{}', unique_key => 'k')");

        assertThat(sql.number("SELECT cordon.enqueue('fetch', '[1, 2]', unique_key => 'k', on_duplicate => 'replace')"))
                .isEqualTo(id);
        assertThat(status(id).payloadBytes()).isEqualTo(6);
    }

    @Test
    void aCancelledBatchStillWaitsForReplacementsThatEnterOrLeaveIt() throws InterruptedException {
        queue.enqueueBatch(Batch.named("import"), List.of());
        String replace =
                "SELECT cordon.enqueue('text', '\"%s\"', unique_key => '%s', on_duplicate => 'replace', batch => %s)";
        sql.run(replace.formatted("old", "a", "'import'"));
        sql.run(replace.formatted("outside replaces inside", "a", "NULL"));
        sql.run(replace.formatted("old", "b", "NULL"));
        sql.run(replace.formatted("inside replaces outside", "b", "'import'"));
        sql.run(replace.formatted("old", "c", "'import'"));
        sql.run(replace.formatted("inside replaces inside", "c", "'import'"));
        List<String> seen = new CopyOnWriteArrayList<>();

        queue.batches().cancel("import");
        worker().handle(TEXT, (text, run) -> seen.add(text)).runUntilEnded("import");

        assertThat(seen).containsExactlyInAnyOrder("outside replaces inside", "inside replaces outside");
        assertThat(queue.batches().find("import").orElseThrow())
                .extracting(BatchStatus::total, BatchStatus::succeeded, BatchStatus::cancelled)
                .containsExactly(3L, 2L, 1L);
    }

    @Test
    void anEnqueueFromSqlNotifiesTheWorkers() throws SQLException {
        Connection listener = closing(database.dataSource().getConnection());
        sql.run(listener, "LISTEN " + sql.value("SELECT cordon.wake_channel()"));

        sql.run("SELECT cordon.enqueue('fetch', '{}')");

        assertThat(listener.unwrap(PGConnection.class).getNotifications(30_000)).hasSize(1);
    }
}
