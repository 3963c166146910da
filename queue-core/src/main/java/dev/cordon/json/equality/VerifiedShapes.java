package dev.cordon.json.equality;

import dev.cordon.json.mapping.ClassLayout;
import dev.cordon.json.mapping.ClassLayouts;
import dev.cordon.json.mapping.JsonMapping;
import dev.cordon.json.reflect.PayloadClasses;
import java.lang.reflect.Type;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Remembers, for each position in a payload type, which classes have come back equal from there. A value that has only
 * those classes in those positions need not be read back.
 *
 * <p>The result for one value applies to its whole class only if no code of the application can treat another value
 * differently. So a class with its own serializer or format is never remembered, and values that contain it are read
 * back each time.
 */
public final class VerifiedShapes {
    /** Bounds the memory that a recursive payload type can take. */
    private static final int MAX_SHAPES_PER_TYPE = 2000;

    private static final Object NULL = new Object();

    /** Jackson has other code for map keys than for values, and the samples try only the latter. */
    private static final Set<Class<?>> EXACT_KEYS =
            Set.of(String.class, Integer.class, Long.class, UUID.class, LocalDate.class);

    private final ClassLayouts layouts;
    private final ExactScalars scalars;
    private final Map<Type, Position> roots = new ConcurrentHashMap<>();

    public VerifiedShapes(JsonMapping mapping) {
        layouts = mapping.layouts();
        scalars = new ExactScalars(mapping);
    }

    public boolean contains(Object value, Type declared) {
        Position root = roots.get(declared);
        return root != null && root.visit(value, false);
    }

    public void add(Object value, Type declared) {
        roots.computeIfAbsent(declared, unused -> new Position(new AtomicInteger(), false))
                .visit(value, true);
    }

    /** One class at one position, with the positions of its fields, its elements, or its keys and values. */
    private record Shape(@Nullable AccessorCheck accessors, List<Position> parts, boolean sorted, boolean remembered) {}

    private record Entry(Object key, Shape shape) {}

    private static final Shape ALWAYS_READ_BACK = new Shape(null, List.of(), false, false);

    private final class Position {
        private final Map<Object, Shape> shapes = new ConcurrentHashMap<>();
        private final AtomicInteger shapesOfType;
        private final boolean mapKey;

        /** Most positions only ever hold one class, and this avoids the lookup for them. Threads may race to set it. */
        private @Nullable Entry first;

        Position(AtomicInteger shapesOfType, boolean mapKey) {
            this.shapesOfType = shapesOfType;
            this.mapKey = mapKey;
        }

        /** Returns whether all of a value is known. With {@code add}, it first adds what can be remembered. */
        boolean visit(@Nullable Object value, boolean add) {
            if (mapKey && value instanceof String text && hasSurrogate(text)) {
                return false;
            }
            Object key = keyOf(value);
            Shape shape = find(key);
            if (shape == null && add && shapesOfType.get() < MAX_SHAPES_PER_TYPE) {
                shape = shapes.computeIfAbsent(
                        key, unused -> Objects.requireNonNullElse(newShape(value), ALWAYS_READ_BACK));
            }
            return shape != null && shape.remembered() && (value == null || visitParts(shape, value, add));
        }

        @SuppressWarnings("ReferenceEquality")
        private @Nullable Shape find(Object key) {
            Entry known = first;
            if (known != null && known.key() == key) {
                return known.shape();
            }
            Shape shape = shapes.get(key);
            if (known == null && shape != null && key instanceof Class) {
                first = new Entry(key, shape);
            }
            return shape;
        }

        private boolean visitParts(Shape shape, Object value, boolean add) {
            List<Position> parts = shape.parts();
            if (shape.accessors() != null) {
                @Nullable Object[] values = shape.accessors().unchangedValues(value);
                for (int index = 0; values != null && index < parts.size(); index++) {
                    if (!parts.get(index).visit(values[index], add)) {
                        return false;
                    }
                }
                return values != null;
            } else if (parts.isEmpty()) {
                return true;
            } else if (value instanceof Optional<?> optional) {
                return parts.get(0).visit(optional.orElse(null), add);
            } else if (shape.sorted() && EqualityCheck.comparatorOf(value) != null) {
                return false;
            } else if (parts.size() == 2) {
                return visitEntries((Map<?, ?>) value, parts.get(0), parts.get(1), add);
            }
            return parts.get(0)
                    .visitAll(value instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) value, add);
        }

        private static boolean visitEntries(Map<?, ?> map, Position keys, Position values, boolean add) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                if (!keys.visit(entry.getKey(), add) || !values.visit(entry.getValue(), add)) {
                    return false;
                }
            }
            return true;
        }

        private boolean visitAll(Collection<?> values, boolean add) {
            for (Object value : values) {
                if (!visit(value, add)) {
                    return false;
                }
            }
            return true;
        }

        /** Null if other values of the class could fail although this one passed. */
        private @Nullable Shape newShape(@Nullable Object value) {
            if (value == null || value instanceof Enum) {
                return shape(null, 0);
            }
            Class<?> type = value.getClass();
            if (layouts.isCustomized(type) || (mapKey && !EXACT_KEYS.contains(type))) {
                return null;
            } else if (scalars.contains(type)) {
                return shape(null, 0);
            } else if (value instanceof Object[] || value instanceof Optional) {
                return shape(null, 1);
            } else if (value instanceof Collection || value instanceof Map) {
                boolean standard = PayloadClasses.isJdk(type) || type.getName().startsWith("kotlin.");
                return standard ? shape(null, value instanceof Map ? 2 : 1, type) : null;
            }
            ClassLayout layout = layouts.find(type);
            AccessorCheck accessors = layout != null && layout.plain ? AccessorCheck.of(layout) : null;
            return accessors == null ? null : shape(accessors, accessors.fieldCount());
        }

        private Shape shape(@Nullable AccessorCheck accessors, int parts) {
            return shape(accessors, parts, Object.class);
        }

        private Shape shape(@Nullable AccessorCheck accessors, int count, Class<?> type) {
            boolean map = Map.class.isAssignableFrom(type);
            boolean sorted = SortedMap.class.isAssignableFrom(type) || SortedSet.class.isAssignableFrom(type);
            shapesOfType.incrementAndGet();
            Position[] parts = new Position[count];
            Arrays.setAll(parts, index -> new Position(shapesOfType, map && index == 0));
            return new Shape(accessors, List.of(parts), sorted, true);
        }
    }

    /**
     * The key of most values is their class. An enum constant is its own key. So is a value such as zero, which is also
     * read back from a field that is not stored at all.
     */
    private static Object keyOf(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        boolean special = value instanceof String text
                ? text.isEmpty()
                : value instanceof Number number
                        ? isSpecial(number)
                        : value instanceof Enum || value instanceof Boolean;
        return special ? value : value.getClass();
    }

    /** Jackson writes half a surrogate pair in a map key, but does not read it. */
    private static boolean hasSurrogate(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (Character.isSurrogate(text.charAt(index))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSpecial(Number number) {
        return (number instanceof Integer
                        || number instanceof Long
                        || number instanceof Double
                        || number instanceof Float)
                && (number.doubleValue() == 0 || !Double.isFinite(number.doubleValue()));
    }
}
