package dev.cordon.postgres.schedule;

import dev.cordon.Schedule;
import dev.cordon.postgres.enqueue.TaskWriter;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.ScheduleStore.Change;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.schedule.StoredSchedule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Declares and changes schedules in two steps. Adding a change to the table {@code declaration} locks nothing, so it
 * can be part of a caller's transaction of any length. Applying it locks the schedule, in a short transaction of
 * Cordon's own.
 */
public record ScheduleChanges(TransitionWriter transitions) {
    private static final String ADD = """
            SELECT misordered IS NOT NULL AS misordered, CASE WHEN misordered IS NULL THEN cordon.declare_schedule(
                :name::text, :timing::text, :period::interval, :cron::text, :zone::text, :schedule.spread::interval, :schedule.catchUp::integer,
                :task.queue::text, :task.kind::text, :task.priority::smallint, :task.flowKey::text, :task.payload::bytea, :whileOpen::boolean)
                END AS added
            FROM cordon.misordered(ARRAY[:task.queue::text], ARRAY[:kindToCheck::text], ARRAY[:task.priority::smallint]) AS misordered
            """;

    private static final String ADD_ACTION = """
            INSERT INTO cordon.declaration (name, action) SELECT name, :action FROM cordon.declared_schedule WHERE name = :name
            """;

    /** Walks the primary key. */
    private static final String PENDING = """
            SELECT DISTINCT name FROM cordon.declaration WHERE name > :after ORDER BY name LIMIT :limit
            """;

    /** Any other transaction that is applying this schedule's changes has locked the first of these rows. */
    private static final String LOCK = """
            SELECT id, nullif(action, 'declare') AS change FROM cordon.declaration WHERE name = ? ORDER BY id FOR UPDATE
            """;

    private static final String TRY_LOCK = """
            SELECT id, nullif(action, 'declare') AS change FROM cordon.declaration WHERE name = ? ORDER BY id FOR UPDATE SKIP LOCKED
            """;

    /** Writes only if something differs, and copies the payload within the server. A removed schedule keeps only its tick. */
    private static final String COPY = """
            INSERT INTO cordon.schedule AS s
                (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open)
            SELECT name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open
            FROM cordon.declaration WHERE name = :name AND id = :id
            ON CONFLICT (name) DO UPDATE
            SET timing = excluded.timing, period = excluded.period, cron = excluded.cron, zone = excluded.zone,
                spread = excluded.spread, catch_up = excluded.catch_up,
                queue = excluded.queue, kind = excluded.kind, priority = excluded.priority,
                flow_key = excluded.flow_key, payload = excluded.payload,
                revised = s.revised OR (s.queue, s.kind, s.priority, s.flow_key, s.payload)
                    IS DISTINCT FROM (excluded.queue, excluded.kind, excluded.priority, excluded.flow_key, excluded.payload),
                removed = false, while_open = excluded.while_open
            WHERE s.removed OR s.while_open <> excluded.while_open
                OR (s.timing, s.period, s.cron, s.zone, s.spread, s.catch_up, s.queue, s.kind, s.priority, s.flow_key, s.payload)
                IS DISTINCT FROM (excluded.timing, excluded.period, excluded.cron, excluded.zone, excluded.spread,
                    excluded.catch_up, excluded.queue, excluded.kind, excluded.priority, excluded.flow_key, excluded.payload)
            """;

    /** A schedule that this JVM cannot read is left due and without a time, for a worker that can. */
    private static final String SET_NEXT_TIME = """
            UPDATE cordon.schedule
            SET next_at = CASE WHEN :readable THEN :next ELSE now() END, timed_at = CASE WHEN :readable THEN now() END
            WHERE name = :name
            """;

    private static final String REMOVE = """
            UPDATE cordon.schedule
            SET removed = true, paused = false, triggered_at = NULL, last_fire_time = NULL, last_ended_at = NULL
            WHERE name = ?
            """;

    /** Tells whether this transaction has locked all the pending changes, and locks the schedule if no other transaction has. */
    private static final String IS_UNLOCKED = """
            SELECT :locked = (SELECT count(*) FROM cordon.declaration WHERE name = :name)
               AND (NOT EXISTS (SELECT FROM cordon.schedule WHERE name = :name)
                    OR EXISTS (SELECT FROM cordon.schedule WHERE name = :name FOR UPDATE SKIP LOCKED))
            """;

    /** @param change empty for a declaration */
    private record Pending(long id, Optional<Change> change) {}

    /** Adds a declaration unless it would change nothing, and tells whether it did. */
    static boolean add(Handle handle, NewSchedule declared) {
        record Result(boolean misordered, boolean added) {}
        Result result = handle.createQuery(ADD)
                .bindMethods(declared)
                .bindMethods(ScheduleTable.TimingColumns.of(declared.schedule().timing()))
                .bind("kindToCheck", TaskWriter.kindToCheck(declared.task()))
                .mapTo(Result.class)
                .one();
        if (result.misordered()) {
            throw Enqueuer.outOfOrderError(declared.task().kind());
        }
        return result.added();
    }

    /** Adds a declaration and applies it, in a transaction of Cordon's own, and tells whether that changed the schedule. */
    boolean declare(Handle handle, NewSchedule declared) {
        boolean added = add(handle, declared);
        boolean applied = applyPending(handle, declared.name());
        return added && applied;
    }

    /** Tells whether the schedule exists, or is about to. */
    static boolean add(Handle handle, String name, Change change) {
        return handle.createUpdate(ADD_ACTION)
                        .bind("name", name)
                        .bind("action", change)
                        .execute()
                > 0;
    }

    /** The first names after the given one that have a pending change. */
    static List<String> pending(Handle handle, String after, int limit) {
        return handle.createQuery(PENDING)
                .bind("after", after)
                .bind("limit", limit)
                .mapTo(String.class)
                .list();
    }

    static boolean isPending(Handle handle, String name) {
        return handle.select("SELECT EXISTS (SELECT FROM cordon.declaration WHERE name = ?)", name)
                .mapTo(boolean.class)
                .one();
    }

    /**
     * Tells whether a declaration changed the schedule. Call it for one name in a transaction, since two could
     * deadlock.
     */
    boolean applyPending(Handle handle, String name) {
        List<Pending> pending = lock(handle, LOCK, name);
        if (!pending.isEmpty()) {
            CurrentTick.lockIfWaiting(handle, name);
        }
        return applyPending(handle, name, pending);
    }

    /**
     * For workers, which must not wait for a caller's transaction. Such a transaction locks a schedule when it changes
     * its tick.
     */
    boolean applyPendingIfUnlocked(Handle handle, String name) {
        List<Pending> pending = lock(handle, TRY_LOCK, name);
        boolean free = handle.createQuery(IS_UNLOCKED)
                        .bind("name", name)
                        .bind("locked", pending.size())
                        .mapTo(boolean.class)
                        .one()
                && CurrentTick.tryLockIfWaiting(handle, name);
        if (free) {
            applyPending(handle, name, pending);
        }
        return free;
    }

    private static List<Pending> lock(Handle handle, String sql, String name) {
        return handle.select(sql, name).mapTo(Pending.class).list();
    }

    private boolean applyPending(Handle handle, String name, List<Pending> pending) {
        boolean declared = false;
        for (int i = 0; i < pending.size(); i++) {
            Pending next = pending.get(i);
            if (next.change().isPresent()) {
                ScheduleTable.lock(handle, name)
                        .ifPresent(schedule ->
                                apply(handle, schedule, next.change().get()));
            } else if (i + 1 == pending.size() || pending.get(i + 1).change().isPresent()) {
                declared |= copy(handle, name, next.id());
            }
        }
        if (!pending.isEmpty()) {
            handle.createUpdate("DELETE FROM cordon.declaration WHERE name = :name AND id = ANY (:ids)")
                    .bind("name", name)
                    .bindArray(
                            "ids", Long.class, pending.stream().map(Pending::id).toList())
                    .execute();
        }
        return declared;
    }

    private boolean copy(Handle handle, String name, long id) {
        Optional<StoredSchedule> before = ScheduleTable.lock(handle, name);
        if (handle.createUpdate(COPY).bind("name", name).bind("id", id).execute() == 0) {
            return false;
        }
        StoredSchedule after = ScheduleTable.lock(handle, name).orElseThrow();
        Schedule schedule = after.status().schedule();
        if (before.filter(old -> FireTimes.haveSameTiming(old.status().schedule(), schedule))
                .isEmpty()) {
            boolean readable = !(schedule.timing() instanceof Schedule.Unreadable);
            handle.createUpdate(SET_NEXT_TIME)
                    .bind("name", name)
                    .bind("readable", readable)
                    .bindByType("next", readable ? FireTimes.firstTime(after).orElse(null) : null, Instant.class)
                    .execute();
        }
        CurrentTick.refreshIfWaiting(handle, transitions, after);
        return true;
    }

    private void apply(Handle handle, StoredSchedule schedule, Change change) {
        String name = schedule.status().name();
        if (change == Change.TRIGGER) {
            handle.execute(
                    "UPDATE cordon.schedule SET triggered_at = coalesce(triggered_at, now()) WHERE name = ?", name);
        } else if (change == Change.DELETE) {
            handle.execute(REMOVE, name);
            handle.execute("DELETE FROM cordon.schedule WHERE name = ? AND task_id IS NULL", name);
            schedule.status().tick().ifPresent(tick -> CurrentTick.cancel(handle, transitions, tick));
        } else {
            handle.execute("UPDATE cordon.schedule SET paused = ? WHERE name = ?", change == Change.PAUSE, name);
            CurrentTick.refreshIfWaiting(handle, transitions, schedule);
        }
    }
}
