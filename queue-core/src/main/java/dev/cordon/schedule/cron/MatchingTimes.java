package dev.cordon.schedule.cron;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The local times that an expression matches, on a calendar with no zone. */
record MatchingTimes(
        FieldValues seconds,
        FieldValues minutes,
        FieldValues hours,
        FieldValues months,
        Predicate<LocalDate> days,
        boolean followsClock) {
    /** These 28 years include every kind of year: leap or not, beginning on each day of the week. */
    private static final LocalDate SAMPLE_START = LocalDate.of(2000, 1, 1);

    private static final LocalDate SAMPLE_END = SAMPLE_START.plusYears(28);

    boolean everFires() {
        return firstDate(SAMPLE_START, SAMPLE_END).isBefore(SAMPLE_END);
    }

    /** The first match at or after a whole second. If {@link #everFires} is true, there is one within 40 years. */
    LocalDateTime firstFrom(LocalDateTime from) {
        LocalDate today = from.toLocalDate();
        LocalTime time = months.has(today.getMonthValue()) && days.test(today) ? firstTime(from.toLocalTime()) : null;
        return time != null
                ? today.atTime(time)
                : firstDate(today.plusDays(1), LocalDate.MAX)
                        .atTime(hours.ceiling(0), minutes.ceiling(0), seconds.ceiling(0));
    }

    private LocalDate firstDate(LocalDate from, LocalDate end) {
        LocalDate date = from;
        while (date.isBefore(end)) {
            if (!months.has(date.getMonthValue())) {
                date = date.withDayOfMonth(1).plusMonths(1);
            } else if (days.test(date)) {
                return date;
            } else {
                date = date.plusDays(1);
            }
        }
        return end;
    }

    private @Nullable LocalTime firstTime(LocalTime from) {
        for (int hour = hours.ceiling(from.getHour()); hour < 24; hour = hours.ceiling(hour + 1)) {
            boolean sameHour = hour == from.getHour();
            int earliest = sameHour ? from.getMinute() : 0;
            for (int minute = minutes.ceiling(earliest); minute < 60; minute = minutes.ceiling(minute + 1)) {
                int second = seconds.ceiling(sameHour && minute == from.getMinute() ? from.getSecond() : 0);
                if (second < 60) {
                    return LocalTime.of(hour, minute, second);
                }
            }
        }
        return null;
    }
}
