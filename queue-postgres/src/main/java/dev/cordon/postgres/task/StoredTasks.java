package dev.cordon.postgres.task;

import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.StoredTask;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Locks tasks, and reads them in the form that policies take. */
public final class StoredTasks {
    private static final int MAX_TRIES = 100;

    private StoredTasks() {}

    /** The four tables that record a task's state. */
    public enum StateTable {
        WAITING,
        READY,
        RUNNING,
        ENDED
    }

    /**
     * Locks tasks by primary key, table after table, and returns those that it found. It waits for other transitions, but not
     * for a handler's transaction that has only saved a checkpoint.
     */
    public static List<Long> lock(Handle handle, Collection<Long> ids, StateTable... tables) {
        return lock(handle, ids, "", tables);
    }

    /**
     * Locks a task and reads it. It tries again if the task moves between the tables meanwhile. If {@code RUNNING} is not among
     * the tables, a running task is returned without a lock.
     */
    public static List<StoredTask> lockOne(Handle handle, long id, StateTable... tables) {
        for (int pass = 0; pass < MAX_TRIES; pass++) {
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
                "Task %s changed its state %s times while it was being locked. Try again.".formatted(id, MAX_TRIES));
    }

    /** The same as {@link #lock}, but it skips those that are locked. */
    public static List<Long> tryLock(Handle handle, Collection<Long> ids, StateTable... tables) {
        return lock(handle, ids, " SKIP LOCKED", tables);
    }

    private static List<Long> lock(Handle handle, Collection<Long> ids, String waiting, StateTable... tables) {
        List<Long> locked = new ArrayList<>();
        for (StateTable table : tables) {
            locked.addAll(handle.createQuery("SELECT task_id FROM cordon." + SqlValues.word(table)
                            + " WHERE task_id = ANY (:ids) ORDER BY task_id FOR NO KEY UPDATE" + waiting)
                    .bindArray("ids", Long.class, ids)
                    .mapTo(Long.class)
                    .list());
        }
        return locked;
    }

    /** Returns the tasks in the order of their ids. Every lookup uses a primary key. */
    public static List<StoredTask> read(Handle handle, Collection<Long> ids) {
        return handle.createQuery("""
                        SELECT p.task_id AS id, p.state, p.lane, p.reason, p.attempts, p.interruptions, p.trouble, p.cancelled,
                               (SELECT claim FROM cordon.running WHERE task_id = p.task_id) AS claim_number,
                               t.queue, t.kind, t.payload_bytes, extract(epoch FROM p.run_at - now()) AS due_in,
                               EXISTS (SELECT FROM cordon.schedule WHERE task_id = p.task_id AND NOT removed OFFSET 0) AS recurring,
                               t.replaced, t.shared,
                               coalesce((SELECT changed_at FROM cordon.checkpoint WHERE task_id = p.task_id)
                                   >= (SELECT claimed_at FROM cordon.running WHERE task_id = p.task_id) + :progressAfter::interval, false) AS made_progress,
                               cordon.recent_deaths(t.schedule, now() - :recently::interval) AS recent_deaths
                        FROM cordon.place p, LATERAL (
                            SELECT queue, kind, payload_bytes, schedule, replaced, shared
                            FROM cordon.task WHERE id = p.task_id OFFSET 0) t
                        WHERE p.task_id = ANY (:ids) ORDER BY p.task_id
                        """)
                .bindArray("ids", Long.class, ids)
                .bind("progressAfter", StoredTask.PROGRESS_AFTER)
                .bind("recently", StoredSchedule.DEATH_WINDOW)
                .map(RecordMapper.of(StoredTask.class).with("counters", (row, context) -> CountersJson.counters(row)))
                .list();
    }
}
