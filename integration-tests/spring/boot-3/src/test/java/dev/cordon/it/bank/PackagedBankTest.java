package dev.cordon.it.bank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cordon.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

class PackagedBankTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(90);

    private final TestDatabase database = TestDatabase.shared();
    private final String schema = database.newSchema();
    private final String ownSchema = database.newSchema();
    private final JdbcTemplate sql = new JdbcTemplate(database.dataSource());
    private final Path log = Path.of("target", "bank.log");

    @Test
    void itStartsOnExistingTablesCallsItsSandboxAndFinishesItsTaskAfterSigterm() throws Exception {
        sql.execute("CREATE SCHEMA %1$s; CREATE TABLE %1$s.account AS SELECT 'ada' AS name, 0 AS cents"
                .formatted(ownSchema));
        Process bank = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        "target/spring-boot-3-tests.jar",
                        "--spring.datasource.url=" + database.jdbcUrl(),
                        "--spring.datasource.hikari.schema=" + ownSchema,
                        "--cordon.schema=" + schema)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try (Connection blocker = database.dataSource().getConnection()) {
            awaitLog(bank, "Started Bank");
            blocker.setAutoCommit(false);
            blocker.createStatement().execute("LOCK " + ownSchema + ".account");
            sql.execute("SELECT %s.enqueue('credit', '{\"account_name\": \" ada \", \"cents\": 5}')".formatted(schema));
            await().atMost(TIMEOUT)
                    .until(() -> !sql.queryForList(
                                    "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = ?::regclass",
                                    ownSchema + ".account")
                            .isEmpty());

            bank.destroy();
            awaitLog(bank, "The worker is draining");
            blocker.commit();

            assertThat(bank.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
        } finally {
            bank.destroyForcibly();
        }

        assertThat(column("SELECT cents FROM " + ownSchema + ".account")).containsExactly("5");
        assertThat(column("SELECT concat_ws(' ', state, attempts, interruptions) FROM " + schema + ".tasks"))
                .containsExactly("succeeded 1 0");
        assertThat(column("SELECT id FROM " + schema + ".worker")).isEmpty();
        assertThat(column("SELECT tablename FROM pg_tables WHERE schemaname = '" + ownSchema + "'"))
                .containsExactly("account");
        assertThat(Files.readString(log))
                .contains("v3.5.")
                .doesNotContain(" WARN ", " ERROR ")
                .doesNotContainIgnoringCase("flyway");
    }

    private void awaitLog(Process process, String text) throws IOException {
        await().atMost(TIMEOUT)
                .until(() -> !process.isAlive() || Files.readString(log).contains(text));
        assertThat(Files.readString(log)).contains(text);
    }

    private List<String> column(String query) {
        return sql.queryForList(query, String.class);
    }
}
