package dev.cordon.schedule.cron;

import dev.cordon.util.Printable;
import java.util.List;

/** Reads what all fields share: numbers, names, lists, ranges and steps. */
record CronField(String label, int min, int max, List<String> names, String choices) {
    static final CronField SECOND = new CronField("second", 0, 59, List.of(), "0 to 59");
    static final CronField MINUTE = new CronField("minute", 0, 59, List.of(), "0 to 59");
    static final CronField HOUR = new CronField("hour", 0, 23, List.of(), "0 to 23");
    static final CronField DAY_OF_MONTH =
            new CronField("day of month", 1, 31, List.of(), "1 to 31, or a form such as L, L-3, LW or 15W");
    static final CronField MONTH = new CronField(
            "month",
            1,
            12,
            List.of(
                    "JANUARY",
                    "FEBRUARY",
                    "MARCH",
                    "APRIL",
                    "MAY",
                    "JUNE",
                    "JULY",
                    "AUGUST",
                    "SEPTEMBER",
                    "OCTOBER",
                    "NOVEMBER",
                    "DECEMBER"),
            "1 to 12 or JAN to DEC");
    static final CronField DAY_OF_WEEK = new CronField(
            "day of week",
            0,
            7,
            List.of("SUNDAY", "MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY"),
            "0 to 7, SUN to SAT, or a form such as FRIL or TUE#3");

    FieldValues values(String list) {
        FieldValues values = FieldValues.NONE;
        for (String item : list.split(",", -1)) {
            values = values.plus(range(item));
        }
        return values;
    }

    FieldValues range(String item) {
        return range(item, min);
    }

    FieldValues range(String item, int starStart) {
        int slash = item.indexOf('/');
        String span = slash < 0 ? item : item.substring(0, slash);
        int step = slash < 0 ? 1 : step(item, item.substring(slash + 1));
        if (span.equals("*")) {
            return FieldValues.range(starStart, max, step);
        }
        int dash = span.indexOf('-');
        if (dash < 0) {
            int first = value(item, span);
            return FieldValues.range(first, slash < 0 ? first : max, step);
        }
        int first = value(item, span.substring(0, dash));
        int last = value(item, span.substring(dash + 1));
        if (first > last && equals(DAY_OF_WEEK)) {
            // Sunday is at both ends of the week.
            first = first == 7 ? 0 : first;
            last = last == 0 && first > 0 ? 7 : last;
        }
        if (first > last) {
            throw refusal(item, "runs backwards", "Put the lower end first, or list two ranges to wrap around");
        }
        return FieldValues.range(first, last, step);
    }

    /** The number or name that is one part of an item. */
    int value(String item, String part) {
        int number = number(part);
        if (number >= min && number <= max) {
            return number;
        }
        for (int i = 0; i < names.size(); i++) {
            if (part.length() >= 3 && names.get(i).startsWith(part)) {
                return min + i;
            }
        }
        if (part.equals("?")) {
            throw refusal(item, "is misplaced: ? stands only for a whole day of month or day of week", "Use *");
        }
        String cause = part.isEmpty() ? "lacks a value" : number < 0 ? "is not understood" : "is out of range";
        throw refusal(item, cause, "Use " + choices);
    }

    CronSyntaxException refusal(String item, String cause, String remedy) {
        return new CronSyntaxException(label + " " + Printable.quoted(item) + " " + cause, remedy);
    }

    /** Negative unless the text is ASCII digits. A number too large for any field stays too large. */
    static int number(String text) {
        int number = 0;
        for (int i = 0; i < text.length(); i++) {
            char digit = text.charAt(i);
            if (digit < '0' || digit > '9') {
                return -1;
            }
            number = Math.min(number * 10 + (digit - '0'), 1000);
        }
        return text.isEmpty() ? -1 : number;
    }

    /** Refuses a step such as 90 minutes, which is meant as an interval but would fire every hour. */
    private int step(String item, String part) {
        int step = number(part);
        int size = names.isEmpty() ? max - min + 1 : names.size();
        if (step < 1 || step > size) {
            throw refusal(
                    item,
                    "has a step that does not fit: a step counts within its own field",
                    "Use a step of 1 to " + size);
        }
        return step;
    }
}
