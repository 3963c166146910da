package dev.cordon.postgres.query;

import dev.cordon.Death;
import dev.cordon.KindActivity;
import dev.cordon.KindStatus;
import dev.cordon.Overview;
import dev.cordon.RawPayload;
import dev.cordon.StepStatus;
import dev.cordon.TaskError;
import dev.cordon.TaskEvent;
import dev.cordon.TaskSelection;
import dev.cordon.TaskStatus;
import dev.cordon.Throughput;
import dev.cordon.WorkerStatus;
import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.containment.DeathLog;
import dev.cordon.postgres.task.KindTable;
import dev.cordon.postgres.task.TaskFilterSql;
import dev.cordon.postgres.task.TaskHistory;
import dev.cordon.spi.TaskQueries;
import dev.cordon.spi.task.TaskFilter;
import dev.cordon.spi.task.WaitFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Answers read-only questions about tasks, workers, kinds and deaths. */
public record PostgresTaskQueries(SqlExecutor executor) implements TaskQueries {
    /** The sort order replaces {@code %s}. The other columns are read only for the tasks that are listed. */
    private static final String LIST = """
            SELECT task.*, wait.* FROM unnest(ARRAY(SELECT id FROM <matching> %s LIMIT :limit))
                WITH ORDINALITY AS listed (listed_id, ordinal), LATERAL (
                SELECT id, queue, kind, state, priority, attempts, interruptions, suspect, created_at, run_at, ended_at,
                       payload_bytes, unique_key, worker, running_since, last_error, outcome_unknown, schedule, flow_key, batch,
                       progress_done, progress_total, snoozes, waiting_at, parent, deadline
                FROM cordon.tasks WHERE id = listed_id OFFSET 0) task
            LEFT JOIN LATERAL (
                SELECT name AS waiting_for_step, type AS waiting_for_type, signals AS waiting_for_signals
                FROM cordon.step WHERE task_id = listed_id AND name = waiting_at OFFSET 0) wait ON true
            ORDER BY ordinal
            """;

    private static final String ERRORS = """
            SELECT listed_id AS task_id, listed_kind AS kind, message
            FROM (SELECT id, kind FROM <matching> %s ORDER BY id DESC LIMIT :limit) AS listed (listed_id, listed_kind), LATERAL (
                SELECT message FROM cordon.event e WHERE e.task_id = listed_id AND type IN ('failed', 'timed_out', 'interrupted', 'expired')
                ORDER BY e.id DESC LIMIT 1) latest
            ORDER BY listed_id DESC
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
            case LARGEST -> (filter.hasOnlyKindOrQueue() ? LARGEST : "") + "ORDER BY payload_bytes DESC, id";
            case LONGEST_RUNNING -> "ORDER BY (SELECT claimed_at FROM cordon.running WHERE task_id = id), id";
        };
        return executor.call(handle -> TaskFilterSql.query(handle, LIST.formatted(sorting), filter)
                .bind("limit", limit)
                .mapTo(TaskStatus.class)
                .list());
    }

    /** The server fetches and decompresses only as much of a large value as the substring needs. */
    @Override
    public Map<Long, RawPayload> payloads(TaskFilter filter, int limit, int maxBytes) {
        String sql = "SELECT id, substring(payload FOR :bytes) AS start FROM <matching> ORDER BY id LIMIT :limit";
        return executor.call(handle -> TaskFilterSql.query(handle, sql, filter)
                .bind("limit", limit)
                .bind("bytes", maxBytes)
                .map((row, context) -> Map.entry(row.getLong("id"), RawPayload.of(row.getBytes("start"))))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Override
    public List<Throughput> throughput(Instant from, Duration step, int steps) {
        return executor.call(handle -> ThroughputQuery.count(handle, from, step, steps));
    }

    @Override
    public long count(TaskFilter filter) {
        return executor.call(handle -> TaskFilterSql.query(handle, "SELECT count(*) FROM <matching>", filter)
                .mapTo(long.class)
                .one());
    }

    @Override
    public List<Long> ids(TaskFilter filter, int limit) {
        return executor.call(handle -> TaskFilterSql.ids(handle, filter, limit));
    }

    @Override
    public List<TaskError> errors(TaskFilter filter, int limit) {
        return executor.call(handle -> TaskFilterSql.query(
                        handle, ERRORS.formatted(TaskFilterSql.firstDelayed(filter, "DESC")), filter)
                .bind("limit", limit)
                .mapTo(TaskError.class)
                .list());
    }

    @Override
    public List<WaitFacts> waitFacts(Set<Long> taskIds) {
        return executor.call(handle -> WaitFactsQuery.read(handle, taskIds));
    }

    @Override
    public KindActivity activity(String kind, Duration window) {
        return executor.call(handle -> ActivityQuery.read(handle, kind, window));
    }

    @Override
    public List<TaskEvent> history(long taskId) {
        return executor.call(handle -> TaskHistory.read(handle, taskId));
    }

    @Override
    public List<String> unreadSignals(long taskId) {
        return executor.call(
                handle -> handle.select("SELECT name FROM cordon.signal WHERE task_id = ? ORDER BY id", taskId)
                        .mapTo(String.class)
                        .list());
    }

    @Override
    public List<StepStatus> steps(long taskId) {
        return executor.call(
                handle -> handle.select("""
                SELECT name, type, state, started_at, ended_at, due_at, signals, received, value_bytes
                FROM cordon.steps WHERE task_id = ? ORDER BY number
                """, taskId).mapTo(StepStatus.class).list());
    }

    @Override
    public Optional<byte[]> stepValue(long taskId, String step) {
        return executor.call(
                handle -> handle.select("""
                SELECT value FROM cordon.step s WHERE task_id = ? AND name = ? AND state = 'done'
                AND (name <> '' OR EXISTS (SELECT FROM cordon.ended e WHERE e.task_id = s.task_id AND e.state = 'succeeded'))
                """, taskId, step).mapTo(byte[].class).findOne());
    }

    @Override
    public Set<Long> unfinished(Collection<Long> taskIds) {
        return executor.call(handle -> handle.createQuery(
                        "SELECT task_id FROM cordon.place WHERE task_id = ANY ((SELECT :ids)::bigint[]) AND NOT finished")
                .bindArray("ids", Long.class, taskIds)
                .mapTo(Long.class)
                .set());
    }

    @Override
    public List<Death> deaths(long beforeId, int limit) {
        return executor.call(handle -> DeathLog.latest(handle, beforeId, limit));
    }

    @Override
    public List<WorkerStatus> workers() {
        return executor.call(WorkerQuery::read);
    }

    @Override
    public List<KindStatus> kinds() {
        return executor.call(KindTable::all).stream().map(KindTable.Row::status).toList();
    }

    @Override
    public Overview overview() {
        return executor.call(OverviewQuery::read);
    }
}
