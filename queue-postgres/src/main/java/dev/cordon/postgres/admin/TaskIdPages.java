package dev.cordon.postgres.admin;

import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.task.TaskFilterSql;
import dev.cordon.spi.task.TaskFilter;
import java.util.List;
import java.util.function.ToLongFunction;

/** Lists the ids of the tasks that a change applies to, a page at a time. */
final class TaskIdPages {
    private static final int PAGE = 1000;

    private TaskIdPages() {}

    /** Returns the sum of the change's results. Tasks enqueued after it began are left alone, so that it ends however fast they come. */
    static long forEach(SqlExecutor executor, TaskFilter filter, ToLongFunction<List<Long>> change) {
        List<Long> ids = page(executor, filter, Long.MAX_VALUE);
        // Under SERIALIZABLE, reading the newest id conflicts with every enqueue. A single page does not need it.
        long newest = ids.size() < PAGE
                ? Long.MAX_VALUE
                : executor.call(handle -> handle.createQuery("SELECT coalesce(max(id), 0) FROM cordon.task")
                        .mapTo(long.class)
                        .one());
        long changed = 0;
        while (!ids.isEmpty()) {
            changed += change.applyAsLong(ids);
            ids = ids.size() < PAGE ? List.of() : page(executor, filter.after(ids.get(PAGE - 1)), newest);
        }
        return changed;
    }

    private static List<Long> page(SqlExecutor executor, TaskFilter filter, long newest) {
        return executor.call(handle -> TaskFilterSql.query(
                        handle, "SELECT id FROM <matching> AND id <= :newest ORDER BY id LIMIT :limit", filter)
                .bind("newest", newest)
                .bind("limit", PAGE)
                .mapTo(long.class)
                .list());
    }
}
