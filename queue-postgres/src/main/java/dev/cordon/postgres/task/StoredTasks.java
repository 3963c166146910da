package dev.cordon.postgres.task;

import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.Lane;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

/** Locks tasks and reads them as policies see them. */
public final class StoredTasks {
    private static final int PASSES = 100;

    private StoredTasks() {}

    /** The tables that say where a task is. */
    public enum StateTable {
        WAITING,
        READY,
        RUNNING,
        ENDED
    }

    /**
     * Locks tasks by primary key, table after table, and returns those that it found. It waits for other moves, but not
     * for a handler's transaction that has only saved a checkpoint.
     */
    static List<Long> lock(Handle handle, Collection<Long> ids, StateTable... tables) {
        return lock(handle, ids, "", tables);
    }

    /**
     * Locks a task and reads it. It looks again for one that moves between the tables meanwhile. If {@code RUNNING} is not among
     * the tables, a running task is returned without a lock.
     */
    public static List<StoredTask> lockOne(Handle handle, long id, StateTable... tables) {
        for (int pass = 0; pass < PASSES; pass++) {
            boolean locked = !lock(handle, List.of(id), tables).isEmpty();
            List<StoredTask> found = read(handle, List.of(id));
            if (locked
                    || found.isEmpty()
                    || (found.get(0).state() == TaskState.RUNNING
                            && !List.of(tables).contains(StateTable.RUNNING))) {
                return found;
            }
        }
        throw new StoreException(
                "Task %s changed its state %s times while it was being locked. Try again.".formatted(id, PASSES));
    }

    /** The same as {@link #lock}, but it passes over those that are locked. */
    public static List<Long> tryLock(Handle handle, Collection<Long> ids, StateTable... tables) {
        return lock(handle, ids, " SKIP LOCKED", tables);
    }

    private static List<Long> lock(Handle handle, Collection<Long> ids, String waiting, StateTable... tables) {
        List<Long> locked = new ArrayList<>();
        for (StateTable table : tables) {
            locked.addAll(handle.createQuery("SELECT task_id FROM cordon." + Sql.word(table)
                            + " WHERE task_id = ANY (:ids) ORDER BY task_id FOR NO KEY UPDATE" + waiting)
                    .bindArray("ids", Long.class, ids)
                    .mapTo(Long.class)
                    .list());
        }
        return locked;
    }

    /** By id, and by primary key throughout. */
    public static List<StoredTask> read(Handle handle, Collection<Long> ids) {
        return handle.createQuery("""
                        SELECT p.task_id, p.state, p.lane, p.reason, p.attempts, p.interruptions, p.trouble, p.cancelled,
                               (SELECT claim FROM cordon.running WHERE task_id = p.task_id) AS claim,
                               t.queue, t.kind, t.payload_bytes, extract(epoch FROM p.run_at - now()) AS due_in,
                               EXISTS (SELECT FROM cordon.schedule WHERE task_id = p.task_id AND NOT removed OFFSET 0) AS recurring,
                               t.replaced, t.shared,
                               coalesce((SELECT changed_at FROM cordon.checkpoint WHERE task_id = p.task_id)
                                   >= (SELECT claimed_at FROM cordon.running WHERE task_id = p.task_id) + :headway::interval, false) AS advanced,
                               cordon.recent_deaths(t.schedule, now() - :recently::interval) AS recent_deaths
                        FROM cordon.place p, LATERAL (
                            SELECT queue, kind, payload_bytes, schedule, replaced, shared
                            FROM cordon.task WHERE id = p.task_id OFFSET 0) t
                        WHERE p.task_id = ANY (:ids) ORDER BY p.task_id
                        """)
                .bindArray("ids", Long.class, ids)
                .bind("headway", StoredTask.PROGRESS_AFTER)
                .bind("recently", StoredSchedule.RECENTLY)
                .map(StoredTasks::entry)
                .list();
    }

    private static StoredTask entry(ResultSet row, StatementContext context) throws SQLException {
        return new StoredTask(
                row.getLong("task_id"),
                row.getLong("claim"),
                row.getString("queue"),
                row.getString("kind"),
                row.getInt("payload_bytes"),
                Sql.word(row, "state", TaskState.class),
                Sql.word(row, "lane", Lane.class),
                Sql.seconds(row, "due_in"),
                Sql.word(row, "reason", Transition.Reason.class),
                CountersJson.counters(row),
                row.getBoolean("recurring"),
                row.getBoolean("cancelled"),
                row.getBoolean("replaced"),
                row.getBoolean("shared"),
                row.getBoolean("advanced"),
                row.getInt("recent_deaths"));
    }
}
