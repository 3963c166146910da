package dev.cordon.json.reflect;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inspects the classes of payloads by reflection. */
public final class PayloadClasses {
    /** Cached for each class, since reflection is too slow to repeat for each value that is read back. */
    private record Facts(
            List<Field> fields, boolean open, boolean onlyFinalFields, boolean omitsFields, boolean overridesEquals) {}

    private static final ClassValue<Facts> FACTS = new ClassValue<>() {
        @Override
        protected Facts computeValue(Class<?> type) {
            return inspect(type);
        }
    };

    /** A {@code ClassValue} of a JDK class would keep this class's loader alive after an application is undeployed. */
    private static final Map<Class<?>, Facts> JDK_FACTS = new ConcurrentHashMap<>();

    private PayloadClasses() {}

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
        return facts(type).open();
    }

    /** Whether a field belongs to Kotlin's {@code by lazy} or to a Hibernate proxy, and so holds no state of its own. */
    public static boolean isGenerated(String name, Class<?> fieldType) {
        return fieldType.getName().equals("kotlin.Lazy") || name.startsWith("$$_hibernate_");
    }

    /** The entity behind a loaded Hibernate proxy, or else the value itself. */
    public static Object withoutProxy(Object value) throws IOException {
        for (Class<?> each : value.getClass().getInterfaces()) {
            if (each.getName().equals("org.hibernate.proxy.HibernateProxy")) {
                try {
                    return each.getMethod("writeReplace").invoke(value);
                } catch (ReflectiveOperationException e) {
                    throw new IOException(e);
                }
            }
        }
        return value;
    }

    /** The fields that hold an object's state, in the order of their declaration, inherited ones first. */
    public static List<Field> fields(Class<?> type) {
        return facts(type).fields();
    }

    /** Whether a class has fields, such as transient ones, that {@link #fields} leaves out. */
    public static boolean omitsFields(Class<?> type) {
        return facts(type).omitsFields();
    }

    public static boolean hasOnlyFinalFields(Class<?> type) {
        return facts(type).onlyFinalFields();
    }

    /** The elements of a collection or an array. */
    public static List<?> elements(Object sequence) {
        return sequence instanceof Collection<?> collection
                ? new ArrayList<>(collection)
                : IntStream.range(0, Array.getLength(sequence))
                        .mapToObj(index -> Array.get(sequence, index))
                        .toList();
    }

    private static Facts facts(Class<?> type) {
        return type.getClassLoader() == null
                ? JDK_FACTS.computeIfAbsent(type, PayloadClasses::inspect)
                : FACTS.get(type);
    }

    private static Facts inspect(Class<?> type) {
        List<Field> all = instanceFields(type);
        List<Field> state = all.stream().filter(PayloadClasses::isState).toList();
        return new Facts(
                state,
                !isJdk(type) && state.stream().allMatch(Field::trySetAccessible),
                all.stream().allMatch(field -> Modifier.isFinal(field.getModifiers())),
                state.size() < all.size(),
                declaresEquals(type));
    }

    private static List<Field> instanceFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            fields.addAll(
                    0,
                    Stream.of(each.getDeclaredFields())
                            .filter(field -> !Modifier.isStatic(field.getModifiers()))
                            .toList());
        }
        return fields;
    }

    private static boolean isState(Field field) {
        return !Modifier.isTransient(field.getModifiers())
                && !field.isSynthetic()
                && !isGenerated(field.getName(), field.getType());
    }

    /** Takes a field that was made accessible. */
    public static @Nullable Object get(Field field, @Nullable Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    public static boolean isJdk(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    static boolean hasEmptyConstructor(Class<?> type) {
        return Stream.of(type.getDeclaredConstructors()).anyMatch(each -> each.getParameterCount() == 0);
    }

    public static boolean overridesEquals(Class<?> type) {
        return facts(type).overridesEquals();
    }

    private static boolean declaresEquals(Class<?> type) {
        try {
            return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException e) {
            return false;
        }
    }

    public static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }
}
