package dev.cordon.it.enqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.Enqueued;
import dev.cordon.KeyOrder;
import dev.cordon.StoreException;
import dev.cordon.Task;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Enqueues from many threads at once, on an application's pool. */
class SharedEnqueueTest extends PostgresTestBase {
    private static final int CALLS = 400;

    private final WorkQueue onPool = open(PostgresQueue.builder(pool(20)));

    @Test
    void enqueuesWithKeysShareCommitsAndEachKeyIsAddedOnce() throws Exception {
        List<Future<Enqueued>> calls =
                enqueueAtOnce(onPool, i -> TEXT.task("hi").uniqueBy("key-" + i / 2));

        for (int i = 0; i < CALLS; i += 2) {
            Enqueued first = calls.get(i).get();
            Enqueued second = calls.get(i + 1).get();
            assertThat(first.id()).isEqualTo(second.id());
            assertThat(first.isDuplicate()).isNotEqualTo(second.isDuplicate());
            assertThat(sql.run("SELECT unique_key FROM cordon.task WHERE id = " + first.id()))
                    .containsExactly("key-" + i / 2);
        }
        assertThat(sql.number("SELECT count(DISTINCT xid) FROM cordon.ready")).isLessThan(CALLS / 2);
    }

    @Test
    void onlyTheCallersWhoseKeyAnOpenTransactionHasWaitForIt() throws Exception {
        Connection open = transaction();
        long holder =
                queue.within(open).enqueue(TEXT.task("hi").uniqueBy("open")).id();

        List<Future<Enqueued>> calls =
                enqueueAtOnce(onPool, i -> TEXT.task("hi").uniqueBy(i % 50 == 0 ? "open" : "key-" + i));

        for (int i = 0; i < CALLS; i++) {
            if (i % 50 != 0) {
                assertThat(calls.get(i).get().isDuplicate()).isFalse();
            }
        }
        assertThat(calls).filteredOn(call -> !call.isDone()).hasSize(CALLS / 50);
        open.commit();
        for (int i = 0; i < CALLS; i += 50) {
            assertThat(calls.get(i).get()).isEqualTo(new Enqueued(holder, Enqueued.Outcome.TURNED_AWAY));
        }
    }

    @Test
    void aTaskThatTheServerRefusesFailsNoOther() throws Exception {
        sql.run("ALTER TABLE cordon.task ADD CONSTRAINT refuses CHECK (priority = 0)");

        assertOnlyEveryTenthFails(
                enqueueAtOnce(onPool, i -> TEXT.task("hi").priority(i % 10 == 0 ? 1 : 0)), StoreException.class);
    }

    /** A server that cannot write its log stops with one of these errors, and may have the commit when it is back. */
    @ParameterizedTest
    @ValueSource(strings = {"disk_full", "io_error"})
    void noTaskIsSentAgainAfterAnErrorThatMayFollowItsCommit(String error) {
        sql.run("CREATE SEQUENCE cordon.sent");
        sql.run("""
                CREATE FUNCTION cordon.fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    PERFORM nextval('cordon.sent') FROM added;
                    RAISE %s;
                END $$
                """.formatted(error));
        sql.run("""
                CREATE TRIGGER fail AFTER INSERT ON cordon.task REFERENCING NEW TABLE AS added EXECUTE FUNCTION cordon.fail()
                """);

        for (Future<Enqueued> call : enqueueAtOnce(onPool, i -> TEXT.task("hi"))) {
            assertThatThrownBy(call::get).hasCauseInstanceOf(StoreException.class);
        }

        assertThat(sql.number("SELECT last_value FROM cordon.sent")).isEqualTo(CALLS);
    }

    @Test
    void aTaskThatWouldRunOutOfOrderFailsNoOther() throws Exception {
        worker().handle(TEXT.order(KeyOrder.STRICT), (text, run) -> {}).runUntilIdle();

        assertOnlyEveryTenthFails(
                enqueueAtOnce(onPool, i -> TEXT.task("hi").flowKey("k").priority(i % 10 == 0 ? 1 : 0)),
                IllegalArgumentException.class);
    }

    @Test
    void aPoolThatSetsUpConnectionsForEachThreadSharesNothing() throws Exception {
        sql.run("ALTER TABLE cordon.task ADD tenant text DEFAULT current_setting('app.tenant', true)");
        HikariDataSource byThread = closing(new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = super.getConnection();
                try (Statement statement = connection.createStatement()) {
                    statement.execute("SET app.tenant = '%s'"
                            .formatted(Thread.currentThread().getName()));
                }
                return connection;
            }
        });
        byThread.setJdbcUrl(database.jdbcUrl());

        for (Future<Enqueued> call : enqueueAtOnce(
                open(PostgresQueue.builder(byThread)),
                i -> TEXT.task("hi").uniqueBy(i + " " + Thread.currentThread().getName()))) {
            call.get();
        }

        assertThat(sql.number("SELECT count(*) FROM cordon.task WHERE split_part(unique_key, ' ', 2) = tenant"))
                .isEqualTo(CALLS);
    }

    @Test
    void anInterruptedCallerEnqueuesAndStaysInterrupted() throws Exception {
        List<Future<Enqueued>> calls = atOnce(i -> {
            Thread.currentThread().interrupt();
            Enqueued enqueued = onPool.enqueue(TEXT.task("hi"));
            assertThat(Thread.interrupted()).isTrue();
            return enqueued;
        });

        for (Future<Enqueued> call : calls) {
            assertThat(call.get().isDuplicate()).isFalse();
        }
    }

    private void assertOnlyEveryTenthFails(List<Future<Enqueued>> calls, Class<? extends Exception> type)
            throws Exception {
        for (int i = 0; i < CALLS; i++) {
            if (i % 10 == 0) {
                assertThatThrownBy(calls.get(i)::get).hasCauseInstanceOf(type);
            } else {
                calls.get(i).get();
            }
        }
        assertThat(queue.tasks().count()).isEqualTo(CALLS - CALLS / 10);
    }

    private List<Future<Enqueued>> enqueueAtOnce(WorkQueue target, IntFunction<Task<?>> task) {
        return atOnce(i -> target.enqueue(task.apply(i)));
    }

    private List<Future<Enqueued>> atOnce(IntFunction<Enqueued> call) {
        ExecutorService threads = threads();
        return IntStream.range(0, CALLS)
                .mapToObj(i -> threads.submit(() -> call.apply(i)))
                .toList();
    }

    private ExecutorService threads() {
        ExecutorService threads = Executors.newFixedThreadPool(16);
        closing((AutoCloseable) threads::shutdownNow);
        return threads;
    }
}
