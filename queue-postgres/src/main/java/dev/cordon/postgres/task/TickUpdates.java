package dev.cordon.postgres.task;

import dev.cordon.admin.AdminPolicy;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.Transition;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Keeps a schedule and its tick in step when the tick moves. Each statement finds the schedule by a unique key. */
public final class TickUpdates {
    private TickUpdates() {}

    /** Brings ticks that are about to wait up to date with their schedules, and returns those that are paused. */
    static Set<Long> refresh(Handle handle, List<Long> ids) {
        if (ids.isEmpty()) {
            return Set.of();
        }
        Set<Long> paused = handle.createQuery("""
                        SELECT task_id FROM (
                            SELECT task_id, paused FROM cordon.schedule WHERE task_id = ANY (:ids) FOR UPDATE OFFSET 0
                        ) locked WHERE paused
                        """)
                .bindArray("ids", Long.class, ids)
                .mapTo(Long.class)
                .set();
        handle.createUpdate("""
                        UPDATE cordon.schedule SET revised = false WHERE task_id = ANY (:ids) AND revised
                        RETURNING cordon.rewrite_task(task_id, queue, kind, priority, flow_key, payload)
                        """).bindArray("ids", Long.class, ids).execute();
        return paused;
    }

    /** Whoever moves a tick locks it before its schedule, so a change to the schedule takes the locks in that order too. */
    public static void lockIfWaiting(Handle handle, String schedule) {
        StoredTasks.lock(
                handle, waitingTick(handle, schedule), StoredTasks.StateTable.WAITING, StoredTasks.StateTable.READY);
    }

    /** Returns false if another transaction has locked the schedule's waiting tick. */
    public static boolean tryLockIfWaiting(Handle handle, String schedule) {
        List<Long> tick = waitingTick(handle, schedule);
        return StoredTasks.tryLock(handle, tick, StoredTasks.StateTable.WAITING, StoredTasks.StateTable.READY)
                .containsAll(tick);
    }

    /** Locks the schedules of those tasks that are ticks. Returns the tasks, less those whose schedule another transaction has locked. */
    public static List<Long> tryLockSchedules(Handle handle, List<Long> ids) {
        return handle.createQuery("""
                        SELECT id FROM unnest(:ids) id
                        WHERE NOT EXISTS (SELECT FROM cordon.schedule WHERE task_id = id)
                           OR EXISTS (SELECT FROM cordon.schedule WHERE task_id = id FOR UPDATE SKIP LOCKED)
                        """)
                .bindArray("ids", Long.class, ids)
                .mapTo(Long.class)
                .list();
    }

    private static List<Long> waitingTick(Handle handle, String schedule) {
        return handle.select("""
                        SELECT task_id FROM cordon.schedule s WHERE name = ? AND task_id IS NOT NULL
                        AND NOT EXISTS (SELECT FROM cordon.running WHERE task_id = s.task_id)
                        """, schedule).mapTo(Long.class).list();
    }

    /** Has the tick of a locked schedule take on a change. A running one is left, since its worker locks the other way. */
    public static void moveIfWaiting(Handle handle, TransitionWriter transitions, StoredSchedule schedule) {
        schedule.status().tick().ifPresent(tick -> {
            List<Long> waiting = StoredTasks.lock(
                    handle, List.of(tick), StoredTasks.StateTable.WAITING, StoredTasks.StateTable.READY);
            transitions.apply(
                    handle,
                    StoredTasks.read(handle, waiting).stream()
                            .map(AdminPolicy::refresh)
                            .toList(),
                    null);
        });
    }

    /** Cancels the tick of a locked schedule. A running one is not locked, and is only told to stop. */
    public static void cancel(Handle handle, TransitionWriter transitions, long tick) {
        List<StoredTask> found = StoredTasks.lockOne(
                handle,
                tick,
                StoredTasks.StateTable.WAITING,
                StoredTasks.StateTable.READY,
                StoredTasks.StateTable.ENDED);
        transitions.apply(
                handle,
                found.stream()
                        .filter(task -> AdminPolicy.CANCELLABLE.contains(task.state()))
                        .flatMap(task -> AdminPolicy.cancel(task).stream())
                        .toList(),
                null);
    }

    static void end(Handle handle, List<Long> ids) {
        if (!ids.isEmpty()) {
            handle.createUpdate("SELECT cordon.end_ticks(:ids)")
                    .bindArray("ids", Long.class, ids)
                    .execute();
        }
    }

    /** Leaves the standing of a tick that has ended for its schedule's next. */
    static void saveCountersForNextTick(Handle handle, Transition transition, Transition.Waiting successor) {
        if (transition.task().recurring()) {
            handle.createUpdate("""
                            UPDATE cordon.schedule
                            SET lane = :lane, suspicion = :suspicion, interruptions = :interruptions,
                                trouble = :trouble::jsonb, cools_until = now() + :coolDown::interval
                            WHERE name = (SELECT schedule FROM cordon.task WHERE id = :id)
                            """)
                    .bind("id", transition.task().id())
                    .bind("lane", Sql.word(successor.lane()))
                    .bind("suspicion", successor.suspicion())
                    .bind("coolDown", successor.dueIn())
                    .bind("interruptions", transition.counters().interruptions())
                    .bind("trouble", CountersJson.json(transition.counters()))
                    .execute();
        }
    }

    /** Makes a failed task its schedule's tick again, and tells whether nothing stands in its way. */
    public static boolean reattach(Handle handle, long id) {
        return handle.createQuery("""
                        WITH taken AS (
                            UPDATE cordon.schedule SET task_id = :id
                            WHERE name = (SELECT schedule FROM cordon.task WHERE id = :id) AND NOT removed AND task_id IS NULL
                            RETURNING name
                        )
                        SELECT schedule IS NULL OR EXISTS (TABLE taken) FROM cordon.task WHERE id = :id
                        """).bind("id", id).mapTo(boolean.class).one();
    }
}
