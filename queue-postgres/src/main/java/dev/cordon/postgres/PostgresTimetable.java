package dev.cordon.postgres;

import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Move;
import dev.cordon.spi.NewTask;
import dev.cordon.spi.ScheduleEntry;
import dev.cordon.spi.Timetable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

/** Each change locks the schedule, and then its tick only if that waits: a running tick's worker locks the other way. */
record PostgresTimetable(Database database, Mover mover) implements Timetable {
    private static final String SELECT = "SELECT " + ScheduleRows.COLUMNS + " FROM cordon.schedule ";

    /** Writes, and returns a row, only if something differs. A removed schedule starts afresh but for its tick. */
    private static final String DECLARE = """
            INSERT INTO cordon.schedule AS s (name, timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload)
            VALUES (:name, :timing, :period, :cron, :zone, :spread, :catchUp, :queue, :kind, :priority, :flowKey, :payload)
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

    @Override
    public boolean declare(
            String name,
            Schedule schedule,
            NewTask task,
            Function<ScheduleEntry, Optional<Instant>> next,
            Function<Entry, Move> replace) {
        return database.transaction(handle -> {
            Optional<Schedule> before =
                    lock(handle, name).map(entry -> entry.status().schedule());
            Update declare = ScheduleRows.bind(handle.createUpdate(DECLARE), schedule)
                    .bind("name", name)
                    .bind("queue", task.queue())
                    .bind("kind", task.kind())
                    .bind("priority", task.priority())
                    .bind("flowKey", task.flowKey())
                    .bind("payload", task.payload());
            if (declare.execute() == 0) {
                return false;
            }
            ScheduleEntry declared = lock(handle, name).orElseThrow();
            if (before.filter(old -> old.timing().equals(schedule.timing())
                            && old.spread().equals(schedule.spread()))
                    .isEmpty()) {
                handle.createUpdate("UPDATE cordon.schedule SET next_at = :next WHERE name = :name")
                        .bind("name", name)
                        .bindByType("next", next.apply(declared).orElse(null), Instant.class)
                        .execute();
            }
            moveTick(handle, declared, replace);
            return true;
        });
    }

    @Override
    public boolean setPaused(String name, boolean paused, Function<Entry, Move> replace) {
        return database.transaction(handle -> {
            Optional<ScheduleEntry> schedule = lock(handle, name);
            schedule.ifPresent(entry -> {
                handle.execute("UPDATE cordon.schedule SET paused = ? WHERE name = ?", paused, name);
                moveTick(handle, entry, replace);
            });
            return schedule.isPresent();
        });
    }

    @Override
    public boolean trigger(String name) {
        return database.transaction(handle -> handle.execute(
                        "UPDATE cordon.schedule SET triggered_at = coalesce(triggered_at, now()) WHERE name = ? AND NOT removed",
                        name)
                > 0);
    }

    @Override
    public boolean remove(String name) {
        return database.transaction(handle -> {
            int removed = handle.execute("""
                    UPDATE cordon.schedule
                    SET removed = true, paused = false, triggered_at = NULL, last_fire_time = NULL, last_ended_at = NULL
                    WHERE name = ? AND NOT removed
                    """, name);
            handle.execute("DELETE FROM cordon.schedule WHERE name = ? AND removed AND task_id IS NULL", name);
            return removed > 0;
        });
    }

    @Override
    public Optional<ScheduleStatus> find(String name) {
        return database.call(handle -> handle.createQuery(SELECT + "WHERE name = :name AND NOT removed")
                .bind("name", name)
                .map(ScheduleRows::read)
                .findOne()
                .map(ScheduleEntry::status));
    }

    @Override
    public List<ScheduleStatus> list(String afterName, int limit) {
        return database.call(
                handle -> handle.createQuery(SELECT + "WHERE name > :after AND NOT removed ORDER BY name LIMIT :limit")
                        .bind("after", afterName)
                        .bind("limit", limit)
                        .map(ScheduleRows::read)
                        .map(ScheduleEntry::status)
                        .list());
    }

    private static Optional<ScheduleEntry> lock(Handle handle, String name) {
        return handle.createQuery(SELECT + "WHERE name = :name AND NOT removed FOR UPDATE")
                .bind("name", name)
                .map(ScheduleRows::read)
                .findOne();
    }

    private void moveTick(Handle handle, ScheduleEntry schedule, Function<Entry, Move> replace) {
        schedule.status().tick().ifPresent(tick -> {
            List<Long> waiting = Entries.lock(handle, List.of(tick), Entries.Table.WAITING, Entries.Table.READY);
            mover.apply(
                    handle, Entries.read(handle, waiting).stream().map(replace).toList(), null);
        });
    }
}
