package dev.cordon.it.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.it.support.ManualWorkerTestBase;
import dev.cordon.spi.UpkeepStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PromotionTest extends ManualWorkerTestBase {
    @Test
    void aSearchThatResumesReadsNoEntryOfAPromotedTaskEvenIfAllAreDueAtOneTime() throws SQLException {
        addDue(3000);
        openOldSnapshot();
        Connection worker = closing(database.dataSource().getConnection());
        sql.run(worker, "SET plan_cache_mode = force_generic_plan");
        sql.run(worker, "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off");
        String end = sql.run(
                        worker,
                        "SELECT format('%L, %s', last_run_at, last_task_id) FROM cordon.promote('-infinity', 0, 2000)")
                .get(0);

        assertThat(sql.run(worker, "SELECT (promoted, passed_over) FROM cordon.promote(" + end + ", 500)"))
                .containsExactly("(500,0)");
        assertThat(sql.run(worker, "SELECT (promoted, passed_over) FROM cordon.promote('-infinity', 0, 1000)"))
                .containsExactly("(500,2500)");
    }

    @Test
    void aTaskThatWasLockedAtItsTurnIsPromotedByTheNextCall() throws SQLException {
        addDue(1500);
        Connection locker = transaction();
        sql.run(locker, "SELECT 1 FROM cordon.waiting WHERE task_id = 1 FOR UPDATE");
        UpkeepStore upkeep = join(1).session.upkeep();
        assertThat(upkeep.promote()).isEqualTo(new UpkeepStore.Outcome(1000, Optional.of(Duration.ZERO)));
        assertThat(upkeep.promote().count()).isEqualTo(499);

        locker.rollback();

        assertThat(upkeep.promote()).isEqualTo(new UpkeepStore.Outcome(1, Optional.empty()));
    }

    @Test
    void underAnOldSnapshotTheStoreAsksForCallsUntilItHasFoundTheTasksBehindItsCursor() throws SQLException {
        addDue(14_000);
        openOldSnapshot();
        Connection locker = transaction();
        sql.run(locker, "SELECT 1 FROM cordon.waiting WHERE task_id = 1 FOR UPDATE");
        UpkeepStore upkeep = join(1).session.upkeep();
        waitUntil(() -> upkeep.promote().nextDue().isEmpty());
        assertThat(sql.run("SELECT task_id FROM cordon.waiting")).containsExactly("1");

        locker.rollback();
        waitUntil(() -> upkeep.promote().nextDue().isEmpty());

        assertThat(sql.number("SELECT count(*) FROM cordon.ready")).isEqualTo(14_000);
    }

    private void addDue(int count) {
        sql.run("ALTER TABLE cordon.waiting SET (autovacuum_enabled = false)");
        sql.run("""
                INSERT INTO cordon.waiting (task_id, run_at, payload_bytes, priority, lane, reason, queue, kind)
                SELECT n, now(), 0, 0, 'backlog', 'delay', 'default', 'text' FROM generate_series(1, %s) n
                """.formatted(count));
    }

    private void openOldSnapshot() throws SQLException {
        Connection old = transaction();
        old.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.run(old, "SELECT 1");
    }
}
