package dev.cordon.postgres.batch;

import dev.cordon.BatchStatus;
import dev.cordon.TaskState;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.spi.BatchStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

public record PostgresBatchStore(SqlExecutor database, boolean notifications) implements BatchStore {
    private static final String SELECT = """
            SELECT b.name, b.created_at, b.cancelled_at, b.ended_at, b.total, b.succeeded, b.failed, b.cancelled, b.quarantined,
                   b.stuck, b.follow_up, t.queue, t.kind, t.state
            FROM cordon.batches b
            LEFT JOIN LATERAL (SELECT queue, kind, state FROM cordon.tasks WHERE id = b.follow_up OFFSET 0) t ON true
            """;

    @Override
    public List<BatchStatus> list(@Nullable String name, int limit) {
        return database.call(handle -> (name == null
                        ? handle.select(SELECT + "ORDER BY b.id DESC LIMIT ?", limit)
                        : handle.select(SELECT + "WHERE name = ?", name))
                .map(PostgresBatchStore::read)
                .list());
    }

    @Override
    public boolean markCancelled(String name) {
        close(name);
        return change(handle -> handle.select("""
    WITH cancelled AS (
        UPDATE cordon.batch SET cancelled_at = coalesce(cancelled_at, now()) WHERE name = ? AND ended_at IS NULL RETURNING id
    ), again AS (
        INSERT INTO cordon.batch_cancellation (batch_id)
        SELECT id FROM cancelled WHERE current_setting('transaction_isolation') <> 'read committed' ON CONFLICT DO NOTHING
    )
    SELECT EXISTS (TABLE cancelled)
    """, name).mapTo(boolean.class).one());
    }

    @Override
    public boolean delete(String name) {
        close(name);
        return change(handle -> handle.execute("DELETE FROM cordon.batch WHERE name = ?", name) > 0);
    }

    /**
     * In a caller's transaction it would keep other batches locked, so there it is left to the workers. Its own transaction is
     * explicit, because at a stricter level than {@code READ COMMITTED} it could miss a task that has just been added.
     */
    @Override
    public int endFinished() {
        return database.joining(executor -> executor.isCallersTransaction()
                ? 0
                : executor.transaction(handle -> handle.select(
                                "SELECT ended, CASE WHEN ended > 0 AND ? THEN cordon.wake() END FROM cordon.settle_batches() AS ended",
                                notifications)
                        .mapTo(int.class)
                        .one()));
    }

    /** Waits for none of the transactions that are adding tasks, and lets no more begin to. */
    private void close(String name) {
        change(handle -> handle.execute("UPDATE cordon.batch SET closing = true WHERE name = ?", name));
    }

    private <T> T change(Function<Handle, T> work) {
        return database.joining(executor -> executor.transaction(work));
    }

    /** Marks as cancelled the tasks that joined a batch after the snapshot of the transaction that cancelled it. */
    public static int cancelLateMembers(Handle handle) {
        return handle.execute("""
    WITH batch AS (
        DELETE FROM cordon.batch_cancellation WHERE batch_id = ANY (ARRAY(
                        SELECT batch_id FROM cordon.batch_cancellation WHERE batch_id > 0 FOR UPDATE SKIP LOCKED))
                    RETURNING batch_id
    )
    INSERT INTO cordon.cancellation (task_id)
    SELECT task_id FROM cordon.member m WHERE batch_id = ANY (ARRAY(TABLE batch))
    AND (SELECT NOT finished AND NOT cancelled FROM cordon.place WHERE task_id = m.task_id)
    AND NOT (SELECT shared FROM cordon.task WHERE id = m.task_id)
    """);
    }

    public static Optional<BatchStatus> of(Handle handle, long taskId) {
        return handle.createQuery(SELECT + """
                        WHERE b.id = coalesce(
                            (SELECT batch_id FROM cordon.member WHERE task_id = :task), (SELECT id FROM cordon.batch WHERE follow_up = :task))
                        """)
                .bind("task", taskId)
                .map(PostgresBatchStore::read)
                .findOne();
    }

    private static BatchStatus read(ResultSet row, StatementContext context) throws SQLException {
        return new BatchStatus(
                row.getString("name"),
                Sql.instant(row, "created_at"),
                Sql.optionalInstant(row, "cancelled_at"),
                Sql.optionalInstant(row, "ended_at"),
                row.getLong("total"),
                row.getLong("succeeded"),
                row.getLong("failed"),
                row.getLong("cancelled"),
                row.getLong("quarantined"),
                row.getBoolean("stuck"),
                row.getString("state") == null
                        ? Optional.empty()
                        : Optional.of(new BatchStatus.FollowUp(
                                row.getLong("follow_up"),
                                row.getString("queue"),
                                row.getString("kind"),
                                Sql.word(row, "state", TaskState.class))));
    }
}
