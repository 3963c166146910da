package dev.cordon.postgres;

import dev.cordon.Enqueued;
import dev.cordon.spi.NewTask;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Enqueues in one statement, which is all or nothing on any connection. It is plain JDBC because the connection may be
 * the caller's, on which nothing else may be called.
 */
final class TaskWriter {
    private static final String PUT = """
            SELECT cordon.put_tasks(?, ?, ?, ?, ARRAY(
                SELECT coalesce(run_at::timestamptz, statement_timestamp() + delay * interval '1 microsecond')
                FROM unnest(?::text[], ?::bigint[]) AS due (run_at, delay)), ?, ?) AS ids
            """;

    private final String sql;
    private final boolean notifications;

    TaskWriter(Schema schema, boolean notifications) {
        this.sql = schema.rewrite(PUT);
        this.notifications = notifications;
    }

    List<Enqueued> write(Connection connection, List<NewTask> tasks) {
        int count = tasks.size();
        String[] queues = new String[count];
        String[] kinds = new String[count];
        short[] priorities = new short[count];
        byte[][] payloads = new byte[count][];
        String[] runAts = new String[count];
        long[] delays = new long[count];
        String[] keys = new String[count];
        for (int i = 0; i < count; i++) {
            NewTask task = tasks.get(i);
            Instant runAt = task.runAt();
            queues[i] = task.queue();
            kinds[i] = task.kind();
            priorities[i] = (short) task.priority();
            payloads[i] = task.payload();
            runAts[i] = runAt == null ? null : runAt.toString();
            delays[i] = TimeUnit.MICROSECONDS.convert(task.delay());
            keys[i] = task.uniqueKey();
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setArray(1, connection.createArrayOf("text", queues));
            statement.setArray(2, connection.createArrayOf("text", kinds));
            statement.setObject(3, priorities);
            statement.setObject(4, payloads);
            statement.setArray(5, connection.createArrayOf("text", runAts));
            statement.setObject(6, delays);
            statement.setArray(7, connection.createArrayOf("text", keys));
            statement.setBoolean(8, notifications);
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return Sql.list(row, "ids", Long[].class).stream()
                        .map(id -> new Enqueued(Math.abs(id), id < 0))
                        .toList();
            }
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }
}
