package dev.cordon.postgres.schedule;

import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.postgres.jdbc.Sql;
import dev.cordon.spi.schedule.StoredSchedule;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The stored form of a schedule. */
final class ScheduleTable {
    /** All that {@link #read} needs, which is all but the payload. */
    static final String COLUMNS = """
            name, timing, extract(epoch FROM period) AS period, cron, zone, extract(epoch FROM spread) AS spread, catch_up,
            queue, kind, paused, while_open, while_open AND NOT cordon.is_leased(name) AS orphaned, task_id,
            CASE WHEN timed_at IS NOT NULL THEN next_at END AS next_at, triggered_at, last_fire_time, last_ended_at, now() AS now,
            cordon.recent_deaths(name, now() - interval '%s seconds') AS recent_deaths
            """.formatted(StoredSchedule.RECENTLY.toSeconds());

    static final String SELECT = "SELECT " + COLUMNS + " FROM cordon.schedule ";

    private ScheduleTable() {}

    static Optional<StoredSchedule> lock(Handle handle, String name) {
        return handle.createQuery(SELECT + "WHERE name = :name AND NOT removed FOR UPDATE")
                .bind("name", name)
                .map(ScheduleTable::read)
                .findOne();
    }

    static StoredSchedule read(ResultSet row, StatementContext context) throws SQLException {
        Schedule.Timing timing = switch (row.getString("timing")) {
            case "interval" -> new Schedule.Interval(Sql.seconds(row, "period"));
            case "delay" -> new Schedule.Delay(Sql.seconds(row, "period"));
            default -> calendar(row.getString("cron"), row.getString("zone"));
        };
        Long tick = row.getObject("task_id", Long.class);
        return new StoredSchedule(
                new ScheduleStatus(
                        row.getString("name"),
                        new Schedule(timing, Sql.seconds(row, "spread"), row.getInt("catch_up")),
                        row.getString("kind"),
                        row.getString("queue"),
                        row.getBoolean("paused"),
                        row.getBoolean("while_open"),
                        row.getBoolean("orphaned"),
                        Sql.optionalInstant(row, "last_fire_time"),
                        Sql.optionalInstant(row, "next_at"),
                        tick == null ? OptionalLong.empty() : OptionalLong.of(tick)),
                Sql.optionalInstant(row, "triggered_at"),
                Sql.optionalInstant(row, "last_ended_at"),
                row.getInt("recent_deaths"),
                Sql.instant(row, "now"));
    }

    private static Schedule.Timing calendar(String cron, String zone) {
        try {
            return new Schedule.Calendar(cron, ZoneId.of(zone));
        } catch (DateTimeException | IllegalArgumentException e) {
            return new Schedule.Unreadable(cron, zone);
        }
    }

    /** The columns that say when it fires. */
    record Timing(
            String word,
            @Nullable Duration period,
            @Nullable String cron,
            @Nullable String zone) {
        static Timing of(Schedule.Timing timing) {
            if (timing instanceof Schedule.Calendar calendar) {
                return new Timing(
                        "calendar", null, calendar.expression(), calendar.zone().getId());
            }
            return timing instanceof Schedule.Interval interval
                    ? new Timing("interval", interval.period(), null, null)
                    : new Timing("delay", ((Schedule.Delay) timing).period(), null, null);
        }
    }
}
