package dev.cordon.it.connection;

import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.WorkQueue;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.TcpRelay;
import dev.cordon.postgres.PostgresQueue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** URLs, poolers and timeouts. */
class ConnectionSettingsTest extends PostgresTestBase {
    private static final List<String> SESSION_STATE = List.of("LISTEN", "pg_try_advisory_lock", "\0S_1");

    @Test
    void aSocketFactoryGetsItsOwnParametersFromTheUrl() throws IOException {
        URI server =
                URI.create(closing(new TcpRelay(database.jdbcUrl())).jdbcUrl().substring("jdbc:".length()));
        String url = "jdbc:postgresql://%s?%s&socketFactory=%s&tunnelPort=%s"
                .formatted(server.getPath(), server.getQuery(), Tunnels.class.getName(), server.getPort());

        runOneTask(PostgresQueue.builder(url));
    }

    @Test
    void aWrappingDriversUrlWorks() {
        System.setProperty("p6spy.config.modulelist", "com.p6spy.engine.spy.P6SpyFactory");
        System.setProperty("p6spy.config.appender", "com.p6spy.engine.spy.appender.Slf4JLogger");

        runOneTask(PostgresQueue.builder(database.jdbcUrl().replace("jdbc:", "jdbc:p6spy:")));

        assertThat(sql.value("SELECT locked FROM cordon.worker")).isEqualTo("t");
    }

    @Test
    void aUrlThatNoDriverAcceptsIsRefusedWithoutBeingQuoted() {
        assertThatThrownBy(() -> open(PostgresQueue.builder("jdbc:other://localhost/app?password=hunter2")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("not on the class path")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void settingsUnderWhichTheDriverCorruptsPayloadsAreRefused() {
        String url = database.jdbcUrl() + "&preferQueryMode=simple&options=-c%20standard_conforming_strings=off";

        assertThatThrownBy(() -> open(PostgresQueue.builder(url))).hasMessageContaining("would corrupt payloads");
    }

    @Test
    void aPoolerThatReportsTheRealProcessIdCanBeDeclared() throws IOException {
        TcpRelay pooler = closing(new TcpRelay(database.jdbcUrl()));

        runOneTask(PostgresQueue.builder(pooler.jdbcUrl()).behindPooler(true));

        assertThat(SESSION_STATE).noneMatch(pooler.sent()::contains);
    }

    @Test
    void aProxyThatReportsAnotherProcessIdCanBeDeclaredToBeNoPooler() throws IOException {
        TcpRelay proxy = closing(new TcpRelay(database.jdbcUrl()));
        proxy.poseAsPooler();

        runOneTask(PostgresQueue.builder(proxy.jdbcUrl()).behindPooler(false));

        assertThat(SESSION_STATE).allMatch(proxy.sent()::contains);
    }

    @Test
    void theWorkersConnectionsAreDeclaredApartFromTheSharedOnes() throws IOException {
        TcpRelay pooler = closing(new TcpRelay(database.jdbcUrl()));
        TcpRelay proxy = closing(new TcpRelay(database.jdbcUrl()));
        proxy.poseAsPooler();
        PGSimpleDataSource forWorkers = new PGSimpleDataSource();
        forWorkers.setUrl(proxy.jdbcUrl());

        runOneTask(PostgresQueue.builder(pooler.jdbcUrl())
                .behindPooler(true)
                .workerConnections(forWorkers)
                .workersBehindPooler(false));

        assertThat(SESSION_STATE).noneMatch(pooler.sent()::contains).allMatch(proxy.sent()::contains);
    }

    @Test
    void aSlowMigrationAndTheNodeThatWaitsForItOutlastEveryTimeout() throws SQLException {
        String fresh = database.newSchema();
        String url = database.jdbcUrl() + "&socketTimeout=1&ApplicationName=" + fresh
                + "&options=-c%20statement_timeout=1000%20-c%20lock_timeout=500";
        Connection inTheWay = transaction();
        sql.run(inTheWay, "CREATE SCHEMA " + fresh);
        List<CompletableFuture<WorkQueue>> nodes =
                List.of(buildInBackground(url, fresh), buildInBackground(url, fresh));
        String waiting = """
                SELECT count(*) FROM pg_stat_activity
                WHERE application_name = '%s' AND wait_event_type = 'Lock' AND query_start < now() - interval '1.3 s'
                """.formatted(fresh);
        waitUntil(() -> sql.number(waiting) == 2 || nodes.stream().anyMatch(CompletableFuture::isDone));

        inTheWay.rollback();

        assertThat(nodes)
                .allSatisfy(node -> assertThat(node.join().tasks().count()).isZero());
    }

    @Test
    void aMigrationHasNoNetworkTimeout() throws SQLException {
        String fresh = database.newSchema();
        Connection[] latest = new Connection[1];
        PGSimpleDataSource watched = new PGSimpleDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                latest[0] = super.getConnection();
                return latest[0];
            }
        };
        watched.setUrl(database.jdbcUrl() + "&socketTimeout=30&ApplicationName=" + fresh);
        Connection inTheWay = transaction();
        sql.run(inTheWay, "CREATE SCHEMA " + fresh);
        var node = CompletableFuture.runAsync(
                () -> closing(PostgresQueue.builder(watched).schema(fresh).build()));
        waitUntil(() -> sql.number(
                        "SELECT count(*) FROM pg_stat_activity WHERE application_name = '%s' AND wait_event_type = 'Lock'"
                                .formatted(fresh))
                == 1);

        int timeout = latest[0].getNetworkTimeout();
        inTheWay.rollback();
        node.join();

        assertThat(timeout).isZero();
    }

    private CompletableFuture<WorkQueue> buildInBackground(String url, String schema) {
        return CompletableFuture.supplyAsync(
                () -> closing(PostgresQueue.builder(url).schema(schema).build()), task -> new Thread(task).start());
    }

    private void runOneTask(PostgresQueue.Builder builder) {
        WorkQueue built = open(builder);
        built.worker().heartbeat(BEAT).handle(TEXT, (text, run) -> {}).start();
        awaitState(built.enqueue(TEXT.task("hi")).id(), SUCCEEDED);
    }

    /** Like Cloud SQL's factory, it ignores the URL's host and connects to where its own parameter says. */
    public static final class Tunnels extends SocketFactory {
        private final int port;

        public Tunnels(Properties parameters) {
            port = Integer.parseInt(parameters.getProperty("tunnelPort"));
        }

        @Override
        public Socket createSocket() {
            return new Socket() {
                @Override
                public void connect(SocketAddress ignored, int timeout) throws IOException {
                    super.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), timeout);
                }
            };
        }

        @Override
        public Socket createSocket(String host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
            throw new UnsupportedOperationException();
        }
    }
}
