package dev.cordon.it.flow;

import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Handler;
import dev.cordon.KeyOrder;
import dev.cordon.PermanentFailure;
import dev.cordon.TaskKind;
import dev.cordon.Worker;
import dev.cordon.it.support.PostgresTestBase;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Limits, order and rates while workers race for the kind's lock. */
class LimitsTest extends PostgresTestBase {
    private static final List<String> TABLES = List.of("task", "ready", "waiting", "running", "ended");
    private static final int BACKLOG = 10_000;

    @Test
    void racingWorkersReachTheLimitsOfAKindAndItsKeysAndNeverPassThem() {
        TaskKind<String> kind = TEXT.maxRunning(5).maxRunningPerKey(2);
        Map<String, Integer> now = new ConcurrentHashMap<>();
        Map<String, Integer> most = new ConcurrentHashMap<>();
        List.of("a", "b", "c").forEach(key -> enqueue(60, kind.task(key).flowKey(key)));
        startWorkers(kind, (key, run) -> {
            List.of(key, "all").forEach(name -> most.merge(name, now.merge(name, 1, Integer::sum), Math::max));
            proceed.await();
            sql.run("SELECT 1");
            List.of(key, "all").forEach(name -> now.merge(name, -1, Integer::sum));
        });
        waitUntil(() -> now.getOrDefault("all", 0) >= 5);
        awaitHeartbeats(2);
        proceed.countDown();
        waitUntil(() -> count(SUCCEEDED) == 180);

        assertThat(most.remove("all")).isEqualTo(5);
        assertThat(most.values()).contains(2).isSubsetOf(1, 2);
    }

    @Test
    void racingWorkersKeepEachKeysOrderThroughRetries() {
        TaskKind<String> kind = TEXT.order(KeyOrder.STRICT);
        Map<String, Queue<Long>> runs = new ConcurrentHashMap<>();
        queue.enqueueAll(IntStream.range(0, 150)
                .mapToObj(n -> kind.task("key " + n % 10).flowKey("key " + n % 10))
                .toList());
        startWorkers(kind, (key, run) -> {
            runs.computeIfAbsent(key, unused -> new ConcurrentLinkedQueue<>()).add(run.taskId());
            if (run.attempt() == 1 && run.taskId() % 7 == 0) {
                throw new IOException();
            }
        });
        waitUntil(() -> count(SUCCEEDED) == 150);

        assertThat(runs.values())
                .hasSize(10)
                .allSatisfy(ids ->
                        assertThat(List.copyOf(ids)).hasSizeGreaterThan(15).isSorted());
    }

    @Test
    void racingWorkersShareOneRate() {
        TaskKind<String> kind = TEXT.rateLimit(7, Duration.ofHours(1)).rateLimitPerKey(3, Duration.ofHours(1));
        startWorkers(kind, (key, run) -> {});
        for (int i = 0; i < 30; i++) {
            enqueue(kind.task("hi").flowKey("key " + i / 10));
        }
        waitUntil(() -> count(SUCCEEDED) >= 7);
        awaitHeartbeats(3);

        assertThat(sql.run("SELECT count(*) FROM cordon.tasks WHERE attempts > 0 GROUP BY flow_key"))
                .isSubsetOf("1", "2", "3");
        assertThat(count(SUCCEEDED)).isEqualTo(7);
    }

    @Test
    void aKindThatStaysLockedBlocksNoOtherKind() throws SQLException {
        TaskKind<String> stuck = TEXT.maxRunning(1);
        TaskKind<String> other = TaskKind.of("other", String.class).maxRunning(1);
        Connection frozen = transaction();
        sql.run(frozen, "SELECT cordon.enter_gate('{text}')");
        long waits = enqueue(stuck.task("hi"));
        enqueue(3, other.task("hi"));
        worker().handle(stuck, (text, run) -> {})
                .handle(other, (text, run) -> {})
                .start();
        waitUntil(() -> queue.tasks().ofKind("other").inState(SUCCEEDED).count() == 3);
        assertThat(status(waits).attempts()).isZero();

        frozen.rollback();
        awaitState(waits, SUCCEEDED);
    }

    @Test
    void sqlObeysTheRulesOfAKindThatAWorkerHasStored() {
        worker().handle(TEXT.order(KeyOrder.STRICT), (text, run) -> {}).start();

        assertThatThrownBy(() -> sql.run("SELECT cordon.enqueue('text', '\"hi\"')"))
                .hasMessageContaining("has no key");
        assertThatThrownBy(() -> sql.run("SELECT cordon.enqueue('text', '\"hi\"', flow_key => '')"))
                .hasMessageContaining("1 to 2048");
        assertThatThrownBy(() -> sql.run("SELECT cordon.enqueue('text', '\"hi\"', flow_key => 'a', priority => 1)"))
                .hasMessageContaining("cannot have a priority");
        awaitState(sql.number("SELECT cordon.enqueue('text', '\"hi\"', flow_key => 'a')"), SUCCEEDED);
    }

    /** The key's first task runs for ever or has failed, and other keys' tasks wait, are ready and have failed in bulk. */
    @ParameterizedTest
    @ValueSource(strings = {"runs", "fails"})
    void theBacklogOfAKeyThatCannotGoOnIsNotReadEvenByPlansMadeForAnEmptyQueue(String head) {
        TaskKind<String> kind = TEXT.order(KeyOrder.STRICT);
        TABLES.forEach(table -> sql.run("ALTER TABLE cordon." + table + " SET (autovacuum_enabled = false)"));
        TABLES.forEach(table -> sql.run("VACUUM ANALYZE cordon." + table));
        AtomicInteger done = new AtomicInteger();
        Worker worker = worker().drainTimeout(Duration.ZERO)
                .handle(kind, (text, run) -> {
                    if (text.equals("fails")) {
                        throw new PermanentFailure("no");
                    } else if (text.equals("runs")) {
                        proceed.await();
                    } else {
                        done.incrementAndGet();
                    }
                })
                .start();
        enqueue(kind.task(head).flowKey("stuck"));
        enqueue(15, kind.task("hi").flowKey("free"));
        waitUntil(() -> done.get() == 15);

        // The lock keeps the worker from reading rows that have not committed yet, which is no fault of a plan.
        sql.run("""
                DO $$ BEGIN
                    LOCK cordon.waiting;
                    PERFORM count(cordon.enqueue('text', '"hi"', flow_key => 'stuck')),
                            count(cordon.enqueue('text', '"hi"', flow_key => n::text, run_at => now() + interval '1 day'))
                    FROM generate_series(1, %1$s) n;
                    INSERT INTO cordon.ended (task_id, run_at, flow, payload_bytes, attempts, interruptions, state, queue, kind)
                    SELECT -n, now(), n, 4, 1, 0, 'failed', 'default', 'text' FROM generate_series(1, %1$s) n;
                END $$
                """.formatted(BACKLOG));
        enqueue(15, kind.task("hi").flowKey("free"));
        waitUntil(() -> done.get() == 30);
        worker.close();
        waitUntil(() ->
                sql.number("SELECT n_tup_ins FROM pg_stat_user_tables WHERE relid = 'cordon.running'::regclass") == 31);

        assertThat(TABLES)
                .allSatisfy(table -> assertThat(rowsRead(table)).as(table).isLessThan(BACKLOG / 2));
    }

    private void startWorkers(TaskKind<String> kind, Handler<String> handler) {
        for (int i = 0; i < 4; i++) {
            worker().concurrency(3).handle(kind, handler).start();
        }
    }
}
