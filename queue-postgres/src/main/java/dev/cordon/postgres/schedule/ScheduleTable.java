package dev.cordon.postgres.schedule;

import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.SearchResult;
import dev.cordon.postgres.jdbc.RecordMapper;
import dev.cordon.postgres.jdbc.SqlValues;
import dev.cordon.spi.schedule.StoredSchedule;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** Reads and locks schedules, sets their next times, and converts their timings to and from columns. */
final class ScheduleTable {
    /** Reads by primary key, in the order of the given names. */
    private static final String READ = """
            SELECT found.* FROM unnest(:names::text[]) WITH ORDINALITY AS wanted (name, ordinal), LATERAL (
                SELECT name, timing, extract(epoch FROM period) AS period, cron, zone, extract(epoch FROM spread) AS spread, catch_up,
                       queue, kind, paused, while_open, orphaned, tick, next_fire_time, last_fire_time, triggered_at, last_ended_at, now(),
                       during_ticks, extract(epoch FROM longest_age) AS longest_age, total
                FROM cordon.schedules v, cordon.schedule_deaths(name, now() - :recently::interval), LATERAL (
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

    private static final String MATCHING = """
             FROM cordon.schedule
            WHERE NOT removed AND strpos(lower(concat_ws(chr(10), name, kind, queue) COLLATE "C"), lower(? COLLATE "C")) > 0
            """;

    private static final String LOCK = """
            SELECT name FROM cordon.schedule WHERE name = ANY (:names::text[]) AND NOT removed ORDER BY name FOR UPDATE
            """;

    /**
     * Looks each time up in a map. A join with the arrays, if it was planned while there were few schedules, would read the
     * arrays again for every schedule in the table.
     */
    private static final String SET_NEXT_TIMES = """
            UPDATE cordon.schedule
            SET next_at = ((SELECT jsonb_object(:names::text[], :next::text[])) ->> name)::timestamptz, timed_at = now()
            WHERE name = ANY (:names::text[])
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

    /** Leaves out the schedules that do not exist or were removed. */
    static List<StoredSchedule> lock(Handle handle, Collection<String> names) {
        if (names.isEmpty()) {
            return List.of();
        }
        return read(
                handle,
                handle.createQuery(LOCK)
                        .bindArray("names", String.class, names)
                        .mapTo(String.class)
                        .list());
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

    static SearchResult<ScheduleStatus> search(Handle handle, String text, long skip, int limit) {
        List<String> names = handle.select(
                        "SELECT name" + MATCHING + "ORDER BY name OFFSET ? LIMIT ?", text, skip, limit)
                .mapTo(String.class)
                .list();
        return new SearchResult<>(
                read(handle, names).stream().map(StoredSchedule::status).toList(),
                handle.select("SELECT count(*)" + MATCHING, text)
                        .mapTo(long.class)
                        .one());
    }

    static void setNextTimes(Handle handle, Map<String, Optional<Instant>> byName) {
        if (!byName.isEmpty()) {
            handle.createUpdate(SET_NEXT_TIMES)
                    .bind("names", texts(byName.entrySet(), Map.Entry::getKey))
                    .bind(
                            "next",
                            texts(byName.entrySet(), each -> each.getValue().orElse(null)))
                    .execute();
        }
    }

    /** One value of each row, as an array of text. The server reads the text of an {@code Instant} or a {@code Duration}. */
    static <T> Argument texts(Collection<T> rows, SqlValues.Column<T> column) {
        @Nullable String[] texts = SqlValues.texts(rows, column);
        return (position, statement, context) ->
                statement.setArray(position, context.getConnection().createArrayOf("text", texts));
    }

    /** The columns that say when a schedule fires. */
    record TimingColumns(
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
