package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Changes;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkQueue;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.ManualWorkerTestBase;
import dev.cordon.it.support.TcpRelay;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.retry.RetryPolicy;
import dev.cordon.spi.task.RunId;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TransitionCostTest extends ManualWorkerTestBase {
    @Test
    void recordingFailuresTakesFourRoundTripsHoweverTheyEnd() throws IOException {
        TcpRelay relay = closing(new TcpRelay(database.jdbcUrl()));
        ManualWorker worker = join(1, relay.jdbcUrl());
        RetryPolicy policy = new RetryPolicy(TEXT, new Random(1));
        List<Long> tasks = enqueue(40, TEXT.task("hi"));
        List<RunId> runs =
                tasks.stream().map(task -> worker.run(worker.claim(TEXT, task))).toList();

        // Enough calls for the driver to start using prepared statements.
        for (int i = 0; i < runs.size(); i += 4) {
            int before = roundTrips(relay);
            worker.session.runs().finish(worker.id, runs.subList(i, i + 4), task -> switch ((int) (task.id() % 4)) {
                case 0 -> RetryPolicy.handBack(task);
                case 1 -> policy.permanentFailure(task, List.of(ManualWorker.FAILURE));
                default -> policy.failure(task, List.of(ManualWorker.FAILURE));
            });
            assertThat(roundTrips(relay) - before).isEqualTo(4);
        }
        assertThat(count(TaskState.FAILED)).isEqualTo(10);
    }

    @Test
    void failedTasksAreRetriedTogetherButOnlyTheFirstOfAKey() throws IOException {
        ManualWorker worker = join(1);
        List<Long> tasks = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            tasks.add(enqueue(i % 2 == 0 ? TEXT.task("hi") : TEXT.task("hi").uniqueBy("key " + i % 38)));
            worker.failForGood(worker.claim(TEXT, tasks.get(i)), TEXT);
        }
        TcpRelay relay = closing(new TcpRelay(database.jdbcUrl()));
        WorkQueue operator = open(PostgresQueue.builder(relay.jdbcUrl()));
        int before = roundTrips(relay);

        assertThat(operator.tasks().retry().keyConflicts()).containsExactly(tasks.get(39));

        assertThat(roundTrips(relay) - before).isLessThan(20);
        assertThat(count(TaskState.READY)).isEqualTo(39);
    }

    @Test
    void tasksThatWereLockedAtFirstAreStillChangedTogether() throws IOException, SQLException {
        enqueue(500, TEXT.task("hi"));
        Connection locker = transaction();
        sql.run(locker, "SELECT count(*) FROM (SELECT FROM cordon.ready FOR UPDATE) locked");
        TcpRelay relay = closing(new TcpRelay(database.jdbcUrl()));
        WorkQueue operator = open(PostgresQueue.builder(relay.jdbcUrl()));
        int before = roundTrips(relay);

        CompletableFuture<Changes> cancelled =
                CompletableFuture.supplyAsync(() -> operator.tasks().cancel());
        waitUntil(() -> sql.number(
                        "SELECT count(*) FROM pg_locks WHERE locktype = 'tuple' AND relation = 'cordon.ready'::regclass")
                > 0);
        locker.rollback();

        assertThat(cancelled.join().count()).isEqualTo(500);
        assertThat(roundTrips(relay) - before).isLessThan(100);
    }

    @Test
    void aChangeOfSeveralPagesFindsScatteredTasksAndStopsAtItsLastId() {
        TaskKind<String> other = TaskKind.of("other", String.class);
        enqueue(5100, TEXT.task("hi"));
        enqueue(100, other.task("hi"));
        sql.run("SELECT setval('cordon.task_id', 1000000000)");
        List<Long> distant = enqueue(10, TEXT.task("hi"));

        assertThat(queue.tasks().ofKind("text").before(distant.get(7)).cancel().count())
                .isEqualTo(5107);
        assertThat(count(TaskState.READY)).isEqualTo(103);
    }

    /** An array that repeats the duration PT0S has the same bytes as the end of a round trip. */
    private static int roundTrips(TcpRelay relay) {
        return relay.sent().split("(?<!PT0)" + TcpRelay.SYNC, -1).length - 1;
    }
}
