package dev.cordon.it.batch;

import static dev.cordon.TaskState.FAILED;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.cordon.Batch;
import dev.cordon.BatchStatus;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.it.support.PostgresTestBase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Batches beside open transactions and real threads. */
@Timeout(60)
class BatchTest extends PostgresTestBase {
    private static final TaskKind<String> REPORT = TaskKind.of("report", String.class);
    private static final Batch JOB = Batch.named("job").then(REPORT.task("done"));
    private static final Task<String> MEMBER = TEXT.task("hi").inBatch("job");
    private static final Task<String> LATER = MEMBER.delayedBy(Duration.ofDays(1));

    @ParameterizedTest
    @ValueSource(ints = {Connection.TRANSACTION_READ_COMMITTED, Connection.TRANSACTION_REPEATABLE_READ})
    void aBatchThatGrowsInItsHandlersTransactionsEndsOnceAndAfterItsLastTask(int isolation) {
        DataSource pool = pool(6);
        Queue<BatchStatus> reports = new ConcurrentLinkedQueue<>();
        queue.enqueueBatch(JOB, List.of(TEXT.task("")));
        for (int i = 0; i < 3; i++) {
            worker().concurrency(2)
                    .handle(REPORT, (text, run) -> reports.add(run.batch().orElseThrow()))
                    .handle(TEXT, (path, run) -> {
                        try (Connection connection = pool.getConnection()) {
                            connection.setAutoCommit(false);
                            connection.setTransactionIsolation(isolation);
                            for (String turn : path.length() < 6 ? List.of("l", "r") : List.<String>of()) {
                                queue.within(connection)
                                        .enqueue(TEXT.task(path + turn).inBatch("job"));
                            }
                            run.within(connection).complete();
                            if (run.attempt() == 1 && path.endsWith("lr")) {
                                connection.rollback();
                                throw new IOException();
                            }
                            connection.commit();
                        }
                    })
                    .start();
        }
        waitUntil(() -> count(SUCCEEDED) == 128);

        assertThat(reports)
                .extracting(BatchStatus::state, BatchStatus::total, BatchStatus::succeeded)
                .containsExactly(tuple(BatchStatus.State.SUCCEEDED, 127L, 127L));
        assertThat(queue.tasks().count()).isEqualTo(128);
    }

    @Test
    void anOpenTransactionThatHasAddedToItKeepsItFromEndingAndBlocksNoOther() throws SQLException {
        queue.enqueueBatch(JOB, List.of(MEMBER));
        queue.enqueueBatch(Batch.named("other"), List.of(LATER));
        Connection adding = transaction();
        queue.within(adding).enqueue(MEMBER);
        worker().handle(TEXT, (text, run) -> {}).start();
        waitUntil(() -> job().unfinished() == 0);
        queue.tasks().inBatch("other").cancel();
        waitUntil(() -> queue.batches().find("other").orElseThrow().endedAt().isPresent());
        assertThat(job().state()).isEqualTo(BatchStatus.State.OPEN);

        adding.commit();
        waitUntil(() -> job().endedAt().isPresent());
        assertThat(job().succeeded()).isEqualTo(2);
    }

    @Test
    void retriesThatRaceWithItsEndNeverUnbalanceIt() {
        worker().handle(TEXT, (text, run) -> {
                    throw new PermanentFailure("no");
                })
                .start();
        for (int i = 0; i < 10; i++) {
            queue.enqueueBatch(Batch.named("job " + i).then(REPORT.task("done")), Collections.nCopies(3, MEMBER));
            queue.tasks().inState(FAILED).retry();
        }
        waitUntil(() -> sql.number("SELECT count(ended_at) FROM cordon.batches") == 10);

        assertThat(queue.batches().list(10)).extracting(BatchStatus::failed).containsOnly(3L);
        assertThat(queue.tasks().ofKind("report").count()).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void transactionsThatKeepAddingToItCannotPutOffItsCancellationOrDeletion(boolean cancel) throws Exception {
        queue.enqueueBatch(JOB, List.of(LATER));
        List<Connection> relay = List.of(transaction(), transaction());
        queue.within(relay.get(0)).enqueue(LATER);
        CompletableFuture<Boolean> closing = CompletableFuture.supplyAsync(
                () -> cancel ? queue.batches().cancel("job") : queue.batches().delete("job"));
        waitUntil(() -> sql.number(
                        "SELECT count(*) FROM pg_locks WHERE locktype = 'tuple' AND relation = 'cordon.batch'::regclass")
                > 0);

        assertThatThrownBy(() -> queue.within(relay.get(1)).enqueue(LATER)).hasMessageContaining("job");
        relay.get(0).commit();

        assertThat(closing.get()).isTrue();
        assertThat(sql.run("SELECT state FROM cordon.tasks WHERE kind = 'text'"))
                .isEqualTo(Collections.nCopies(2, cancel ? "cancelled" : "delayed"));
    }

    @Test
    void itsProgressCausesNoSerializationFailureInATransactionThatCreatesItAgainOrAddsToIt() throws SQLException {
        queue.enqueueBatch(JOB, List.of(MEMBER, LATER));
        Connection snapshot = transaction();
        snapshot.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.run(snapshot, "SELECT 1");
        worker().handle(TEXT, (text, run) -> {}).start();
        waitUntil(() -> sql.number("SELECT succeeded FROM cordon.batch") == 1);

        assertThat(queue.within(snapshot).enqueueBatch(JOB, List.of(MEMBER)).created())
                .isFalse();
        queue.within(snapshot).enqueue(LATER);
        snapshot.commit();
        assertThat(job().total()).isEqualTo(3);
    }

    @Test
    void aSnapshotFromBeforeItsEndCannotAddToIt() throws SQLException {
        queue.enqueueBatch(JOB, List.of(MEMBER));
        Connection snapshot = transaction();
        snapshot.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.run(snapshot, "SELECT 1");
        worker().handle(TEXT, (text, run) -> {}).start();
        waitUntil(() -> job().endedAt().isPresent());

        assertThatThrownBy(() -> queue.within(snapshot).enqueue(MEMBER)).hasMessageContaining("serialize");
    }

    @Test
    void aRollbackLeavesItToWhoeverWaitedToCreateIt() throws Exception {
        Connection first = transaction();
        assertThat(queue.within(first)
                        .enqueueBatch(JOB, List.of(MEMBER, MEMBER))
                        .created())
                .isTrue();
        String pid = sql.run(first, "SELECT pg_backend_pid()").get(0);
        var second = CompletableFuture.supplyAsync(() -> queue.enqueueBatch(JOB, List.of(MEMBER)));
        waitUntil(() ->
                sql.number("SELECT count(*) FROM pg_stat_activity WHERE " + pid + " = ANY (pg_blocking_pids(pid))")
                        > 0);
        first.rollback();

        assertThat(second.get().created()).isTrue();
        assertThat(job().total()).isOne();
        assertThat(queue.tasks().count()).isOne();
    }

    @Test
    void aRefusalLeavesTheCallersTransactionSound() throws SQLException {
        Connection connection = transaction();
        queue.within(connection).enqueue(TEXT.task("before"));
        assertThatThrownBy(() -> queue.within(connection).enqueueAll(List.of(TEXT.task("with it"), MEMBER)))
                .hasMessageContaining("job");
        queue.within(connection).enqueue(TEXT.task("after"));
        connection.commit();

        assertThat(queue.tasks().count()).isEqualTo(2);
    }

    @Test
    void sqlAddsToItAndReadsItsProgress() {
        queue.enqueueBatch(JOB, List.of(LATER));
        sql.run(
                "SELECT cordon.enqueue('text', '\"hi\"', unique_key => 'once', flow_key => 'bücher.example', batch => 'job')"
                        + " FROM generate_series(1, 2)");
        assertThat(sql.run("SELECT batch FROM cordon.tasks WHERE flow_key = 'bücher.example'"))
                .containsExactly("job");
        queue.batches().cancel("job");

        assertThat(sql.value("""
                        SELECT (name, total, succeeded, failed, cancelled, quarantined, ended_at IS NOT NULL,
                                (SELECT kind FROM cordon.tasks WHERE id = follow_up)) FROM cordon.batches
                        """)).isEqualTo("(job,2,0,0,2,0,t,report)");
        assertThatThrownBy(() -> sql.run("SELECT cordon.enqueue('text', '1', batch => 'job')"))
                .hasMessageContaining("Batch \"job\" does not exist, has ended or was cancelled");
    }

    @Test
    void runningUntilIdleEndsTheBatchAndRunsItsFollowUp() throws InterruptedException {
        AtomicBoolean reported = new AtomicBoolean();
        queue.enqueueBatch(JOB, List.of(MEMBER));
        queue.worker()
                .handle(TEXT, (text, run) -> {})
                .handle(REPORT, (text, run) -> reported.set(true))
                .runUntilIdle();

        assertThat(reported).isTrue();
    }

    @Test
    @Timeout(20)
    void aJobReturnsWhenAllThatIsLeftWaitsBehindAFailedTask() throws InterruptedException {
        TaskKind<String> ordered = TEXT.order(KeyOrder.STRICT);
        queue.enqueueBatch(
                JOB,
                List.of(
                        ordered.task("bad").flowKey("a"),
                        ordered.task("hi").flowKey("a"),
                        ordered.task("hi").flowKey("b")));

        BatchStatus result = worker().handle(ordered, (text, run) -> {
                    if (text.equals("bad")) {
                        throw new PermanentFailure("no");
                    }
                })
                .runUntilEnded("job");

        assertThat(result.stuck()).isTrue();
        assertThat(result.succeeded()).isOne();
        assertThat(result.exitCode()).isEqualTo(65);
    }

    @Test
    @Timeout(20)
    void aJobReturnsWhenItsFollowUpWaitsBehindAFailedTask() throws InterruptedException {
        TaskKind<String> ordered = TEXT.order(KeyOrder.STRICT);
        queue.enqueueBatch(
                Batch.named("job").then(ordered.task("report").flowKey("a")),
                List.of(ordered.task("bad").flowKey("a")));

        BatchStatus result = worker().handle(ordered, (text, run) -> {
                    throw new PermanentFailure("no");
                })
                .runUntilEnded("job");

        assertThat(result.stuck()).isTrue();
        assertThat(result.followUp().map(BatchStatus.FollowUp::state)).hasValue(TaskState.READY);
    }

    private BatchStatus job() {
        return queue.batches().find("job").orElseThrow();
    }
}
