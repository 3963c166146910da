package dev.cordon.json;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the JDK's sets and maps that have no order of their own, so that a value gives the same bytes in every JVM. A
 * schedule compares its payload by bytes.
 */
public final class StableOrder {
    private static final List<Class<?>> ORDERED = List.of(
            LinkedHashSet.class,
            LinkedHashMap.class,
            SortedSet.class,
            SortedMap.class,
            EnumSet.class,
            EnumMap.class,
            CopyOnWriteArraySet.class);

    private static final Set<Class<?>> NATURALLY_SORTED = Set.of(String.class, Integer.class, Long.class, UUID.class);

    private StableOrder() {}

    /** Whether values of a class may need sorting. A wrapper, such as an unmodifiable set, does if what it wraps does. */
    public static boolean appliesTo(Class<?> type) {
        return Classes.isJdk(type)
                && !type.isInterface()
                && (Set.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
                && type != IdentityHashMap.class
                && ORDERED.stream().noneMatch(ordered -> ordered.isAssignableFrom(type));
    }

    /** Takes a set or map of a class that this {@linkplain #appliesTo applies to}. */
    public static Object of(Object container, JsonMapping mapping) {
        Set<?> keys = container instanceof Map<?, ?> map ? map.keySet() : (Set<?>) container;
        if (keys.size() < 2 || keys.spliterator().hasCharacteristics(Spliterator.ORDERED)) {
            return container;
        }
        List<@Nullable Object> sorted = new ArrayList<>(keys);
        sort(sorted, mapping);
        if (container instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
            sorted.forEach(key -> copy.put(key, map.get(key)));
            return copy;
        }
        return new LinkedHashSet<>(sorted);
    }

    private static void sort(List<@Nullable Object> keys, JsonMapping mapping) {
        Object first = keys.get(0);
        if (first != null
                && (first instanceof Enum || NATURALLY_SORTED.contains(first.getClass()))
                && keys.stream().allMatch(first.getClass()::isInstance)) {
            keys.sort(null);
        } else {
            IdentityHashMap<@Nullable Object, byte[]> json = new IdentityHashMap<>();
            keys.forEach(key -> json.put(key, jsonOf(key, mapping)));
            keys.sort(Comparator.comparing(json::get, Arrays::compare));
        }
    }

    private static byte[] jsonOf(@Nullable Object key, JsonMapping mapping) {
        try {
            return key == null ? new byte[0] : mapping.write(key);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
