package dev.cordon.postgres;

import dev.cordon.BatchStatus;
import dev.cordon.spi.RunId;
import dev.cordon.spi.RunWrites;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plain JDBC where the connection may be the handler's. Neither write locks anything that another task needs. */
final class PostgresRunWrites implements RunWrites {
    private static final String FENCED_OUT = "P0C01";

    private static final String CHECKPOINT = """
            INSERT INTO cordon.checkpoint AS old (task_id, changed_at, state)
            SELECT ?, clock_timestamp(), ? FROM cordon.fence(?, ?, ?)
            ON CONFLICT (task_id) DO UPDATE SET changed_at = excluded.changed_at, state = excluded.state
            WHERE old.state <> excluded.state
            """;

    private static final String COMPLETE = "SELECT cordon.succeed(?, ARRAY[?], ARRAY[?]) FROM cordon.fence(?, ?, ?)";

    private final Database database;
    private final String checkpoint;
    private final String complete;

    PostgresRunWrites(Database database, Schema schema) {
        this.database = database;
        this.checkpoint = schema.rewrite(CHECKPOINT);
        this.complete = schema.rewrite(COMPLETE);
    }

    @Override
    public Optional<byte[]> checkpoint(long taskId) {
        return database.call(handle -> handle.select("SELECT state FROM cordon.checkpoint WHERE task_id = ?", taskId)
                .mapTo(byte[].class)
                .findOne());
    }

    @Override
    public Optional<BatchStatus> batchOf(long taskId) {
        return database.call(handle -> PostgresBatches.of(handle, taskId));
    }

    @Override
    public boolean saveCheckpoint(long worker, RunId run, byte[] state, @Nullable Connection transaction) {
        Object[] arguments = {run.task(), state, worker, run.task(), run.claim()};
        return transaction == null
                ? database.borrow(connection -> fenced(connection, checkpoint, arguments))
                : fenced(CallerTransaction.requireOpen(transaction), checkpoint, arguments);
    }

    @Override
    public boolean complete(long worker, RunId run, Connection transaction) {
        return fenced(
                CallerTransaction.requireOpen(transaction),
                complete,
                worker,
                run.task(),
                run.claim(),
                worker,
                run.task(),
                run.claim());
    }

    private static boolean fenced(Connection connection, String sql, Object... arguments) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            statement.execute();
            return true;
        } catch (SQLException e) {
            if (FENCED_OUT.equals(e.getSQLState())) {
                return false;
            }
            throw SqlErrors.translate(e);
        }
    }
}
