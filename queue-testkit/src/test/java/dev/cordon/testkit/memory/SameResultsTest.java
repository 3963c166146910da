package dev.cordon.testkit.memory;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import dev.cordon.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random sequences of calls must give the same results on both stores, to the microsecond. PostgreSQL is put on the test's
 * clock by functions that come before its own in the search path. {@code -Dseeds=200} runs more.
 */
class SameResultsTest {
    private static final int CALLS = 300;
    private static final int CALLS_BETWEEN_DUMPS = 25;
    private static final List<Duration> STEPS =
            List.of(ofSeconds(1), ofSeconds(1), ofSeconds(1), ofSeconds(2), ofSeconds(3), ofSeconds(40), ofMinutes(11));

    private final TestDatabase database = TestDatabase.shared();
    private final String clock = database.newSchema();
    private final String schema = database.newSchema();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void bothStoresGiveTheSameResults(long seed) throws SQLException {
        try (Connection connection = database.dataSource().getConnection();
                Statement sql = connection.createStatement()) {
            installClock(sql);
            try (RandomCalls memory = new RandomCalls(new MemoryStore(() -> now), seed, () -> {});
                    RandomCalls postgres = new RandomCalls(onPostgres(), seed, () -> deleteSpentRows(sql))) {
                Random random = new Random(seed);
                for (int call = 1; call <= CALLS; call++) {
                    now = now.plus(STEPS.get(random.nextInt(STEPS.size()))).plusMillis(random.nextInt(100));
                    sql.execute("UPDATE %s.time SET now = '%s'".formatted(clock, now));
                    assertThat(memory.next()).as("call %s", call).isEqualTo(postgres.next());
                    if (call % CALLS_BETWEEN_DUMPS == 0) {
                        assertSame(memory.dump(), postgres.dump(), call);
                    }
                }
            }
        }
    }

    /** It reports only the first difference, since a dump is long. */
    private static void assertSame(List<Object> found, List<Object> expected, int call) {
        for (int i = 0; i < Math.min(found.size(), expected.size()); i++) {
            assertThat(found.get(i)).as("after call %s", call).isEqualTo(expected.get(i));
        }
        assertThat(found).hasSameSizeAs(expected);
    }

    /**
     * PostgreSQL leaves spent wakeups, and the passed deadlines of ended tasks, for upkeep to delete, and a poll asks for that.
     * With no calls at the same time, none of them may still have a task to wake.
     */
    private void deleteSpentRows(Statement sql) {
        try (ResultSet wakeups = sql.executeQuery("""
                WITH passed AS (DELETE FROM %1$s.deadline WHERE at <= %2$s.now() AND task_id IN (SELECT task_id FROM %1$s.ended))
                SELECT resumed FROM %1$s.settle_wakeups(10000)
                """.formatted(schema, clock))) {
            assertThat(wakeups.next()).isTrue();
            assertThat(wakeups.getInt(1))
                    .as("tasks that were not woken at once")
                    .isZero();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void installClock(Statement sql) throws SQLException {
        sql.execute(
                "CREATE SCHEMA %1$s; CREATE TABLE %1$s.time AS SELECT timestamptz '%2$s' AS now".formatted(clock, now));
        for (String function : List.of("now", "statement_timestamp", "clock_timestamp")) {
            sql.execute("CREATE FUNCTION %1$s.%2$s() RETURNS timestamptz STABLE RETURN (SELECT now FROM %1$s.time)"
                    .formatted(clock, function));
        }
    }

    private TaskStore onPostgres() {
        String url = database.jdbcUrl();
        return PostgresStore.open(
                url + (url.contains("?") ? "&" : "?") + "currentSchema=" + clock + ",pg_catalog", schema);
    }
}
