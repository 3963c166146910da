package dev.cordon.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.cordon.Tally;
import dev.cordon.TaskState;
import dev.cordon.Workload;
import dev.cordon.it.support.PostgresTestBase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OverviewTest extends PostgresTestBase {
    @Test
    void aHugeBacklogIsEstimatedAndASmallOneBesideItStaysExact() {
        // Few rows to a page make the table too large to read whole.
        sql.run("ALTER TABLE cordon.ready SET (fillfactor = 10)");
        sql.run("""
                INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind)
                SELECT -n, now(), 10, 0, 'bulk', 'text' FROM generate_series(1, 60000) n
                """);
        enqueue(3, TEXT.task("12345678"));

        List<Workload> workloads = queue.overview().workloads();

        Tally huge = workloads.get(0).ready();
        assertThat(huge.estimated()).isTrue();
        assertThat(huge.tasks()).isCloseTo(60_000, withinPercentage(10));
        assertThat(huge.bytes()).isCloseTo(600_000, withinPercentage(10));
        assertThat(workloads.get(1).ready()).isEqualTo(new Tally(3, 30, false));
    }

    @Test
    void aQuarantinedTaskIsFoundBehindMoreDelayedOnesThanAreWalked() {
        sql.run("""
                INSERT INTO cordon.waiting (task_id, run_at, payload_bytes, priority, lane, reason, queue, kind)
                SELECT n, now() + interval '1 hour' + n * interval '1 second', 10, 0, 'backlog',
                       CASE n WHEN 51000 THEN 'quarantine' ELSE 'delay' END, 'default', 'text'
                FROM generate_series(1, 51000) n
                """);

        Workload workload = queue.overview().workloads().get(0);

        assertThat(workload.quarantined()).isEqualTo(new Tally(1, 10, false));
        assertThat(workload.delayed().tasks()).isEqualTo(50_999);
    }

    @Test
    void noPayloadIsRead() {
        enqueue(TEXT.task("12345678"));
        sql.run("ALTER TABLE cordon.task DROP payload; ALTER TABLE cordon.schedule DROP payload CASCADE");

        assertThat(queue.overview().workloads().get(0).stored()).isEqualTo(new Tally(1, 10, false));
    }

    @Test
    void anOpenSnapshotShowsWithItsAge() throws SQLException {
        Connection open = transaction();
        sql.run(open, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT pg_sleep(0.2)");

        assertThat(queue.overview().oldestSnapshot().orElseThrow().age())
                .isGreaterThanOrEqualTo(Duration.ofMillis(200));
    }

    @Test
    void aWorkerDoesNotWaitForAnotherThatIsNotingASuccess() throws SQLException {
        sql.run("INSERT INTO cordon.success VALUES (now() - interval '1 hour', 'default', 'text')");
        Connection other = transaction();
        sql.run(other, "SELECT cordon.note_success('{default}', '{text}')");

        worker().handle(TEXT, (text, run) -> {}).start();

        awaitState(enqueue(TEXT.task("hi")), TaskState.SUCCEEDED);
        assertThat(queue.overview().workloads().get(0).sinceLastSuccess().orElseThrow())
                .isLessThan(Duration.ofMinutes(1));
    }

    @Test
    void aNewSuccessReplacesTheLast() {
        sql.run("INSERT INTO cordon.success VALUES (now() - interval '1 hour', 'default', 'text')");

        sql.run("SELECT cordon.note_success('{default,default}', '{text,text}')");

        assertThat(sql.run("SELECT at > now() - interval '1 minute' FROM cordon.success"))
                .containsExactly("t");
    }
}
