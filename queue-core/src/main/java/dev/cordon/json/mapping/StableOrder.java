package dev.cordon.json.mapping;

import dev.cordon.json.reflect.PayloadClasses;
import java.lang.reflect.Field;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the JDK's sets and maps that have no order of their own, so that a value gives the same bytes in every JVM. A
 * schedule compares its payload by bytes.
 *
 * <p>Elements are compared by their fields. Their JSON is not used, since it may be far over the payload's cap, and an
 * element that refers to its owner cannot be written alone.
 */
public record StableOrder(ClassLayouts layouts) {
    /** Elements that are equal to this depth keep the order that they have. The limit ends cycles. */
    private static final int MAX_DEPTH = 6;

    private static final List<Class<?>> ORDERED = List.of(
            LinkedHashSet.class,
            LinkedHashMap.class,
            SortedSet.class,
            SortedMap.class,
            EnumSet.class,
            EnumMap.class,
            CopyOnWriteArraySet.class);

    /** Whether values of a class may need sorting. A wrapper, such as an unmodifiable set, does if what it wraps does. */
    public static boolean appliesTo(Class<?> type) {
        return PayloadClasses.isJdk(type)
                && !type.isInterface()
                && (Set.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
                && type != IdentityHashMap.class
                && ORDERED.stream().noneMatch(ordered -> ordered.isAssignableFrom(type));
    }

    /** Takes a set or map of a class that this {@linkplain #appliesTo applies to}. */
    public Object sorted(Object container) {
        return sorted(container, MAX_DEPTH);
    }

    private Object sorted(Object container, int depth) {
        Set<?> keys = container instanceof Map<?, ?> map ? map.keySet() : (Set<?>) container;
        if (keys.size() < 2 || keys.spliterator().hasCharacteristics(Spliterator.ORDERED)) {
            return container;
        }
        if (container instanceof Map<?, ?> map) {
            return sortedByKey(map, depth);
        }
        List<@Nullable Object> elements = new ArrayList<>(keys);
        elements.sort((one, other) -> compareShallowFirst(one, other, depth));
        return new ListedSet<>(elements);
    }

    private <K, V> Map<K, V> sortedByKey(Map<K, V> map, int depth) {
        List<Map.Entry<K, V>> entries = new ArrayList<>(map.entrySet());
        entries.sort((one, other) -> compareShallowFirst(one.getKey(), other.getKey(), depth));
        return new AbstractMap<>() {
            @Override
            public Set<Entry<K, V>> entrySet() {
                return new ListedSet<>(entries);
            }
        };
    }

    /** An id or a name usually decides, so nested objects are read only if the fields above them are equal. */
    private int compareShallowFirst(@Nullable Object one, @Nullable Object other, int maxDepth) {
        int order = 0;
        for (int depth = 0; order == 0 && depth <= maxDepth; depth++) {
            order = compare(one, other, depth);
        }
        return order;
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    private int compare(@Nullable Object one, @Nullable Object other, int depth) {
        if (one == other) {
            return 0;
        } else if (one == null || other == null) {
            return one == null ? -1 : 1;
        } else if (one instanceof String text && other instanceof String otherText) {
            return text.compareTo(otherText);
        }
        Class<?> type = sortingClass(one);
        if (type != sortingClass(other)) {
            return type.getName().compareTo(sortingClass(other).getName());
        } else if (one instanceof Enum || (one instanceof Comparable && PayloadClasses.isJdk(type))) {
            int order = ((Comparable<Object>) one).compareTo(other);
            return order != 0 ? order : one.toString().compareTo(other.toString());
        } else if (depth == 0) {
            return 0;
        }
        Iterator<?> parts = parts(one, depth - 1).iterator();
        Iterator<?> otherParts = parts(other, depth - 1).iterator();
        while (parts.hasNext() && otherParts.hasNext()) {
            int order = compare(parts.next(), otherParts.next(), depth - 1);
            if (order != 0) {
                return order;
            }
        }
        return Boolean.compare(parts.hasNext(), otherParts.hasNext());
    }

    private static Class<?> sortingClass(Object value) {
        if (value instanceof Enum<?> constant) {
            return constant.getDeclaringClass();
        }
        return value instanceof Map ? Map.class : value instanceof Collection ? Collection.class : value.getClass();
    }

    /** The elements, the keys and values, or the fields of a value. */
    private Collection<?> parts(Object value, int depth) {
        Class<?> type = value.getClass();
        Object ordered = appliesTo(type) ? sorted(value, depth) : value;
        if (ordered instanceof Collection<?> collection) {
            return collection;
        } else if (ordered instanceof Map<?, ?> map) {
            List<@Nullable Object> parts = new ArrayList<>(map.keySet());
            parts.addAll(map.values());
            return parts;
        } else if (value instanceof Optional<?> optional) {
            return Arrays.asList(optional.orElse(null));
        } else if (type.isArray()) {
            return PayloadClasses.elements(value);
        } else if (!PayloadClasses.isOpen(type)) {
            return List.of(value.toString());
        }
        ClassLayout layout = layouts.find(type);
        List<@Nullable Object> parts = new ArrayList<>();
        for (Field field : layout == null ? PayloadClasses.fields(type) : layout.fields) {
            parts.add(PayloadClasses.get(field, value));
        }
        return parts;
    }

    /** A view of a list of distinct elements, which takes much less memory than a copy into a set. */
    private static final class ListedSet<E extends @Nullable Object> extends AbstractSet<E> {
        private final List<E> elements;

        ListedSet(List<E> elements) {
            this.elements = elements;
        }

        @Override
        public Iterator<E> iterator() {
            return elements.iterator();
        }

        @Override
        public int size() {
            return elements.size();
        }
    }
}
