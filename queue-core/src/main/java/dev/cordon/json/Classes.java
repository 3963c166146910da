package dev.cordon.json;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What reflection says about a payload's class. */
public final class Classes {
    private Classes() {}

    /** The type to check a value against when none was declared: {@code Map} for {@code Map.of()}, and so on. */
    public static Class<?> declarable(Object value) {
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        if ((value instanceof Collection || value instanceof Map) && (isJdk(type) || !hasEmptyConstructor(type))) {
            return value instanceof Map ? Map.class : value instanceof Set ? Set.class : Collection.class;
        }
        while (isHiddenInJdk(type)) {
            boolean onlyInterfaces = type.getSuperclass() == Object.class && type.getInterfaces().length > 0;
            type = onlyInterfaces
                    ? type.getInterfaces()[0]
                    : Objects.requireNonNullElse(type.getSuperclass(), Object.class);
        }
        return type;
    }

    private static boolean isHiddenInJdk(Class<?> type) {
        return type.getClassLoader() == null
                && !type.isArray()
                && !(Modifier.isPublic(type.getModifiers()) && type.getModule().isExported(type.getPackageName()));
    }

    /** Whether the module system lets Jackson read and write all the fields of a class. */
    public static boolean isOpen(Class<?> type) {
        return !isJdk(type) && fields(type).stream().allMatch(Field::trySetAccessible);
    }

    /** Kotlin's {@code by lazy} keeps a computed value in such a field. */
    public static boolean isLazyDelegate(Class<?> fieldType) {
        return fieldType.getName().equals("kotlin.Lazy");
    }

    /** The fields that hold an object's state, in the order of their declaration, inherited ones first. */
    static List<Field> fields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            fields.addAll(
                    0,
                    Stream.of(each.getDeclaredFields()).filter(Classes::isState).toList());
        }
        return fields;
    }

    private static boolean isState(Field field) {
        return (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
                && !field.isSynthetic()
                && !isLazyDelegate(field.getType());
    }

    /** Takes a field that was made accessible. */
    static @Nullable Object get(Field field, @Nullable Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static boolean isJdk(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    static boolean hasEmptyConstructor(Class<?> type) {
        return Stream.of(type.getDeclaredConstructors()).anyMatch(each -> each.getParameterCount() == 0);
    }

    static boolean overridesEquals(Class<?> type) {
        try {
            return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException e) {
            return false;
        }
    }

    static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }
}
