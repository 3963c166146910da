package dev.cordon.json.equality;

import dev.cordon.json.mapping.JsonMapping;
import dev.cordon.json.reflect.PayloadClasses;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the JDK's scalar classes whose values a mapper always reads back equal. Jackson's own serializers lose nothing
 * unless a setting, such as a date format, drops a part. This detects such a setting with samples that use every part.
 */
final class ExactScalars {
    private static final Map<Class<?>, List<Object>> SAMPLES = Stream.<Object>of(
                    " <é\"\0\uD83D> ",
                    true,
                    '\uD83D',
                    Byte.MIN_VALUE,
                    Short.MIN_VALUE,
                    Integer.MIN_VALUE,
                    Long.MIN_VALUE + 1,
                    Float.MIN_NORMAL,
                    Math.PI,
                    new BigDecimal("12345678901234567890.12345678901234567890"),
                    new BigDecimal("1E+3"),
                    BigInteger.TEN.pow(40).add(BigInteger.ONE),
                    new UUID(-1, 1),
                    URI.create("a://b/c%20d?e#f"),
                    new byte[] {-1, 0},
                    new int[] {Integer.MIN_VALUE},
                    new long[] {Long.MIN_VALUE + 1},
                    Instant.parse("1901-02-03T16:05:06.123456789Z"),
                    LocalDate.parse("1901-02-03"),
                    LocalTime.parse("16:05:06.123456789"),
                    LocalDateTime.parse("1901-02-03T16:05:06.123456789"),
                    OffsetDateTime.parse("1901-02-03T16:05:06.123456789+05:45:30"),
                    ZonedDateTime.parse("2027-10-31T02:30:06.123456789+01:00[Europe/Rome]"),
                    ZonedDateTime.parse("1901-02-03T16:05:06Z[UTC]"),
                    ZoneId.of("Europe/Rome"),
                    Duration.parse("-PT99999H0.123456789S"),
                    Period.of(1, -14, 40))
            .collect(Collectors.groupingBy(Object::getClass));

    private final JsonMapping mapping;
    private final Map<Class<?>, Boolean> exact = new ConcurrentHashMap<>();

    ExactScalars(JsonMapping mapping) {
        this.mapping = mapping;
    }

    boolean contains(Class<?> type) {
        List<Object> samples = SAMPLES.get(type);
        return samples != null
                && exact.computeIfAbsent(type, unused -> samples.stream().allMatch(this::survivesRoundTrip));
    }

    private boolean survivesRoundTrip(Object sample) {
        Class<?> type = PayloadClasses.declarable(sample);
        try {
            return Objects.deepEquals(sample, mapping.read(mapping.write(sample), type))
                    && !mapping.layouts().isCustomized(type);
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }
}
