package dev.cordon.postgres.run;

import dev.cordon.BatchStatus;
import dev.cordon.postgres.batch.PostgresBatchStore;
import dev.cordon.postgres.connection.CallerTransaction;
import dev.cordon.postgres.connection.GroupCommit;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.postgres.run.CheckpointGroupWriter.Checkpoint;
import dev.cordon.spi.HandlerStore;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a handler's checkpoints and completions. It uses plain JDBC, since the connection may be the handler's. Neither
 * write locks anything that another task needs. Checkpoints outside a transaction share a {@link GroupCommit}.
 *
 * <p>A write in a transaction makes the run's writes on other connections wait until that transaction ends. The thread that
 * must end it would wait for ever, so its write is refused. Other threads of the run may wait.
 */
public final class PostgresHandlerStore implements HandlerStore {
    private static final String FENCED_OUT = "P0C01";

    private static final String CHECKPOINT = """
            WITH saved AS (
                INSERT INTO cordon.checkpoint AS old (task_id, changed_at, state)
                SELECT ?, clock_timestamp(), ? FROM cordon.fence(?, ?, ?)
                ON CONFLICT (task_id) DO UPDATE SET changed_at = excluded.changed_at, state = excluded.state
                WHERE old.state <> excluded.state
            )
            SELECT pg_current_xact_id()::text
            """;

    private static final String COMPLETE = "SELECT cordon.complete(?, ?, ?)";

    /**
     * Whether another session is in the given transaction and still has the advisory lock that cordon.fence took for the run.
     * A rollback to a savepoint frees that lock together with the row locks. pg_locks is costly to read, so the first two
     * cases answer for a transaction that has ended and for this session's own.
     */
    private static final String OPEN_ELSEWHERE = """
            SELECT CASE
                WHEN pg_visible_in_snapshot(xid, pg_current_snapshot()) THEN false
                WHEN xid = pg_current_xact_id_if_assigned() THEN false
                ELSE EXISTS (
                    SELECT FROM pg_locks WHERE granted GROUP BY pid
                    HAVING bool_or(transactionid = xid::xid)
                       AND bool_or(locktype = 'advisory' AND objsubid = 2
                                   AND classid = (mark >> 32)::oid AND objid = (mark & 2147483647)::oid)) END
            FROM (SELECT ?::text::xid8, ?::bigint) earlier (xid, mark)
            """;

    private static final String WAITS_FOR_ITSELF =
            "This thread has checkpointed or completed task %s in a transaction that is"
                    + " still open, so a write outside that transaction would wait for ever. Write in the same transaction, with"
                    + " run.within(connection) or the handler's Run.InTransaction, or commit or roll it back first.";

    @SuppressWarnings("ThreadLocalUsage") // A run's id means something only in its own session.
    private final ThreadLocal<@Nullable Write> lastInTransaction = new ThreadLocal<>();

    private final PooledExecutor pooled;
    private final GroupCommit<Checkpoint, Boolean> commits;
    private final String checkpoint;
    private final String complete;

    public PostgresHandlerStore(PooledExecutor pooled, SchemaName schema) {
        this.pooled = pooled;
        this.commits = new GroupCommit<>(
                pooled, each -> each.state().length, new CheckpointGroupWriter(pooled, schema)::write);
        this.checkpoint = schema.rewrite(CHECKPOINT);
        this.complete = schema.rewrite(COMPLETE);
    }

    @Override
    public Optional<byte[]> readCheckpoint(long taskId) {
        return pooled.call(handle -> handle.select("SELECT state FROM cordon.checkpoint WHERE task_id = ?", taskId)
                .mapTo(byte[].class)
                .findOne());
    }

    @Override
    public Optional<BatchStatus> batchOf(long taskId) {
        return pooled.call(handle -> PostgresBatchStore.of(handle, taskId));
    }

    @Override
    public boolean saveCheckpoint(long worker, RunId run, byte[] state, @Nullable Connection transaction) {
        Supplier<Boolean> alone =
                () -> write(worker, run, transaction, checkpoint, run.task(), state, worker, run.task(), run.claim());
        return transaction == null ? commits.write(new Checkpoint(worker, run, state), alone) : alone.get();
    }

    @Override
    public boolean complete(long worker, RunId run, Connection transaction) {
        return write(worker, run, transaction, complete, worker, run.task(), run.claim());
    }

    /** The statement must return the id of its transaction. */
    private boolean write(long worker, RunId run, @Nullable Connection transaction, String sql, Object... arguments) {
        // The work below may run on another thread, so only this method uses the thread-local value.
        Write earlier = lastInTransaction.get();
        BiFunction<Connection, Boolean, Optional<Write>> work = (connection, inTransaction) -> {
            try {
                if (earlier != null && earlier.run().equals(run) && isOpenElsewhere(connection, worker, earlier)) {
                    throw new IllegalStateException(WAITS_FOR_ITSELF.formatted(run.task()));
                }
                return Optional.of(new Write(run, select(connection, String.class, sql, arguments), inTransaction));
            } catch (SQLException e) {
                if (FENCED_OUT.equals(e.getSQLState())) {
                    return Optional.empty();
                }
                throw SqlErrors.translate(e);
            }
        };
        Optional<Write> written = transaction == null
                ? pooled.withConnection(joined -> work.apply(joined, true), own -> work.apply(own, false))
                : work.apply(CallerTransaction.requireOpen(transaction), true);
        written.filter(Write::inTransaction).ifPresent(lastInTransaction::set);
        return written.isPresent();
    }

    private static boolean isOpenElsewhere(Connection connection, long worker, Write write) throws SQLException {
        return select(
                connection,
                Boolean.class,
                OPEN_ELSEWHERE,
                write.xid(),
                worker ^ write.run().task());
    }

    private static <T> T select(Connection connection, Class<T> type, String sql, Object... arguments)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return row.getObject(1, type);
            }
        }
    }

    /** @param inTransaction whether its transaction was still open when the write returned */
    private record Write(RunId run, String xid, boolean inTransaction) {}
}
