package dev.cordon.console.text;

import static java.util.stream.Collectors.joining;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the values that people type. On invalid input, it throws an {@link IllegalArgumentException} that says what to
 * type instead.
 */
public final class InputParser {
    private static final Pattern DURATION_PART = Pattern.compile("\\G\\s*(\\d{1,9}(?:\\.\\d{1,3})?)\\s*([a-z]+)");
    private static final long MAX_DAYS = 36_500;
    private static final Pattern ID = Pattern.compile("#?(\\d{1,18})");

    private InputParser() {}

    /** Parses a duration such as {@code 90s}, {@code 1h30m}, {@code 2 days} or {@code PT5M}. */
    public static Duration duration(String text) {
        Duration duration = anyDuration(text);
        if (duration.isNegative() || duration.toDays() >= MAX_DAYS) {
            throw new IllegalArgumentException(
                    Formats.quoted(text) + " is out of range. Give a length of time from zero to under 100 years.");
        }
        return duration;
    }

    private static Duration anyDuration(String text) {
        String input = text.strip().toLowerCase(Locale.ROOT);
        if (input.startsWith("p")) {
            try {
                return Duration.parse(input);
            } catch (DateTimeParseException e) {
                throw notADuration(text);
            }
        }
        Duration sum = Duration.ZERO;
        int end = -1;
        for (Matcher part = DURATION_PART.matcher(input); part.find(); end = part.end()) {
            ChronoUnit unit = switch (part.group(2)) {
                case "ms" -> ChronoUnit.MILLIS;
                case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
                case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
                case "h", "hr", "hrs", "hour", "hours" -> ChronoUnit.HOURS;
                case "d", "day", "days" -> ChronoUnit.DAYS;
                case "w", "week", "weeks" -> ChronoUnit.WEEKS;
                default -> throw notADuration(text);
            };
            sum = sum.plusMillis(Math.round(
                    Double.parseDouble(part.group(1)) * unit.getDuration().toMillis()));
        }
        if (end != input.length()) {
            throw notADuration(text);
        }
        return sum;
    }

    private static IllegalArgumentException notADuration(String text) {
        return new IllegalArgumentException(
                Formats.quoted(text) + " is not a length of time. Write it as 30s, 10m, 1h30m or 2d.");
    }

    /** Parses a time. It must have an offset, since this machine's zone may not be the one that the user means. */
    public static Instant instant(String text) {
        try {
            return OffsetDateTime.parse(text.strip().replaceFirst(" ?UTC$", "Z").replace(' ', 'T'))
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    Formats.quoted(text)
                            + " is not a time with an offset. Write it as 2030-01-31T08:00Z or 2030-01-31T09:00+01:00.",
                    e);
        }
    }

    public static ZoneId zone(String text) {
        String name = text.strip();
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(name::equalsIgnoreCase)
                    .findAny()
                    .orElse(name));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    Formats.quoted(text) + " is not a time zone. Write it as UTC or Europe/Berlin.", e);
        }
    }

    public static boolean isId(String text) {
        return ID.matcher(text.strip()).matches();
    }

    public static long id(String text) {
        Matcher id = ID.matcher(text.strip());
        if (!id.matches()) {
            throw new IllegalArgumentException(Formats.quoted(text) + " is not an id. An id is a whole number.");
        }
        return Long.parseLong(id.group(1));
    }

    /** Parses an enum constant, ignoring case. */
    public static <E extends Enum<E>> E choice(Class<E> type, String text) {
        List<E> choices = List.of(type.getEnumConstants());
        return choices.stream()
                .filter(choice -> Formats.label(choice)
                        .equalsIgnoreCase(text.strip().replace('-', ' ').replace('_', ' ')))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("%s is none of %s."
                        .formatted(
                                Formats.quoted(text),
                                choices.stream()
                                        .map(choice -> Formats.label(choice).replace(' ', '-'))
                                        .collect(joining(", ")))));
    }
}
