package dev.cordon;

import dev.cordon.schedule.cron.CronExpression;
import dev.cordon.util.Printable;
import dev.cordon.util.Require;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/**
 * When a recurring task runs. Each run is a task of its own, a <em>tick</em>, and a schedule has at most one unfinished
 * tick, so its runs never overlap.
 *
 * @param spread see {@link #spreadOver}
 * @param catchUp see {@link #catchingUp}; 0 {@linkplain #skippingMissed skips}
 */
public record Schedule(Timing timing, Duration spread, int catchUp) {
    private static final int MAX_CATCH_UP = 1000;

    public Schedule {
        Objects.requireNonNull(timing, "timing");
        spread = Require.atLeast("spread", spread, Duration.ZERO).truncatedTo(ChronoUnit.MILLIS);
        Require.between("catchUp", catchUp, 0, MAX_CATCH_UP);
    }

    /** At once, and then at a fixed interval, however long each run takes. */
    public static Schedule every(Duration interval) {
        return new Schedule(new Interval(interval), Duration.ZERO, 1);
    }

    /** At once, and then this long after each tick has ended. */
    public static Schedule afterEachRun(Duration delay) {
        return new Schedule(new Delay(delay), Duration.ZERO, 1);
    }

    /**
     * Five fields as in Unix, six as in Spring, or a macro such as {@code @daily}.
     *
     * @throws IllegalArgumentException if the expression is malformed, is ambiguous or can never fire
     */
    public static Schedule cron(String expression, ZoneId zone) {
        return new Schedule(new Calendar(expression, zone), Duration.ZERO, 1);
    }

    /**
     * Shifts each schedule's times by a share of the window that its name decides, so that many schedules declared alike
     * do not fire at once.
     */
    public Schedule spreadOver(Duration window) {
        return new Schedule(timing, window, catchUp);
    }

    /** After downtime, serves up to this many of the latest missed times, oldest first: 1 by default. */
    public Schedule catchingUp(int runs) {
        return new Schedule(timing, spread, Require.between("The number of runs to catch up", runs, 1, MAX_CATCH_UP));
    }

    /** After downtime, waits for the next time instead of serving one that is over a minute past. */
    public Schedule skippingMissed() {
        return new Schedule(timing, spread, 0);
    }

    /** The first time after the given one, spread aside. For an interval or a delay, that is one period later. */
    public Instant nextAfter(Instant time) {
        return timing.nextAfter(time);
    }

    /** The rule for a schedule's times. */
    public sealed interface Timing {
        Instant nextAfter(Instant time);
    }

    /** See {@link Schedule#every}. */
    public record Interval(Duration period) implements Timing {
        public Interval {
            period = Require.positive("The interval", period).truncatedTo(ChronoUnit.MILLIS);
        }

        @Override
        public Instant nextAfter(Instant time) {
            return time.plus(period);
        }
    }

    /** See {@link Schedule#afterEachRun}. */
    public record Delay(Duration period) implements Timing {
        public Delay {
            period = Require.positive("The delay", period).truncatedTo(ChronoUnit.MILLIS);
        }

        @Override
        public Instant nextAfter(Instant time) {
            return time.plus(period);
        }
    }

    /** See {@link Schedule#cron}. The expression is kept in a tidied form. */
    public record Calendar(String expression, ZoneId zone) implements Timing {
        private static final Instant RECENTLY = Instant.parse("2026-01-01T00:00:00Z");

        public Calendar {
            CronExpression cron = CronExpression.parse(expression);
            // One that matches only inside its zone's daylight-saving gaps is refused here, under today's rules.
            cron.nextAfter(RECENTLY, Objects.requireNonNull(zone, "zone"));
            expression = cron.expression();
        }

        @Override
        public Instant nextAfter(Instant time) {
            return CronExpression.parse(expression).nextAfter(time, zone);
        }

        /** Whether neither its minute nor its hour begins with {@code *}, so that a time which the clock repeats fires only once. */
        public boolean hasFixedTimes() {
            return CronExpression.parse(expression).hasFixedTimes();
        }
    }

    /**
     * A stored cron schedule that this JVM cannot read, usually because its time zone is newer than the JVM. Workers that can
     * read it go on firing it. It can be paused, deleted, and declared again with another timing.
     */
    public record Unreadable(String expression, String zone) implements Timing {
        /** Always throws. */
        @Override
        public Instant nextAfter(Instant time) {
            throw new IllegalArgumentException(
                    "This JVM cannot read the cron expression %s in the zone %s. Update the JVM, or declare the schedule with another zone."
                            .formatted(Printable.quoted(expression), Printable.quoted(zone)));
        }
    }
}
