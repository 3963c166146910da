package dev.cordon.schedule;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.PoisonPolicy;
import dev.cordon.Schedule;
import dev.cordon.ScheduleStatus;
import dev.cordon.spi.schedule.Firing;
import dev.cordon.spi.schedule.StoredSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FireTimesTest {
    private static final Instant NOON = Instant.parse("2027-03-01T12:00:00Z");
    private static final Schedule HOURLY = Schedule.cron("@hourly", ZoneOffset.UTC);

    @Property(seed = "1", tries = 200)
    void catchingUpServesTheLatestMissedTimesOldestFirst(
            @ForAll @IntRange(max = 5000) int minutesDown,
            @ForAll @IntRange(min = 1, max = 30) int runs,
            @ForAll boolean cron) {
        Schedule schedule = cron ? Schedule.cron("0,5 9-12 * * *", ZoneOffset.UTC) : Schedule.every(ofMinutes(7));
        Instant now = NOON.plus(ofMinutes(minutesDown));
        List<Instant> missed = Stream.iterate(NOON, time -> !time.isAfter(now), schedule::nextAfter)
                .toList();

        assertThat(serve(schedule.catchingUp(runs), NOON, now))
                .isEqualTo(missed.subList(Math.max(0, missed.size() - runs), missed.size()));
    }

    @Test
    void yearsOfMissedSecondsComeToOneRun() {
        Instant now = NOON.plus(Duration.ofDays(3000));

        assertThat(serve(Schedule.cron("* * * * * *", ZoneOffset.UTC), NOON, now))
                .containsExactly(now);
    }

    @Test
    void skippingServesOnlyATimeThatIsUnderAMinutePast() {
        assertThat(serve(HOURLY.skippingMissed(), NOON, NOON.plus(ofMinutes(182))))
                .isEmpty();
        assertThat(serve(HOURLY.skippingMissed(), NOON, NOON.plus(ofMinutes(181))))
                .containsExactly(NOON.plus(ofHours(3)));
    }

    @Test
    void spreadSchedulesFireEvenlyOverTheWindowAndKeepTheirPlaces() {
        Schedule spread = HOURLY.spreadOver(ofHours(1));
        Map<Long, Long> byTenMinutes = IntStream.range(0, 6000)
                .mapToObj(site -> FireTimes.firstTime(stored("site:" + site, spread, null, NOON))
                        .orElseThrow())
                .collect(groupingBy(first -> Duration.between(NOON, first).toMinutes() / 10, counting()));
        Instant first = FireTimes.firstTime(stored("s", spread, null, NOON)).orElseThrow();

        assertThat(byTenMinutes)
                .hasSize(6)
                .allSatisfy((slot, count) -> assertThat(count).isBetween(900L, 1100L));
        assertThat(FireTimes.firing(stored("s", spread, first, first), PoisonPolicy.defaults(), Duration.ofSeconds(1))
                        .next())
                .hasValue(first.plus(ofHours(1)));
    }

    @Test
    void anExpressionThatMatchesOnlyInItsZonesGapIsRefusedAtOnce() {
        assertThatThrownBy(() -> Schedule.cron("*/10 2 * MAR SUN#2", ZoneId.of("America/New_York")))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void theSameExpressionTypedDifferentlyIsTheSameSchedule() {
        assertThat(Schedule.cron(" 0  9 * * mon-fri\n", ZoneOffset.UTC))
                .isEqualTo(Schedule.cron("0 9 * * MON-FRI", ZoneOffset.UTC));
    }

    /** Fires for as long as the schedule is due, with the clock stopped. */
    private static List<Instant> serve(Schedule schedule, Instant due, Instant now) {
        List<Instant> served = new ArrayList<>();
        for (Instant next = due; !next.isAfter(now); ) {
            Firing firing =
                    FireTimes.firing(stored("s", schedule, next, now), PoisonPolicy.defaults(), Duration.ofSeconds(1));
            firing.fireTime().ifPresent(served::add);
            assertThat(firing.next().orElseThrow()).isAfter(next);
            next = firing.next().orElseThrow();
        }
        return served;
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            a cron that follows the clock goes on by the new clock, */5 * * * *, 60,  2030-01-02T09:05:00Z
            a fixed time is not served again,                       30 9 * * *,  60,  2030-01-03T09:30:00Z
            unless the clock had been far off,                      30 9 * * *,  600, 2030-01-02T09:30:00Z
            """)
    void afterTheClockIsSetBack(String behaviour, String cron, int minutes, Instant expected) {
        Schedule schedule = Schedule.cron(cron, ZoneOffset.UTC);
        Instant now = Instant.parse("2030-01-02T09:00:00Z");
        Duration step = Duration.ofMinutes(minutes);
        StoredSchedule before = stored("s", schedule, schedule.nextAfter(now.plus(step)), now);

        assertThat(FireTimes.afterStepBack(before, step)).as(behaviour).hasValue(expected);
    }

    private static StoredSchedule stored(String name, Schedule schedule, Instant next, Instant now) {
        var status = new ScheduleStatus(
                name,
                schedule,
                "kind",
                "default",
                false,
                false,
                false,
                Optional.empty(),
                Optional.ofNullable(next),
                OptionalLong.empty());
        return new StoredSchedule(status, Optional.empty(), Optional.empty(), StoredSchedule.RecentDeaths.NONE, now);
    }
}
