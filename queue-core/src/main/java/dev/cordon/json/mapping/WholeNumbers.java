package dev.cordon.json.mapping;

import dev.cordon.util.Printable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Refuses a fraction that is read as an integer, as after a field's type has changed. Jackson would drop the fraction. */
public final class WholeNumbers {
    private static final Set<Class<?>> TYPES = Set.of(
            byte.class,
            Byte.class,
            short.class,
            Short.class,
            int.class,
            Integer.class,
            long.class,
            Long.class,
            BigInteger.class,
            OptionalInt.class,
            OptionalLong.class,
            AtomicInteger.class,
            AtomicLong.class);

    private WholeNumbers() {}

    public static boolean include(Class<?> type) {
        return TYPES.contains(type)
                || (type.isArray() && type.componentType().isPrimitive() && TYPES.contains(type.componentType()));
    }

    /** Accepts a number such as {@code 19.0}, which SQL writes for a {@code numeric}. */
    public static void require(BigDecimal number, @Nullable String field) throws IOException {
        if (number.stripTrailingZeros().scale() > 0) {
            throw new PayloadException(
                    "The JSON has a number with a fraction in %s, whose type holds only whole numbers. Give it a type that holds fractions."
                            .formatted(field == null ? "an element" : Printable.quoted(field)));
        }
    }
}
