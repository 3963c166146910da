package dev.cordon.it.connection;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.Enqueued;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.TcpRelay;
import dev.cordon.postgres.PostgresQueue;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Cordon commits by itself does not depend on the default isolation level. */
class DefaultIsolationTest extends PostgresTestBase {
    private static final String SERIALIZABLE = "&options=-c%20default_transaction_isolation=serializable";

    @ParameterizedTest
    @ValueSource(strings = {"TRANSACTION_REPEATABLE_READ", "TRANSACTION_SERIALIZABLE"})
    void aKeyedEnqueueThatLosesARaceIsTurnedAway(String level) throws SQLException {
        HikariDataSource pool = pool(1);
        pool.setTransactionIsolation(level);

        assertLosesRaceQuietly(open(PostgresQueue.builder(pool)));
    }

    @Test
    void soItIsIfTheDefaultChangesAfterTheQueueIsBuilt() throws SQLException {
        HikariDataSource pool = pool(1);
        WorkQueue onPool = open(PostgresQueue.builder(pool));
        try (Connection connection = pool.getConnection()) {
            sql.run(connection, "SET default_transaction_isolation = serializable");
        }

        assertLosesRaceQuietly(onPool);
    }

    @Test
    void readsTakeNoPredicateLocks() throws SQLException {
        WorkQueue strict = open(PostgresQueue.builder(database.jdbcUrl() + SERIALIZABLE));
        // The locks of a committed transaction are kept while one that overlaps it is open.
        Connection overlapping = transaction();
        sql.run(overlapping, "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; SELECT 1");

        strict.find(strict.enqueue(TEXT.task("hi").uniqueBy("key")).id());
        strict.enqueue(TEXT.task("hi"));
        strict.enqueue(TEXT.task("hi").delayedBy(Duration.ofHours(1)));
        strict.enqueue(TEXT.task("hi").flowKey("key"));
        strict.tasks().count();

        assertThat(sql.number("""
                        SELECT count(*) FROM pg_locks JOIN pg_class c ON c.oid = relation
                        WHERE mode = 'SIReadLock' AND relnamespace = 'cordon'::regnamespace
                        """)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", SERIALIZABLE})
    void aSingleEnqueueIsOneRoundTrip(String options) throws Exception {
        TcpRelay relay = closing(new TcpRelay(database.jdbcUrl()));
        WorkQueue counted = open(PostgresQueue.builder(relay.jdbcUrl() + options));
        int before = relay.sent().length();

        counted.enqueue(TEXT.task("hi"));

        assertThat(relay.sent().substring(before))
                .containsOnlyOnce(TcpRelay.SYNC)
                .doesNotContain("BEGIN");
    }

    private void assertLosesRaceQuietly(WorkQueue loser) throws SQLException {
        Connection winner = transaction();
        long id =
                queue.within(winner).enqueue(TEXT.task("first").uniqueBy("key")).id();
        String pid = sql.run(winner, "SELECT pg_backend_pid()").get(0);
        CompletableFuture<Enqueued> second = CompletableFuture.supplyAsync(
                () -> loser.enqueue(TEXT.task("second").uniqueBy("key")));
        waitUntil(() -> sql.number(
                        "SELECT count(*) FROM pg_stat_activity WHERE %s = ANY (pg_blocking_pids(pid))".formatted(pid))
                == 1);

        winner.commit();

        assertThat(second.join()).isEqualTo(new Enqueued(id, Enqueued.Outcome.TURNED_AWAY));
    }
}
