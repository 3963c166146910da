package dev.cordon.schedule.cron;

import java.time.LocalDate;
import java.util.function.Predicate;

/** Reads an expression as a whole: its spacing, its macro or its dialect. */
final class CronParser {
    /** Room to list every value of every field. */
    private static final int MAX_LENGTH = 1000;

    private static final String SHAPES = "Write five (minute, hour, day of month, month, day of week),"
            + " six (seconds first) or a macro such as @daily";

    private CronParser() {}

    static String normalize(String expression) {
        if (expression.length() > MAX_LENGTH) {
            throw new CronSyntaxException(
                    "it has %s characters; the limit is %s".formatted(expression.length(), MAX_LENGTH),
                    "Shorten it with ranges and steps");
        }
        StringBuilder normalized = new StringBuilder(expression.length());
        boolean spaced = false;
        for (int i = 0; i < expression.length(); i++) {
            char c = expression.charAt(i);
            boolean space = Character.isWhitespace(c) || Character.isSpaceChar(c);
            if (!space) {
                if (spaced && !normalized.isEmpty()) {
                    normalized.append(' ');
                }
                normalized.append(c >= 'a' && c <= 'z' ? Character.toUpperCase(c) : c);
            }
            spaced = space;
        }
        return normalized.toString();
    }

    static MatchingTimes read(String normalized) {
        // Removing the space would be a guess: "0 0, 12 * * *" may be five fields, or six with a stray comma.
        if (normalized.contains(", ") || normalized.contains(" ,")) {
            throw new CronSyntaxException(
                    "a space beside a comma splits a field in two", "Write lists without spaces, as in 1,15");
        }
        String[] fields = (normalized.startsWith("@") ? expand(normalized) : normalized).split(" ", -1);
        return switch (fields.length) {
            case 5 -> matchingTimes("0", fields[0], fields[1], fields[3], DayFields.unix(fields[2], fields[4]));
            case 6 -> matchingTimes(fields[0], fields[1], fields[2], fields[4], DayFields.spring(fields[3], fields[5]));
            case 7 ->
                throw new CronSyntaxException(
                        "it has 7 fields, and a year field is not supported", "Leave the year out");
            case 1 ->
                throw new CronSyntaxException(normalized.isEmpty() ? "it has no fields" : "it has 1 field", SHAPES);
            default -> throw new CronSyntaxException("it has " + fields.length + " fields", SHAPES);
        };
    }

    private static String expand(String macro) {
        return switch (macro) {
            case "@YEARLY", "@ANNUALLY" -> "0 0 1 1 *";
            case "@MONTHLY" -> "0 0 1 * *";
            case "@WEEKLY" -> "0 0 * * SUN";
            case "@DAILY", "@MIDNIGHT" -> "0 0 * * *";
            case "@HOURLY" -> "0 * * * *";
            case "@REBOOT" ->
                throw new CronSyntaxException("@reboot names no time", "Enqueue the task when the application starts");
            default ->
                throw new CronSyntaxException(
                        "there is no such macro",
                        "Use @yearly, @annually, @monthly, @weekly, @daily, @midnight or @hourly");
        };
    }

    private static MatchingTimes matchingTimes(
            String second, String minute, String hour, String month, Predicate<LocalDate> days) {
        MatchingTimes times = new MatchingTimes(
                CronField.SECOND.values(second),
                CronField.MINUTE.values(minute),
                CronField.HOUR.values(hour),
                CronField.MONTH.values(month),
                days,
                minute.startsWith("*") || hour.startsWith("*"));
        if (!times.everFires()) {
            throw new CronSyntaxException(
                    "it can never fire, as no date matches its day of month, month and day of week",
                    "Choose a day that the month has, or L for its last");
        }
        return times;
    }
}
