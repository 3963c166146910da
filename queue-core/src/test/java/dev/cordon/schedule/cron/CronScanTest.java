package dev.cordon.schedule.cron;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/**
 * Compares with a scan of every minute of local time. Each field is generated with its predicate, so the scan parses
 * nothing.
 */
class CronScanTest {
    private static final Duration REACH = Duration.ofHours(30);

    record Term(String text, IntPredicate has) {
        @Override
        public String toString() {
            return text;
        }
    }

    record Schedule(boolean seconds, Term minute, Term hour, Term day, Term weekday) {
        String expression() {
            return (seconds ? "0 " : "") + "%s %s %s * %s".formatted(minute, hour, day, weekday);
        }

        boolean fixed() {
            return minute.text.charAt(0) != '*' && hour.text.charAt(0) != '*';
        }

        boolean matches(LocalDateTime time) {
            boolean onDay = day.has.test(time.getDayOfMonth());
            boolean onWeekday = weekday.has.test(time.getDayOfWeek().getValue());
            boolean either = !seconds && day.text.charAt(0) != '*' && weekday.text.charAt(0) != '*';
            return minute.has.test(time.getMinute())
                    && hour.has.test(time.getHour())
                    && (either ? onDay || onWeekday : onDay && onWeekday);
        }
    }

    record Moment(ZoneId zone, Instant instant) {}

    @Property(seed = "1", tries = 1500)
    void agreesWithAScanAroundTransitionsInEveryZone(
            @ForAll("schedules") Schedule schedule, @ForAll("transitions") Moment moment) {
        assertAgreement(schedule, moment);
    }

    @Property(seed = "2", tries = 1000)
    void agreesWithAScanAroundHalfHoursMidnightsAndSkippedDays(
            @ForAll("schedules") Schedule schedule, @ForAll("oddTransitions") Moment moment) {
        assertAgreement(schedule, moment);
    }

    @Property(seed = "3", tries = 5000)
    void anyTextFiresOrIsRefusedWithACause(@ForAll("randomExpressions") String text) {
        CronExpression cron;
        try {
            cron = CronExpression.parse(text);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageStartingWith("Cron expression \"");
            return;
        }
        assertThat(CronExpression.parse(cron.expression())).isEqualTo(cron);
        assertThat(cron.nextAfter(Instant.EPOCH, ZoneId.of("UTC"))).isAfter(Instant.EPOCH);
    }

    private static void assertAgreement(Schedule schedule, Moment moment) {
        CronExpression cron = CronExpression.parse(schedule.expression());
        Instant start = moment.instant.minus(REACH);
        Instant end = moment.instant.plus(REACH);
        NavigableSet<Instant> firings = scan(schedule, moment.zone, start, end);

        List<Instant> probes = new ArrayList<>(firings);
        probes.addAll(List.of(start, moment.instant, moment.instant.minusNanos(1)));
        new Random(1).ints(30, -7200, 7200).forEach(seconds -> probes.add(moment.instant.plusSeconds(seconds)));
        for (Instant after : probes) {
            Instant next = cron.nextAfter(after, moment.zone);
            assertThat(next.isBefore(end) ? next : null).as("after %s", after).isEqualTo(firings.higher(after));
        }
    }

    private static NavigableSet<Instant> scan(Schedule schedule, ZoneId zone, Instant start, Instant end) {
        NavigableSet<Instant> firings = new TreeSet<>();
        LocalDateTime unseen = LocalDateTime.ofInstant(start, zone);
        for (Instant now = start; now.isBefore(end); now = now.plusSeconds(60)) {
            LocalDateTime clock = LocalDateTime.ofInstant(now, zone);
            boolean due = false;
            while (!unseen.isAfter(clock)) {
                due |= schedule.matches(unseen);
                unseen = unseen.plusMinutes(1);
            }
            if (schedule.fixed() ? due : schedule.matches(clock)) {
                firings.add(now);
            }
        }
        return firings;
    }

    @Provide
    Arbitrary<Schedule> schedules() {
        Arbitrary<Term> always = Arbitraries.just(new Term("*", value -> true));
        Arbitrary<Term> weekdays = Arbitraries.of(
                new Term("MON-FRI", day -> day <= 5),
                new Term("FRI-SUN", day -> day >= 5),
                new Term("0", day -> day == 7));
        // Most clocks change in the small hours.
        Arbitrary<Term> hours = Arbitraries.oneOf(terms(0, 23, 23), terms(0, 3, 23));
        return Combinators.combine(
                        Arbitraries.of(true, false),
                        terms(0, 59, 59),
                        hours,
                        Arbitraries.oneOf(always, always, terms(1, 31, 31)),
                        Arbitraries.oneOf(always, weekdays))
                .as(Schedule::new);
    }

    private static Arbitrary<Term> terms(int min, int highest, int max) {
        Arbitrary<Integer> values = Arbitraries.integers().between(min, highest);
        return Combinators.combine(values, values, Arbitraries.integers().between(1, 20))
                .flatAs((a, b, step) -> {
                    int low = Math.min(a, b);
                    int high = Math.max(a, b);
                    return Arbitraries.of(
                            new Term("*/" + step, v -> (v - min) % step == 0),
                            new Term("" + a, v -> v == a),
                            new Term(a + "," + max, v -> v == a || v == max),
                            new Term(low + "-" + high, v -> v >= low && v <= high),
                            new Term(low + "/" + step, v -> v >= low && (v - low) % step == 0),
                            new Term(
                                    low + "-" + high + "/" + step,
                                    v -> v >= low && v <= high && (v - low) % step == 0));
                });
    }

    @Provide
    Arbitrary<Moment> transitions() {
        return Arbitraries.of(ZoneId.getAvailableZoneIds().stream()
                .sorted()
                .flatMap(zone -> transitionsOf(zone, 1990, 2040).stream())
                .toList());
    }

    @Provide
    Arbitrary<Moment> oddTransitions() {
        return Arbitraries.of(
                        "Australia/Lord_Howe",
                        "America/Sao_Paulo",
                        "America/Havana",
                        "America/St_Johns",
                        "Antarctica/Troll",
                        "Pacific/Chatham",
                        "Pacific/Apia")
                .flatMap(zone -> Arbitraries.of(transitionsOf(zone, 2011, 2011)));
    }

    private static List<Moment> transitionsOf(String id, int firstYear, int lastYear) {
        ZoneId zone = ZoneId.of(id);
        List<Moment> moments = new ArrayList<>();
        ZoneOffsetTransition next = zone.getRules().nextTransition(Instant.parse(firstYear + "-01-01T00:00:00Z"));
        while (next != null && next.getDateTimeBefore().getYear() <= lastYear) {
            moments.add(new Moment(zone, next.getInstant()));
            next = zone.getRules().nextTransition(next.getInstant());
        }
        return moments;
    }

    @Provide
    Arbitrary<String> randomExpressions() {
        Arbitrary<String> field = Arbitraries.of(
                        "*", "?", "/", "-", ",", "#", "L", "W", "0", "2", "7", "31", "sun", "feb")
                .list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
        return Arbitraries.oneOf(field, Arbitraries.of("*", "2"), Arbitraries.of("*", "?"))
                .list()
                .ofMinSize(3)
                .ofMaxSize(4)
                .map(fields -> "0 0 " + String.join(" ", fields));
    }
}
