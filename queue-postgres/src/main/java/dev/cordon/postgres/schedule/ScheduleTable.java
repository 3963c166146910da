package dev.cordon.postgres.schedule;

import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.spi.schedule.StoredSchedule;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** Reads and locks schedules, and converts their timings to and from columns. */
public final class ScheduleTable {
    /** Reads by primary key, in the order of the given names. */
    private static final String READ = """
            SELECT found.* FROM unnest(:names::text[]) WITH ORDINALITY AS wanted (name, ordinal), LATERAL (
                SELECT name, timing, extract(epoch FROM period) AS period, cron, zone, extract(epoch FROM spread) AS spread, catch_up,
                       queue, kind, paused, while_open, orphaned, tick, next_fire_time, last_fire_time, triggered_at, last_ended_at, now(),
                       cordon.recent_deaths(name, now() - :recently::interval) AS recent_deaths
                FROM cordon.schedules v, LATERAL (
                    SELECT while_open, triggered_at, last_ended_at FROM cordon.schedule WHERE name = v.name OFFSET 0) internal
                WHERE name = wanted.name OFFSET 0) found
            ORDER BY ordinal
            """;

    private static final String LIST = """
            SELECT name, timing, extract(epoch FROM period) AS period, cron, zone, extract(epoch FROM spread) AS spread, catch_up,
                   queue, kind, paused, (SELECT while_open FROM cordon.schedule WHERE name = v.name), orphaned, tick,
                   next_fire_time, last_fire_time
            FROM cordon.schedules v WHERE name > :after ORDER BY name LIMIT :limit
            """;

    private static final RowMapper<ScheduleStatus> STATUS = RecordMapper.of(ScheduleStatus.class)
            .with(
                    "schedule",
                    RecordMapper.of(Schedule.class)
                            .with(
                                    "timing",
                                    (row, context) -> RecordMapper.of(TimingColumns.class)
                                            .map(row, context)
                                            .toTiming()));

    private ScheduleTable() {}

    static Optional<StoredSchedule> lock(Handle handle, String name) {
        List<String> locked = handle.select(
                        "SELECT name FROM cordon.schedule WHERE name = ? AND NOT removed FOR UPDATE", name)
                .mapTo(String.class)
                .list();
        return read(handle, locked).stream().findAny();
    }

    /** Leaves out the schedules that do not exist or were removed. */
    static List<StoredSchedule> read(Handle handle, Collection<String> names) {
        return names.isEmpty()
                ? List.of()
                : handle.createQuery(READ)
                        .bindArray("names", String.class, names)
                        .bind("recently", StoredSchedule.DEATH_WINDOW)
                        .map(RecordMapper.of(StoredSchedule.class).with("status", STATUS))
                        .list();
    }

    static List<ScheduleStatus> list(Handle handle, String after, int limit) {
        return handle.createQuery(LIST)
                .bind("after", after)
                .bind("limit", limit)
                .map(STATUS)
                .list();
    }

    /** The columns that say when a schedule fires. It is public so that Jdbi can bind it. */
    public record TimingColumns(
            String timing,
            @Nullable Duration period,
            @Nullable String cron,
            @Nullable String zone) {
        static TimingColumns of(Schedule.Timing timing) {
            if (timing instanceof Schedule.Calendar calendar) {
                return new TimingColumns(
                        "calendar", null, calendar.expression(), calendar.zone().getId());
            }
            return timing instanceof Schedule.Interval interval
                    ? new TimingColumns("interval", interval.period(), null, null)
                    : new TimingColumns("delay", ((Schedule.Delay) timing).period(), null, null);
        }

        Schedule.Timing toTiming() {
            return switch (timing) {
                case "interval" -> new Schedule.Interval(Objects.requireNonNull(period));
                case "delay" -> new Schedule.Delay(Objects.requireNonNull(period));
                default -> calendar(Objects.requireNonNull(cron), Objects.requireNonNull(zone));
            };
        }

        private static Schedule.Timing calendar(String cron, String zone) {
            try {
                return new Schedule.Calendar(cron, ZoneId.of(zone));
            } catch (DateTimeException | IllegalArgumentException e) {
                return new Schedule.Unreadable(cron, zone);
            }
        }
    }
}
