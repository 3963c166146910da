package dev.cordon.postgres.query;

import dev.cordon.Death;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.Progress;
import dev.cordon.RawPayload;
import dev.cordon.TaskEvent;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.Throughput;
import dev.cordon.WorkerStatus;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.containment.DeathLog;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.TaskFilterSql;
import dev.cordon.postgres.task.TaskHistory;
import dev.cordon.spi.TaskQueries;
import dev.cordon.spi.task.TaskFilter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.statement.StatementContext;

public record PostgresTaskQueries(SqlExecutor database) implements TaskQueries {
    /** Completed by a query for ids, whose order it keeps. */
    private static final String LISTED = """
            SELECT task.* FROM unnest(ARRAY(%s)) WITH ORDINALITY AS listed (listed_id, listed_at), LATERAL (
                SELECT id, queue, kind, state, priority, attempts, interruptions, suspect, created_at, run_at, ended_at,
                       payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, flow_key, batch,
                       progress_done, progress_total
                FROM cordon.tasks WHERE id = listed_id OFFSET 0) task
            ORDER BY listed_at
            """;

    /** Reads the sizes alone, and leaves the join with each task's state to the few that are listed. */
    private static final String LARGEST = """
            AND id = ANY (ARRAY(
                SELECT id FROM cordon.task WHERE (:kind::text IS NULL OR kind = :kind) AND (:queue::text IS NULL OR queue = :queue)
                ORDER BY payload_bytes DESC, id LIMIT :limit))
            """;

    @Override
    public List<TaskStatus> list(TaskFilter filter, TaskSelection.Order order, int limit) {
        String sorting = switch (order) {
            case OLDEST -> "ORDER BY id";
            case NEWEST -> "ORDER BY id DESC";
            case LARGEST -> (filter.isByNamesAlone() ? LARGEST : "") + "ORDER BY payload_bytes DESC, id";
            case LONGEST_RUNNING -> "ORDER BY (SELECT claimed_at FROM cordon.running WHERE task_id = id), id";
        };
        String sql = LISTED.formatted(TaskFilterSql.sql("id", filter, sorting + " LIMIT :limit"));
        return database.call(handle -> TaskFilterSql.query(handle, sql, filter)
                .bind("limit", limit)
                .map(PostgresTaskQueries::task)
                .list());
    }

    /** The server fetches and decompresses only as much of a large value as the substring needs. */
    @Override
    public Map<Long, RawPayload> payloads(TaskFilter filter, int limit, int maxBytes) {
        String columns = "id, substring(payload FOR :bytes) AS start";
        return database.call(handle -> TaskFilterSql.select(handle, columns, filter, "ORDER BY id LIMIT :limit")
                .bind("limit", limit)
                .bind("bytes", maxBytes)
                .map((row, context) -> Map.entry(row.getLong("id"), RawPayload.of(row.getBytes("start"))))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Override
    public List<Throughput> throughput(Instant from, Duration step, int steps) {
        return database.call(handle -> ThroughputQuery.count(handle, from, step, steps));
    }

    @Override
    public long count(TaskFilter filter) {
        return database.call(handle -> TaskFilterSql.select(handle, "count(*)", filter, "")
                .mapTo(long.class)
                .one());
    }

    @Override
    public List<TaskEvent> history(long taskId) {
        return database.call(handle -> TaskHistory.read(handle, taskId));
    }

    @Override
    public List<Death> deaths(int limit) {
        return database.call(handle -> DeathLog.latest(handle, limit));
    }

    @Override
    public List<WorkerStatus> workers() {
        return database.call(handle ->
                handle.createQuery("""
                        SELECT name, host, pid, queues, kinds, started_at, heartbeat_at, heap_used, heap_max, stuck_runs, withheld, isolating
                        FROM cordon.worker WHERE death_id IS NULL ORDER BY started_at, id
                        """).map(PostgresTaskQueries::worker).list());
    }

    @Override
    public List<KindStatus> kinds() {
        return database.call(KindTable::list);
    }

    @Override
    public Overview overview() {
        return database.call(OverviewQuery::read);
    }

    private static TaskStatus task(ResultSet row, StatementContext context) throws SQLException {
        return new TaskStatus(
                row.getLong("id"),
                row.getString("queue"),
                row.getString("kind"),
                Sql.word(row, "state", TaskState.class),
                row.getInt("priority"),
                row.getInt("attempts"),
                row.getInt("interruptions"),
                row.getBoolean("suspect"),
                Sql.instant(row, "created_at"),
                Sql.instant(row, "run_at"),
                Sql.optionalInstant(row, "ended_at"),
                row.getInt("payload_bytes"),
                Sql.optionalText(row, "unique_key"),
                Sql.optionalText(row, "worker"),
                Sql.optionalInstant(row, "running_since"),
                Sql.optionalText(row, "last_error"),
                row.getBoolean("outcome_unknown"),
                Sql.optionalText(row, "schedule"),
                Sql.optionalText(row, "flow_key"),
                Sql.optionalText(row, "batch"),
                row.getObject("progress_done") == null
                        ? Optional.empty()
                        : Optional.of(new Progress(row.getLong("progress_done"), row.getLong("progress_total"))));
    }

    private static WorkerStatus worker(ResultSet row, StatementContext context) throws SQLException {
        return new WorkerStatus(
                row.getString("name"),
                row.getString("host"),
                row.getLong("pid"),
                Sql.list(row, "queues", String[].class),
                Sql.list(row, "kinds", String[].class),
                Sql.instant(row, "started_at"),
                Sql.instant(row, "heartbeat_at"),
                row.getLong("heap_used"),
                row.getLong("heap_max"),
                row.getInt("stuck_runs"),
                row.getInt("withheld"),
                row.getString("isolating") != null);
    }
}
