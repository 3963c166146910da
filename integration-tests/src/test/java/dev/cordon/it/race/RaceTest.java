package dev.cordon.it.race;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.LogCapture;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random concurrent calls on a few keys, for the races that depend on PostgreSQL's locks and snapshots. Run it for longer with
 * {@code -Dseconds=600}. {@code -Dseed=7} chooses the calls, but cannot replay their timing.
 */
class RaceTest extends PostgresTestBase {
    @ParameterizedTest(name = "with {0} as the default")
    @ValueSource(strings = {"read committed", "serializable"})
    @Timeout(value = 1, unit = TimeUnit.DAYS) // Every wait has a limit of its own.
    void concurrentCallsKeepEveryPromise(String isolation) throws Exception {
        HikariDataSource pool = pool(30);
        // Callers' transactions do deadlock with each other, and by default each deadlock lasts a second.
        pool.setConnectionInitSql(
                "SET deadlock_timeout = '100ms'; SET default_transaction_isolation = '%s'".formatted(isolation));
        WorkQueue pooled = open(PostgresQueue.builder(pool));
        LogCapture log = closing(new LogCapture());
        RaceRunner races = closing(new RaceRunner(pooled, pool, schema));

        races.run(
                Long.getLong("seed", isolation.equals("serializable") ? 1_000_000 : 1),
                Duration.ofSeconds(Long.getLong("seconds", 12)).dividedBy(2));

        assertThat(log.text().lines()).as("failed calls of workers").noneMatch(line -> line.contains("keeps trying"));
        assertThat(queue.deaths()).isEmpty();
    }
}
