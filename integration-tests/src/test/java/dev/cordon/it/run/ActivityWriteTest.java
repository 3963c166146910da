package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkerBuilder;
import dev.cordon.it.support.PostgresTestBase;
import java.sql.Connection;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ActivityWriteTest extends PostgresTestBase {
    @Test
    void aWriteThatFailsLosesOnlyItsCounts() throws InterruptedException {
        sql.run("ALTER TABLE cordon.activity ADD CONSTRAINT refused CHECK (false)");
        long id = queue.enqueue(TEXT.task("a")).id();

        queue.worker().handle(TEXT, (text, run) -> {}).runUntilIdle();

        assertThat(queue.find(id).orElseThrow().state()).isEqualTo(TaskState.SUCCEEDED);
        assertThat(queue.workers()).isEmpty();
        assertThat(queue.deaths()).isEmpty();
        assertThat(queue.activity(TEXT.name(), Duration.ofHours(1)).runs()).isZero();
    }

    @Test
    void onlyAKindThatRanGetsARow() throws InterruptedException {
        WorkerBuilder worker = queue.worker()
                .handle(TEXT, (text, run) -> {})
                .handle(TaskKind.of("idle", String.class), (text, run) -> {});
        queue.enqueue(TEXT.task("a"));

        worker.runUntilIdle();
        worker.runUntilIdle();

        assertThat(sql.run("SELECT kind FROM cordon.activity")).containsExactly(TEXT.name());
    }

    @Test
    void aLockedTableLosesOnlyTheCounts() throws Exception {
        long id = queue.enqueue(TEXT.task("a")).id();
        try (Connection other = transaction()) {
            sql.run(other, "LOCK cordon.activity IN SHARE MODE");
            // The worker waits a lease for the lock.
            worker().lease(Duration.ofSeconds(5))
                    .handle(TEXT, (text, run) -> {})
                    .runUntilIdle();
        }

        assertThat(queue.find(id).orElseThrow().state()).isEqualTo(TaskState.SUCCEEDED);
        assertThat(queue.workers()).isEmpty();
        assertThat(queue.activity(TEXT.name(), Duration.ofHours(1)).runs()).isZero();
    }
}
