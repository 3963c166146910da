package dev.cordon.schedule.cron;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    /** A Friday. */
    private static final Instant NEW_YEAR = Instant.parse("2027-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 13 * FRI          | 2027-01-08 2027-01-13 2027-01-15
            0 0 0 13 * FRI        | 2027-08-13 2028-10-13
            0 0 */2 * MON         | 2027-01-11 2027-01-25 2027-02-01
            0 0 30 2 MON          | 2027-02-01 2027-02-08
            0 0 ? * MON           | 2027-01-04 2027-01-11
            0 0 13 * ?            | 2027-01-13 2027-02-13
            0 0 0 ? * MON-FRI/2   | 2027-01-04 2027-01-06 2027-01-08
            0 0 * * 0             | 2027-01-03 2027-01-10
            0 0 * * 7             | 2027-01-03 2027-01-10
            0 0 * * SUN-THU       | 2027-01-03 2027-01-04 2027-01-05 2027-01-06 2027-01-07 2027-01-10
            0 0 * * 7-1           | 2027-01-03 2027-01-04 2027-01-10
            0 0 * * FRI-SUN       | 2027-01-02 2027-01-03 2027-01-08
            0 0 * * */2           | 2027-01-02 2027-01-03 2027-01-05 2027-01-07
            0 0 0 * * */2         | 2027-01-03 2027-01-04 2027-01-06 2027-01-08
            0 0 * January monday  | 2027-01-04 2027-01-11 2027-01-18 2027-01-25 2028-01-03
            0 0 1 jul,Sept *      | 2027-07-01 2027-09-01
            0 0 1,L * *           | 2027-01-31 2027-02-01 2027-02-28
            0 0 L-3 * *           | 2027-01-28 2027-02-25
            0 0 L-30 * *          | 2027-03-01 2027-05-01
            0 0 LW * *            | 2027-01-29 2027-02-26 2027-03-31
            0 0 15W 5,6,8 *       | 2027-05-14 2027-06-15 2027-08-16
            0 0 1W 5 *            | 2027-05-03
            0 0 31W * *           | 2027-01-29 2027-03-31 2027-05-31 2027-07-30
            0 0 * * 5L            | 2027-01-29 2027-02-26
            0 0 0 ? * FRIL        | 2027-01-29 2027-02-26
            0 0 0 ? * TUE#3       | 2027-01-19 2027-02-16
            0 0 * * 7#1,0L        | 2027-01-03 2027-01-31 2027-02-07
            0 0 29 2 *            | 2028-02-29 2032-02-29
            0 0 * FEB MON#5       | 2044-02-29 2072-02-29 2112-02-29
            @yearly               | 2028-01-01 2029-01-01
            @annually             | 2028-01-01 2029-01-01
            @monthly              | 2027-02-01 2027-03-01
            @weekly               | 2027-01-03 2027-01-10
            @daily                | 2027-01-02 2027-01-03
            @Midnight             | 2027-01-02 2027-01-03
            """)
    void firesOnTheDaysItNames(String expression, String dates) {
        assertFirings(
                expression,
                UTC,
                NEW_YEAR,
                words(dates).map(date -> LocalDate.parse(date).atStartOfDay().toInstant(UTC)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */5 * * * *       | 00:05:00 00:10:00
            */60 * * * *      | 01:00:00 02:00:00
            5/15 * * * *      | 00:05:00 00:20:00 00:35:00 00:50:00 01:05:00
            1-4/2,59 * * * *  | 00:01:00 00:03:00 00:59:00 01:01:00
            05 09,17 * * *    | 09:05:00 17:05:00
            */25 1 2 * * *    | 02:01:00 02:01:25 02:01:50
            59 59 * * * ?     | 00:59:59 01:59:59
            @hourly           | 01:00:00 02:00:00
            """)
    void firesAtTheTimesItNames(String expression, String times) {
        assertFirings(expression, UTC, NEW_YEAR, words(times).map(time -> Instant.parse("2027-01-01T" + time + "Z")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0,30 2 * * * | Europe/Berlin       | 2027-03-28T00:00+01:00 | 2027-03-28T03:00+02:00 2027-03-29T02:00+02:00
            30 2 * * *   | Europe/Berlin       | 2027-10-31T00:00+02:00 | 2027-10-31T02:30+02:00 2027-11-01T02:30+01:00
            30 2 * * *   | Europe/Berlin       | 2027-10-31T02:00+01:00 | 2027-11-01T02:30+01:00
            15 2 * * *   | Australia/Lord_Howe | 2027-10-03T00:00+10:30 | 2027-10-03T02:30+11:00 2027-10-04T02:15+11:00
            @daily       | America/Sao_Paulo   | 2017-10-14T12:00-03:00 | 2017-10-15T01:00-02:00 2017-10-16T00:00-02:00
            0 9 * * *    | Pacific/Apia        | 2011-12-29T12:00-10:00 | 2011-12-31T00:00+14:00 2011-12-31T09:00+14:00
            """)
    void aFixedTimeFiresOnceWhenSkippedOrRepeated(String expression, ZoneId zone, OffsetDateTime after, String times) {
        assertFirings(expression, zone, after.toInstant(), instants(times));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 * * * *   | Europe/Berlin | 2027-03-28T01:00+01:00 | 2027-03-28T01:30+01:00 2027-03-28T03:30+02:00
            */30 2 * * * | Europe/Berlin | 2027-03-28T01:00+01:00 | 2027-03-29T02:00+02:00
            @hourly      | Europe/Berlin | 2027-10-31T01:00+02:00 | 2027-10-31T02:00+02:00 2027-10-31T02:00+01:00
            """)
    void aStarInTheMinuteOrHourFollowsTheClock(String expression, ZoneId zone, OffsetDateTime after, String times) {
        assertFirings(expression, zone, after.toInstant(), instants(times));
    }

    @Test
    void aNanosecondDecidesWhetherAFiringIsStillToCome() {
        CronExpression cron = CronExpression.parse("* * * * * *");
        assertThat(cron.nextAfter(NEW_YEAR.minusNanos(1), UTC)).isEqualTo(NEW_YEAR);
        assertThat(cron.nextAfter(NEW_YEAR, UTC)).isEqualTo(NEW_YEAR.plusSeconds(1));
    }

    @Test
    void theSameExpressionTypedDifferentlyIsEqual() {
        CronExpression cron = CronExpression.parse(" 0\t9\u00A0*  *\u202Fmon-Fri\r\n");
        assertThat(cron.expression()).isEqualTo("0 9 * * MON-FRI");
        assertThat(CronExpression.parse(cron.expression()))
                .isEqualTo(cron)
                .hasSameHashCodeAs(cron)
                .isNotEqualTo(CronExpression.parse("@daily"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' '               | it has no fields
            * * * *           | it has 4 fields
            0 0 0 * * ? 2027  | Leave the year out
            @reboot           | names no time
            @every 5m         | no such macro
            0 9 * * MON, WED  | a space beside a comma
            60 * * * * *      | second "60" is out of range. Use 0 to 59.
            4294967296 * * * *| minute "4294967296" is out of range
            0 24 * * *        | hour "24" is out of range
            0 0 0 * *         | day of month "0" is out of range
            0 0 * 13 *        | month "13" is out of range
            0 0 * * 8         | day of week "8" is out of range
            0 0 * * MONTAG    | day of week "MONTAG" is not understood
            1,,2 * * * *      | minute "" lacks a value
            -1 * * * *        | minute "-1" lacks a value
            */0 * * * *       | Use a step of 1 to 60
            */90 * * * *      | Use a step of 1 to 60
            0 22-2 * * *      | hour "22-2" runs backwards
            0 0 * * FRI-MON   | runs backwards
            0 ? * * *         | hour "?" is misplaced
            0 0 L-31 * *      | Use L-1 to L-30
            0 0 * * L         | does not say which day
            0 0 * * MON#6     | Use #1 to #5
            0 0 9 ? * 2       | day of week "2" is ambiguous beside ?
            0 9 ? * MON-5     | is ambiguous
            0 0 9 ? * MON,6L  | "6L" is ambiguous
            0 0 9 ? * 3#2     | is ambiguous
            0 0 9 ? * */2     | is ambiguous
            0 0 * * SUN-SUN   | Sunday may begin the week or end it
            0 0 0 * * 7/2     | Sunday may begin the week or end it
            0 0 30 2 *        | can never fire
            0 0 31W 4,6 ?     | can never fire
            0 0 L-29 2 *      | can never fire
            0 0 0 1 * MON#2   | can never fire
            """)
    void aRefusalQuotesTheExpressionAndGivesTheCause(String expression, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CronExpression.parse(expression))
                .withMessageContainingAll('"' + expression + '"', cause);
    }

    @Test
    void aRefusalIsShortAndPrintableWhateverWasTyped() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CronExpression.parse("0\0 * * * *\n"))
                .withMessageNotContainingAny("\0", "\n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CronExpression.parse("1,".repeat(50_000)))
                .withMessageContaining("100000 characters; the limit is 1000")
                .satisfies(refusal -> assertThat(refusal.getMessage()).hasSizeLessThan(200));
    }

    @Test
    void anExpressionThatAZoneAlwaysSkipsIsRefusedThere() {
        CronExpression cron = CronExpression.parse("*/10 2 * MAR SUN#2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cron.nextAfter(NEW_YEAR, ZoneId.of("America/New_York")))
                .withMessageContaining("never fires in America/New_York");
    }

    private static void assertFirings(String expression, ZoneId zone, Instant after, Stream<Instant> firings) {
        CronExpression cron = CronExpression.parse(expression);
        List<Instant> expected = firings.toList();
        assertThat(Stream.iterate(after, last -> cron.nextAfter(last, zone))
                        .skip(1)
                        .limit(expected.size()))
                .containsExactlyElementsOf(expected);
    }

    private static Stream<Instant> instants(String times) {
        return words(times).map(time -> OffsetDateTime.parse(time).toInstant());
    }

    private static Stream<String> words(String text) {
        return Arrays.stream(text.split(" "));
    }
}
