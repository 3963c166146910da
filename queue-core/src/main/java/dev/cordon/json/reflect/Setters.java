package dev.cordon.json.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the setter of a field, and tests what it does with null. */
public final class Setters {
    private Setters() {}

    /** Null if the field has none. */
    public static @Nullable Method find(Field field) {
        return Stream.of(field.getDeclaringClass().getDeclaredMethods())
                .filter(method -> method.getName().equalsIgnoreCase("set" + field.getName())
                        && List.of(method.getParameterTypes()).equals(List.of(field.getType()))
                        && method.trySetAccessible())
                .findFirst()
                .orElse(null);
    }

    /** Whether a field is null in a new object, and its setter refuses null or stores something else for it. */
    public static boolean rejectsNull(Class<?> type, Field field) {
        Method setter = find(field);
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            if (setter == null || field.getType().isPrimitive() || !constructor.trySetAccessible()) {
                return false;
            }
            Object blank = constructor.newInstance();
            return field.get(blank) == null && !storesNull(blank, setter, field);
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    private static boolean storesNull(Object blank, Method setter, Field field) {
        try {
            setter.invoke(blank, new Object[1]);
            return field.get(blank) == null;
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }
}
