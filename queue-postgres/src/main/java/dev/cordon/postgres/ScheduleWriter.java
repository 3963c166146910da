package dev.cordon.postgres;

import dev.cordon.Schedule;
import dev.cordon.spi.Entry;
import dev.cordon.spi.Move;
import dev.cordon.spi.NewSchedule;
import dev.cordon.spi.NewTask;
import dev.cordon.spi.ScheduleEntry;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.SqlStatement;

/** Declares schedules, in a transaction that may be the caller's. */
record ScheduleWriter(Mover mover) {
    /** Takes no lock, so that a caller's long transaction holds up nothing by declaring what is there. */
    private static final String IS_DECLARED = """
            SELECT EXISTS (
                SELECT FROM cordon.schedule
                WHERE name = :name AND NOT removed
                  AND (timing, period, cron, zone, spread, catch_up, queue, kind, priority, flow_key, payload) IS NOT DISTINCT FROM
                      (:timing, :period::interval, :cron, :zone, :spread::interval, :catchUp, :queue, :kind, :priority, :flowKey, :payload))
            """;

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

    boolean write(
            Handle handle,
            NewSchedule declared,
            Function<ScheduleEntry, Optional<Instant>> next,
            Function<Entry, Move> replace) {
        if (bind(handle.createQuery(IS_DECLARED), declared).mapTo(boolean.class).one()) {
            return false;
        }
        Optional<Schedule> before = ScheduleRows.lock(handle, declared.name())
                .map(entry -> entry.status().schedule());
        if (bind(handle.createUpdate(DECLARE), declared).execute() == 0) {
            return false;
        }
        ScheduleEntry entry = ScheduleRows.lock(handle, declared.name()).orElseThrow();
        if (before.filter(declared::keepsTimesOf).isEmpty()) {
            handle.createUpdate("UPDATE cordon.schedule SET next_at = :next WHERE name = :name")
                    .bind("name", declared.name())
                    .bindByType("next", next.apply(entry).orElse(null), Instant.class)
                    .execute();
        }
        Ticks.moveIfWaiting(handle, mover, entry, replace);
        return true;
    }

    private static <S extends SqlStatement<S>> S bind(S statement, NewSchedule declared) {
        NewTask task = declared.task();
        return ScheduleRows.bind(statement, declared.schedule())
                .bind("name", declared.name())
                .bind("queue", task.queue())
                .bind("kind", task.kind())
                .bind("priority", task.priority())
                .bind("flowKey", task.flowKey())
                .bind("payload", task.payload());
    }
}
