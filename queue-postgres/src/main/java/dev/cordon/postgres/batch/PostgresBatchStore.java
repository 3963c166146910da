package dev.cordon.postgres.batch;

import dev.cordon.BatchStatus;
import dev.cordon.SearchResult;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.spi.BatchStore;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Lists, cancels, deletes and ends batches. */
public record PostgresBatchStore(SqlExecutor executor, boolean notifications) implements BatchStore {
    private static final String READ = """
            SELECT b.name, b.created_at, b.cancelled_at, b.ended_at, b.total, b.succeeded, b.failed, b.cancelled, b.quarantined, b.stuck, b.counts,
                   t.id AS follow_up_id, t.queue AS follow_up_queue, t.kind AS follow_up_kind, t.state AS follow_up_state
            FROM cordon.batches b
            LEFT JOIN LATERAL (SELECT id, queue, kind, state FROM cordon.tasks WHERE id = b.follow_up OFFSET 0) t ON true
            WHERE b.id = ANY (:ids) ORDER BY b.id DESC
            """;

    private static final String MARK_CANCELLED = """
            WITH cancelled AS (
                UPDATE cordon.batch SET cancelled_at = coalesce(cancelled_at, now()) WHERE name = ? AND ended_at IS NULL RETURNING id
            ), for_late_members AS (
                INSERT INTO cordon.batch_cancellation (batch_id)
                SELECT id FROM cancelled WHERE current_setting('transaction_isolation') <> 'read committed' ON CONFLICT DO NOTHING
            )
            SELECT EXISTS (TABLE cancelled)
            """;

    @Override
    public List<BatchStatus> list(@Nullable String name, int limit) {
        return executor.call(handle -> read(
                handle,
                name == null
                        ? handle.select("SELECT id FROM cordon.batch ORDER BY id DESC LIMIT ?", limit)
                        : handle.select("SELECT id FROM cordon.batch WHERE name = ?", name)));
    }

    @Override
    public SearchResult<BatchStatus> search(String text, long skip, int limit) {
        String matching = " FROM cordon.batch WHERE strpos(lower(name), lower(? COLLATE \"C\")) > 0";
        return executor.call(handle -> new SearchResult<>(
                read(
                        handle,
                        handle.select(
                                "SELECT id" + matching + " ORDER BY id DESC OFFSET ? LIMIT ?", text, skip, limit)),
                handle.select("SELECT count(*)" + matching, text)
                        .mapTo(long.class)
                        .one()));
    }

    @Override
    public boolean markCancelled(String name) {
        close(name);
        return change(handle ->
                handle.select(MARK_CANCELLED, name).mapTo(boolean.class).one());
    }

    @Override
    public boolean delete(String name) {
        close(name);
        return change(handle -> handle.execute("DELETE FROM cordon.batch WHERE name = ?", name) > 0);
    }

    /**
     * In a caller's transaction it would keep other batches locked, so there it is left to the workers. At a stricter
     * level than {@code READ COMMITTED} it could miss a task that has just been added.
     */
    @Override
    public int endFinished() {
        return executor.joining(executor -> executor.isCallersTransaction()
                ? 0
                : executor.callAtReadCommitted(handle -> handle.select(
                                "SELECT ended, CASE WHEN ended > 0 AND ? THEN cordon.wake() END FROM cordon.settle_batches() AS ended",
                                notifications)
                        .mapTo(int.class)
                        .one()));
    }

    /** Stops further transactions from adding tasks. It does not wait for those that have begun to. */
    private void close(String name) {
        change(handle -> handle.execute("UPDATE cordon.batch SET closing = true WHERE name = ?", name));
    }

    private <T> T change(Function<Handle, T> work) {
        return executor.joining(executor -> executor.transaction(work));
    }

    /**
     * Marks as cancelled the tasks that joined a batch after the snapshot of the transaction that cancelled it. It checks
     * at most {@code limit} tasks, and returns 0 if it found nothing to do.
     */
    public static int cancelLateMembers(Handle handle, int limit) {
        return handle.select("SELECT cordon.cancel_late_members(?)", limit)
                .mapTo(int.class)
                .one();
    }

    /** Returns the batch that a task is in, or is the follow-up of. */
    public static Optional<BatchStatus> of(Handle handle, long taskId) {
        Query batch = handle.createQuery("""
                SELECT id FROM cordon.batch WHERE id = coalesce(
                    (SELECT batch_id FROM cordon.member WHERE task_id = :task), (SELECT id FROM cordon.batch WHERE follow_up = :task),
                    (SELECT id FROM cordon.batch WHERE earlier_follow_ups @> ARRAY[:task::bigint]))
                """);
        return read(handle, batch.bind("task", taskId)).stream().findAny();
    }

    private static List<BatchStatus> read(Handle handle, Query idQuery) {
        List<Long> ids = idQuery.mapTo(Long.class).list();
        return ids.isEmpty()
                ? List.of()
                : handle.createQuery(READ)
                        .bindArray("ids", Long.class, ids)
                        .map(RecordMapper.of(BatchStatus.class)
                                .with("counts", (row, context) -> CountsJson.parse(row.getString("counts"))))
                        .list();
    }
}
