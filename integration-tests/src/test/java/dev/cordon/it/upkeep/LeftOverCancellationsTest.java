package dev.cordon.it.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.Enqueued;
import dev.cordon.TaskState;
import dev.cordon.it.support.ManualWorkerTestBase;
import dev.cordon.spi.UpkeepStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LeftOverCancellationsTest extends ManualWorkerTestBase {
    @Test
    void theyAreCompletedAPageAtATimeWithNoWaitForAPoll() {
        enqueue(2500, TEXT.task("hi"));
        sql.run("INSERT INTO cordon.cancellation SELECT id FROM cordon.task");

        assertThat(cancelledAfterEachCall()).containsExactly(1000L, 2000L, 2500L);
        assertThat(sql.number("SELECT count(*) FROM cordon.cancellation")).isZero();
    }

    @Test
    void soAreTheLateTasksOfCancelledBatches() {
        queue.enqueueBatch(Batch.named("large"), Collections.nCopies(2000, TEXT.task("hi")));
        queue.enqueueBatch(Batch.named("small"), Collections.nCopies(10, TEXT.task("hi")));
        queue.enqueueBatch(Batch.named("not cancelled"), Collections.nCopies(10, TEXT.task("hi")));
        sql.run("INSERT INTO cordon.batch_cancellation SELECT id FROM cordon.batch WHERE name <> 'not cancelled'");

        assertThat(cancelledAfterEachCall()).containsExactly(1000L, 2000L, 2010L);
        assertThat(sql.number("SELECT count(*) FROM cordon.unsettled")).isZero();
    }

    @Test
    void oneThatIsLockedDoesNotKeepAWorkerBusy() throws SQLException {
        enqueue(TEXT.task("hi"));
        sql.run("INSERT INTO cordon.cancellation SELECT id FROM cordon.task");
        Connection locker = transaction();
        sql.run(locker, "SELECT 1 FROM cordon.ready FOR UPDATE");

        assertThat(cancelledAfterEachCall()).containsExactly(0L);
    }

    @Test
    void oneThatIsCompletedDuringAnEnqueueGivesItsKeyToThatEnqueue() throws SQLException {
        long cancelled = enqueue(TEXT.task("old").uniqueBy("key"));
        sql.run("INSERT INTO cordon.cancellation SELECT id FROM cordon.task");
        // Stops the enqueue when it has found the key's holder, and has yet to see whether that is cancelled.
        sql.run("CREATE TABLE cordon.barrier ()");
        sql.run("""
                CREATE FUNCTION cordon.stop() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    LOCK cordon.barrier;
                    RETURN NULL;
                END $$
                """);
        sql.run("CREATE TRIGGER stop AFTER DELETE ON cordon.task_key EXECUTE FUNCTION cordon.stop()");
        Connection barrier = transaction();
        sql.run(barrier, "LOCK cordon.barrier");
        CompletableFuture<Enqueued> next = CompletableFuture.supplyAsync(
                () -> queue.enqueue(TEXT.task("new").uniqueBy("key")));
        waitUntil(() ->
                sql.number("SELECT count(*) FROM pg_locks WHERE relation = 'cordon.barrier'::regclass AND NOT granted")
                        > 0);

        assertThat(cancelledAfterEachCall()).containsExactly(1L);
        barrier.commit();

        assertThat(next.join().isDuplicate()).isFalse();
        assertThat(status(next.join().id()).state()).isEqualTo(TaskState.READY);
        assertThat(status(cancelled).state()).isEqualTo(TaskState.CANCELLED);
    }

    /** Calls the store for as long as it says that more is due now. */
    private List<Long> cancelledAfterEachCall() {
        UpkeepStore upkeep = join(1).session.upkeep();
        List<Long> counts = new ArrayList<>();
        boolean more = true;
        while (more && counts.size() < 10) {
            more = upkeep.promote().nextDue().filter(Duration::isZero).isPresent();
            counts.add(count(TaskState.CANCELLED));
        }
        return counts;
    }
}
