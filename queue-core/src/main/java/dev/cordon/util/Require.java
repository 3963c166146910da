package dev.cordon.util;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Pattern;

/** Checks of arguments. They run before any SQL does, so that bad input never aborts a caller's transaction. */
public final class Require {
    public static final int MAX_NAME_LENGTH = 100;
    public static final int MAX_KEY_BYTES = 2048;
    public static final int MAX_STEP_NAME_LENGTH = 200;

    /** Short enough that sums of durations fit a {@code long} of nanoseconds. */
    public static final Duration MAX_DURATION = Duration.ofDays(36_500);

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.:/-]+");

    private Require() {}

    /** The name of a kind or a queue. */
    public static String name(String what, String name) {
        Objects.requireNonNull(name, () -> what + " name is null");
        if (name.length() > MAX_NAME_LENGTH || !NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "%s name %s (%s characters) is not valid. Use 1 to %s ASCII letters, digits and _ . : / -"
                            .formatted(what, Printable.quoted(name), name.length(), MAX_NAME_LENGTH));
        }
        return name;
    }

    /** A unique key or the name of a schedule: text that a database can store and index exactly as given. */
    public static String key(String what, String key) {
        Objects.requireNonNull(key, () -> what + " is null");
        int bytes = key.getBytes(StandardCharsets.UTF_8).length;
        if (bytes == 0 || bytes > MAX_KEY_BYTES) {
            throw new IllegalArgumentException(
                    "%s %s is %s bytes of UTF-8; it must be 1 to %s. Use a hash of a longer one."
                            .formatted(what, Printable.quoted(key), bytes, MAX_KEY_BYTES));
        }
        if (key.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException(
                    "%s %s holds U+0000 or half a surrogate pair, which cannot be stored. Encode or hash it."
                            .formatted(what, Printable.quoted(key)));
        }
        return key;
    }

    /** The name of a step or a wait. */
    public static String stepName(String name) {
        if (Objects.requireNonNull(name, "Step name is null").isEmpty() || name.length() > MAX_STEP_NAME_LENGTH) {
            throw new IllegalArgumentException("Step name %s has %s characters; it must have 1 to %s."
                    .formatted(Printable.quoted(name), name.length(), MAX_STEP_NAME_LENGTH));
        }
        return key("Step name", name);
    }

    public static int between(String what, int value, int min, int max) {
        return (int) between(what, (long) value, min, max);
    }

    public static long between(String what, long value, long min, long max) {
        if (value < min || value > max) {
            String range = max >= Integer.MAX_VALUE ? "at least " + min : "from " + min + " to " + max;
            throw new IllegalArgumentException("%s is %s; it must be %s.".formatted(what, value, range));
        }
        return value;
    }

    public static Duration positive(String what, Duration value) {
        return atLeast(what, value, Duration.ofMillis(1));
    }

    public static Duration atLeast(String what, Duration value, Duration min) {
        Objects.requireNonNull(value, () -> what + " is null");
        if (value.compareTo(min) < 0 || value.compareTo(MAX_DURATION) > 0) {
            throw new IllegalArgumentException(
                    "%s is %s; it must be from %s to 100 years.".formatted(what, value, Units.time(min)));
        }
        return value;
    }
}
