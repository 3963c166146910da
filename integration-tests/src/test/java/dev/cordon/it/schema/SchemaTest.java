package dev.cordon.it.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.StoreException;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.Psql;
import dev.cordon.migrations.Migration;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.testkit.EmbeddedDatabase;
import dev.cordon.testkit.TestDatabase;
import java.sql.Connection;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** On a server of its own, since these tests make roles and databases. */
class SchemaTest {
    private static final TaskKind<String> TEXT = TaskKind.of("text", String.class);
    private static final EmbeddedDatabase database = TestDatabase.embedded();

    private final String schema = database.newSchema();
    private final Psql sql = new Psql(database.dataSource(), schema);

    @AfterAll
    static void stopServer() {
        database.close();
    }

    @RepeatedTest(3)
    void fiveNodesStartAtOnceOnAnEmptyDatabase() throws Exception {
        CyclicBarrier together = new CyclicBarrier(5);
        Callable<Long> node = () -> {
            together.await();
            try (WorkQueue queue = builder(database.dataSource()).build()) {
                return queue.enqueue(TEXT.task("hi")).id();
            }
        };
        ExecutorService nodes = Executors.newFixedThreadPool(5);
        for (Future<Long> started : nodes.invokeAll(Collections.nCopies(5, node))) {
            started.get();
        }
        nodes.shutdown();

        assertThat(sql.number("SELECT count(*) FROM cordon.tasks")).isEqualTo(5);
    }

    @Test
    void aNodeStartsWhileADumpHoldsItsLocks() throws Exception {
        builder(database.dataSource()).build().close();
        try (Connection dump = database.dataSource().getConnection()) {
            dump.setAutoCommit(false);
            for (String table : sql.run("SELECT tablename FROM pg_tables WHERE schemaname = 'cordon'")) {
                sql.run(dump, "LOCK cordon." + table + " IN ACCESS SHARE MODE");
            }

            assertWorks(builder(database.dataSource()));
        }
    }

    @Test
    void everyMigrationLimitsHowLongItWaitsForALock() throws Exception {
        try (Connection owner = database.dataSource().getConnection()) {
            owner.setAutoCommit(false);
            for (Migration migration : Migration.ALL) {
                sql.run(owner, "SET LOCAL lock_timeout = 0");
                sql.run(owner, migration.sql());

                assertThat(sql.run(owner, "SHOW lock_timeout"))
                        .as(migration.fileName())
                        .doesNotContain("0");
            }
        }
    }

    @Test
    void anInstallThatCommitsEachStatementStopsBeforeItChangesAnything() {
        String committing = PostgresQueue.installSql(schema).replace("END $$;", "END $$; COMMIT;");

        assertThatThrownBy(() -> new Psql(database.dataSource(), "cordon").run(committing))
                .hasMessageContaining("in one transaction");
        assertThat(sql.run("SELECT 1 FROM pg_namespace WHERE nspname = 'cordon'"))
                .isEmpty();
    }

    @Test
    void anApplicationWithoutDdlRightsIsToldWhatToRunAndThenWorks() throws Exception {
        DataSource application = newUser();
        assertThatThrownBy(() -> builder(application).migrate(false).build())
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("is not installed", "V1__initial_schema.sql");
        assertThatThrownBy(() -> builder(application).build())
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("permission denied", "installSql");

        try (Connection owner = database.dataSource().getConnection()) {
            owner.setAutoCommit(false);
            new Psql(database.dataSource(), "cordon").run(owner, PostgresQueue.installSql(schema));
            owner.commit();
        }
        assertThatThrownBy(() -> builder(application).migrate(false).build())
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("permission denied", "the grants");
        sql.run("""
                GRANT USAGE ON SCHEMA cordon TO cordon;
                GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA cordon TO cordon;
                GRANT USAGE, UPDATE ON ALL SEQUENCES IN SCHEMA cordon TO cordon;
                """);

        assertWorks(builder(application).migrate(false));
        assertWorks(builder(application));
    }

    @Test
    void owningTheSchemaIsEnoughToInstallAndItsOtherTablesAreLeftAlone() throws Exception {
        DataSource owner = newUser();
        sql.run("CREATE SCHEMA cordon AUTHORIZATION cordon; CREATE TABLE cordon.orders AS SELECT 7 AS id");

        assertWorks(builder(owner));

        assertThat(sql.run("SELECT id FROM cordon.orders")).containsExactly("7");
    }

    @Test
    void theDefaultSchemaAndAReservedWordBothServeAndShareNothing() throws Exception {
        try (WorkQueue other = PostgresQueue.builder(database.jdbcUrl()).build()) {
            other.enqueue(TEXT.task("hi"));

            assertWorks(PostgresQueue.builder(database.jdbcUrl()).schema("user"));

            assertThat(new Psql(database.dataSource(), "cordon").run("SELECT state FROM cordon.tasks"))
                    .containsExactly("ready");
        }
    }

    @Test
    void aPublicationOfAllTablesForbidsNoUpdateOrDelete() {
        sql.run("CREATE DATABASE cordon");
        PGSimpleDataSource published = (PGSimpleDataSource) database.dataSource();
        published.setDatabaseName(schema);
        Psql there = new Psql(published, schema);
        there.run("CREATE PUBLICATION everything FOR ALL TABLES");
        builder(published).build().close();

        assertThat(there.run("SELECT tablename FROM pg_publication_tables"))
                .contains("success", "tally")
                .allSatisfy(table -> there.run("DELETE FROM cordon." + table));
    }

    @Test
    void recoveryInARestoredCopyEndsNoTransactionOfTheOriginal() throws Exception {
        sql.run("CREATE DATABASE cordon");
        PGSimpleDataSource copy = (PGSimpleDataSource) database.dataSource();
        copy.setDatabaseName(schema);
        builder(copy).build().close();
        builder(database.dataSource()).build().close();

        try (Connection handler = database.dataSource().getConnection()) {
            handler.setAutoCommit(false);
            sql.run(handler, "SELECT pg_advisory_xact_lock_shared(0, 7)"); // As the fence marks a run of worker 7.

            assertThat(new Psql(copy, schema).value("SELECT cordon.end_transactions(7)"))
                    .isEqualTo("f");
            assertThat(sql.value("SELECT cordon.end_transactions(7)")).isEqualTo("t");
        }
    }

    @Test
    void aDatabaseThatCannotStoreAllTextIsRefused() {
        sql.run("CREATE DATABASE cordon ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
        PGSimpleDataSource latin = (PGSimpleDataSource) database.dataSource();
        latin.setDatabaseName(schema);

        assertThatThrownBy(() -> builder(latin).build()).hasMessageContaining("LATIN1");
    }

    @Test
    void aBadSchemaNameOrUrlIsRefusedWithoutShowingThePassword() {
        assertThatThrownBy(() -> builder(database.dataSource()).schema("a\"; DROP SCHEMA public"))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> PostgresQueue.builder("postgres://me:hunter2@localhost/db")
                        .build())
                .hasMessageContaining("jdbc:postgresql://")
                .hasMessageNotContaining("hunter2");
    }

    private PostgresQueue.Builder builder(DataSource source) {
        return PostgresQueue.builder(source).schema(schema);
    }

    /** Named as the schema is, and with no rights. */
    private DataSource newUser() {
        sql.run("CREATE ROLE cordon LOGIN");
        PGSimpleDataSource source = (PGSimpleDataSource) database.dataSource();
        source.setUser(schema);
        return source;
    }

    private static void assertWorks(PostgresQueue.Builder builder) throws InterruptedException {
        try (WorkQueue queue = builder.build()) {
            queue.enqueue(TEXT.task("hi").uniqueBy("k"));
            var report = queue.worker()
                    .handle(
                            TEXT.backoff(PostgresTestBase.TEXT.backoff()),
                            (text, run) -> assertThat(run.attempt()).isEqualTo(2))
                    .runUntilIdle();
            assertThat(report.succeeded()).isEqualTo(1);
        }
    }
}
