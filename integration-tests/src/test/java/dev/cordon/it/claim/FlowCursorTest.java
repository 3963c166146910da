package dev.cordon.it.claim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Enqueued;
import dev.cordon.KeyOrder;
import dev.cordon.TaskKind;
import dev.cordon.Worker;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A worker remembers where each flow's tasks begin. What it remembers must never change which task is next. */
class FlowCursorTest extends PostgresTestBase {
    private static final TaskKind<String> STRICT = TEXT.order(KeyOrder.STRICT);
    private static final TaskKind<String> POLITE = TEXT.maxRunningPerKey(1);

    private final TaskStore store = closing(PostgresStore.open(database.jdbcUrl(), schema));

    @Test
    void anOrderedTaskThatCommitsLateIsNotOvertakenFromThenOn() throws SQLException {
        Connection slow = transaction();
        long late = queue.within(slow).enqueue(STRICT.task("late").flowKey("a")).id();
        List<Long> ids = enqueue(40, STRICT.task("hi").flowKey("a"));
        ManualWorker worker = join(1, STRICT);
        ids.subList(0, 30).forEach(id -> worker.succeed(worker.claim(STRICT, id)));

        slow.commit();

        worker.succeed(worker.claim(STRICT, late));
        worker.claim(STRICT, ids.get(30));
    }

    /** A claim reads its changes and then its tasks, each with a snapshot of its own, so this calls the second part alone. */
    @Test
    void anOrderedTaskThatArrivesDuringAClaimIsNotOvertaken() throws SQLException {
        join(1, STRICT);
        Connection slow = transaction();
        queue.within(slow).enqueue(STRICT.task("late").flowKey("a"));
        long next = enqueue(STRICT.task("hi").flowKey("a"));
        String choose =
                """
                SELECT coalesce(ids::text, 'none') FROM cordon.choose_tasks(
                    cordon.limits_of('text'),
                    ARRAY[ROW(cordon.digest('default', 'text'), cordon.flow('a'), 0, '0', %s, 0, 1, false, 0, 1)::cordon.claim_cursor],
                    NULL, 1, ROW('default', 1, 1, 1000, true), '%s')
                """.formatted(next, sql.run("SELECT pg_current_snapshot()").get(0));
        assertThat(sql.run(choose)).containsExactly("{" + next + "}");

        slow.commit();

        assertThat(sql.run(choose)).containsExactly("none");
    }

    /** There are more flows than a worker keeps cursors for, and more new tasks than one claim lists. */
    @Test
    void everyFlowOfVeryManyGetsATurnBeforeAnyGetsASecond() {
        int keys = 21_000;
        ManualWorker worker = join(1, TEXT);
        assertThat(worker.claimOnly(TEXT, 1)).isEmpty();
        List<Long> firsts = enqueueOnePerKey(TEXT, keys);
        enqueue(1000, TEXT.task("second").flowKey("key 7"));

        List<Long> claimed = new ArrayList<>();
        for (int i = 0; i < keys / 1000; i++) {
            worker.claimOnly(TEXT, 1000).forEach(claim -> claimed.add(claim.id()));
        }

        assertThat(claimed.stream().sorted().toList()).isEqualTo(firsts);
        assertThat(worker.claimOnly(TEXT, 2000)).hasSize(1000);
    }

    @Test
    void aFreeKeyIsFoundAmongThousandsThatAreBlocked() {
        ManualWorker busy = join(1, POLITE);
        enqueueOnePerKey(POLITE, 3000);
        assertThat(busy.claimOnly(POLITE, 3000)).hasSize(3000);
        enqueueOnePerKey(POLITE, 3000);
        long free = enqueue(POLITE.task("hi").flowKey("free"));

        join(2, POLITE).claim(POLITE, free);
    }

    @Test
    void anOldSnapshotDoesNotMakeClaimsReadTheTasksThatRanBefore() throws SQLException {
        Connection report = transaction();
        report.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.run(report, "SELECT pg_current_xact_id()");
        int tasks = 3000;
        for (int key = 0; key < 5; key++) {
            enqueue(tasks / 5, POLITE.task("hi").flowKey("key " + key));
        }

        Worker worker = worker().handle(POLITE, (text, run) -> {}).start();
        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.ended") == tasks);
        worker.close();
        waitUntil(() -> sql.number("SELECT n_tup_del FROM pg_stat_user_tables WHERE relid = 'cordon.running'::regclass")
                == tasks);

        // Without cursors, each claim would read half of all tasks on average: 300 times their number in all.
        assertThat(rowsRead("ready")).isLessThan(30L * tasks);
        assertThat(rowsRead("running")).isLessThan(30L * tasks);
    }

    private List<Long> enqueueOnePerKey(TaskKind<String> kind, int keys) {
        return queue
                .enqueueAll(IntStream.range(0, keys)
                        .mapToObj(key -> kind.task("hi").flowKey("key " + key))
                        .toList())
                .stream()
                .map(Enqueued::id)
                .toList();
    }

    private ManualWorker join(long id, TaskKind<String> kind) {
        return ManualWorker.join(
                closing(store.openSession(Duration.ofMinutes(1))), id, List.of(kind.queue()), List.of(kind));
    }
}
