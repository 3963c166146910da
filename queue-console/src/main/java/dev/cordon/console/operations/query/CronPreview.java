package dev.cordon.console.operations.query;

import dev.cordon.Schedule;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Computes the next fire times of a cron expression. */
public final class CronPreview {
    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm:ss xxx", Locale.ENGLISH);

    private CronPreview() {}

    public static List<ZonedDateTime> times(String expression, ZoneId zone, Instant after, int count) {
        Schedule schedule = Schedule.cron(expression, zone);
        return Stream.iterate(schedule.nextAfter(after), schedule::nextAfter)
                .limit(count)
                .map(time -> time.atZone(zone))
                .toList();
    }

    public static String formatLocal(ZonedDateTime time) {
        return LOCAL.format(time);
    }
}
