package dev.cordon.schedule.cron;

import static dev.cordon.schedule.cron.CronField.DAY_OF_MONTH;
import static dev.cordon.schedule.cron.CronField.DAY_OF_WEEK;

import java.time.LocalDate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads the two day fields, which is where Unix, Spring and Quartz disagree. */
final class DayFields {
    /** Such as SUN-SUN and 7/2, which differ as Sunday begins the week or ends it. */
    private static final Pattern SUNDAY_AT_EITHER_END = Pattern.compile("(SUN[A-Z]*|7)(/|-SUN)|7-7");

    private DayFields() {}

    /**
     * If both fields are restricted, a date that matches either one matches. As in Vixie cron, a field that begins with
     * a star is not restricted.
     */
    static Predicate<LocalDate> unix(String dayOfMonth, String dayOfWeek) {
        Predicate<LocalDate> ofMonth = anyOf(dayOfMonth, DayFields::ofMonth);
        Predicate<LocalDate> ofWeek = anyOf(dayOfWeek, item -> ofWeek(item, 0));
        refuseQuartzNumbering(dayOfMonth, dayOfWeek);
        return restricted(dayOfMonth) && restricted(dayOfWeek) ? ofMonth.or(ofWeek) : ofMonth.and(ofWeek);
    }

    /** Both fields must match, and a step over the whole week starts on Monday, not on Sunday. */
    static Predicate<LocalDate> spring(String dayOfMonth, String dayOfWeek) {
        Predicate<LocalDate> ofMonth = anyOf(dayOfMonth, DayFields::ofMonth);
        Predicate<LocalDate> ofWeek = anyOf(dayOfWeek, item -> ofWeek(item, 1));
        refuseQuartzNumbering(dayOfMonth, dayOfWeek);
        return ofMonth.and(ofWeek);
    }

    private static boolean restricted(String field) {
        return !field.startsWith("*") && !field.equals("?");
    }

    /** A question mark suggests that the expression was written for Quartz, where 1 is Sunday. */
    private static void refuseQuartzNumbering(String dayOfMonth, String dayOfWeek) {
        if (!dayOfMonth.equals("?")) {
            return;
        }
        for (String item : dayOfWeek.split(",", -1)) {
            boolean numbered =
                    Character.isDigit(item.charAt(0)) || Character.isDigit(item.charAt(item.indexOf('-') + 1));
            boolean stepsToEndOfWeek = item.contains("/") && !item.contains("-") && !item.equals("*/1");
            if (numbered || stepsToEndOfWeek) {
                throw DAY_OF_WEEK.refusal(
                        item,
                        "is ambiguous beside ?: Quartz counts from Sunday as 1, Unix and Spring from Monday as 1",
                        "Name the days, as in MON-FRI, or write * for ? to count Monday as 1");
            }
        }
    }

    private static Predicate<LocalDate> anyOf(String field, Function<String, Predicate<LocalDate>> reader) {
        if (field.equals("*") || field.equals("?")) {
            return date -> true;
        }
        String[] items = field.split(",", -1);
        Predicate<LocalDate> any = reader.apply(items[0]);
        for (int i = 1; i < items.length; i++) {
            any = any.or(reader.apply(items[i]));
        }
        return any;
    }

    private static Predicate<LocalDate> ofMonth(String item) {
        if (item.equals("L")) {
            return date -> daysLeft(date) == 0;
        }
        if (item.equals("LW")) {
            return date -> isWeekdayNearest(date, date.lengthOfMonth());
        }
        if (item.startsWith("L-")) {
            int offset = CronField.number(item.substring(2));
            if (offset < 1 || offset > 30) {
                throw DAY_OF_MONTH.refusal(item, "does not count back to a day of the month", "Use L-1 to L-30");
            }
            return date -> daysLeft(date) == offset;
        }
        if (item.endsWith("W")) {
            int day = DAY_OF_MONTH.value(item, item.substring(0, item.length() - 1));
            return date -> day <= date.lengthOfMonth() && isWeekdayNearest(date, day);
        }
        FieldValues days = DAY_OF_MONTH.range(item);
        return date -> days.has(date.getDayOfMonth());
    }

    private static Predicate<LocalDate> ofWeek(String item, int weekStart) {
        if (item.equals("L")) {
            throw DAY_OF_WEEK.refusal(
                    item, "does not say which day", "Use SAT for Saturdays, or FRIL for a month's last Friday");
        }
        if (item.endsWith("L")) {
            int day = DAY_OF_WEEK.value(item, item.substring(0, item.length() - 1));
            return date -> fallsOn(date, day) && daysLeft(date) < 7;
        }
        int hash = item.indexOf('#');
        if (hash >= 0) {
            int day = DAY_OF_WEEK.value(item, item.substring(0, hash));
            int nth = CronField.number(item.substring(hash + 1));
            if (nth < 1 || nth > 5) {
                throw DAY_OF_WEEK.refusal(item, "names no week of a month", "Use #1 to #5");
            }
            return date -> fallsOn(date, day) && (date.getDayOfMonth() + 6) / 7 == nth;
        }
        if (SUNDAY_AT_EITHER_END.matcher(item).lookingAt()) {
            throw DAY_OF_WEEK.refusal(
                    item, "is ambiguous: Sunday may begin the week or end it", "Write SUN, SUN-SAT or SUN-SAT/2");
        }
        FieldValues days = DAY_OF_WEEK.range(item, weekStart);
        return date -> days.has(weekday(date)) || days.has(weekday(date) % 7);
    }

    /** The nearest Monday to Friday never leaves the month. */
    private static boolean isWeekdayNearest(LocalDate date, int day) {
        int nearest = switch (date.withDayOfMonth(day).getDayOfWeek()) {
            case SATURDAY -> day == 1 ? 3 : day - 1;
            case SUNDAY -> day == date.lengthOfMonth() ? day - 2 : day + 1;
            default -> day;
        };
        return date.getDayOfMonth() == nearest;
    }

    private static boolean fallsOn(LocalDate date, int day) {
        return weekday(date) % 7 == day % 7;
    }

    private static int weekday(LocalDate date) {
        return date.getDayOfWeek().getValue();
    }

    private static int daysLeft(LocalDate date) {
        return date.lengthOfMonth() - date.getDayOfMonth();
    }
}
