package dev.cordon.it.enqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import dev.cordon.Enqueued;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.StoreException;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.it.support.LogCapture;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.PostgresQueue;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EnqueueTest extends PostgresTestBase {
    @Test
    void aTaskCommitsAndRollsBackWithTheCallersOwnWrites() throws SQLException {
        sql.run("CREATE TABLE cordon.orders (id int)");
        Connection connection = transaction();

        sql.run(connection, "INSERT INTO cordon.orders VALUES (1)");
        queue.within(connection).enqueue(TEXT.task("rolled back"));
        connection.rollback();
        sql.run(connection, "INSERT INTO cordon.orders VALUES (2)");
        long id = queue.within(connection).enqueue(TEXT.task("committed")).id();
        assertThat(queue.tasks().count()).isZero();
        connection.commit();

        assertThat(sql.run("SELECT id FROM cordon.orders")).containsExactly("2");
        assertThat(sql.run("SELECT id FROM cordon.tasks")).containsExactly(Long.toString(id));
    }

    @Test
    void aBorrowedConnectionIsNeverCommittedClosedOrReconfigured() throws SQLException {
        Connection real = transaction();
        String settings = "SELECT string_agg(name || setting, ',') FROM pg_settings WHERE name !~ '^plpgsql'";
        List<String> before = sql.run(real, settings);
        Set<String> called = new HashSet<>();
        Connection watched = (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    called.add(method.getName());
                    return method.invoke(real, arguments);
                });

        queue.within(watched).enqueue(TEXT.task("hi").uniqueBy("k"));
        queue.within(watched).enqueueAll(List.of(TEXT.task("a").uniqueBy("a"), TEXT.task("b")));

        assertThat(called).containsExactlyInAnyOrder("prepareStatement", "createArrayOf");
        assertThat(sql.run(real, settings)).isEqualTo(before);
    }

    @Test
    void aClosedQueueSaysSo() {
        queue.close();

        assertThatThrownBy(() -> queue.enqueue(TEXT.task("hi")))
                .isInstanceOf(StoreException.class)
                .hasMessageStartingWith("The queue is closed");
        assertThatThrownBy(queue::overview)
                .isInstanceOf(StoreException.class)
                .hasMessageStartingWith("The queue is closed");
    }

    @Test
    void oneOversizePayloadEnqueuesNothingAndLeavesTheTransactionUsable() throws SQLException {
        Connection connection = transaction();
        List<Task<String>> tasks = List.of(TEXT.task("small"), TEXT.task("x".repeat(2 << 20)));

        assertThatThrownBy(() -> queue.within(connection).enqueueAll(tasks))
                .isInstanceOf(PayloadTooLargeException.class);

        assertThat(sql.run(connection, "SELECT count(*) FROM cordon.tasks")).containsExactly("0");
    }

    @Test
    void whenTheFirstHolderOfAKeyRollsBackTheSecondsTaskExists() throws SQLException {
        Connection first = transaction();
        queue.within(first).enqueue(TEXT.task("first").uniqueBy("k"));
        CompletableFuture<Enqueued> second =
                enqueueBehindALock(TEXT.task("second").uniqueBy("k"));
        first.rollback();

        assertThat(second.join().isDuplicate()).isFalse();
        assertThat(queue.find(second.join().id())).isPresent();
    }

    @Test
    void whenTheFirstHolderOfAKeyCommitsTheSecondLearnsItsId() throws SQLException {
        Connection first = transaction();
        long id = queue.within(first).enqueue(TEXT.task("first").uniqueBy("k")).id();
        CompletableFuture<Enqueued> second =
                enqueueBehindALock(TEXT.task("second").uniqueBy("k"));
        first.commit();

        assertThat(second.join()).isEqualTo(new Enqueued(id, Enqueued.Outcome.TURNED_AWAY));
    }

    @Test
    void underRepeatableReadAKeyTakenSinceTheSnapshotIsASerializationFailure() throws SQLException {
        Connection connection = transaction();
        connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.run(connection, "SELECT 1");
        long first = enqueue(TEXT.task("first").uniqueBy("k"));
        Task<String> second = TEXT.task("second").uniqueBy("k");

        assertThatThrownBy(() -> queue.within(connection).enqueue(second)).hasMessageContaining("40001");
        connection.rollback();

        assertThat(queue.within(connection).enqueue(second).id()).isEqualTo(first);
    }

    @Test
    void aPayloadWithNulOddNumbersAndUnsortedKeysReachesItsHandlerExactly() throws InterruptedException {
        record Exact(Map<String, BigDecimal> amounts) {}
        TaskKind<Exact> kind = TaskKind.of("exact", Exact.class);
        Map<String, BigDecimal> amounts = new LinkedHashMap<>();
        amounts.put("long key with nul\0", new BigDecimal("1E+2"));
        amounts.put("a", new BigDecimal("0.10"));
        List<Exact> seen = new CopyOnWriteArrayList<>();
        enqueue(kind.task(new Exact(amounts)));

        worker().handle(kind, (exact, run) -> seen.add(exact)).runUntilIdle();

        assertThat(seen).hasSize(1);
        assertThat(seen.get(0).amounts()).containsExactlyEntriesOf(amounts);
    }

    @Test
    void anOpenTransactionThatMetADuplicateDoesNotBlockTheWorker() throws Exception {
        enqueue(TEXT.task("first").uniqueBy("k"));
        queue.within(transaction()).enqueue(TEXT.task("second").uniqueBy("k"));

        assertThat(worker().handle(TEXT, (text, run) -> {}).runUntilIdle().succeeded())
                .isEqualTo(1);
    }

    @Test
    void theLongestKeyAndHostileTextAreStoredAsText() {
        byte[] noise = new byte[1024];
        new Random(1).nextBytes(noise);
        List<String> keys = List.of(HexFormat.of().formatHex(noise), "NULL", "'); DROP TABLE x; --", "{\"a\",\\} \n😀");

        for (String key : keys) {
            assertThat(status(enqueue(TEXT.task("hi").uniqueBy(key))).uniqueKey())
                    .hasValue(key);
        }
    }

    @Test
    void moreTasksThanTheDriverCanBindGoInOneCall() {
        List<Task<String>> tasks =
                IntStream.range(0, 70_000).mapToObj(i -> TEXT.task("n" + i)).toList();

        assertThat(queue.enqueueAll(tasks)).hasSize(70_000);
        assertThat(queue.tasks().count()).isEqualTo(70_000);
    }

    @Test
    void idsGoPastThirtyTwoBits() throws InterruptedException {
        sql.run("SELECT setval('cordon.task_id', 5000000000)");
        long id = enqueue(TEXT.task("hi"));

        assertThat(id).isEqualTo(5_000_000_001L);
        assertThat(worker().handle(TEXT, (text, run) -> {}).runUntilIdle().succeeded())
                .isEqualTo(1);
    }

    @Test
    void aDatabaseErrorShowsThePayloadNeitherInItsMessageNorInTheLog() {
        LogCapture log = closing(new LogCapture());
        sql.run("ALTER TABLE cordon.task ADD CONSTRAINT refuses CHECK (false)");
        String secret = "hunter2";

        Throwable thrown = catchThrowable(() -> enqueue(TEXT.task(secret)));

        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        assertThat(thrown).isInstanceOf(StoreException.class).hasMessageContaining("refuses");
        assertThat(trace + log.text())
                .doesNotContain(secret, HexFormat.of().formatHex(secret.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void aPoolThatNeitherCommitsByItselfNorReadsCommittedLosesNothing() throws Exception {
        HikariDataSource pool = pool(3);
        pool.setAutoCommit(false);
        pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
        WorkQueue onPool = open(PostgresQueue.builder(pool));

        onPool.enqueue(TEXT.task("hi"));

        assertThat(queue.tasks().count()).isEqualTo(1);
        assertThat(onPool.worker()
                        .handle(TEXT, (text, run) -> {})
                        .runUntilIdle()
                        .succeeded())
                .isEqualTo(1);
    }

    @Test
    void threadsThatShareCommitsEachGetTheIdOfTheirOwnCommittedTask() throws Exception {
        for (Future<Long> call : fromManyThreads(1000, size -> {
            Task<String> task = TEXT.task("x".repeat(size)).delayedBy(Duration.ofHours(size % 5 / 4));
            return () -> {
                long id = enqueue(task);
                assertThat(status(id).payloadBytes()).isEqualTo(size + 2);
                return id;
            };
        })) {
            call.get();
        }

        assertThat(queue.tasks().count()).isEqualTo(1000);
    }

    @Test
    void whenASharedCommitFailsEveryCallerIsTold() throws Exception {
        Connection blocker = transaction();
        sql.run(blocker, "ALTER TABLE cordon.task ADD CONSTRAINT refuses CHECK (false)");
        CompletableFuture<Void> unblock = CompletableFuture.runAsync(() -> {
            waitUntil(() ->
                    sql.number("SELECT count(*) FROM pg_locks WHERE relation = 'cordon.task'::regclass AND NOT granted")
                            >= 2);
            assertThatCode(blocker::commit).doesNotThrowAnyException();
        });

        List<Future<Long>> calls = fromManyThreads(16, size -> () -> enqueue(TEXT.task("hi")));

        unblock.join();
        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::get)
                        .cause()
                        .isInstanceOf(StoreException.class)
                        .hasMessageContaining("refuses"));
    }

    private static List<Future<Long>> fromManyThreads(int count, IntFunction<Callable<Long>> call)
            throws InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(16);
        try {
            return threads.invokeAll(IntStream.range(0, count).mapToObj(call).toList());
        } finally {
            threads.shutdown();
        }
    }

    private CompletableFuture<Enqueued> enqueueBehindALock(Task<?> task) {
        CompletableFuture<Enqueued> result = CompletableFuture.supplyAsync(() -> queue.enqueue(task));
        waitUntil(() ->
                sql.number("SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ 'cordon'")
                        > 0);
        return result;
    }
}
