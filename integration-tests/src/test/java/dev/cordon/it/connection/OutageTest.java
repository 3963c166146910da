package dev.cordon.it.connection;

import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cordon.Backoff;
import dev.cordon.StoreException;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.WorkerBuilder;
import dev.cordon.it.support.LogCapture;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.TcpRelay;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

class OutageTest extends PostgresTestBase {
    private static final EmbeddedDatabase server = TestDatabase.embedded();
    private static final Duration LEASE = Duration.ofSeconds(4);

    OutageTest() {
        super(server);
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @ParameterizedTest(name = "crash: {0}")
    @ValueSource(booleans = {false, true})
    void anOutageLongerThanTheLeaseCostsNoDeathAndNoCounter(boolean crash) {
        AtomicInteger runs = new AtomicInteger();
        List<Long> ids = enqueue(6, TEXT.task("hi"));
        for (int i = 0; i < 2; i++) {
            worker().lease(LEASE)
                    .concurrency(2)
                    .handle(TEXT, (text, run) -> {
                        runs.incrementAndGet();
                        proceed.await();
                    })
                    .start();
        }
        waitUntil(() -> runs.get() == 4);

        Runnable stop = crash ? server::crash : server::stop;
        stop.run();
        Instant leaseEnds = Instant.now().plus(LEASE);
        proceed.countDown();
        waitUntil(() -> Instant.now().isAfter(leaseEnds));
        server.start();

        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.tasks WHERE state = 'succeeded'") == 6);
        assertThat(runs).hasValue(6);
        assertThat(ids).allMatch(id -> history(id).isEmpty());
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void aWorkerThatStartsRightAfterARestartDoesNotTrustTheFreedLocks() throws IOException {
        TcpRelay relay = closing(new TcpRelay(server.jdbcUrl()));
        long id = enqueue(TEXT.task("hi"));
        through(relay)
                .lease(Duration.ofSeconds(9))
                .handle(TEXT, (text, run) -> proceed.await())
                .start();
        awaitState(id, RUNNING);

        // The first worker hears nothing of the crash, and is back only when its heartbeat times out.
        relay.dropSilently();
        server.crash();
        server.start();
        WorkQueue fresh = open(PostgresQueue.builder(server.jdbcUrl()));
        fresh.worker().heartbeat(BEAT).handle(TEXT, (text, run) -> {}).start();
        Instant joined = fresh.workers().get(1).startedAt();

        waitUntil(() -> fresh.workers().get(0).lastHeartbeat().isAfter(joined));
        assertThat(fresh.deaths()).isEmpty();
    }

    @Test
    void connectionsThatGoSilentAreReplacedAndNoThreadHangs() throws IOException {
        TcpRelay relay = closing(new TcpRelay(server.jdbcUrl()));
        through(relay).lease(LEASE).handle(TEXT, (text, run) -> {}).start();
        awaitState(enqueue(TEXT.task("before")), SUCCEEDED);

        relay.dropSilently();

        awaitState(enqueue(TEXT.task("after")), SUCCEEDED);
    }

    @Test
    void aCheckpointOnAConnectionThatWentSilentFailsWithinTheLease() throws IOException {
        TcpRelay relay = closing(new TcpRelay(server.jdbcUrl()));
        CompletableFuture<Throwable> thrown = new CompletableFuture<>();
        enqueue(TEXT.task("hi"));

        through(relay)
                .lease(Duration.ofSeconds(3))
                .handle(TEXT, (text, run) -> {
                    if (!thrown.isDone()) {
                        run.checkpoint(1);
                        relay.dropSilently();
                        thrown.complete(catchThrowable(() -> run.checkpoint(2)));
                    }
                })
                .start();

        waitUntil(thrown::isDone);
        assertThat(thrown.join()).isInstanceOf(StoreException.class);
    }

    @Test
    void aHostThatAcceptsConnectionsAndNeverAnswersIsPassedOverForTheNext() throws IOException {
        TcpRelay silent = closing(new TcpRelay(server.jdbcUrl()));
        silent.cutOff();
        String next = URI.create(server.jdbcUrl().substring("jdbc:".length())).getAuthority();

        WorkQueue both = open(PostgresQueue.builder(
                silent.jdbcUrl().replace("/postgres?", "," + next + "/postgres?loginTimeout=4&")));

        assertThat(queue.find(both.enqueue(TEXT.task("hi")).id())).isPresent();
    }

    @Test
    void aClaimWhoseReplyIsLostIsHandedBackUncharged() throws IOException {
        TcpRelay relay = closing(new TcpRelay(server.jdbcUrl()));
        long id = enqueue(TEXT.task("hi").queue("lost-in-transit"));
        relay.loseReplyWith("lost-in-transit");

        through(relay)
                .queue("lost-in-transit", 1)
                .handle(TEXT, (text, run) -> {})
                .start();

        assertThat(awaitState(id, SUCCEEDED).attempts()).isEqualTo(1);
        assertThat(relay.hasLostReply()).isTrue();
        assertThat(history(id)).isEmpty();
    }

    @Test
    void behindAPoolerEverythingWorksFromTheInstallOnWithNoStateInTheSession() throws Exception {
        TcpRelay relay = closing(new TcpRelay(server.jdbcUrl()));
        relay.poseAsPooler();
        WorkQueue pooled = closing(PostgresQueue.builder(relay.jdbcUrl())
                .schema(server.newSchema())
                .build());
        for (int i = 0; i < 10; i++) {
            pooled.enqueue(TEXT.task("hi"));
        }

        var report = pooled.worker()
                .handle(TEXT, (text, run) -> assertThat(run.attempt()).isEqualTo(2))
                .runUntilIdle();

        assertThat(report.succeeded()).isEqualTo(10);
        assertThat(List.of("LISTEN", "pg_try_advisory_lock", "search_path", "\0S_1"))
                .noneMatch(relay.sent()::contains);
    }

    @Test
    void aFailureWhoseCommitGoesUnansweredIsChargedOnceAndNotToTheNextRun() throws IOException {
        TcpRelay relay = closing(new TcpRelay(server.jdbcUrl()));
        AtomicInteger runs = new AtomicInteger();
        long id = enqueue(TEXT.task("hi"));
        through(relay)
                .handle(TEXT.backoff(Backoff.fixed(Duration.ofMillis(1))), (text, run) -> {
                    if (runs.incrementAndGet() == 1) {
                        relay.loseReplyWith("COMMIT");
                        throw new IOException();
                    }
                    proceed.await();
                })
                .start();
        waitUntil(() -> runs.get() >= 2);
        awaitHeartbeats(5);
        proceed.countDown();

        assertThat(awaitState(id, SUCCEEDED).attempts()).isEqualTo(2);
        assertThat(runs).hasValue(2);
        assertThat(relay.hasLostReply()).isTrue();
    }

    @Test
    void aLargeBatchOfSuccessesWhoseReplyIsLostRunsAndCountsOnce() throws Exception {
        TcpRelay relay = closing(new TcpRelay(server.jdbcUrl()));
        int tasks = 40_000;
        enqueue(tasks, TEXT.task("hi"));
        AtomicInteger runs = new AtomicInteger();

        var report = through(relay)
                .heartbeat(Duration.ofSeconds(1))
                .handle(TEXT, (text, run) -> {
                    if (runs.incrementAndGet() == tasks / 2) {
                        relay.loseNextReplyToTheListener();
                    }
                })
                .runUntilIdle();

        assertThat(relay.hasLostReply()).isTrue();
        assertThat(runs).hasValue(tasks);
        assertThat(report.succeeded()).isEqualTo(tasks);
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void aPooledConnectionToAServerThatTurnedReadOnlyIsNotUsedAgain() throws Exception {
        var pool = pool(1);
        WorkQueue onPool = open(PostgresQueue.builder(pool));
        try (var connection = pool.getConnection()) {
            sql.run(connection, "SET default_transaction_read_only = on");
        }

        assertThatThrownBy(() -> onPool.enqueue(TEXT.task("hi"))).hasMessageContaining("25006");

        assertThat(queue.find(onPool.enqueue(TEXT.task("hi")).id())).isPresent();
    }

    @Test
    void aWorkerWhoseServerTurnsReadOnlyBacksOffSaysSoOnceAndResumesUnaided() throws Exception {
        AtomicInteger connections = new AtomicInteger();
        PGSimpleDataSource counting = new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                connections.incrementAndGet();
                return super.getConnection();
            }
        };
        counting.setUrl(server.jdbcUrl());
        long id = enqueue(TEXT.task("hi"));
        open(PostgresQueue.builder(counting))
                .worker()
                .heartbeat(BEAT)
                .handle(TEXT, (text, run) -> proceed.await())
                .start();
        awaitState(id, RUNNING);
        LogCapture log = closing(new LogCapture());
        int before = connections.get();

        setReadOnly(true);
        try {
            waitUntil(() -> log.text().contains("25006"));
            proceed.countDown();
            Instant end = Instant.now().plusSeconds(1);
            waitUntil(() -> Instant.now().isAfter(end) && connections.get() >= before + 5);
        } finally {
            setReadOnly(false);
        }

        assertThat(awaitState(id, SUCCEEDED).attempts()).isEqualTo(1);
        assertThat(history(id)).isEmpty();
        assertThat(connections.get() - before).isLessThan(60);
        assertThat(log.text().lines().filter(line -> line.contains("25006"))).hasSizeBetween(1, 3);
    }

    /** It reaches sessions that are open, as a demotion does. */
    private void setReadOnly(boolean on) {
        sql.run("ALTER SYSTEM SET default_transaction_read_only = " + on);
        sql.run("SELECT pg_reload_conf()");
    }

    @Test
    void timeoutsAndClosingGoOnWhileTheDatabaseIsDown() {
        Semaphore started = new Semaphore(0);
        Semaphore stopped = new Semaphore(0);
        TaskKind<String> kind = TEXT.timeout(Duration.ofSeconds(2));
        enqueue(kind.task("hi"));
        Worker worker = worker().drainTimeout(Duration.ZERO)
                .handle(kind, (text, run) -> {
                    started.release();
                    try {
                        proceed.await();
                    } finally {
                        stopped.release();
                    }
                })
                .start();
        started.acquireUninterruptibly();
        server.stop();
        try {
            stopped.acquireUninterruptibly();
            worker.close();
            assertThatThrownBy(() -> PostgresQueue.builder(server.jdbcUrl()).build())
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("refused");
        } finally {
            server.start();
        }
    }

    private WorkerBuilder through(TcpRelay relay) {
        return open(PostgresQueue.builder(relay.jdbcUrl())).worker().heartbeat(BEAT);
    }
}
