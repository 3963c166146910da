package dev.cordon.console.desk;

import static java.util.stream.Collectors.joining;

import dev.cordon.BatchStatus;
import dev.cordon.Death;
import dev.cordon.Progress;
import dev.cordon.Schedule;
import dev.cordon.Tally;
import dev.cordon.TaskStatus;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Values as people read them, and users' text as it may be shown. */
public final class Words {
    private static final List<String> SIZES = List.of("kB", "MB", "GB", "TB");
    private static final long MIB = 1 << 20;
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** What could drive a terminal, or turn round or hide the text beside it. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Words() {}

    /** On one line, with everything unprintable written as an escape. */
    public static String line(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(match ->
                        match.group().chars().mapToObj("\\\\u%04X"::formatted).collect(joining()));
    }

    public static String line(String text, int max) {
        return line(
                text.codePointCount(0, text.length()) > max
                        ? text.substring(0, text.offsetByCodePoints(0, max - 1)) + "…"
                        : text);
    }

    /** Keeps the line breaks. */
    public static String block(String text) {
        return text.replace("\t", "    ").lines().map(Words::line).collect(joining("\n"));
    }

    public static String quoted(String text) {
        return '"' + line(text, 80) + '"';
    }

    public static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    public static String capital(String text) {
        return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** To three digits. */
    public static String rounded(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** An estimate is marked, and has no more digits than it deserves. */
    public static String tasks(Tally tally) {
        return tally.estimated()
                ? "~" + number(new BigDecimal(tally.tasks(), new MathContext(3)).longValue())
                : number(tally.tasks());
    }

    public static String size(Tally tally) {
        return (tally.estimated() ? "~" : "") + size(tally.bytes());
    }

    /** Binary units for round binary sizes, as limits usually are; decimal units otherwise. */
    public static String size(long bytes) {
        if (bytes > 0 && bytes % MIB == 0) {
            return number(bytes / MIB) + " MiB";
        }
        String size = bytes + " B";
        double value = (double) bytes;
        for (int unit = 0; unit < SIZES.size() && value >= 999.5; unit++) {
            value /= 1000;
            size = rounded(value) + " " + SIZES.get(unit);
        }
        return size;
    }

    /** In the largest unit that fits, and the next where that is not zero. */
    public static String time(Duration time) {
        if (time.toSeconds() < 1) {
            return Math.max(0, time.toMillis()) + " ms";
        }
        if (time.toSeconds() < 10) {
            return rounded(Math.round(time.toMillis() / 100.0) / 10.0) + " s";
        }
        if (time.toMinutes() < 1) {
            return time.toSeconds() + " s";
        }
        if (time.toHours() < 1) {
            return pair(time.toMinutes(), "min", time.toMinutes() < 10 ? time.toSecondsPart() : 0, "s");
        }
        return time.toDays() < 2
                ? pair(time.toHours(), "h", time.toMinutesPart(), "min")
                : pair(time.toDays(), "d", time.toHoursPart(), "h");
    }

    private static String pair(long large, String largeUnit, long small, String smallUnit) {
        return large + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
    }

    /** Such as "5 min ago" or "in 2 h". */
    public static String relative(Instant time, Instant now) {
        Duration gap = Duration.between(time, now).abs().truncatedTo(ChronoUnit.SECONDS);
        if (gap.isZero()) {
            return "just now";
        }
        return time.isAfter(now) ? "in " + time(gap) : time(gap) + " ago";
    }

    /** The time that matters most in a task's state. */
    public static String moment(TaskStatus task, Instant now) {
        return switch (task.state()) {
            case READY, DELAYED -> "due " + relative(task.runAt(), now).replace("just ", "");
            case RUNNING -> "claimed " + relative(task.runningSince().orElse(now), now);
            case QUARANTINED -> "free " + relative(task.runAt(), now);
            case SUCCEEDED, FAILED, CANCELLED -> relative(task.endedAt().orElse(now), now);
        };
    }

    public static String stamp(Instant time) {
        return STAMP.format(time);
    }

    public static String heap(long used, long max) {
        return "%s of %s MiB".formatted(used / MIB, max / MIB);
    }

    public static String progress(Progress progress) {
        return number(progress.done()) + (progress.total() == 0 ? "" : " of " + number(progress.total()));
    }

    public static String state(BatchStatus batch) {
        return batch.stuck() ? "stuck" : word(batch.state());
    }

    public static String cause(Death.Cause cause) {
        return switch (cause) {
            case LOCK_FREED -> "exited or was killed";
            case LEASE_EXPIRED -> "fell silent";
            case OUT_OF_MEMORY -> "ran out of memory";
            case EXIT_CALLED -> "called System.exit";
        };
    }

    public static String timing(Schedule schedule) {
        if (schedule.timing() instanceof Schedule.Calendar calendar) {
            return calendar.expression() + " in " + calendar.zone();
        }
        if (schedule.timing() instanceof Schedule.Unreadable unreadable) {
            return "unreadable: " + line(unreadable.expression() + " in " + unreadable.zone(), 200);
        }
        String period = time(Duration.between(Instant.EPOCH, schedule.nextAfter(Instant.EPOCH)));
        return schedule.timing() instanceof Schedule.Delay ? period + " after each run" : "every " + period;
    }
}
