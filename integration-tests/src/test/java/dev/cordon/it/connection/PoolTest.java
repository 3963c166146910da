package dev.cordon.it.connection;

import static dev.cordon.TaskState.RUNNING;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.PoolLibrary;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.jdbc.PgConnection;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** A queue on each of the pools that applications bring. */
class PoolTest extends PostgresTestBase {
    @ParameterizedTest
    @EnumSource
    void aWorkerWhoseSessionsEndWhileHandlersHoldTheWholePoolIsNotTakenForDead(PoolLibrary kind) throws Exception {
        DataSource pool = open(kind, 2);
        TaskKind<String> hog = TaskKind.of("hog", String.class);
        CountDownLatch exhausted = new CountDownLatch(2);
        open(PostgresQueue.builder(new TransactionAwareDataSourceProxy(pool)))
                .worker()
                .heartbeat(Duration.ofSeconds(1))
                .handle(TEXT, (text, run) -> {})
                .handle(hog, (text, run) -> {
                    try (Connection held = pool.getConnection()) {
                        sql.run(held, "SET application_name = handler");
                        exhausted.countDown();
                        proceed.await();
                    }
                })
                .start();
        worker().handle(TaskKind.of("observer", String.class), (text, run) -> {})
                .start();
        List<Long> hogs = enqueue(4, hog.task("hi"));
        waitUntil(() -> exhausted.getCount() == 0 && count(RUNNING) == 4);

        for (int sessions = 1; sessions <= 2; sessions++) {
            endWorkersSessions(sessions);
            awaitState(enqueue(TEXT.task("hi")), SUCCEEDED);
        }

        waitUntil(() -> sessions() == 2);
        assertThat(queue.deaths()).isEmpty();
        assertThat(hogs).allMatch(id -> history(id).isEmpty());
    }

    @ParameterizedTest
    @EnumSource
    void aWorkerThatKeepsPooledConnectionsLeaksNoneWhenItsSessionsEnd(PoolLibrary kind) throws Exception {
        DataSource pool = open(kind, 2);
        var worker = open(PostgresQueue.builder(database.jdbcUrl()).workerConnections(pool))
                .worker()
                .heartbeat(BEAT)
                .handle(TEXT, (text, run) -> {})
                .start();

        for (int i = 0; i < 2; i++) {
            endWorkersSessions(2);
            awaitState(enqueue(TEXT.task("hi")), SUCCEEDED);
        }
        worker.close();

        for (Connection connection : List.of(closing(pool.getConnection()), closing(pool.getConnection()))) {
            assertThat(sql.run(connection, "SHOW enable_seqscan")).containsExactly("on");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionThatCordonDiscardsIsReplacedByThePool(PoolLibrary kind) throws Exception {
        DataSource pool = open(kind, 1);
        for (DataSource source : List.of(pool, new TransactionAwareDataSourceProxy(pool))) {
            WorkQueue onPool = open(PostgresQueue.builder(source));
            try (Connection connection = pool.getConnection()) {
                sql.run(connection, "SET default_transaction_read_only = on");
            }

            assertThatThrownBy(() -> onPool.enqueue(TEXT.task("hi"))).hasMessageContaining("25006");

            assertThat(queue.find(onPool.enqueue(TEXT.task("hi")).id())).isPresent();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBorrowedConnectionGoesBackWithTheDriverOptionsThatItHad(PoolLibrary kind) throws Exception {
        String url = database.jdbcUrl() + "&prepareThreshold=-1&autosave=always&defaultRowFetchSize=3&socketTimeout=77";
        DataSource pool = closing(kind.open(PoolLibrary.Settings.of(url, 1))).dataSource();
        List<Object> before = options(pool);

        WorkQueue onPool = open(PostgresQueue.builder(pool));
        onPool.tasks().withId(onPool.enqueue(TEXT.task("hi")).id()).cancel();

        assertThat(options(pool)).isEqualTo(before);
    }

    @Test
    void aPoolThatReclaimsAbandonedConnectionsHasNoneOfTheWorkers() throws Exception {
        var pool = (org.apache.tomcat.jdbc.pool.DataSource) open(PoolLibrary.TOMCAT, 2);
        pool.setRemoveAbandoned(true);

        open(PostgresQueue.builder(pool))
                .worker()
                .handle(TEXT, (text, run) -> {})
                .start();

        awaitState(enqueue(TEXT.task("hi")), SUCCEEDED);
        assertThat(pool.getActive()).isZero();
    }

    @Test
    void aWorkerStaysOnThePoolIfAWrapperChangesTheRole() throws Exception {
        sql.run("CREATE ROLE cordon SUPERUSER");
        var pool = (org.apache.tomcat.jdbc.pool.DataSource) open(PoolLibrary.TOMCAT, 3);
        DataSource asRole = new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                sql.run(connection, "SET ROLE cordon");
                return connection;
            }
        };

        open(PostgresQueue.builder(asRole))
                .worker()
                .handle(TEXT, (text, run) -> {})
                .start();

        awaitState(enqueue(TEXT.task("hi")), SUCCEEDED);
        assertThat(pool.getActive()).isEqualTo(2);
    }

    /** The initial SQL names the sessions, so those that a worker opens are found only if they have run it too. */
    private DataSource open(PoolLibrary kind, int size) throws SQLException {
        PoolLibrary.Settings settings = PoolLibrary.Settings.of(database.jdbcUrl(), size);
        return closing(kind.open(settings.initSql("SET application_name = " + schema)))
                .dataSource();
    }

    private long sessions() {
        return sql.number("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'cordon'");
    }

    /** The one that has the worker's lock is ended first. */
    private void endWorkersSessions(int count) {
        String locked = "pid IN (SELECT pid FROM pg_locks WHERE locktype = 'advisory')";
        String ofWorker = " FROM pg_stat_activity WHERE application_name = 'cordon'";
        waitUntil(() -> sessions() == 2 && sql.number("SELECT count(*)" + ofWorker + " AND " + locked) > 0);
        sql.run("SELECT pg_terminate_backend(pid) FROM (SELECT pid%s ORDER BY %s DESC LIMIT %s) chosen"
                .formatted(ofWorker, locked, count));
    }

    private static List<Object> options(DataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            PgConnection driver = connection.unwrap(PgConnection.class);
            return List.of(
                    driver.getAutoCommit(),
                    driver.getNetworkTimeout(),
                    driver.getPrepareThreshold(),
                    driver.getForceBinary(),
                    driver.getAutosave(),
                    driver.getDefaultFetchSize());
        }
    }
}
