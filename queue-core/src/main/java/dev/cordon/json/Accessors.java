package dev.cordon.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the code of a {@linkplain Layout#plain plain} class that a value passes through on its way to a handler: getters,
 * setters, and a record's constructor. Such code may change only some values, as one that trims or escapes does.
 */
final class Accessors {
    private record Access(
            Field field, @Nullable Method getter, @Nullable Method setter) {}

    private final boolean isRecord;
    private final List<Access> accesses;

    /** A record's canonical constructor, or the empty one of a class that has setters. */
    private final @Nullable Constructor<?> constructor;

    Accessors(Layout layout) {
        isRecord = layout.type.isRecord();
        accesses = layout.fields.stream()
                .flatMap(field -> layout.written.stream()
                        .filter(property -> field.equals(property.field()))
                        .map(property -> new Access(field, property.getter(), setterOf(field))))
                .toList();
        List<Class<?>> parameters = isRecord
                ? Classes.fields(layout.type).stream()
                        .<Class<?>>map(Field::getType)
                        .toList()
                : List.of();
        boolean needed = isRecord
                ? parameters.size() == accesses.size()
                : accesses.stream().anyMatch(access -> access.setter() != null);
        constructor = Stream.of(layout.type.getDeclaredConstructors())
                .filter(each ->
                        needed && List.of(each.getParameterTypes()).equals(parameters) && each.trySetAccessible())
                .findFirst()
                .orElse(null);
    }

    /** The values of an object's fields, or null if its code would change one of them. */
    @Nullable
    Object @Nullable [] unchangedValues(Object owner) {
        try {
            @Nullable Object[] values = new Object[accesses.size()];
            Object blank = isRecord || constructor == null ? null : constructor.newInstance();
            for (int index = 0; index < values.length; index++) {
                Access access = accesses.get(index);
                Object value = access.getter() == null
                        ? access.field().get(owner)
                        : access.getter().invoke(owner);
                if (!isRecord && !(holds(owner, access, value) && survivesSetter(blank, access, value))) {
                    return null;
                }
                values[index] = value;
            }
            return !isRecord || (constructor != null && owner.equals(constructor.newInstance(values))) ? values : null;
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            return null;
        }
    }

    private static boolean holds(Object owner, Access access, @Nullable Object value) throws IllegalAccessException {
        return Objects.deepEquals(access.field().get(owner), value);
    }

    /** Tries only immutable values, since a setter may change its argument, which belongs to the caller. */
    private static boolean survivesSetter(@Nullable Object blank, Access access, @Nullable Object value)
            throws ReflectiveOperationException {
        if (blank == null
                || access.setter() == null
                || !(value instanceof String || value instanceof Number || value instanceof Temporal)) {
            return true;
        }
        access.setter().invoke(blank, value);
        return holds(blank, access, value);
    }

    private static @Nullable Method setterOf(Field field) {
        return Stream.of(field.getDeclaringClass().getDeclaredMethods())
                .filter(method -> method.getName().equalsIgnoreCase("set" + field.getName())
                        && List.of(method.getParameterTypes()).equals(List.of(field.getType()))
                        && method.trySetAccessible())
                .findFirst()
                .orElse(null);
    }
}
