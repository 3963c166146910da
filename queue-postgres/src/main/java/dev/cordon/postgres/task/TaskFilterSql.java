package dev.cordon.postgres.task;

import dev.cordon.TaskState;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.task.SearchText;
import dev.cordon.spi.task.TaskFilter;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/**
 * Turns a filter into SQL. The planner drops the conditions that are not given. It does not carry a range or a list of
 * ids across a join, so each is stated for both sides. Through the view {@code tasks}, a page would be reached by
 * reading all pages before it.
 */
public final class TaskFilterSql {
    private static final String COMMON = """
            cordon.place p JOIN cordon.task t ON t.id = p.task_id
            WHERE task_id > :afterId AND task_id < :beforeId AND id > :afterId AND id < :beforeId AND state = ANY (:states::text[])
              AND (:anyFinished OR NOT finished) AND (:anyUnfinished OR finished)
              AND (:anyId OR task_id = ANY (:ids) AND id = ANY (:ids))
              AND (:kind::text IS NULL OR kind = :kind)
              AND (:queue::text IS NULL OR queue = :queue)
              AND (:schedule::text IS NULL OR schedule = :schedule)
              AND (:flowKey::text IS NULL OR flow_key = :flowKey)
            """;

    /**
     * Redundant conditions that select one table or one partial index, so that a few such tasks are found among
     * millions.
     */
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
                       WHERE batch_id = (SELECT id FROM cordon.batch WHERE name = :batch) AND task_id > :afterId AND task_id < :beforeId)
            """;

    private static final String OF_PARENT =
            """
            AND task_id = ANY (ARRAY(%1$s)) AND id = ANY (ARRAY(%1$s))
            """.formatted("SELECT c.task_id FROM cordon.child c WHERE parent_id = :parent");

    private static final String WITH_STEP =
            "AND EXISTS (SELECT FROM cordon.step s WHERE s.task_id = t.id AND name = :step OFFSET 0) ";

    private static final String WITH_KEY = """
            AND task_id = ANY (ARRAY(%1$s)) AND id = ANY (ARRAY(%1$s))
            """.formatted("""
            SELECT keyed.task_id FROM unnest(:keyKind::text || (SELECT names FROM cordon.kind WHERE name = :keyKind)) AS n (name), LATERAL (
                SELECT task_id FROM cordon.task_key WHERE kind = n.name AND key = :key
                UNION ALL SELECT replaced_id FROM cordon.replacement WHERE kind = n.name AND key = :key) keyed
            """);

    public static final Set<TaskState> FINISHED = Set.of(TaskState.SUCCEEDED, TaskState.FAILED, TaskState.CANCELLED);

    private TaskFilterSql() {}

    /**
     * Creates a query from a statement that has {@code FROM <matching>}. That stands for a join of {@code place} and {@code
     * task} with a {@code WHERE} clause, which the statement may continue with {@code AND}.
     */
    public static Query query(Handle handle, String statement, TaskFilter filter) {
        SearchTextSql text = filter.text() == null ? null : new SearchTextSql(SearchText.of(filter.text()));
        String matching = COMMON
                + INDEX_CONDITIONS.getOrDefault(filter.states(), "")
                + (filter.batch() == null ? "" : IN_BATCH)
                + (filter.uniqueKey() == null ? "" : WITH_KEY)
                + (filter.parent() == null ? "" : OF_PARENT)
                + (filter.step() == null ? "" : WITH_STEP)
                + (filter.suspects() ? SUSPECTS : "")
                + (text == null ? "" : text.condition());
        TaskFilter.Key key = filter.uniqueKey();
        return handle.createQuery(statement.replace("<matching>", matching))
                .bindMethods(filter)
                .bind("keyKind", key == null ? null : key.kind())
                .bind("key", key == null ? null : key.value())
                .bindMap(text == null ? Map.of() : text.arguments())
                .bindArray(
                        "states",
                        String.class,
                        filter.states().stream().map(SqlValues::word).toList())
                .bind("anyFinished", filter.states().stream().anyMatch(FINISHED::contains))
                .bind("anyUnfinished", !FINISHED.containsAll(filter.states()))
                .bind("anyId", filter.ids() == null)
                .bindArray("ids", Long.class, Objects.requireNonNullElse(filter.ids(), Set.<Long>of()));
    }

    /**
     * Returns a redundant condition for a statement that reads the first {@code :limit} delayed tasks of a kind. It finds them
     * in {@code waiting} alone, where otherwise every delayed task would be joined to learn its kind.
     */
    public static String firstDelayed(TaskFilter filter, String direction) {
        if (filter.kind() == null
                || !filter.states().equals(Set.of(TaskState.DELAYED))
                || !filter.withStates(EnumSet.allOf(TaskState.class)).hasOnlyKindOrQueue()) {
            return "";
        }
        return """
                AND task_id = ANY (ARRAY(
                    SELECT w.task_id FROM cordon.waiting w WHERE w.kind = :kind AND (:queue::text IS NULL OR w.queue = :queue)
                      AND cordon.waiting_state(w.run_at, w.reason, w.parked) = 'delayed' ORDER BY w.task_id + 0 %s LIMIT :limit))
                """.formatted(direction);
    }

    /** The ids of the first matching tasks. */
    public static List<Long> ids(Handle handle, TaskFilter filter, int limit) {
        return query(
                        handle,
                        "SELECT id FROM <matching> %s ORDER BY id LIMIT :limit".formatted(firstDelayed(filter, "ASC")),
                        filter)
                .bind("limit", limit)
                .mapTo(long.class)
                .list();
    }
}
