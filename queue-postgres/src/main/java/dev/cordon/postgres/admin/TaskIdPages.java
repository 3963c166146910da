package dev.cordon.postgres.admin;

import dev.cordon.postgres.connection.SqlExecutor;
import dev.cordon.postgres.task.TaskFilterSql;
import dev.cordon.spi.task.TaskFilter;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Lists the ids of the tasks that a change applies to, a page at a time.
 *
 * <p>If the statistics do not show the tasks yet, the server sorts all that match to find one page. So each search after
 * the first is limited to a range of ids that is likely to fill a page.
 */
final class TaskIdPages {
    private static final int PAGE = 5000;

    private TaskIdPages() {}

    /** Returns the sum of the change's results. Tasks enqueued after it began are left alone, so that it ends however fast they come. */
    static long forEach(SqlExecutor executor, TaskFilter filter, ToLongFunction<List<Long>> change) {
        List<Long> first = page(executor, filter);
        if (first.size() < PAGE) {
            // Under SERIALIZABLE, reading the newest id conflicts with every enqueue. A single page does not need it.
            return first.isEmpty() ? 0 : change.applyAsLong(first);
        }
        long newest = executor.call(handle -> handle.createQuery("SELECT coalesce(max(id), 0) FROM cordon.task")
                .mapTo(long.class)
                .one());
        long last = Math.min(newest, filter.beforeId() - 1);
        long changed = change.applyAsLong(first);
        long searchedTo = first.get(PAGE - 1);
        long range = width(first);
        while (searchedTo < last) {
            long end = searchedTo + Math.min(range, last - searchedTo);
            List<Long> ids = page(executor, filter.after(searchedTo).before(end + 1));
            changed += ids.isEmpty() ? 0 : change.applyAsLong(ids);
            searchedTo = ids.size() < PAGE ? end : ids.get(PAGE - 1);
            range = ids.size() < PAGE ? range * 2 : width(ids);
        }
        return changed;
    }

    private static long width(List<Long> fullPage) {
        return fullPage.get(PAGE - 1) - fullPage.get(0) + 1;
    }

    private static List<Long> page(SqlExecutor executor, TaskFilter filter) {
        return executor.call(handle -> TaskFilterSql.ids(handle, filter, PAGE));
    }
}
