package dev.cordon.postgres.task;

import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.task.Transition;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Updates a schedule when its tick changes state. Each statement finds the schedule by a unique key. */
public final class TickUpdates {
    private TickUpdates() {}

    /**
     * Brings ticks that are about to wait up to date with their schedules, and returns those that are paused. A tick that has
     * finished a step stays as it is if the payload has changed, since a new payload would run that step again.
     */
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
                        UPDATE cordon.schedule s SET revised = false WHERE task_id = ANY (:ids) AND revised
                        RETURNING CASE WHEN NOT EXISTS (SELECT FROM cordon.steps_of(s.task_id) WHERE state = 'done')
                                         OR payload = (SELECT payload FROM cordon.task WHERE id = s.task_id)
                                       THEN cordon.rewrite_task(task_id, queue, kind, priority, flow_key, payload) END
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

    static void end(Pipeline writes, List<Long> ids) {
        writes.addForIds("SELECT cordon.end_ticks(?::bigint[])", ids);
    }

    /** Saves the counters of the ticks that have ended in their schedules, from which the next ticks inherit them. */
    static void saveCountersForNextTicks(Pipeline writes, List<Transition> ended) {
        writes.add("""
                        WITH tick AS MATERIALIZED (
                            SELECT *, (SELECT schedule FROM cordon.task WHERE id = tick_id) AS schedule
                            FROM unnest(?::bigint[], ?::text[], ?::float8[], ?::integer[], ?::text[], ?::text[])
                                AS tick (tick_id, lane, suspicion, interruptions, trouble, due_in)
                        )
                        UPDATE cordon.schedule SET (lane, suspicion, interruptions, trouble, cools_until) = (
                            SELECT lane, suspicion, interruptions, trouble::jsonb, now() + due_in::interval FROM tick WHERE schedule = name)
                        WHERE name = ANY (ARRAY(SELECT schedule FROM tick))
                        """, ended)
                .longs(each -> each.task().id())
                .texts(each -> SqlValues.word(nextTick(each).lane()))
                .doubles(each -> nextTick(each).suspicion())
                .ints(each -> each.counters().interruptions())
                .texts(each -> CountersJson.json(each.counters().withSnoozes(0)))
                .texts(each -> nextTick(each).dueIn().toString());
    }

    private static Transition.Waiting nextTick(Transition ended) {
        return ((Transition.Ended) ended.to()).nextTick();
    }

    /** Makes a failed tick its schedule's tick again. Returns false if the schedule is gone or has another. */
    public static boolean reattach(Handle handle, long id) {
        return handle.createUpdate("""
                        UPDATE cordon.schedule SET task_id = :id
                        WHERE name = (SELECT schedule FROM cordon.task WHERE id = :id) AND NOT removed AND task_id IS NULL
                        """).bind("id", id).execute() > 0;
    }
}
