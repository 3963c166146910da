package dev.cordon.it.enqueue;

import static dev.cordon.TaskState.READY;
import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.arjuna.common.CoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.ObjectStoreEnvironmentBean;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import dev.cordon.Batch;
import dev.cordon.Schedule;
import dev.cordon.StoreException;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.OpaqueDataSources;
import dev.cordon.it.support.PoolLibrary;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import io.agroal.narayana.NarayanaTransactionIntegration;
import jakarta.transaction.TransactionManager;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A queue on a data source that hands out the connection of the caller's transaction. */
class CallersTransactionTest extends PostgresTestBase {
    private static final String WRITE = "INSERT INTO cordon.entry DEFAULT VALUES";
    private static final String SETTINGS = """
            SELECT concat_ws(' ', current_setting('transaction_isolation'), current_setting('lock_timeout'),
                current_setting('idle_in_transaction_session_timeout'), current_setting('enable_seqscan'))
            """;

    enum Framework {
        SPRING,
        MICRONAUT,
        JTA
    }

    private interface Work {
        void run() throws Exception;
    }

    private interface Transactions {
        void run(boolean commit, Work work) throws Exception;
    }

    private DataSource dataSource;
    private Transactions transactions;

    @BeforeEach
    void createTable() {
        sql.run("CREATE TABLE cordon.entry ()");
    }

    @ParameterizedTest
    @CsvSource({"SPRING, true", "MICRONAUT, true", "JTA, true", "JTA, false"})
    void enqueuesCommitOrRollBackWithTheCallersWrites(Framework framework, boolean autoCommit) throws Exception {
        WorkQueue aware = open(PostgresQueue.builder(use(framework, autoCommit)));
        Work transfer = () -> {
            aware.enqueue(TEXT.task("before the first statement"));
            execute(WRITE);
            aware.enqueue(TEXT.task("keyed").uniqueBy("key"));
            aware.enqueueBatch(Batch.named("batch"), List.of(TEXT.task("member")));
            aware.schedule("daily", Schedule.every(Duration.ofDays(1)), TEXT.task("tick"));
            execute(WRITE);
        };

        transactions.run(false, transfer);
        assertThat(entries()).isZero();
        assertThat(queue.tasks().count()).isZero();
        assertThat(queue.schedules().find("daily")).isEmpty();

        transactions.run(true, transfer);
        assertThat(entries()).isEqualTo(2);
        assertThat(queue.tasks().count()).isEqualTo(3);
        assertThat(queue.schedules().find("daily")).isPresent();
    }

    @ParameterizedTest
    @EnumSource
    void changesRollBackWithTheCallersWrites(Framework framework) throws Exception {
        WorkQueue aware = open(PostgresQueue.builder(use(framework, true)));
        long id = enqueue(TEXT.task("hi"));
        queue.enqueueBatch(Batch.named("batch"), List.of(TEXT.task("member")));
        queue.schedule("daily", Schedule.every(Duration.ofDays(1)), TEXT.task("tick"));

        transactions.run(false, () -> {
            assertThat(aware.tasks().withId(id).cancel().count()).isOne();
            assertThat(aware.batches().cancel("batch")).isTrue();
            assertThat(aware.schedules().delete("daily")).isTrue();
        });

        assertThat(count(READY)).isEqualTo(2);
        assertThat(queue.batches().find("batch").orElseThrow().cancelledAt()).isEmpty();
        assertThat(queue.schedules().find("daily")).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"SPRING, true", "SPRING, false", "MICRONAUT, true", "JTA, true", "JTA, false"})
    void buildingReadingPausingAndStartingAWorkerLeaveTheCallersTransactionAlone(
            Framework framework, boolean autoCommit) throws Exception {
        use(framework, autoCommit);
        String fresh = database.newSchema();
        WorkQueue[] built = new WorkQueue[1];

        transactions.run(false, () -> {
            built[0] = closing(PostgresQueue.builder(dataSource).schema(fresh).build());
            List<String> settings = execute(SETTINGS);
            execute(WRITE);
            open(PostgresQueue.builder(dataSource));
            built[0].overview();
            built[0].pauses().pauseKind("other");
            built[0].worker().heartbeat(BEAT).handle(TEXT, (text, run) -> {}).start();
            execute(WRITE);
            assertThat(execute("SELECT count(*) FROM cordon.entry")).containsExactly("2");
            assertThat(execute(SETTINGS)).isEqualTo(settings);
        });

        assertThat(entries()).isZero();
        assertThat(built[0].pauses().kinds()).containsExactly("other");
        built[0].enqueue(TEXT.task("hi"));
        waitUntil(() -> built[0].tasks().inState(SUCCEEDED).count() == 1);
    }

    @Test
    void threadsThatAreHandedTheSameConnectionObjectDoNotAffectEachOther() throws Exception {
        WorkQueue aware = open(PostgresQueue.builder(use(Framework.MICRONAUT, true)));
        DataSource pool = ((DelegatingDataSource) dataSource).getTargetDataSource();
        Connection keyHolder = transaction();
        queue.within(keyHolder).enqueue(TEXT.task("first").uniqueBy("key"));
        Connection withoutTransaction = closing(pool.getConnection());
        String pid = sql.run(withoutTransaction, "SELECT pg_backend_pid()").get(0);
        var waiting = CompletableFuture.runAsync(() -> {
            TransactionSynchronizationManager.bindResource(pool, new ConnectionHolder(withoutTransaction));
            try {
                aware.enqueue(TEXT.task("second").uniqueBy("key"));
            } finally {
                TransactionSynchronizationManager.unbindResource(pool);
            }
        });
        waitUntil(() -> sql.number("SELECT cardinality(pg_blocking_pids(%s))".formatted(pid)) == 1);

        transactions.run(false, () -> {
            execute(WRITE);
            aware.enqueue(TEXT.task("hi"));
        });
        keyHolder.rollback();
        waiting.join();

        assertThat(entries()).isZero();
        assertThat(withoutTransaction.getNetworkTimeout()).isZero();
    }

    @Test
    void aWorkerOnAnUnknownPoolDoesNotKeepTheConnectionOfTheThreadThatStartsIt() throws Exception {
        WorkQueue aware = open(PostgresQueue.builder(OpaqueDataSources.hidingThePool(use(Framework.SPRING, true))));

        transactions.run(false, () -> {
            execute(WRITE);
            aware.worker().heartbeat(BEAT).handle(TEXT, (text, run) -> {}).start();
            awaitState(enqueue(TEXT.task("hi")), SUCCEEDED);
        });

        assertThat(entries()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {TransactionDefinition.PROPAGATION_REQUIRED, TransactionDefinition.PROPAGATION_SUPPORTS})
    void withAutoCommitOffAnEnqueueThatNobodyMayCommitIsRefused(int propagation) throws Exception {
        WorkQueue aware = open(PostgresQueue.builder(use(Framework.SPRING, false)));
        TransactionTemplate scope = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
        scope.setPropagationBehavior(propagation);

        scope.executeWithoutResult(status -> assertThatThrownBy(() -> aware.enqueue(TEXT.task("hi")))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("within(connection)"));

        assertThat(queue.tasks().count()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aPoolOfOneWithAutoCommitOffCommitsAndKeepsWhatItsInitialSqlSet(PoolLibrary pool) throws Exception {
        DataSource plain = closing(pool.open(PoolLibrary.Settings.of(database.jdbcUrl(), 1)
                        .autoCommit(false)
                        .initSql("SET lock_timeout = '7s'")))
                .dataSource();

        for (DataSource source : List.of(new TransactionAwareDataSourceProxy(plain), plain)) {
            long id =
                    open(PostgresQueue.builder(source)).enqueue(TEXT.task("hi")).id();
            assertThat(queue.find(id)).isPresent();
        }

        try (Connection connection = plain.getConnection()) {
            assertThat(connection.getAutoCommit()).isFalse();
            assertThat(sql.run(connection, "SHOW lock_timeout")).containsExactly("7s");
        }
    }

    @Test
    void writesThatTheApplicationLeftOnAPooledConnectionAreNotCommitted() throws Exception {
        DataSource pool = closing(PoolLibrary.TOMCAT.open(
                        PoolLibrary.Settings.of(database.jdbcUrl(), 1).autoCommit(false)))
                .dataSource();
        WorkQueue onPool = open(PostgresQueue.builder(pool));
        try (Connection forgotten = pool.getConnection()) {
            sql.run(forgotten, WRITE);
        }

        assertThatThrownBy(() -> onPool.enqueue(TEXT.task("hi"))).hasMessageContaining("uncommitted writes");

        assertThat(entries()).isZero();
    }

    private DataSource use(Framework framework, boolean autoCommit) throws SQLException {
        PoolLibrary.Settings settings =
                PoolLibrary.Settings.of(database.jdbcUrl(), 5).autoCommit(autoCommit);
        if (framework == Framework.JTA) {
            useJta(settings);
            return dataSource;
        }
        DataSource pool = closing(PoolLibrary.HIKARI.open(settings)).dataSource();
        dataSource = framework == Framework.SPRING ? new TransactionAwareDataSourceProxy(pool) : likeMicronauts(pool);
        DataSourceTransactionManager manager = new DataSourceTransactionManager(pool);
        transactions = (commit, work) -> {
            var status = manager.getTransaction(null);
            try {
                work.run();
            } finally {
                if (!commit) {
                    status.setRollbackOnly();
                }
                manager.commit(status);
            }
        };
        return dataSource;
    }

    private void useJta(PoolLibrary.Settings settings) throws SQLException {
        arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
        System.setProperty(ObjectStoreEnvironmentBean.class.getSimpleName() + ".objectStoreDir", "target/narayana");
        System.setProperty(
                CoreEnvironmentBean.class.getSimpleName() + ".processImplementationClassName",
                "com.arjuna.ats.internal.arjuna.utils.UuidProcessId");
        TransactionManager manager = com.arjuna.ats.jta.TransactionManager.transactionManager();
        dataSource = closing(PoolLibrary.agroal(
                        settings,
                        new NarayanaTransactionIntegration(manager, new TransactionSynchronizationRegistryImple())))
                .dataSource();
        transactions = (commit, work) -> {
            manager.begin();
            try {
                work.run();
            } finally {
                if (commit) {
                    manager.commit();
                } else {
                    manager.rollback();
                }
            }
        };
    }

    /** Its one connection simulates that of the thread's transaction, ignores close(), and throws if there is none. */
    private static DataSource likeMicronauts(DataSource pool) {
        Connection contextual = (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (!TransactionSynchronizationManager.hasResource(pool)) {
                        throw new IllegalStateException("No current connection present");
                    }
                    return method.getName().equals("close")
                            ? null
                            : OpaqueDataSources.invoke(DataSourceUtils.getConnection(pool), method, arguments);
                });
        return new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() {
                return contextual;
            }
        };
    }

    private List<String> execute(String statement) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            return sql.run(connection, statement);
        }
    }

    private long entries() {
        return sql.number("SELECT count(*) FROM cordon.entry");
    }
}
