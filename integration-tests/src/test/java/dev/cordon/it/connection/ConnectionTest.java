package dev.cordon.it.connection;

import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.PoisonPolicy;
import dev.cordon.StoreException;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.Worker;
import dev.cordon.it.support.OpaqueDataSources;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class ConnectionTest extends PostgresTestBase {
    private static final Duration LEASE = Duration.ofSeconds(1);

    @Test
    void aWorkerOnAnUnknownPoolKeepsTwoConnectionsAndGivesThemBackAsTheyWere() throws SQLException {
        HikariDataSource pool = pool(2);
        pool.setConnectionInitSql("SET lock_timeout = '7s'");
        enqueue(50, TEXT.task("hi"));
        Worker worker = open(PostgresQueue.builder(OpaqueDataSources.hidingThePool(pool)))
                .worker()
                .handle(TEXT, (text, run) -> {})
                .start();
        waitUntil(() -> count(SUCCEEDED) == 50);

        worker.close();

        for (Connection connection : List.of(closing(pool.getConnection()), closing(pool.getConnection()))) {
            assertThat(sql.run(connection, """
                            SELECT concat_ws(' ', current_setting('lock_timeout'), current_setting('enable_seqscan'),
                                (SELECT count(*) FROM pg_listening_channels()),
                                (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()))
                            """)).containsExactly("7s on 0 0");
        }
    }

    @Test
    void anUnknownPoolTooSmallForAWorkerIsAnErrorAtTheStart() {
        HikariDataSource pool = pool(1);
        pool.setConnectionTimeout(1000);
        WorkQueue cramped = open(PostgresQueue.builder(OpaqueDataSources.hidingThePool(pool)));

        assertThatThrownBy(
                        () -> cramped.worker().handle(TEXT, (text, run) -> {}).start())
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("two connections");
        assertThat(cramped.workers()).isEmpty();
    }

    @Test
    void handlersThatHoldEveryPooledConnectionStarveNeitherHeartbeatsNorOutcomes() {
        TaskKind<String> hog = TaskKind.of("hog", String.class);
        HikariDataSource pool = pool(4);
        worker().handle(TaskKind.of("observer", String.class), (text, run) -> {})
                .start();
        open(PostgresQueue.builder(OpaqueDataSources.hidingThePool(pool)))
                .worker()
                .heartbeat(BEAT)
                .handle(TEXT, (text, run) -> {})
                .handle(hog, (text, run) -> {
                    try (Connection held = pool.getConnection()) {
                        proceed.await();
                    }
                })
                .start();
        enqueue(4, hog.task("hi"));
        waitUntil(() -> pool.getHikariPoolMXBean().getThreadsAwaitingConnection() == 2);
        Instant starved = queue.workers().get(1).lastHeartbeat();

        awaitState(enqueue(TEXT.task("hi")), SUCCEEDED);
        waitUntil(() -> queue.workers().get(1).lastHeartbeat().isAfter(starved.plus(LEASE)));
        assertThat(queue.deaths()).isEmpty();
    }

    @Test
    void aWorkerThatCanNoLongerRecordStopsItsHeartbeatThenItsHandlersAndComesBackWhenItCan() {
        Semaphore stopped = new Semaphore(0);
        enqueue(TEXT.task("long"));
        long id = enqueue(TEXT.task("hi"));
        sql.run("ALTER TABLE cordon.ended ADD CONSTRAINT broken CHECK (false)");
        worker().handle(TaskKind.of("observer", String.class), (text, run) -> {})
                .start();
        worker().lease(LEASE)
                .handle(TEXT, (text, run) -> {
                    try {
                        if (text.equals("long")) {
                            proceed.await();
                        }
                    } catch (InterruptedException e) {
                        stopped.release();
                    }
                })
                .start();

        waitUntil(() -> !queue.deaths().isEmpty() && stopped.availablePermits() > 0);
        sql.run("ALTER TABLE cordon.ended DROP CONSTRAINT broken");

        awaitState(id, SUCCEEDED);
    }

    @Test
    void aLockedTaskDoesNotBlockTheRecoveryOfItsNeighbours() throws SQLException {
        List<Long> ids = enqueue(2, TEXT.task("hi"));
        Connection frozen = transaction();
        Semaphore started = new Semaphore(0);
        worker().handle(TEXT, (text, run) -> {
                    if (run.interruptions() == 0) {
                        started.release();
                        proceed.await();
                        throw new OutOfMemoryError();
                    }
                })
                .start();
        waitUntil(() -> started.availablePermits() == 2);
        sql.run(frozen, "DELETE FROM cordon.running WHERE task_id = " + ids.get(0));
        proceed.countDown();

        awaitState(ids.get(1), SUCCEEDED);
        assertThat(status(ids.get(0)).state()).isEqualTo(RUNNING);
        frozen.rollback();

        awaitState(ids.get(0), SUCCEEDED);
        assertThat(queue.deaths())
                .singleElement()
                .satisfies(death -> assertThat(death.tasks()).hasSize(2));
    }

    @Test
    void aWorkerWithConnectionsOfItsOwnReconnectsPastAPoolThatHandlersHaveEmptied() throws SQLException {
        HikariDataSource pool = pool(1);
        PGSimpleDataSource own = (PGSimpleDataSource) database.dataSource();
        own.setApplicationName(schema);
        WorkQueue onPool = open(PostgresQueue.builder(pool).workerConnections(own));
        closing(pool.getConnection());
        onPool.worker().heartbeat(BEAT).handle(TEXT, (text, run) -> {}).start();
        awaitHeartbeats(1);

        assertThat(
                        sql.number(
                                "SELECT count(pg_terminate_backend(pid, 5000)) FROM pg_stat_activity WHERE application_name = 'cordon'"))
                .isPositive();

        awaitState(enqueue(TEXT.task("hi")), SUCCEEDED);
    }

    @Test
    void aPayloadThatCannotBeLoadedFailsAloneAndNotItsBatch() throws InterruptedException {
        TaskKind<String> kind = TEXT.poison(PoisonPolicy.defaults().quarantineAfterFailures(1));
        long unreadable = enqueue(kind.task("x".repeat(900_000)));
        enqueue(7, kind.task("hi"));

        var report = open(PostgresQueue.builder(database.jdbcUrl() + "&maxResultBuffer=500000"))
                .worker()
                .handle(kind, (text, run) -> {})
                .runUntilIdle();

        assertThat(report.succeeded()).isEqualTo(7);
        assertThat(status(unreadable).state()).isEqualTo(TaskState.QUARANTINED);
        assertThat(status(unreadable).lastError().orElseThrow()).startsWith("The payload did not load");
    }

    @Test
    void aTaskWhoseOutcomeAFailoverUndidRunsAgain() {
        long id = enqueue(TEXT.task("hi"));
        worker().handle(TEXT, (text, run) -> {}).start();
        awaitState(id, SUCCEEDED);

        sql.run("""
                WITH undone AS (DELETE FROM cordon.ended RETURNING *)
                INSERT INTO cordon.running (task_id, worker_id, run_at, payload_bytes, attempts, interruptions, lane, queue, kind)
                SELECT task_id, w.id, run_at, payload_bytes, 0, 0, 'backlog', 'default', kind FROM undone, cordon.worker w
                """);

        assertThat(awaitState(id, SUCCEEDED).interruptions()).isZero();
    }
}
