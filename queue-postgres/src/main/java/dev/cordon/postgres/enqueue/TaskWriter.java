package dev.cordon.postgres.enqueue;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.UniqueKey;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.postgres.jdbc.SqlValues.Column;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.task.NewBatch;
import dev.cordon.spi.task.NewTask;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Enqueues in one statement, which is all or nothing on any connection. It is plain JDBC because the connection may be
 * the caller's, on which nothing else may be called.
 */
public final class TaskWriter {
    private static final String PUT = """
            SELECT ids, outcomes, closed, misordered, CASE WHEN cardinality(deadlines) > 0 AND ids IS NOT NULL THEN cordon.set_deadlines(ids, outcomes, deadlines) END
            FROM (SELECT ?::text[], ?::text[], ?::smallint[], ?::text[] OFFSET 0) AS given (queues, kinds, priorities, to_check),
                 (SELECT ?::text, ?::text, ?::smallint, ?::text[]) AS follow_up (queue, kind, priority, to_check),
                 coalesce(cordon.misordered(queues, given.to_check, priorities),
                          cordon.misordered(ARRAY[queue], follow_up.to_check, ARRAY[priority])) AS misordered,
                 cordon.put_tasks(queues, kinds, priorities, ?, ARRAY(
                     SELECT coalesce(run_at::timestamptz, statement_timestamp() + delay * interval '1 microsecond')
                     FROM unnest((SELECT ?::text[]), (SELECT ?::bigint[])) AS due (run_at, delay)), ?, ?, ?::text[]::interval[], ?, ?, ?, ?, ?, ?,
                     CASE WHEN misordered IS NOT NULL THEN false
                          WHEN ? THEN cordon.create_batch(?, ?::text::interval, queue, kind, priority, ?, ?) ELSE true END),
                 (SELECT ARRAY(SELECT coalesce(at::timestamptz, statement_timestamp() + after::interval)
                               FROM unnest((SELECT ?::text[]), (SELECT ?::text[])) AS expiry (at, after))) AS expiring (deadlines)
            """;

    /**
     * For the common case: tasks that differ only in their payloads, have no key, and are due at once. The subquery
     * hides the array's length, for which the server would otherwise plan the statement again each time. Their ids
     * differ, so they can share one salt.
     */
    private static final String PUT_ALIKE = """
            WITH stored AS (
                INSERT INTO cordon.task (id, created_at, payload_bytes, priority, queue, kind, trace, payload, salt)
                SELECT nextval('cordon.task_id'), statement_timestamp(), length(payload), ?, ?, ?, ?, payload, (SELECT cordon.new_salt())
                FROM unnest((SELECT ?::bytea[])) AS payload
                RETURNING id, created_at, payload_bytes, priority, queue, kind
            ), due AS (
                INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind) TABLE stored
            )
            SELECT array_agg(id) AS ids, CASE WHEN ? THEN cordon.wake() END FROM stored
            """;

    /** The same for one task, with less for the server to set up. */
    private static final String PUT_ONE = """
            WITH stored AS (
                INSERT INTO cordon.task (id, created_at, priority, queue, kind, trace, payload, payload_bytes)
                VALUES (nextval('cordon.task_id'), statement_timestamp(), ?, ?, ?, ?, ?, ?)
                RETURNING id, created_at, payload_bytes, priority, queue, kind
            )
            INSERT INTO cordon.ready (task_id, run_at, payload_bytes, priority, queue, kind) TABLE stored
            RETURNING task_id, CASE WHEN ? THEN cordon.wake() END
            """;

    /** For one task with a unique key, which needs none of the arrays of {@code put_tasks}. */
    private static final String PUT_KEYED = """
            SELECT id, outcome,
                   CASE WHEN on_duplicate <> 'keep' AND outcome <> 1 THEN cordon.share_replacement(id, outcome, NULL) END,
                   CASE WHEN wake AND run_at <= statement_timestamp() THEN cordon.wake() END
            FROM (SELECT ?::smallint, ?::text, ?::text, ?::text, ?::bytea,
                         coalesce(?::text::timestamptz, statement_timestamp() + ?::bigint * interval '1 microsecond'),
                         ?::text, string_to_array(?, ' '), ?::text::interval, ?::text, ?::text, ?::boolean OFFSET 0)
                     AS t (priority, queue, kind, trace, payload, run_at, key, aliases, hold, on_duplicate, flow_key, wake),
                 cordon.put_task(
                     nextval('cordon.task_id'), queue, kind, priority, payload, run_at, key,
                     ARRAY(SELECT DISTINCT unnest(aliases || kind || (SELECT names FROM cordon.kind WHERE name = t.kind))),
                     hold, on_duplicate, flow_key, trace)
            """;

    /** The server ignores most calls of {@code wake} from a busy publisher, so this makes at most one in this time. */
    private static final long WAKE_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    /** Indexed by the number that {@code put_task} returns. */
    private static final List<Enqueued.Outcome> OUTCOMES =
            List.of(Enqueued.Outcome.ADDED, Enqueued.Outcome.TURNED_AWAY, Enqueued.Outcome.REPLACED);

    private final String put;
    private final String putAlike;
    private final String putOne;
    private final String putKeyed;
    private final boolean notifications;
    private volatile long wokeAt = System.nanoTime() - WAKE_GAP_NANOS;

    public TaskWriter(SchemaName schema, boolean notifications) {
        this.put = schema.rewrite(PUT);
        this.putAlike = schema.rewrite(PUT_ALIKE);
        this.putOne = schema.rewrite(PUT_ONE);
        this.putKeyed = schema.rewrite(PUT_KEYED);
        this.notifications = notifications;
    }

    /** Unless {@code mayWait} is set, it fails soon if another transaction has locked one of the keys. */
    public EnqueuedBatch write(Connection connection, @Nullable NewBatch batch, List<NewTask> tasks, boolean mayWait) {
        try {
            if (batch == null && mayWait && isOneKeyed(tasks)) {
                return new EnqueuedBatch(true, List.of(writeKeyed(connection, tasks.get(0))));
            }
            if (batch != null || !areAlike(tasks)) {
                return writeAny(connection, batch, tasks, mayWait);
            }
            return new EnqueuedBatch(
                    true,
                    tasks.size() == 1 ? List.of(writeOne(connection, tasks.get(0))) : writeAlike(connection, tasks));
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** Whether writing them reads no row, and so is the same at every isolation level. */
    static boolean onlyInserts(List<NewTask> tasks) {
        return tasks.stream()
                .allMatch(task -> task.uniqueKey() == null && task.flowKey() == null && task.batch() == null);
    }

    private static boolean isOneKeyed(List<NewTask> tasks) {
        NewTask first = tasks.get(0);
        return tasks.size() == 1
                && first.uniqueKey() != null
                && first.batch() == null
                && !first.needsOrderCheck()
                && !first.expires();
    }

    private static boolean areAlike(List<NewTask> tasks) {
        NewTask first = tasks.get(0);
        return onlyInserts(tasks)
                && tasks.stream()
                        .allMatch(task -> task.runAt() == null
                                && task.delay().isZero()
                                && !task.expires()
                                && task.priority() == first.priority()
                                && task.queue().equals(first.queue())
                                && task.kind().equals(first.kind())
                                && Objects.equals(task.trace(), first.trace()));
    }

    private Enqueued writeOne(Connection connection, NewTask task) throws SQLException {
        boolean wake = notifications && System.nanoTime() - wokeAt >= WAKE_GAP_NANOS;
        if (wake) {
            wokeAt = System.nanoTime();
        }
        try (PreparedStatement statement = connection.prepareStatement(putOne)) {
            bindShared(statement, task);
            statement.setBytes(5, task.payload());
            statement.setInt(6, task.payload().length);
            statement.setBoolean(7, wake);
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return new Enqueued(row.getLong(1), Enqueued.Outcome.ADDED);
            }
        }
    }

    private Enqueued writeKeyed(Connection connection, NewTask task) throws SQLException {
        UniqueKey key = Objects.requireNonNull(task.uniqueKey());
        try (PreparedStatement statement = connection.prepareStatement(putKeyed)) {
            bindShared(statement, task);
            statement.setBytes(5, task.payload());
            statement.setString(6, Objects.toString(task.runAt(), null));
            statement.setLong(7, TimeUnit.MICROSECONDS.convert(task.delay()));
            statement.setString(8, key.value());
            statement.setString(9, String.join(" ", task.aliases()));
            statement.setString(10, key.heldAfterEnd().toString());
            statement.setString(11, SqlValues.word(key.onDuplicate()));
            statement.setString(12, task.flowKey());
            statement.setBoolean(13, notifications);
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return new Enqueued(row.getLong(1), OUTCOMES.get(row.getInt(2)));
            }
        }
    }

    private static void bindShared(PreparedStatement statement, NewTask task) throws SQLException {
        statement.setShort(1, (short) task.priority());
        statement.setString(2, task.queue());
        statement.setString(3, task.kind());
        statement.setString(4, task.trace());
    }

    private List<Enqueued> writeAlike(Connection connection, List<NewTask> tasks) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(putAlike)) {
            bindShared(statement, tasks.get(0));
            statement.setObject(5, tasks.stream().map(NewTask::payload).toArray(byte[][]::new));
            statement.setBoolean(6, notifications);
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return SqlValues.rows(row, "ids", Long.class).stream()
                        .map(id -> new Enqueued(id, Enqueued.Outcome.ADDED))
                        .toList();
            }
        }
    }

    private EnqueuedBatch writeAny(
            Connection connection, @Nullable NewBatch batch, List<NewTask> tasks, boolean mayWait) throws SQLException {
        // The function misordered reads these four arrays together.
        List<NewTask> placed =
                firstIfSame(tasks, NewTask::queue, NewTask::kind, NewTask::priority, NewTask::needsOrderCheck);
        List<NewTask> timed = firstIfSame(tasks, NewTask::runAt, NewTask::delay);
        List<NewTask> keyed =
                firstIfSame(tasks, NewTask::aliases, ofKey(UniqueKey::heldAfterEnd), ofKey(UniqueKey::onDuplicate));
        short[] priorities = new short[placed.size()];
        for (int i = 0; i < priorities.length; i++) {
            priorities[i] = (short) placed.get(i).priority();
        }
        try (PreparedStatement statement = connection.prepareStatement(put)) {
            statement.setArray(1, texts(connection, placed, NewTask::queue));
            statement.setArray(2, texts(connection, placed, NewTask::kind));
            statement.setObject(3, priorities);
            statement.setArray(4, texts(connection, placed, TaskWriter::kindToCheck));
            Optional<NewTask> followUp = Optional.ofNullable(batch).map(NewBatch::followUp);
            statement.setString(5, followUp.map(NewTask::queue).orElse(null));
            statement.setString(6, followUp.map(NewTask::kind).orElse(null));
            statement.setShort(7, followUp.map(NewTask::priority).orElse(0).shortValue());
            statement.setArray(8, texts(connection, followUp.stream().toList(), TaskWriter::kindToCheck));
            statement.setObject(9, tasks.stream().map(NewTask::payload).toArray(byte[][]::new));
            statement.setArray(10, texts(connection, timed, NewTask::runAt));
            statement.setObject(
                    11,
                    timed.stream()
                            .mapToLong(task -> TimeUnit.MICROSECONDS.convert(task.delay()))
                            .toArray());
            statement.setArray(12, texts(connection, tasks, ofKey(UniqueKey::value)));
            statement.setArray(13, texts(connection, keyed, task -> String.join(" ", task.aliases())));
            statement.setArray(14, texts(connection, keyed, ofKey(UniqueKey::heldAfterEnd)));
            statement.setArray(15, texts(connection, keyed, ofKey(key -> SqlValues.word(key.onDuplicate()))));
            statement.setArray(16, texts(connection, tasks, NewTask::flowKey));
            statement.setArray(17, texts(connection, tasks, NewTask::batch));
            statement.setArray(18, texts(connection, tasks, NewTask::trace));
            statement.setBoolean(19, notifications);
            statement.setBoolean(20, mayWait);
            statement.setBoolean(21, batch != null);
            statement.setString(22, batch == null ? null : batch.name());
            statement.setString(23, batch == null ? null : batch.retention().toString());
            statement.setString(24, followUp.map(NewTask::flowKey).orElse(null));
            statement.setBytes(25, followUp.map(NewTask::payload).orElse(null));
            statement.setArray(26, texts(connection, tasks, NewTask::deadline));
            statement.setArray(27, texts(connection, tasks, NewTask::expiresAfter));
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return results(row);
            }
        }
    }

    /** Returns the task's kind for the function {@code misordered}, or null if the task needs no check. */
    public static @Nullable String kindToCheck(NewTask task) {
        return task.needsOrderCheck() ? task.kind() : null;
    }

    private static EnqueuedBatch results(ResultSet row) throws SQLException {
        if (row.getString("misordered") != null) {
            throw Enqueuer.outOfOrderError(row.getString("misordered"));
        }
        if (row.getString("closed") != null) {
            throw Enqueuer.closedBatchError(row.getString("closed"));
        }
        if (row.getArray("ids") == null) {
            return new EnqueuedBatch(false, List.of());
        }
        List<Long> ids = SqlValues.rows(row, "ids", Long.class);
        List<Integer> outcomes = SqlValues.rows(row, "outcomes", Integer.class);
        return new EnqueuedBatch(
                true,
                IntStream.range(0, ids.size())
                        .mapToObj(i -> new Enqueued(ids.get(i), OUTCOMES.get(outcomes.get(i))))
                        .toList());
    }

    private static Column<NewTask> ofKey(Function<UniqueKey, Object> value) {
        return task -> task.uniqueKey() == null ? null : value.apply(task.uniqueKey());
    }

    /** Returns only the first task if all agree in these columns, since {@code put_tasks} then needs each value once. */
    @SafeVarargs
    private static List<NewTask> firstIfSame(List<NewTask> tasks, Column<NewTask>... columns) {
        for (Column<NewTask> column : columns) {
            for (int i = 1; i < tasks.size(); i++) {
                if (!Objects.equals(column.of(tasks.get(i)), column.of(tasks.get(0)))) {
                    return tasks;
                }
            }
        }
        return tasks.subList(0, Math.min(1, tasks.size()));
    }

    /** An array of only nulls is sent empty. */
    private static Array texts(Connection connection, List<NewTask> tasks, Column<NewTask> column) throws SQLException {
        @Nullable String[] texts = SqlValues.texts(tasks, column);
        return connection.createArrayOf("text", Arrays.stream(texts).allMatch(Objects::isNull) ? new String[0] : texts);
    }
}
