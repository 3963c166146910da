package dev.cordon.postgres;

import dev.cordon.Schedule;
import dev.cordon.policy.FireTimes;
import dev.cordon.policy.Interventions;
import dev.cordon.spi.NewSchedule;
import dev.cordon.spi.NewTask;
import dev.cordon.spi.ScheduleEntry;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Schedules are declared in two steps. Adding a declaration locks nothing, so it can be part of a caller's transaction of any
 * length. Adopting it locks the schedule, in a short transaction of Cordon's own.
 */
final class Declarations {
    private static final String ADD =
            "SELECT cordon.declare_schedule(?, ?, ?::text::interval, ?, ?, ?::text::interval, ?, ?, ?, ?, ?, ?)";

    /** Walks the primary key. */
    private static final String PENDING = """
            SELECT DISTINCT name FROM cordon.declaration WHERE name > :after AND name <> ALL (:except::text[])
            ORDER BY name LIMIT :limit
            """;

    /** Whoever else is adopting the name holds the first of these rows. */
    private static final String LOCK = "SELECT id FROM cordon.declaration WHERE name = ? ORDER BY id FOR UPDATE";

    /** Writes only if something differs, and leaves the payload in the server. A removed schedule starts afresh but for its tick. */
    private static final String COPY = """
            WITH adopted AS (
                DELETE FROM cordon.declaration WHERE name = :name AND id = ANY (:ids)
                RETURNING id, name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload
            )
            INSERT INTO cordon.schedule AS s (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload)
            SELECT name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload
            FROM adopted WHERE id = :newest
            ON CONFLICT (name) DO UPDATE
            SET timing = excluded.timing, period = excluded.period, cron = excluded.cron, zone = excluded.zone,
                spread = excluded.spread, catch_up = excluded.catch_up,
                queue = excluded.queue, kind = excluded.kind, priority = excluded.priority,
                flow_key = excluded.flow_key, payload = excluded.payload,
                revised = s.revised OR (s.queue, s.kind, s.priority, s.flow_key, s.payload)
                    IS DISTINCT FROM (excluded.queue, excluded.kind, excluded.priority, excluded.flow_key, excluded.payload),
                removed = false
            WHERE s.removed OR (s.timing, s.period, s.cron, s.zone, s.spread, s.catch_up, s.queue, s.kind, s.priority, s.flow_key, s.payload)
                IS DISTINCT FROM (excluded.timing, excluded.period, excluded.cron, excluded.zone, excluded.spread,
                    excluded.catch_up, excluded.queue, excluded.kind, excluded.priority, excluded.flow_key, excluded.payload)
            """;

    private final String add;
    private final Mover mover;

    Declarations(Schema schema, Mover mover) {
        this.add = schema.rewrite(ADD);
        this.mover = mover;
    }

    /** Tells whether it changes anything. It is plain JDBC because the connection may be the caller's. */
    boolean add(Connection connection, NewSchedule declared) {
        Schedule schedule = declared.schedule();
        ScheduleRows.Timing timing = ScheduleRows.Timing.of(schedule.timing());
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
            try (ResultSet row = statement.executeQuery()) {
                row.next();
                return row.getBoolean(1);
            }
        } catch (SQLException e) {
            throw SqlErrors.translate(e);
        }
    }

    /** The first names after the given one that have a declaration to adopt. */
    static List<String> pending(Handle handle, String after, Collection<String> except, int limit) {
        return handle.createQuery(PENDING)
                .bind("after", after)
                .bindArray("except", String.class, except)
                .bind("limit", limit)
                .mapTo(String.class)
                .list();
    }

    static boolean isPending(Handle handle, String name) {
        return handle.select("SELECT EXISTS (SELECT FROM cordon.declaration WHERE name = ?)", name)
                .mapTo(boolean.class)
                .one();
    }

    /** Tells whether the schedule has changed. One name in a transaction, so that it cannot deadlock over two. */
    boolean adopt(Handle handle, String name) {
        List<Long> ids = handle.select(LOCK, name).mapTo(Long.class).list();
        if (ids.isEmpty()) {
            return false;
        }
        Optional<ScheduleEntry> before = ScheduleRows.lock(handle, name);
        int copied = handle.createUpdate(COPY)
                .bind("name", name)
                .bindArray("ids", Long.class, ids)
                .bind("newest", Collections.max(ids))
                .execute();
        if (copied == 0) {
            return false;
        }
        ScheduleEntry after = ScheduleRows.lock(handle, name).orElseThrow();
        if (before.filter(old -> FireTimes.areAlike(
                        old.status().schedule(), after.status().schedule()))
                .isEmpty()) {
            handle.createUpdate("UPDATE cordon.schedule SET next_at = :next WHERE name = :name")
                    .bind("name", name)
                    .bindByType("next", FireTimes.declared(after).orElse(null), Instant.class)
                    .execute();
        }
        Ticks.moveIfWaiting(handle, mover, after, Interventions::refresh);
        return true;
    }
}
