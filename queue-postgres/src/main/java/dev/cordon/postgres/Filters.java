package dev.cordon.postgres;

import dev.cordon.TaskState;
import dev.cordon.spi.TaskFilter;
import java.util.Objects;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** Selects from the view of tasks by a filter. The planner drops the conditions that are not given. */
final class Filters {
    private static final String FROM = """
             FROM cordon.tasks
            WHERE id > :after AND state = ANY (:states::text[])
              AND (:anyFinished OR NOT finished) AND (:anyUnfinished OR finished)
              AND (:anyId OR id = ANY (:ids))
              AND (:kind::text IS NULL OR kind = :kind)
              AND (:queue::text IS NULL OR queue = :queue)
              AND (:schedule::text IS NULL OR schedule = :schedule)
            """;

    private static final Set<TaskState> FINISHED = Set.of(TaskState.SUCCEEDED, TaskState.FAILED, TaskState.CANCELLED);

    private Filters() {}

    static Query select(Handle handle, String columns, TaskFilter filter, String rest) {
        return handle.createQuery("SELECT " + columns + FROM + rest)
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
