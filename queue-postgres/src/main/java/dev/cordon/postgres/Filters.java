package dev.cordon.postgres;

import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.spi.TaskFilter;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** Selects from the view of tasks by a filter. The planner drops the conditions that are not given. */
final class Filters {
    private static final String FROM = """
             FROM cordon.tasks
            WHERE id > :after AND id < :before AND state = ANY (:states::text[])
              AND (:anyFinished OR NOT finished) AND (:anyUnfinished OR finished)
              AND (:anyId OR id = ANY (:ids))
              AND (:kind::text IS NULL OR kind = :kind)
              AND (:queue::text IS NULL OR queue = :queue)
              AND (:schedule::text IS NULL OR schedule = :schedule)
              AND (:flowKey::text IS NULL OR flow_key = :flowKey)
            """;

    /** Repeats the conditions of the partial indexes, through which a few such tasks are found among millions. */
    private static final Map<Set<TaskState>, String> SHORT_CUTS = Map.of(
            Set.of(TaskState.FAILED), "AND state = 'failed' ",
            Set.of(TaskState.QUARANTINED),
                    "AND id IN (SELECT task_id FROM cordon.waiting WHERE reason = 'quarantine') ");

    private static final String SUSPECTS = """
            AND suspect AND id = ANY (ARRAY(
                SELECT task_id FROM cordon.waiting WHERE lane = 'alone' AND NOT parked
                UNION ALL SELECT task_id FROM cordon.waiting WHERE parked
                UNION ALL SELECT task_id FROM cordon.running))
            """;

    private static final String IN_BATCH =
            "AND id IN (SELECT task_id FROM cordon.member WHERE batch_id = (SELECT id FROM cordon.batch WHERE name = :batch) AND task_id > :after) ";

    /** A payload is compared as bytes, since it need not be text, and may be cut inside a character. */
    private static final String TEXT = """
            AND (strpos(lower(concat_ws(chr(10), unique_key, schedule) COLLATE "C"), lower(:text COLLATE "C")) > 0
                 OR EXISTS (SELECT FROM cordon.event e WHERE e.task_id = tasks.id
                            AND strpos(lower(message COLLATE "C"), lower(:text COLLATE "C")) > 0)
                 OR (SELECT position(convert_to(lower(:text COLLATE "C"), 'UTF8')
                                     IN decode(lower(encode(substring(payload FOR %d), 'escape') COLLATE "C"), 'escape')) > 0
                     FROM cordon.task t WHERE t.id = tasks.id))
            """.formatted(TaskSelection.SEARCHED_BYTES);

    static final Set<TaskState> FINISHED = Set.of(TaskState.SUCCEEDED, TaskState.FAILED, TaskState.CANCELLED);

    private Filters() {}

    static Query select(Handle handle, String columns, TaskFilter filter, String rest) {
        String conditions = SHORT_CUTS.getOrDefault(filter.states(), "")
                + (filter.batch() == null ? "" : IN_BATCH)
                + (filter.suspects() ? SUSPECTS : "")
                + (filter.text() == null ? "" : TEXT);
        return handle.createQuery("SELECT " + columns + FROM + conditions + rest)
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
