package dev.cordon.schedule.cron;

import dev.cordon.util.Printable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An immutable cron expression: five fields as in Unix, six as in Spring, or a macro.
 *
 * <p>A fixed time that a zone skips fires once, when the gap ends, and one that it repeats fires the first time. An
 * expression whose minute or hour begins with {@code *} fires whenever the zone's clock shows a time that matches.
 */
public final class CronExpression {
    /** The calendar repeats after 400 years, and with it a zone's yearly rules. */
    private static final Duration CALENDAR_CYCLE = Duration.ofDays(146_097);

    private final String expression;
    private final MatchingTimes times;

    private CronExpression(String expression, MatchingTimes times) {
        this.expression = expression;
        this.times = times;
    }

    /** Throws {@link IllegalArgumentException} if the expression is malformed, is ambiguous or can never fire. */
    public static CronExpression parse(String expression) {
        Objects.requireNonNull(expression, "Cron expression is null");
        try {
            String normalized = CronParser.normalize(expression);
            return new CronExpression(normalized, CronParser.read(normalized));
        } catch (CronSyntaxException refusal) {
            throw refusal.of(expression);
        }
    }

    /**
     * The first firing strictly after an instant.
     *
     * @throws IllegalArgumentException if the expression follows the clock and the zone skips every time that matches
     */
    public Instant nextAfter(Instant after, ZoneId zone) {
        Instant second = after.truncatedTo(ChronoUnit.SECONDS);
        return times.followsClock() ? nextOnTheClock(second, zone) : nextFixedTime(second, zone);
    }

    /** Whether neither its minute nor its hour begins with {@code *}. */
    public boolean hasFixedTimes() {
        return !times.followsClock();
    }

    /** The expression in upper case with single spaces. It parses to an equal value. */
    public String expression() {
        return expression;
    }

    /** Local time runs evenly only between transitions, so each such stretch is searched by itself. */
    private Instant nextOnTheClock(Instant after, ZoneId zone) {
        Instant horizon = after.plus(CALENDAR_CYCLE);
        Instant from = after.plusSeconds(1);
        while (from.isBefore(horizon)) {
            ZoneOffset offset = zone.getRules().getOffset(from);
            Instant match =
                    times.firstFrom(LocalDateTime.ofInstant(from, offset)).toInstant(offset);
            ZoneOffsetTransition end = zone.getRules().nextTransition(from);
            if (end == null || match.isBefore(end.getInstant())) {
                return match;
            }
            from = end.getInstant();
        }
        throw new IllegalArgumentException(
                "Cron expression %s never fires in %s: daylight saving skips every time it matches."
                                .formatted(Printable.quoted(expression), zone)
                        + " Choose another hour, or a fixed time.");
    }

    private Instant nextFixedTime(Instant after, ZoneId zone) {
        LocalDateTime now = LocalDateTime.ofInstant(after, zone);
        ZoneOffsetTransition overlap = zone.getRules().getTransition(now);
        // Once the clock has gone back, every repeated time has already fired.
        LocalDateTime from = overlap != null && !after.isBefore(overlap.getInstant())
                ? overlap.getDateTimeBefore()
                : now.plusSeconds(1);
        LocalDateTime match = times.firstFrom(from);
        ZoneOffsetTransition transition = zone.getRules().getTransition(match);
        return transition != null && transition.isGap()
                ? transition.getInstant()
                : match.atZone(zone).toInstant();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CronExpression cron && expression.equals(cron.expression);
    }

    @Override
    public int hashCode() {
        return expression.hashCode();
    }

    @Override
    public String toString() {
        return expression;
    }
}
