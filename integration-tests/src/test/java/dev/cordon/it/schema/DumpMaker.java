package dev.cordon.it.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.WorkQueue;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.Psql;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Writes the dump of a release, for {@link UpgradeTest}. It is a test only so that Maven runs it. The server is the oldest that
 * Cordon supports, since a dump loads on later ones only, and {@code pg_dump} on the path may be of any version from there on.
 *
 * <pre>mvn verify -Dquick -pl integration-tests -am -Dtest=DumpMaker -Dpostgres-binaries.version=14.25.0 -Ddump=0.2.0</pre>
 */
@EnabledIfSystemProperty(named = "dump", matches = ".+")
class DumpMaker {
    /** So that the dump's transaction ids lie in the future of a new server, as those of a real one do. */
    private static final String USE_UP_TRANSACTIONS = """
            DO $$ BEGIN
                FOR n IN 1 .. 100000 LOOP
                    PERFORM pg_current_xact_id();
                    COMMIT;
                END LOOP;
            END $$
            """;

    /** So that the dump is as old on its first day as it will ever need to be, whatever a machine's clock says. */
    private static final String BACKDATE = """
            DO $$
            DECLARE
                stored record;
                age constant interval := '87600 hours';
            BEGIN
                FOR stored IN
                    SELECT table_name, column_name FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
                    WHERE table_schema = 'cordon' AND table_type = 'BASE TABLE' AND udt_name = 'timestamptz' AND is_generated = 'NEVER'
                LOOP
                    EXECUTE format('UPDATE cordon.%I SET %2$I = %2$I - $1', stored.table_name, stored.column_name) USING age;
                END LOOP;
                UPDATE cordon.rate SET untils = ARRAY(SELECT until - age FROM unnest(untils) until);
            END $$
            """;

    /** What psql alone understands, what only newer servers do, and pg_dump's own comments, which stand between lines of two dashes. */
    private static final String LEFT_OUT =
            "(?m)^(\\\\(un)?restrict .*|SET transaction_timeout.*|--\\n(-- .*\\n)+--\\n)\\n";

    @Test
    void write() throws Exception {
        String release = System.getProperty("dump");
        try (TestDatabase database = TestDatabase.embedded()) {
            Psql sql = new Psql(database.dataSource(), "cordon");
            sql.run(USE_UP_TRANSACTIONS);
            fill(database, "cordon", (queue, session) -> {
                DumpContents.fill(queue, session);
                declareWithin(database, queue);
            });
            fill(database, Version2Contents.SCHEMA, Version2Contents::fill);
            sql.run("CREATE SCHEMA expected");
            UpgradeTest.VIEWS.forEach(
                    view -> sql.run("CREATE TABLE expected.%1$s AS TABLE cordon.%1$s".formatted(view)));

            String header = """
                    -- A database of Cordon %s, written by DumpMaker for UpgradeTest. Never edit or replace it.
                    -- The schema `expected` holds what that release's public views showed.

                    """.formatted(release);
            Files.writeString(new Dump(release).file(), header + dump(database), StandardOpenOption.CREATE_NEW);
        }
    }

    private static void fill(TestDatabase database, String schema, BiConsumer<WorkQueue, WorkerSession> contents) {
        try (WorkQueue queue =
                        PostgresQueue.builder(database.jdbcUrl()).schema(schema).build();
                TaskStore store = PostgresStore.open(database.jdbcUrl(), schema);
                WorkerSession session = store.openSession(Duration.ofSeconds(30))) {
            contents.accept(queue, session);
        }
        Psql sql = new Psql(database.dataSource(), schema);
        sql.run(BACKDATE);
        // A real worker is named after its machine.
        sql.run("UPDATE cordon.event SET worker = '%1$s:1' WHERE worker NOT LIKE '%1$s:%%'"
                .formatted(ManualWorker.HOST));
    }

    private static void declareWithin(TestDatabase database, WorkQueue queue) {
        try (Connection connection = database.dataSource().getConnection()) {
            queue.within(connection).schedule("unadopted", DumpContents.HOURLY, DumpContents.TICK.task("declared"));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String dump(TestDatabase database) throws IOException, InterruptedException {
        ProcessBuilder command = new ProcessBuilder(
                        "pg_dump",
                        "--column-inserts",
                        "--no-owner",
                        "--no-privileges",
                        "--schema=cordon|expected|" + Version2Contents.SCHEMA,
                        database.jdbcUrl().substring("jdbc:".length()))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().put("PGTZ", "UTC");
        Process process = command.start();
        String dump = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("pg_dump's exit code").isZero();
        return dump.replaceAll(LEFT_OUT, "").replaceAll("\n{3,}", "\n\n").strip() + "\n";
    }
}
