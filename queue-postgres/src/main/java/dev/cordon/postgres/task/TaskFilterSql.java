package dev.cordon.postgres.task;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.spi.task.TaskFilter;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/**
 * Selects tasks by a filter. The planner drops the conditions that are not given. It does not carry a range or a list of ids across
 * a join, so each is stated for both sides: through the view of tasks, a page would be reached by walking all before it.
 */
public final class TaskFilterSql {
    private static final String FROM = """
             FROM cordon.place p JOIN cordon.task t ON t.id = p.task_id
            WHERE task_id > :after AND task_id < :before AND id > :after AND id < :before AND state = ANY (:states::text[])
              AND (:anyFinished OR NOT finished) AND (:anyUnfinished OR finished)
              AND (:anyId OR task_id = ANY (:ids) AND id = ANY (:ids))
              AND (:kind::text IS NULL OR kind = :kind)
              AND (:queue::text IS NULL OR queue = :queue)
              AND (:schedule::text IS NULL OR schedule = :schedule)
              AND (:flowKey::text IS NULL OR flow_key = :flowKey)
            """;

    /** Conditions that lead to one table or one partial index, where a few such tasks are found among millions. */
    private static final Map<Set<TaskState>, String> INDEX_CONDITIONS = Map.of(
            Set.of(TaskState.FAILED), "AND state = 'failed' ",
            Set.of(TaskState.QUARANTINED), "AND reason = 'quarantine' ",
            Set.of(TaskState.RUNNING), "AND worker_id IS NOT NULL ");

    private static final String SUSPECTS = """
            AND lane = 'alone' AND task_id = ANY (ARRAY(
                SELECT task_id FROM cordon.waiting WHERE lane = 'alone' AND NOT parked
                UNION ALL SELECT task_id FROM cordon.waiting WHERE parked
                UNION ALL SELECT task_id FROM cordon.running))
            """;

    private static final String IN_BATCH = """
            AND id IN (SELECT task_id FROM cordon.member
                       WHERE batch_id = (SELECT id FROM cordon.batch WHERE name = :batch) AND task_id > :after AND task_id < :before)
            """;

    private static final String WITH_KEY = """
            AND task_id = ANY (ARRAY(%1$s)) AND id = ANY (ARRAY(%1$s))
            """.formatted("""
            SELECT keyed.task_id FROM unnest(:keyKind::text || (SELECT names FROM cordon.kind WHERE name = :keyKind)) AS n (name), LATERAL (
                SELECT task_id FROM cordon.task_key WHERE kind = n.name AND key = :key
                UNION ALL SELECT replaced_id FROM cordon.replacement WHERE kind = n.name AND key = :key) keyed
            """);

    /** A payload is compared as bytes, since it need not be text, and may be cut inside a character. */
    private static final String TEXT = """
            AND (strpos(lower(concat_ws(chr(10), unique_key, schedule) COLLATE "C"), lower(:text COLLATE "C")) > 0
                 OR position(convert_to(lower(:text COLLATE "C"), 'UTF8')
                             IN decode(lower(encode(substring(payload FOR %s), 'escape') COLLATE "C"), 'escape')) > 0
                 OR id IN (SELECT task_id FROM cordon.event
                           WHERE task_id > :after AND task_id < :before AND (:anyId OR task_id = ANY (:ids))
                             AND strpos(lower(message COLLATE "C"), lower(:text COLLATE "C")) > 0))
            """.formatted(TaskSelection.SEARCHED_BYTES);

    public static final Set<TaskState> FINISHED = Set.of(TaskState.SUCCEEDED, TaskState.FAILED, TaskState.CANCELLED);

    private TaskFilterSql() {}

    /** The columns are those of {@code place} and {@code task}. */
    public static Query select(Handle handle, String columns, TaskFilter filter, String rest) {
        return query(handle, sql(columns, filter, rest), filter);
    }

    public static String sql(String columns, TaskFilter filter, String rest) {
        String conditions = INDEX_CONDITIONS.getOrDefault(filter.states(), "")
                + (filter.batch() == null ? "" : IN_BATCH)
                + (filter.uniqueKey() == null ? "" : WITH_KEY)
                + (filter.suspects() ? SUSPECTS : "")
                + (filter.text() == null ? "" : TEXT);
        return "SELECT " + columns + FROM + conditions + rest;
    }

    /** Binds the filter in a statement that holds its {@link #sql}. */
    public static Query query(Handle handle, String sql, TaskFilter filter) {
        TaskFilter.Key key = filter.uniqueKey();
        return handle.createQuery(sql)
                .bind("keyKind", key == null ? null : key.kind())
                .bind("key", key == null ? null : key.value())
                .bind("before", filter.beforeId())
                .bind("text", filter.text())
                .bind("batch", filter.batch())
                .bind("flowKey", filter.flowKey())
                .bind("after", filter.afterId())
                .bindArray(
                        "states",
                        String.class,
                        filter.states().stream().map(Sql::word).toList())
                .bind("anyFinished", filter.states().stream().anyMatch(FINISHED::contains))
                .bind("anyUnfinished", !FINISHED.containsAll(filter.states()))
                .bind("anyId", filter.ids() == null)
                .bindArray("ids", Long.class, Objects.requireNonNullElse(filter.ids(), Set.<Long>of()))
                .bind("kind", filter.kind())
                .bind("schedule", filter.schedule())
                .bind("queue", filter.queue());
    }
}
