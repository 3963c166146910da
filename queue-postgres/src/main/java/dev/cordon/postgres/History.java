package dev.cordon.postgres;

import dev.cordon.TaskEvent;
import dev.cordon.spi.Move;
import dev.cordon.spi.Note;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Each task's bounded history. Writers hold the lock on the task's row, but for a caller's transaction that cancels a run. */
final class History {
    /** Drops all but the latest events, leaving room for the new one. Walks the primary key. */
    private static final String APPEND = """
            WITH trimmed AS (
                DELETE FROM cordon.event WHERE :trim AND task_id = :task
                AND id <= (SELECT id FROM cordon.event WHERE task_id = :task ORDER BY id DESC OFFSET :kept - 1 LIMIT 1)
            )
            INSERT INTO cordon.event (task_id, type, message, stack_trace, worker)
            VALUES (:task, :type, :message, :stackTrace, :worker)
            """;

    private History() {}

    static void append(Handle handle, List<Move> moves, @Nullable String worker) {
        try (PreparedBatch batch = handle.prepareBatch(APPEND)) {
            for (Move move : moves) {
                // The worker of a run that is told to stop may remove the task's events, and must not find them locked.
                boolean trim = !(move.to() instanceof Move.Stopping);
                move.notes().forEach(note -> add(batch, move.task().id(), note, worker, trim));
            }
            batch.execute();
        }
    }

    static void append(Handle handle, long taskId, Note note, String worker) {
        try (PreparedBatch batch = handle.prepareBatch(APPEND)) {
            add(batch, taskId, note, worker, true);
            batch.execute();
        }
    }

    static List<TaskEvent> read(Handle handle, long taskId) {
        return handle.createQuery("""
SELECT at, type, message, stack_trace, worker
FROM (SELECT * FROM cordon.event WHERE task_id = :task ORDER BY id DESC LIMIT :kept) latest ORDER BY id
""")
                .bind("kept", TaskEvent.KEPT)
                .bind("task", taskId)
                .map((row, context) -> new TaskEvent(
                        Sql.instant(row, "at"),
                        Sql.word(row, "type", TaskEvent.Type.class),
                        row.getString("message"),
                        Sql.optionalText(row, "stack_trace"),
                        Sql.optionalText(row, "worker")))
                .list();
    }

    private static void add(PreparedBatch batch, long taskId, Note note, @Nullable String worker, boolean trim) {
        batch.bind("task", taskId)
                .bind("trim", trim)
                .bind("kept", TaskEvent.KEPT)
                .bind("type", Sql.word(note.type()))
                .bind("message", note.message())
                .bind("stackTrace", note.stackTrace())
                .bind("worker", worker)
                .add();
    }
}
