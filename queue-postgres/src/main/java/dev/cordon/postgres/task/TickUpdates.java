package dev.cordon.postgres.task;

import dev.cordon.spi.task.Transition;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Updates a schedule when its tick changes state. Each statement finds the schedule by a unique key. */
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

    static void end(Handle handle, List<Long> ids) {
        if (!ids.isEmpty()) {
            handle.createUpdate("SELECT cordon.end_ticks(:ids)")
                    .bindArray("ids", Long.class, ids)
                    .execute();
        }
    }

    /** Saves the counters of a tick that has ended in its schedule, from which the next tick inherits them. */
    static void saveCountersForNextTick(Handle handle, Transition transition, Transition.Waiting nextTick) {
        if (transition.task().recurring()) {
            handle.createUpdate("""
                            UPDATE cordon.schedule
                            SET lane = :lane, suspicion = :suspicion, interruptions = :interruptions,
                                trouble = :trouble::jsonb, cools_until = now() + :dueIn::interval
                            WHERE name = (SELECT schedule FROM cordon.task WHERE id = :id)
                            """)
                    .bind("id", transition.task().id())
                    .bindMethods(nextTick)
                    .bind("interruptions", transition.counters().interruptions())
                    .bind("trouble", CountersJson.json(transition.counters()))
                    .execute();
        }
    }

    /**
     * Makes a failed tick its schedule's tick again. Returns false if the schedule is gone or has another, and true for
     * any other task.
     */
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
