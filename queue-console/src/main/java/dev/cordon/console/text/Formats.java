package dev.cordon.console.text;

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

/** Formats values for people to read, and escapes untrusted text for display. */
public final class Formats {
    private static final List<String> SIZE_UNITS = List.of("kB", "MB", "GB", "TB");
    private static final long MIB = 1 << 20;
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Matches the characters that could control a terminal, or reverse or hide the text beside them. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private Formats() {}

    /** Escapes every unprintable character, including line breaks. */
    public static String oneLine(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(match ->
                        match.group().chars().mapToObj("\\\\u%04X"::formatted).collect(joining()));
    }

    public static String oneLine(String text, int max) {
        return oneLine(
                text.codePointCount(0, text.length()) > max
                        ? text.substring(0, text.offsetByCodePoints(0, max - 1)) + "…"
                        : text);
    }

    /** Escapes like {@link #oneLine(String)}, but keeps the line breaks. */
    public static String multiline(String text) {
        return text.replace("\t", "    ").lines().map(Formats::oneLine).collect(joining("\n"));
    }

    public static String quoted(String text) {
        return '"' + oneLine(text, 80) + '"';
    }

    public static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    public static String capitalize(String text) {
        return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Rounds to three significant digits. */
    public static String rounded(double value) {
        return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** Marks an estimate with {@code ~}, and rounds it to three significant digits. */
    public static String taskCount(Tally count) {
        return count.estimated()
                ? "~" + number(new BigDecimal(count.tasks(), new MathContext(3)).longValue())
                : number(count.tasks());
    }

    public static String size(Tally count) {
        return (count.estimated() ? "~" : "") + size(count.bytes());
    }

    /** Uses MiB for a whole number of MiB, as limits usually are, and decimal units otherwise. */
    public static String size(long bytes) {
        if (bytes > 0 && bytes % MIB == 0) {
            return number(bytes / MIB) + " MiB";
        }
        String size = bytes + " B";
        double value = (double) bytes;
        for (int unit = 0; unit < SIZE_UNITS.size() && value >= 999.5; unit++) {
            value /= 1000;
            size = rounded(value) + " " + SIZE_UNITS.get(unit);
        }
        return size;
    }

    /** Uses the largest unit that fits, followed by the next smaller unit unless that part is zero. */
    public static String duration(Duration time) {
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
            return twoUnits(time.toMinutes(), "min", time.toMinutes() < 10 ? time.toSecondsPart() : 0, "s");
        }
        return time.toDays() < 2
                ? twoUnits(time.toHours(), "h", time.toMinutesPart(), "min")
                : twoUnits(time.toDays(), "d", time.toHoursPart(), "h");
    }

    private static String twoUnits(long large, String largeUnit, long small, String smallUnit) {
        return large + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
    }

    /** Returns a phrase such as "5 min ago" or "in 2 h". */
    public static String relative(Instant time, Instant now) {
        Duration gap = Duration.between(time, now).abs().truncatedTo(ChronoUnit.SECONDS);
        if (gap.isZero()) {
            return "just now";
        }
        return time.isAfter(now) ? "in " + duration(gap) : duration(gap) + " ago";
    }

    /** Describes the time that is most relevant to the task's state, such as when it is due or when it ended. */
    public static String stateTime(TaskStatus task, Instant now) {
        return switch (task.state()) {
            case READY, DELAYED -> "due " + relative(task.runAt(), now).replace("just ", "");
            case RUNNING -> "claimed " + relative(task.runningSince().orElse(now), now);
            case QUARANTINED -> "free " + relative(task.runAt(), now);
            case SUCCEEDED, FAILED, CANCELLED -> relative(task.endedAt().orElse(now), now);
        };
    }

    public static String timestamp(Instant time) {
        return TIMESTAMP.format(time);
    }

    public static String heap(long used, long max) {
        return "%s of %s MiB".formatted(used / MIB, max / MIB);
    }

    public static String progress(Progress progress) {
        return number(progress.done()) + (progress.total() == 0 ? "" : " of " + number(progress.total()));
    }

    public static String batchState(BatchStatus batch) {
        return batch.stuck() ? "stuck" : label(batch.state());
    }

    public static String batchProgress(BatchStatus batch) {
        return "%s of %s succeeded".formatted(number(batch.succeeded()), number(batch.total()))
                + (batch.failed() == 0 ? "" : ", " + number(batch.failed()) + " failed")
                + (batch.cancelled() == 0 ? "" : ", " + number(batch.cancelled()) + " cancelled")
                + (batch.quarantined() == 0 ? "" : ", " + number(batch.quarantined()) + " quarantined");
    }

    /** Returns the sums of what a batch's tasks have counted, as in "rows: 1,200, skipped: 3". */
    public static String batchCounts(BatchStatus batch) {
        return batch.counts().entrySet().stream()
                .map(count -> oneLine(count.getKey(), 80) + ": " + number(count.getValue()))
                .collect(joining(", "));
    }

    public static String deathCause(Death.Cause cause) {
        return switch (cause) {
            case LOCK_FREED -> "exited or was killed";
            case LEASE_EXPIRED -> "stopped sending heartbeats";
            case OUT_OF_MEMORY -> "ran out of memory";
            case EXIT_CALLED -> "called System.exit";
        };
    }

    public static String timing(Schedule schedule) {
        if (schedule.timing() instanceof Schedule.Calendar calendar) {
            return calendar.expression() + " in " + calendar.zone();
        }
        if (schedule.timing() instanceof Schedule.Unreadable unreadable) {
            return "unreadable: " + oneLine(unreadable.expression() + " in " + unreadable.zone(), 200);
        }
        String period = duration(Duration.between(Instant.EPOCH, schedule.nextAfter(Instant.EPOCH)));
        return schedule.timing() instanceof Schedule.Delay ? period + " after each run" : "every " + period;
    }
}
