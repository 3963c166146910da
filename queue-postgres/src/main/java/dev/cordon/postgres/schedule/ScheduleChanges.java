package dev.cordon.postgres.schedule;

import dev.cordon.Schedule;
import dev.cordon.postgres.enqueue.TaskWriter;
import dev.cordon.postgres.jdbc.SchemaName;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.postgres.jdbc.SqlErrors;
import dev.cordon.postgres.task.TickUpdates;
import dev.cordon.postgres.task.TransitionWriter;
import dev.cordon.schedule.FireTimes;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.schedule.NewSchedule;
import dev.cordon.spi.schedule.StoredSchedule;
import dev.cordon.spi.task.NewTask;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Schedules are declared and changed in two steps. Adding a declaration locks nothing, so it can be part of a caller's transaction of any
 * length. Adopting it locks the schedule, in a short transaction of Cordon's own.
 */
public final class ScheduleChanges {
    private static final String ADD = """
            SELECT misordered, CASE WHEN misordered IS NULL THEN cordon.declare_schedule(
                name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open) END AS added
            FROM (SELECT ?::text, ?::text, ?::text::interval, ?::text, ?::text, ?::text::interval, ?::integer,
                         ?::text, ?::text, ?::smallint, ?::text, ?::bytea, ?::boolean)
                 AS given (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload, while_open),
                 cordon.misordered(ARRAY[queue], ARRAY[?::text], ARRAY[priority]) AS misordered
            """;

    private static final String ADD_ACTION = """
            INSERT INTO cordon.declaration (name, action) SELECT name, :action FROM cordon.declared_schedule WHERE name = :name
            """;

    /** Walks the primary key. */
    private static final String PENDING = """
            SELECT DISTINCT name FROM cordon.declaration WHERE name > :after ORDER BY name LIMIT :limit
            """;

    /** Whoever else is adopting the name holds the first of these rows. */
    private static final String LOCK =
            "SELECT id, action FROM cordon.declaration WHERE name = ? ORDER BY id FOR UPDATE";

    /** Writes only if something differs, and leaves the payload in the server. A removed schedule starts afresh but for its tick. */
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
    private static final String TIME = """
            UPDATE cordon.schedule SET next_at = CASE WHEN :readable THEN :next ELSE now() END, timed_at = CASE WHEN :readable THEN now() END
            WHERE name = :name
            """;

    private static final String REMOVE = """
            UPDATE cordon.schedule
            SET removed = true, paused = false, triggered_at = NULL, last_fire_time = NULL, last_ended_at = NULL
            WHERE name = ?
            """;

    /** Tells whether this transaction holds all the declarations, and locks the schedule if no other transaction has. */
    private static final String IS_FREE = """
            SELECT :locked = (SELECT count(*) FROM cordon.declaration WHERE name = :name)
               AND (NOT EXISTS (SELECT FROM cordon.schedule WHERE name = :name)
                    OR EXISTS (SELECT FROM cordon.schedule WHERE name = :name FOR UPDATE SKIP LOCKED))
            """;

    /** What a declaration does. */
    enum Action {
        DECLARE,
        PAUSE,
        RESUME,
        TRIGGER,
        DELETE
    }

    private record Pending(long id, Action action) {}

    private final String add;
    private final TransitionWriter transitions;

    public ScheduleChanges(SchemaName schema, TransitionWriter transitions) {
        this.add = schema.rewrite(ADD);
        this.transitions = transitions;
    }

    /** Tells whether it changes anything. It is plain JDBC because the connection may be the caller's. */
    boolean add(Connection connection, NewSchedule declared) {
        Schedule schedule = declared.schedule();
        ScheduleTable.Timing timing = ScheduleTable.Timing.of(schedule.timing());
        NewTask task = declared.task();
        try (PreparedStatement statement = connection.prepareStatement(add)) {
            statement.setString(1, declared.name());
            statement.setString(2, timing.word());
            statement.setString(3, Objects.toString(timing.period(), null));
            statement.setString(4, timing.cron());
            statement.setString(5, timing.zone());
            statement.setString(6, schedule.spread().toString());
            statement.setInt(7, schedule.catchUp());
            statement.setString(8, task.queue());
            statement.setString(9, task.kind());
            statement.setShort(10, (short) task.priority());
            statement.setString(11, task.flowKey());
            statement.setBytes(12, task.payload());
            statement.setBoolean(13, declared.whileOpen());
            statement.setString(14, TaskWriter.kindToCheck(task));
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                if (row.getString("misordered") != null) {
                    throw Enqueuer.misordered(task.kind());
                }
                return row.getBoolean("added");
            }
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** Adds a declaration and adopts it, in a transaction of Cordon's own, and tells whether that changed the schedule. */
    boolean declare(Handle handle, NewSchedule declared) {
        boolean added = add(handle.getConnection(), declared);
        boolean adopted = applyPending(handle, declared.name());
        return added && adopted;
    }

    /** Tells whether the schedule exists, or is about to. */
    static boolean add(Handle handle, String name, Action action) {
        return handle.createUpdate(ADD_ACTION)
                        .bind("name", name)
                        .bind("action", Sql.word(action))
                        .execute()
                > 0;
    }

    /** The first names after the given one that have a declaration to adopt. */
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

    /** Tells whether a schedule was declared anew. One name in a transaction, so that it cannot deadlock over two. */
    boolean applyPending(Handle handle, String name) {
        List<Pending> pending = lock(handle, LOCK, name);
        if (!pending.isEmpty()) {
            TickUpdates.lockIfWaiting(handle, name);
        }
        return applyPending(handle, name, pending);
    }

    /** For workers, which must not wait for a caller's transaction. That locks a schedule and its tick when it moves the tick. */
    boolean applyPendingIfUnlocked(Handle handle, String name) {
        List<Pending> pending = lock(handle, LOCK + " SKIP LOCKED", name);
        boolean free = handle.createQuery(IS_FREE)
                        .bind("name", name)
                        .bind("locked", pending.size())
                        .mapTo(boolean.class)
                        .one()
                && TickUpdates.tryLockIfWaiting(handle, name);
        if (free) {
            applyPending(handle, name, pending);
        }
        return free;
    }

    private static List<Pending> lock(Handle handle, String sql, String name) {
        return handle.select(sql, name)
                .map((row, context) -> new Pending(row.getLong("id"), Sql.word(row, "action", Action.class)))
                .list();
    }

    private boolean applyPending(Handle handle, String name, List<Pending> pending) {
        boolean declared = false;
        for (int i = 0; i < pending.size(); i++) {
            Pending next = pending.get(i);
            if (next.action() != Action.DECLARE) {
                ScheduleTable.lock(handle, name).ifPresent(schedule -> apply(handle, schedule, next.action()));
            } else if (i + 1 == pending.size() || pending.get(i + 1).action() != Action.DECLARE) {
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
        if (before.filter(old -> FireTimes.areAlike(old.status().schedule(), schedule))
                .isEmpty()) {
            boolean readable = !(schedule.timing() instanceof Schedule.Unreadable);
            handle.createUpdate(TIME)
                    .bind("name", name)
                    .bind("readable", readable)
                    .bindByType("next", readable ? FireTimes.declared(after).orElse(null) : null, Instant.class)
                    .execute();
        }
        TickUpdates.moveIfWaiting(handle, transitions, after);
        return true;
    }

    private void apply(Handle handle, StoredSchedule schedule, Action action) {
        String name = schedule.status().name();
        if (action == Action.TRIGGER) {
            handle.execute(
                    "UPDATE cordon.schedule SET triggered_at = coalesce(triggered_at, now()) WHERE name = ?", name);
        } else if (action == Action.DELETE) {
            handle.execute(REMOVE, name);
            handle.execute("DELETE FROM cordon.schedule WHERE name = ? AND task_id IS NULL", name);
            schedule.status().tick().ifPresent(tick -> TickUpdates.cancel(handle, transitions, tick));
        } else {
            handle.execute("UPDATE cordon.schedule SET paused = ? WHERE name = ?", action == Action.PAUSE, name);
            TickUpdates.moveIfWaiting(handle, transitions, schedule);
        }
    }
}
