package dev.cordon.postgres.task;

import dev.cordon.StoreException;
import dev.cordon.TaskState;
import dev.cordon.postgres.jdbc.DirectQuery;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.task.StoredTask;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;

/**
 * Locks tasks, and reads them in the form that policies take.
 *
 * <p>The ids are in a subquery, so that the planner cannot count them. For a page of ids on an application's connection,
 * it would otherwise scan whole tables and compile the statement.
 */
public final class StoredTasks {
    private static final int MAX_TRIES = 100;

    /** It looks up a run only for a running task, and a schedule only for a tick. */
    private static final String READ = """
            SELECT p.task_id AS id, p.state, p.lane, p.reason, p.attempts, p.interruptions, p.trouble, p.cancelled,
                   extract(epoch FROM p.run_at - now()) AS due_in, t.queue, t.kind, t.payload_bytes, t.replaced, t.shared,
                   t.unique_key, t.flow_key, r.claim AS claim_number, coalesce(r.saved_checkpoint, false) AS saved_checkpoint,
                   coalesce(r.finished_step, false) AS finished_step, r.step,
                   NOT p.finished AND EXISTS (SELECT FROM cordon.deadline WHERE task_id = p.task_id AND at <= now() OFFSET 0) AS expired,
                   t.schedule IS NOT NULL
                       AND EXISTS (SELECT FROM cordon.schedule WHERE task_id = p.task_id AND NOT removed OFFSET 0) AS recurring
            FROM cordon.place p
            CROSS JOIN LATERAL (
                SELECT queue, kind, payload_bytes, schedule, replaced, shared, unique_key, flow_key
                FROM cordon.task WHERE id = p.task_id OFFSET 0) t
            LEFT JOIN LATERAL (
                SELECT claim, (SELECT changed_at FROM cordon.checkpoint WHERE task_id = p.task_id) >= claimed_at AS saved_checkpoint, steps.*
                FROM cordon.running, LATERAL (
                    SELECT bool_or(state = 'done' AND ended_at >= claimed_at) AS finished_step,
                           (array_agg(name ORDER BY started_at DESC) FILTER (WHERE state = 'running' AND started_at >= claimed_at))[1] AS step
                    FROM cordon.step WHERE task_id = p.task_id AND name <> '') steps
                WHERE task_id = p.task_id AND p.worker_id IS NOT NULL OFFSET 0) r ON true
            WHERE p.task_id = ANY ((SELECT :ids)::bigint[]) AND (:anyState OR p.worker_id IS NOT NULL) ORDER BY p.task_id
            """;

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
        for (int i = 0; i < tables.length && locked.size() < ids.size(); i++) {
            locked.addAll(handle.createQuery("SELECT task_id FROM cordon." + SqlValues.word(tables[i])
                            + " WHERE task_id = ANY ((SELECT :ids)::bigint[]) ORDER BY task_id FOR NO KEY UPDATE"
                            + waiting)
                    .bind("ids", idArray(ids))
                    .mapTo(Long.class)
                    .list());
        }
        return locked;
    }

    /** The driver sends an array of primitives in binary form, which neither side has to format or parse. */
    private static Argument idArray(Collection<Long> ids) {
        return (position, statement, context) -> statement.setObject(position, DirectQuery.ids(ids));
    }

    /** Returns the tasks in the order of their ids. Every lookup uses a primary key. */
    public static List<StoredTask> read(Handle handle, Collection<Long> ids) {
        return read(handle, ids, true);
    }

    /** The same as {@link #read}, for tasks that are known to be running. It searches no other state table. */
    public static List<StoredTask> readRunning(Handle handle, Collection<Long> ids) {
        return read(handle, ids, false);
    }

    private static List<StoredTask> read(Handle handle, Collection<Long> ids, boolean anyState) {
        if (ids.isEmpty()) {
            return List.of();
        }
        return handle.createQuery(READ)
                .bind("ids", idArray(ids))
                .bind("anyState", anyState)
                .map(RecordMapper.of(StoredTask.class).with("counters", (row, context) -> CountersJson.counters(row)))
                .list();
    }
}
