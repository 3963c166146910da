package dev.cordon.it.run;

import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Run;
import dev.cordon.TaskState;
import dev.cordon.UniqueKey;
import dev.cordon.Worker;
import dev.cordon.it.support.PostgresTestBase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HandlerTransactionTest extends PostgresTestBase {
    @BeforeEach
    void createTable() {
        sql.run("CREATE TABLE cordon.charge (attempt int)");
    }

    @Test
    void aCommittedCompletionCountsWhateverTheHandlerDoesNext() throws InterruptedException {
        long id = enqueue(TEXT.task("hi"));

        var report = worker().handle(TEXT, (text, run) -> {
                    charge(run).commit();
                    throw new IOException("after the commit");
                })
                .runUntilIdle();

        assertThat(report.succeeded()).isEqualTo(1);
        assertThat(status(id).attempts()).isEqualTo(1);
        assertThat(charges()).containsExactly("1");
    }

    @Test
    void returningAfterARollbackIsAFailureAndNotASuccessWithNoWrites() throws InterruptedException {
        long id = enqueue(TEXT.task("hi"));

        worker().handle(TEXT, (text, run) -> {
                    Connection connection = charge(run);
                    if (run.attempt() == 1) {
                        connection.rollback();
                    } else {
                        connection.commit();
                    }
                })
                .runUntilIdle();

        assertThat(charges()).containsExactly("2");
        assertThat(status(id).lastError().orElseThrow()).contains("did not commit");
    }

    @Test
    void aTransactionLeftOpenBlocksNoOtherTaskAndIsSeenAsStuck() throws SQLException {
        CompletableFuture<Connection> leaked = new CompletableFuture<>();
        long id = enqueue(TEXT.task("leak"));
        worker().handle(TEXT, (text, run) -> {
                    if (text.equals("leak")) {
                        leaked.complete(charge(run));
                    }
                })
                .start();

        waitUntil(() -> queue.workers().get(0).stuckRuns() == 1);
        awaitState(enqueue(TEXT.task("other")), SUCCEEDED);

        leaked.join().commit();
        awaitState(id, SUCCEEDED);
        waitUntil(() -> queue.workers().get(0).stuckRuns() == 0);
    }

    @Test
    void aTransactionThatOutlivesItsHandlerByALeaseIsEndedAndNoOtherIs() throws Exception {
        long patient = enqueue(TEXT.task("patient"));
        long orphaned = enqueue(TEXT.task("orphaned"));
        worker().lease(Duration.ofSeconds(1))
                .handle(TEXT, (text, run) -> {
                    Connection connection = charge(run);
                    if (text.equals("patient")) {
                        proceed.await();
                    } else if (run.attempt() == 1) {
                        throw new IOException("The commit never reached the server");
                    }
                    connection.commit();
                })
                .start();

        assertThat(awaitState(orphaned, SUCCEEDED).attempts()).isEqualTo(2);
        proceed.countDown();

        assertThat(awaitState(patient, SUCCEEDED).attempts()).isEqualTo(1);
        assertThat(charges()).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aWorkerThatStopsEndsItsHandlersOpenTransactions() {
        CompletableFuture<Connection> leaked = new CompletableFuture<>();
        long id = enqueue(TEXT.task("hi"));
        Worker worker = worker().drainTimeout(Duration.ZERO)
                .handle(TEXT, (text, run) -> leaked.complete(charge(run)))
                .start();
        Connection open = leaked.join();

        worker.close();

        assertThatThrownBy(open::commit).isInstanceOf(SQLException.class);
        assertThat(status(id).state()).isEqualTo(TaskState.READY);
        assertThat(charges()).isEmpty();
        assertThat(queue.workers()).isEmpty();
    }

    @Test
    void aRunThatLostItsTaskCannotCommitEvenIfItIgnoresTheRefusal() throws Exception {
        CompletableFuture<Run> started = new CompletableFuture<>();
        CompletableFuture<Void> mayEnd = new CompletableFuture<>();
        enqueue(TEXT.task("hi"));
        Worker worker = worker().drainTimeout(Duration.ZERO)
                .handle(TEXT, (text, run) -> {
                    started.complete(run);
                    mayEnd.join();
                })
                .start();
        Run stale = started.join();
        worker.close();
        Connection connection = transaction();
        sql.run(connection, "INSERT INTO cordon.charge VALUES (1)");

        assertThatThrownBy(stale.within(connection)::complete).isInstanceOf(CancellationException.class);
        sql.run(connection, "COMMIT");
        mayEnd.complete(null);

        assertThat(charges()).isEmpty();
        assertThat(count(SUCCEEDED)).isZero();
    }

    @Test
    void aCheckpointCommitsAndRollsBackWithTheHandlersWrites() throws InterruptedException {
        List<Optional<Integer>> seen = new CopyOnWriteArrayList<>();
        enqueue(TEXT.task("hi"));

        worker().handle(TEXT, (text, run) -> {
                    seen.add(run.lastCheckpoint(Integer.class));
                    try (Connection connection = transaction()) {
                        run.within(connection).checkpoint(1);
                        connection.commit();
                        run.within(connection).checkpoint(2);
                        connection.rollback();
                    }
                    assertThat(run.attempt()).isEqualTo(2);
                })
                .runUntilIdle();

        assertThat(seen).containsExactly(Optional.empty(), Optional.of(1));
        assertThat(count(SUCCEEDED)).isEqualTo(1);
    }

    @Test
    void aConnectionInNoTransactionIsRefused() throws InterruptedException {
        long id = enqueue(TEXT.task("hi"));

        worker().handle(
                        TEXT.atMostOnce(),
                        (text, run) -> run.within(closing(database.dataSource().getConnection()))
                                .complete())
                .runUntilIdle();

        assertThat(status(id).lastError().orElseThrow()).contains("Turn auto-commit off");
    }

    @Test
    void aPublishersOpenReplacementDoesNotBlockTheRunThatItCameTooLateFor() throws SQLException {
        long id = enqueue(TEXT.task("old").uniqueBy("k"));
        worker().handle(TEXT, (text, run) -> proceed.await()).start();
        awaitState(id, TaskState.RUNNING);
        queue.within(transaction())
                .enqueue(TEXT.task("new").uniqueBy(UniqueKey.of("k").replacing()));

        proceed.countDown();

        awaitState(id, SUCCEEDED);
    }

    @Test
    void aRunThatWasToldToStopCannotComplete() {
        long id = enqueue(TEXT.task("hi"));
        CompletableFuture<Void> started = new CompletableFuture<>();
        worker().handle(TEXT, (text, run) -> {
                    try {
                        started.complete(null);
                        proceed.await();
                    } catch (InterruptedException swallowed) {
                        charge(run).commit();
                    }
                })
                .start();
        started.join();

        queue.tasks().cancel();

        awaitState(id, TaskState.CANCELLED);
        assertThat(charges()).isEmpty();
    }

    @Test
    void aTaskEndsWhenItCompletesAndNotWhenItsTransactionBegan() throws InterruptedException {
        long id = enqueue(TEXT.task("hi"));
        CompletableFuture<Instant> midway = new CompletableFuture<>();

        worker().handle(TEXT, (text, run) -> {
                    Connection connection = transaction();
                    sql.run(connection, "SELECT 1");
                    midway.complete(status(enqueue(TEXT.task("marker").queue("elsewhere")))
                            .createdAt());
                    run.within(connection).complete();
                    connection.commit();
                })
                .runUntilIdle();

        assertThat(status(id).endedAt().orElseThrow()).isAfter(midway.join());
    }

    @Test
    void aBulkCancelThatWaitsForOneHandlersTransactionBlocksNoOtherTask() throws SQLException {
        CompletableFuture<Connection> open = new CompletableFuture<>();
        long plain = enqueue(TEXT.task("wait"));
        enqueue(TEXT.task("complete"));
        worker().handle(TEXT, (text, run) -> {
                    if (text.equals("complete")) {
                        open.complete(charge(run));
                    }
                    proceed.await();
                })
                .start();
        open.join();

        CompletableFuture<?> cancel = CompletableFuture.runAsync(queue.tasks()::cancel);

        awaitState(plain, TaskState.CANCELLED);
        open.join().commit();
        cancel.join();
    }

    /** Writes and completes, and leaves the transaction open. */
    private Connection charge(Run run) throws SQLException {
        Connection connection = transaction();
        sql.run(connection, "INSERT INTO cordon.charge VALUES (" + run.attempt() + ")");
        run.within(connection).complete();
        return connection;
    }

    private List<String> charges() {
        return sql.run("SELECT attempt FROM cordon.charge");
    }
}
