package dev.cordon.testkit;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class EmbeddedDatabaseTest {
    @AutoClose
    private final EmbeddedDatabase database = TestDatabase.embedded();

    @Test
    void listensOnLoopbackOnlyAndTakesThreeHundredConnections() throws Exception {
        assertThat(TestSql.value(database, "SHOW listen_addresses")).isEqualTo("127.0.0.1");
        assertThat(TestSql.value(database, "SHOW unix_socket_directories")).isEmpty();
        assertThat(TestSql.value(database, "SHOW max_connections")).isEqualTo("300");
    }

    @Test
    void aUrlWithWrongCredentialsIsRefusedAtOnceWithTheCause() {
        String url = database.jdbcUrl().replace("user=postgres", "user=stranger&password=hunter2");

        assertThatIllegalStateException()
                .isThrownBy(() -> TestDatabase.at(url))
                .withMessageContainingAll("Could not connect", "stranger")
                .withMessageNotContaining("hunter2");
    }

    @Test
    void aStopEndsSessionsAndTheServerReturnsAtTheSameAddressWithItsData() throws Exception {
        String url = database.jdbcUrl();
        TestSql.execute(database, "CREATE UNLOGGED TABLE unlogged AS SELECT 1");

        try (var session = database.dataSource().getConnection()) {
            database.stop();
            assertThat(session.isValid(30)).isFalse();
        }
        assertThatThrownBy(() -> TestSql.value(database, "SELECT 1")).isInstanceOf(SQLException.class);
        database.start();

        assertThat(database.jdbcUrl()).isEqualTo(url);
        assertThat(TestSql.value(database, "SELECT count(*) FROM unlogged")).isEqualTo("1");
    }

    @Test
    void aCrashKeepsCommitsAndLeadsToRecoveryWhichEmptiesUnloggedTables() throws Exception {
        TestSql.execute(database, "CREATE UNLOGGED TABLE unlogged AS SELECT 1; CREATE TABLE logged (n int)");
        TestSql.execute(database, "INSERT INTO logged VALUES (1)");

        database.crash();
        database.start();

        assertThat(TestSql.value(database, "SELECT count(*) FROM logged")).isEqualTo("1");
        assertThat(TestSql.value(database, "SELECT count(*) FROM unlogged")).isEqualTo("0");
    }

    @Test
    void aPromotedStandbyHasEveryCommitAndTakesWrites() throws Exception {
        try (EmbeddedDatabase standby = database.standby()) {
            TestSql.execute(database, "CREATE TABLE logged AS SELECT 1 AS n");
            assertThat(TestSql.value(database, "SELECT sync_state FROM pg_stat_replication"))
                    .isEqualTo("sync");

            database.crash();
            standby.promote();
            TestSql.execute(standby, "INSERT INTO logged VALUES (2)");

            assertThat(TestSql.value(standby, "SELECT sum(n) FROM logged")).isEqualTo("3");
        }
    }

    @Test
    void aSettingCanBeChangedAndStartingOrStoppingTwiceIsHarmless() throws Exception {
        TestSql.execute(database, "ALTER SYSTEM SET fsync = on");

        database.stop();
        database.stop();
        database.start();
        database.start();

        assertThat(TestSql.value(database, "SHOW fsync")).isEqualTo("on");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void closingLeavesNoProcessOrDirectoryEvenOnAnInterruptedThread() throws Exception {
        Path data = Path.of(TestSql.value(database, "SHOW data_directory"));
        long server = Long.parseLong(
                Files.readAllLines(data.resolve("postmaster.pid")).get(0));

        Thread.currentThread().interrupt();
        database.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(data.getParent()).doesNotExist();
        await().atMost(60, SECONDS).until(() -> ProcessTable.hasEnded(server));
    }

    @Test
    void aStoppedServerCanBeClosedAndThenNotStarted() throws Exception {
        Path data = Path.of(TestSql.value(database, "SHOW data_directory"));

        database.stop();
        database.close();

        assertThat(data.getParent()).doesNotExist();
        assertThatIllegalStateException().isThrownBy(database::start).withMessageContaining("closed");
    }
}
