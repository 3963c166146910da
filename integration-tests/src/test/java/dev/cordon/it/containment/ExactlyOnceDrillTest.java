package dev.cordon.it.containment;

import static dev.cordon.TaskState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Death;
import dev.cordon.TaskState;
import dev.cordon.testkit.Supervisor;
import dev.cordon.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExactlyOnceDrillTest extends ContainmentDrill {
    private static final int TASKS = 10_000;
    private static final int ROUNDS = 10;
    private static final int COUNTERS = 100;

    @Test
    void tenThousandIncrementsUnderKillsAndFreezesTotalTenThousand() throws SQLException {
        try (Connection connection = TestDatabase.shared().dataSource().getConnection();
                Statement sql = connection.createStatement()) {
            sql.execute("CREATE TABLE %s.counter AS SELECT id, 0 AS total FROM generate_series(0, %s) id"
                    .formatted(schema, COUNTERS + ROUNDS));
            List<Supervisor> workers =
                    List.of(startWorker(SHORT_WAITS, "-Dlease=2000"), startWorker(SHORT_WAITS, "-Dlease=2000"));
            for (int round = 0; round < ROUNDS; round++) {
                killOrFreezeWhileBusy(workers, round);
            }
            awaitNoWorkLeft();

            ResultSet total = sql.executeQuery("SELECT sum(total) FROM " + schema + ".counter");
            assertThat(total.next()).isTrue();
            assertThat(total.getLong(1)).isEqualTo(TASKS);
        }
        assertThat(count(SUCCEEDED)).isEqualTo(TASKS);
        assertThat(queue.deaths())
                .filteredOn(death -> !death.tasks().isEmpty())
                .hasSizeGreaterThanOrEqualTo(ROUNDS)
                .extracting(Death::cause)
                .contains(Death.Cause.LOCK_FREED, Death.Cause.LEASE_EXPIRED);
    }

    /** The victim is whichever worker takes a task that waits for a locked row, so it surely dies in mid-transaction. */
    private void killOrFreezeWhileBusy(List<Supervisor> workers, int round) throws SQLException {
        waitUntil(() -> queue.workers().stream()
                        .map(worker -> worker.pid())
                        .filter(this::isAlive)
                        .count()
                == 2);
        awaitNoWorkLeft();
        String owner;
        Supervisor victim;
        try (Connection blocker = TestDatabase.shared().dataSource().getConnection();
                Statement sql = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            sql.execute("SELECT FROM %s.counter WHERE id = %s FOR UPDATE".formatted(schema, COUNTERS + round));
            long blocked = queue.enqueue(Increment.KIND.task(new Increment(COUNTERS + round)))
                    .id();
            waitUntil(() -> status(blocked).state() == TaskState.RUNNING);
            long done = count(SUCCEEDED);
            queue.enqueueAll(IntStream.range(1, TASKS / ROUNDS)
                    .mapToObj(i -> Increment.KIND.task(new Increment(i % COUNTERS)))
                    .toList());
            waitUntil(() -> count(SUCCEEDED) >= done + 50);
            owner = status(blocked).worker().orElseThrow();
            victim = workers.stream()
                    .filter(worker -> owner.contains(":" + worker.pid() + ":"))
                    .findAny()
                    .orElseThrow();
            if (round % 3 == 2) {
                victim.freeze();
            } else {
                victim.kill();
            }
            blocker.rollback();
        }
        waitUntil(() -> queue.deaths().stream().anyMatch(death -> death.worker().equals(owner)));
        victim.thaw();
    }

    private boolean isAlive(long pid) {
        return ProcessHandle.of(pid).isPresent();
    }
}
