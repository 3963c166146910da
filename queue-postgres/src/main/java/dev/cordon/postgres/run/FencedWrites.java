package dev.cordon.postgres.run;

import dev.cordon.postgres.connection.CallerTransaction;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.jdbc.DirectQuery;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.spi.task.RunId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writes of runs that pass through the function {@code fence}. It uses plain JDBC, since the connection may be the handler's.
 *
 * <p>A write in a transaction makes the run's writes on other connections wait until that transaction ends. The thread that
 * must end it would wait for ever, so its write is refused. Other threads of the run may wait.
 */
final class FencedWrites {
    private static final String FENCED_OUT = "P0C01";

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

    private static final String WAITS_FOR_ITSELF = "This thread has written for task %s in a transaction that is"
            + " still open, so a write outside that transaction would wait for ever. Write in the same transaction, with"
            + " run.within(connection) or the handler's Run.InTransaction, or commit or roll it back first.";

    @SuppressWarnings("ThreadLocalUsage") // A run's id means something only in its own session.
    private final ThreadLocal<@Nullable Write> lastInTransaction = new ThreadLocal<>();

    private final PooledExecutor pooled;

    /** @param inTransaction whether its transaction was still open when the write returned */
    private record Write(RunId run, String xid, boolean inTransaction) {}

    /** Statements that call {@code fence}. */
    interface Statements<T> {
        T run(Connection connection) throws SQLException;
    }

    FencedWrites(PooledExecutor pooled) {
        this.pooled = pooled;
    }

    /** Runs a statement that returns the id of its transaction: in the given one, if any. Returns false if the fence refused it. */
    boolean write(long worker, RunId run, @Nullable Connection transaction, String sql, @Nullable Object... arguments) {
        // The work below may run on another thread, so only this method uses the thread-local value.
        Write earlier = lastInTransaction.get();
        BiFunction<Connection, Boolean, Optional<Write>> work = (connection, inTransaction) -> fenced(
                connection,
                worker,
                run,
                earlier,
                unused -> new Write(run, select(connection, String.class, sql, arguments), inTransaction));
        Optional<Write> written = transaction == null
                ? pooled.withConnection(joined -> work.apply(joined, true), own -> work.apply(own, false))
                : work.apply(CallerTransaction.requireOpen(transaction), true);
        written.filter(Write::inTransaction).ifPresent(lastInTransaction::set);
        return written.isPresent();
    }

    /** Runs statements in a transaction that is never the handler's. Returns nothing if the fence refused them. */
    <T> Optional<T> commit(long worker, RunId run, Statements<T> statements) {
        Write earlier = lastInTransaction.get();
        return pooled.transaction(handle -> {
            Optional<T> result = fenced(handle.getConnection(), worker, run, earlier, statements);
            if (result.isEmpty()) {
                handle.rollback();
            }
            return result;
        });
    }

    /** The same for one statement, which needs no explicit transaction. */
    <T> Optional<T> commitOne(long worker, RunId run, Statements<T> statement) {
        Write earlier = lastInTransaction.get();
        return pooled.call(handle -> {
            Optional<T> result = fenced(handle.getConnection(), worker, run, earlier, statement);
            if (result.isEmpty() && handle.isInTransaction()) {
                handle.rollback();
            }
            return result;
        });
    }

    private static <T> Optional<T> fenced(
            Connection connection, long worker, RunId run, @Nullable Write earlier, Statements<T> statements) {
        try {
            if (earlier != null
                    && earlier.run().equals(run)
                    && select(connection, Boolean.class, OPEN_ELSEWHERE, earlier.xid(), worker ^ run.task())) {
                throw new IllegalStateException(WAITS_FOR_ITSELF.formatted(run.task()));
            }
            return Optional.of(statements.run(connection));
        } catch (SQLException e) {
            if (FENCED_OUT.equals(e.getSQLState())) {
                return Optional.empty();
            }
            throw SqlErrors.translate(e);
        }
    }

    static <T> T select(Connection connection, Class<T> type, String sql, @Nullable Object... arguments)
            throws SQLException {
        return query(connection, sql, arguments, row -> {
            row.next();
            return row.getObject(1, type);
        });
    }

    static <T> T query(Connection connection, String sql, @Nullable Object[] arguments, DirectQuery.Reader<T> reader)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                return reader.read(rows);
            }
        }
    }
}
