package dev.cordon.it.claim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.Worker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.WorkerSession;
import dev.cordon.spi.claim.ClaimRequest;
import dev.cordon.spi.claim.Demand;
import dev.cordon.spi.task.Claim;
import dev.cordon.spi.task.KindSettings;
import dev.cordon.spi.worker.WorkerMetrics;
import dev.cordon.spi.worker.WorkerRegistration;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Claims resume from cursors. These tests end long before the sweep that would hide a cursor's mistake. */
class CursorTest extends PostgresTestBase {
    private static final TaskKind<String> OTHER = TaskKind.of("other", String.class);
    private static final Duration LEASE = Duration.ofSeconds(30);

    @Test
    void aTaskThatCommitsLateGoesAheadOfTheBacklogThatPassedIt() throws SQLException {
        Connection slow = transaction();
        long late = queue.within(slow).enqueue(TEXT.task("late")).id();
        List<Long> backlog = enqueue(20, TEXT.task("hi"));
        WorkerSession worker = join(1);
        for (int i = 0; i < 5; i++) {
            claim(worker, 1, 1);
        }

        slow.commit();

        assertThat(claim(worker, 1, 2)).containsExactly(late, backlog.get(5));
    }

    @Test
    void aTaskThatWasLockedWhenItsTurnCameIsNotPassedForGood() throws SQLException {
        List<Long> ids = enqueue(10, TEXT.task("hi"));
        Connection locker = transaction();
        sql.run(locker, "SELECT 1 FROM cordon.ready WHERE task_id = " + ids.get(1) + " FOR UPDATE");
        WorkerSession worker = join(1);
        for (int i = 0; i < 3; i++) {
            claim(worker, 1, 2);
        }

        locker.rollback();

        assertThat(claim(worker, 1, 2)).containsExactly(ids.get(1), ids.get(7));
    }

    @Test
    void tasksRestoredFromAnOlderServerKeepTheirPlacesAheadOfNewOnes() {
        List<Long> ordinary = enqueue(10_050, TEXT.task("restored"));
        long urgent = enqueue(TEXT.task("restored").priority(5));
        long last = enqueue(TEXT.task("restored").priority(-5));
        long other = enqueue(OTHER.task("restored"));
        sql.run("UPDATE cordon.ready SET xid = '999999999999'");
        long keyed = enqueue(TEXT.task("takes its own turn").flowKey("a"));
        long fresh = enqueue(TEXT.task("new"));
        long freshAndLast = enqueue(TEXT.task("new").priority(-5));
        WorkerSession worker = join(1);

        // They are moved 10,000 at a time, before each claim, whatever it takes.
        claim(worker, 1, 0);
        List<Long> claimed = new ArrayList<>();
        for (int i = 0; i < 41; i++) {
            claimed.addAll(claim(worker, 1, 249));
        }

        assertThat(claimed.remove((Long) keyed)).isTrue();
        assertThat(claimed.get(0)).isEqualTo(urgent);
        assertThat(claimed.subList(1, 10_051)).isEqualTo(ordinary);
        assertThat(claimed.subList(10_051, claimed.size())).containsExactly(other, fresh, last, freshAndLast);
    }

    /** The model is a sorted list of what has committed. */
    @ParameterizedTest(name = "{0} priorities")
    @ValueSource(ints = {1, 3, 60})
    void underAnyInterleavingEachClaimTakesWhatAFullScanWould(int priorities) throws SQLException {
        record Waiting(int priority, int transaction, long id) {}
        Random random = new Random(priorities);
        List<WorkerSession> workers = List.of(join(1), join(2));
        List<Connection> producers = List.of(transaction(), transaction(), transaction());
        Map<Connection, List<Waiting>> uncommitted = new HashMap<>();
        List<Waiting> committed = new ArrayList<>();
        int claimed = 0;
        for (int step = 0; step < 600; step++) {
            Connection producer = producers.get(random.nextInt(producers.size()));
            List<Waiting> pending = uncommitted.computeIfAbsent(producer, unused -> new ArrayList<>());
            int choice = random.nextInt(10);
            if (choice < 5) {
                int priority = random.nextInt(priorities) - priorities / 2;
                var task = (random.nextBoolean() ? TEXT : OTHER).task("hi").priority(priority);
                long id = queue.within(producer).enqueue(task).id();
                pending.add(new Waiting(
                        priority, pending.isEmpty() ? step : pending.get(0).transaction(), id));
            } else if (choice < 7) {
                producer.commit();
                committed.addAll(pending);
                pending.clear();
            } else {
                int worker = random.nextInt(2);
                int slots = 1 + random.nextInt(3);
                committed.sort(Comparator.comparing(Waiting::priority)
                        .reversed()
                        .thenComparing(Waiting::transaction)
                        .thenComparing(Waiting::id));
                List<Waiting> expected = committed.subList(0, Math.min(slots, committed.size()));
                assertThat(claim(workers.get(worker), worker + 1, slots))
                        .isEqualTo(expected.stream().map(Waiting::id).toList());
                claimed += expected.size();
                expected.clear();
            }
        }
        assertThat(claimed).isGreaterThan(200);
    }

    @Test
    void anOldSnapshotDoesNotMakeClaimsReadWhatWasClaimedBefore() throws SQLException {
        Connection report = transaction();
        report.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.run(report, "SELECT pg_current_xact_id()");
        int tasks = 2000;
        enqueue(tasks, TEXT.task("hi"));

        // At most once, so that nothing is prefetched and there are hundreds of claims.
        Worker worker = worker().handle(TEXT.atMostOnce(), (text, run) -> {}).start();
        waitUntil(() -> sql.number("SELECT count(*) FROM cordon.ended") == tasks);
        worker.close();

        waitUntil(() -> sql.number("SELECT n_tup_del FROM pg_stat_user_tables WHERE relid = 'cordon.ready'::regclass")
                == tasks);
        assertThat(rowsRead("ready")).isLessThan(5L * tasks);
        assertThat(count(TaskState.SUCCEEDED)).isEqualTo(tasks);
    }

    private WorkerSession join(long id) {
        WorkerSession session =
                closing(closing(PostgresStore.open(database.jdbcUrl(), schema)).openSession(LEASE));
        List<KindSettings> kinds =
                List.of(KindSettings.of(TEXT).get(0), KindSettings.of(OTHER).get(0));
        session.workers()
                .join(new WorkerRegistration(
                        id,
                        "w" + id,
                        id,
                        "host",
                        1,
                        BEAT,
                        LEASE,
                        List.of("default"),
                        kinds,
                        new WorkerMetrics(0, 0, 0, 0, List.of())));
        return session;
    }

    private static List<Long> claim(WorkerSession session, long worker, int slots) {
        Demand demand = new Demand("default", slots, 0, 10_000);
        return session
                .claims()
                .claim(worker, new ClaimRequest(List.of(), List.of(demand), kind -> false, List.of()))
                .claims()
                .stream()
                .map(Claim::id)
                .toList();
    }
}
