package dev.cordon.it.payloads;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A Java type, and a way to make values of it.
 *
 * @param ordinary whether no value of it may be refused
 */
record Shape(String source, boolean ordinary, Function<Random, Object> values) {
    static final List<Shape> PRIMITIVES = List.of(
            of("int", random -> pick(random, 0, -1, Integer.MIN_VALUE, random.nextInt())),
            of("long", Shape::anyLong),
            of("double", Shape::anyDouble),
            of("float", random -> pick(random, 0f, -0f, Float.NaN, Float.intBitsToFloat(random.nextInt()))),
            of("boolean", Random::nextBoolean),
            of("char", random -> (char) random.nextInt(65_536)),
            of("short", random -> (short) random.nextInt()),
            of("byte[]", random -> anyBigInteger(random).toByteArray()),
            of("long[]", random -> random.longs(random.nextInt(3)).toArray()),
            of("String[]", random -> new String[] {anyString(random), null}));

    static final List<Shape> KEYS = List.of(
            of("String", random -> anyString(random) + pick(random, "", "😀")),
            of("Long", Shape::anyLong),
            of("Integer", random -> random.nextInt(5) - 2),
            of("UUID", random -> new UUID(random.nextLong(), random.nextLong())),
            of("LocalDate", Shape::anyDate),
            of("DayOfWeek", random -> pick(random, DayOfWeek.values())));

    static final List<Shape> SCALARS = List.of(
            of("String", random -> anyString(random) + pick(random, "", "\uD83D")),
            of("Double", Shape::anyDouble),
            of("Boolean", Random::nextBoolean),
            of("BigDecimal", random -> new BigDecimal(anyBigInteger(random), random.nextInt(40) - 10)),
            of("BigInteger", Shape::anyBigInteger),
            of("Instant", random -> pick(random, anyInstant(random), anyInstant(random), Instant.MAX, Instant.EPOCH)),
            of("LocalTime", random -> LocalTime.ofInstant(anyInstant(random), ZoneOffset.UTC)),
            of("LocalDateTime", random -> anyDate(random).atTime(anyTime(random).toLocalTime())),
            of("OffsetDateTime", random -> anyTime(random).toOffsetDateTime()),
            of("ZonedDateTime", Shape::anyTime),
            of("ZoneId", random -> anyTime(random).getZone()),
            of("YearMonth", random -> YearMonth.of(1900 + random.nextInt(300), 1 + random.nextInt(12))),
            of("Duration", random -> Duration.ofSeconds(random.nextInt(), random.nextInt())),
            of("Period", random -> Period.of(random.nextInt(3), -random.nextInt(20), random.nextInt(50))),
            of("Date", random -> Date.from(anyInstant(random))),
            of("java.net.URI", random -> URI.create("https://example.com/a%20b?" + random.nextInt())),
            of("Currency", random -> Currency.getInstance(pick(random, "EUR", "JPY"))),
            of("Locale", random -> pick(random, Locale.ITALY, Locale.FRENCH)),
            of("OptionalLong", random -> pick(random, OptionalLong.empty(), OptionalLong.of(anyLong(random)))),
            of("Object", Shape::anyJson));

    /** Types of which some values come back equal and others cannot. */
    static final List<Shape> AWKWARD = List.of(
            new Shape(
                    "Number",
                    false,
                    random -> pick(random, 1, 1L << 40, 1L << 41, 1L, 1.5, 1.5f, new BigDecimal("1.5"))),
            new Shape("Map<String, Integer>", false, random -> Map.of(pick(random, "a", "b", "\uD83D"), 1)),
            new Shape("Collection<String>", false, random -> pick(random, List.of("a"), List.of(), Set.of("a"))));

    static Shape of(String source, Function<Random, Object> values) {
        return new Shape(source, true, values);
    }

    Object next(Random random) {
        return values.apply(random);
    }

    @SafeVarargs
    static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    static <T> T pickFrom(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static String anyString(Random random) {
        return random.ints(random.nextInt(4), 0, 12)
                .mapToObj(index -> "a\"\\{\0 &é<>\n1".substring(index, index + 1))
                .collect(Collectors.joining());
    }

    private static long anyLong(Random random) {
        return pick(random, 0L, 1L, Long.MAX_VALUE, (1L << 53) + 1, random.nextLong());
    }

    private static double anyDouble(Random random) {
        return pick(
                random,
                0.0,
                -0.0,
                0.1,
                Double.NaN,
                Double.NEGATIVE_INFINITY,
                Double.longBitsToDouble(random.nextLong()));
    }

    private static BigInteger anyBigInteger(Random random) {
        return new BigInteger(random.nextInt(120), random).subtract(BigInteger.TEN);
    }

    private static LocalDate anyDate(Random random) {
        return pick(random, LocalDate.MAX, LocalDate.of(-5, 1, 1), LocalDate.ofEpochDay(random.nextInt(50_000)));
    }

    private static Instant anyInstant(Random random) {
        return Instant.ofEpochSecond(
                2L * random.nextInt(), pick(random, 0, 120_000_000, random.nextInt(1_000_000_000)));
    }

    private static ZonedDateTime anyTime(Random random) {
        Instant repeatedHourInRome = Instant.parse("2027-10-31T01:30:00Z");
        return pick(random, anyInstant(random), anyInstant(random), repeatedHourInRome)
                .atZone(ZoneId.of(pick(random, "Europe/Rome", "Asia/Kathmandu", "UTC", "Z", "-03:30", "GMT+1")));
    }

    /** Values that keep even their class where they are declared as {@code Object}. */
    private static Object anyJson(Random random) {
        return pick(
                random,
                anyString(random),
                random.nextInt(),
                Long.MIN_VALUE + random.nextInt(9),
                random.nextInt(1000) / 8.0,
                new BigDecimal("19.90"),
                new BigDecimal("0.123456789012345678901234567891"),
                List.of(true, "b"),
                Map.of("a", 1, "b", List.of()));
    }
}
