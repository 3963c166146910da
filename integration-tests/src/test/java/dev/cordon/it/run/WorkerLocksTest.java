package dev.cordon.it.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Batch;
import dev.cordon.Progress;
import dev.cordon.TaskKind;
import dev.cordon.contract.ManualWorker;
import dev.cordon.it.support.PostgresTestBase;
import dev.cordon.it.support.TcpRelay;
import dev.cordon.postgres.store.PostgresStore;
import dev.cordon.spi.TaskStore;
import dev.cordon.spi.task.RunUpdate;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A worker's frequent writes take no stronger locks than they need, and keep them no longer. */
class WorkerLocksTest extends PostgresTestBase {
    @Test
    void progressIsStoredWhileAnotherTransactionHasLockedTheTaskToChangeIt() throws SQLException {
        ManualWorker worker = join(database.jdbcUrl());
        long id = worker.claim(TEXT, enqueue(TEXT.task("hi")));
        sql.run(transaction(), "SELECT task_id FROM cordon.running FOR NO KEY UPDATE");

        worker.session.runs().update(worker.id, Map.of(worker.run(id), RunUpdate.of(new Progress(1, 2))));

        assertThat(status(id).progress()).contains(new Progress(1, 2));
    }

    /** A worker that froze before its commit would keep the batches locked. */
    @Test
    void batchesAreEndedInOneRoundTrip() throws IOException {
        TcpRelay relay = closing(new TcpRelay(database.jdbcUrl()));
        ManualWorker worker = join(relay.jdbcUrl());
        long id = queue.enqueueBatch(Batch.named("batch"), List.of(TEXT.task("hi")))
                .tasks()
                .get(0)
                .id();
        worker.succeed(worker.claim(TEXT, id));
        int before = relay.sent().length();

        assertThat(worker.session.batches().endFinished()).isOne();

        assertThat(relay.sent().substring(before)).containsOnlyOnce(TcpRelay.SYNC);
    }

    private ManualWorker join(String jdbcUrl) {
        TaskStore store = closing(PostgresStore.open(jdbcUrl, schema));
        return ManualWorker.join(
                closing(store.openSession(Duration.ofMinutes(1))), 1, List.of(TaskKind.DEFAULT_QUEUE), List.of(TEXT));
    }
}
