package dev.cordon.postgres.task;

import dev.cordon.TaskEvent;
import dev.cordon.spi.task.NewEvent;
import dev.cordon.spi.task.Transition;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads each task's latest events. A writer has the lock on the task's row, unless it is a caller's
 * transaction that cancels a run.
 */
public final class TaskHistory {
    /** Drops all but the latest events, leaving room for the new one. Walks the primary key. */
    private static final String APPEND = """
            WITH trimmed AS (
                DELETE FROM cordon.event WHERE :trim AND task_id = :task
                AND id <= (SELECT id FROM cordon.event WHERE task_id = :task ORDER BY id DESC OFFSET :kept - 1 LIMIT 1)
            )
            INSERT INTO cordon.event (task_id, type, message, stack_trace, worker)
            VALUES (:task, :type, :message, :stackTrace, :worker)
            """;

    private TaskHistory() {}

    static void append(Handle handle, List<Transition> transitions, @Nullable String worker) {
        try (PreparedBatch batch = handle.prepareBatch(APPEND)) {
            for (Transition transition : transitions) {
                // The worker of a run that is told to stop may remove the task's events, and must not find them locked.
                boolean trim = !(transition.to() instanceof Transition.Stopping);
                transition
                        .events()
                        .forEach(event -> add(batch, transition.task().id(), event, worker, trim));
            }
            batch.execute();
        }
    }

    public static void append(Handle handle, long taskId, NewEvent event, String worker) {
        try (PreparedBatch batch = handle.prepareBatch(APPEND)) {
            add(batch, taskId, event, worker, true);
            batch.execute();
        }
    }

    public static List<TaskEvent> read(Handle handle, long taskId) {
        return handle.createQuery("""
                        SELECT at, type, message, stack_trace, worker
                        FROM (SELECT * FROM cordon.event WHERE task_id = :task ORDER BY id DESC LIMIT :kept) latest ORDER BY id
                        """)
                .bind("kept", TaskEvent.KEPT)
                .bind("task", taskId)
                .mapTo(TaskEvent.class)
                .list();
    }

    private static void add(PreparedBatch batch, long taskId, NewEvent event, @Nullable String worker, boolean trim) {
        batch.bind("task", taskId)
                .bind("trim", trim)
                .bind("kept", TaskEvent.KEPT)
                .bindMethods(event)
                .bind("worker", worker)
                .add();
    }
}
