package dev.cordon.postgres.run;

import dev.cordon.Children;
import dev.cordon.Enqueued;
import dev.cordon.postgres.connection.PooledExecutor;
import dev.cordon.postgres.enqueue.TaskWriter;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.step.StoredChild;
import dev.cordon.spi.task.NewTask;
import dev.cordon.spi.task.RunId;
import java.util.List;

/** Starts the children of tasks, and reads them for their parents. */
record ChildWriter(PooledExecutor pooled, FencedWrites fenced, TaskWriter tasks, SchemaName schema) {
    private static final String BEGIN = "SELECT cordon.begin_children(?, ?, ?, ?, ?)";

    private static final String LINK = """
            WITH linked AS (
                INSERT INTO cordon.child (task_id, kind, parent_id, step) SELECT unnest(?::bigint[]), unnest(?::text[]), ?, ?
            )
            SELECT true
            """;

    private static final String READ = """
            SELECT task_id AS id, kind, state, result IS NOT NULL AS has_result,
                   CASE WHEN sum(length(result)) OVER (ORDER BY task_id) <= :maxBytes THEN result END AS result
            FROM cordon.child_status WHERE parent_id = :parent AND step = :step ORDER BY task_id
            """;

    boolean start(long worker, RunId run, String step, int number, List<NewTask> children) {
        return fenced.commit(worker, run, connection -> {
                    boolean isNew = FencedWrites.select(
                            connection,
                            Boolean.class,
                            schema.rewrite(BEGIN),
                            worker,
                            run.task(),
                            run.claim(),
                            step,
                            number);
                    if (isNew && !children.isEmpty()) {
                        long[] ids = tasks.write(connection, null, children, true).tasks().stream()
                                .mapToLong(Enqueued::id)
                                .toArray();
                        FencedWrites.select(
                                connection,
                                Boolean.class,
                                schema.rewrite(LINK),
                                ids,
                                SqlValues.texts(children, NewTask::kind),
                                run.task(),
                                step);
                    }
                    return isNew;
                })
                .isPresent();
    }

    List<StoredChild> read(long parent, String step) {
        return pooled.call(handle -> handle.createQuery(READ)
                .bind("parent", parent)
                .bind("step", step)
                .bind("maxBytes", Children.MAX_RESULT_BYTES)
                .mapTo(StoredChild.class)
                .list());
    }
}
