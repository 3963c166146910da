package dev.cordon.json.reflect;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The constructor that takes the fields of a class which has no empty one, as Lombok's {@code @Value} and Kotlin's data
 * classes generate it. Where its parameters were compiled without names, they are matched to the fields by type and order.
 */
public record FieldConstructor(Constructor<?> constructor, List<Field> fields) {
    /** Empty unless a constructor or method is the field constructor of its class. */
    public static Optional<FieldConstructor> of(Member creator) {
        return find(creator.getDeclaringClass()).filter(found -> found.constructor.equals(creator));
    }

    /** Like {@link #of}, but empty unless a parameter was matched to a field by order, among several fields of its type. */
    public static Optional<FieldConstructor> guessed(Member creator) {
        List<Field> all = PayloadClasses.fields(creator.getDeclaringClass());
        return of(creator)
                .filter(found -> !found.constructor.getParameters()[0].isNamePresent()
                        && all.stream().map(Field::getType).distinct().count() < all.size());
    }

    /** The boxed type of the parameter of a field constructor that has exactly one, or else null. */
    public static @Nullable Class<?> onlyParameter(Member creator) {
        return of(creator)
                .filter(found -> found.fields.size() == 1)
                .map(found -> PayloadClasses.boxed(found.constructor.getParameterTypes()[0]))
                .orElse(null);
    }

    /** The name of the field that a parameter sets, or null if it is not a parameter of a field constructor. */
    public static @Nullable String parameterName(Member creator, int index) {
        return of(creator).map(found -> found.fields.get(index).getName()).orElse(null);
    }

    /** The constructor that Jackson creates a class with, which may be the empty one. Empty if it uses a factory method. */
    public static Optional<FieldConstructor> creatorOf(Class<?> type) {
        if (Stream.of(type.getDeclaredMethods()).anyMatch(method -> method.isAnnotationPresent(JsonCreator.class))) {
            return Optional.empty();
        }
        List<Constructor<?>> all = List.of(type.getDeclaredConstructors());
        Optional<Constructor<?>> annotated =
                all.stream().filter(FieldConstructor::isAnnotated).findFirst();
        if (annotated.isPresent()) {
            return match(annotated.get());
        }
        List<Field> fields = type.isRecord() ? PayloadClasses.fields(type) : List.of();
        Object[] parameters = fields.stream().map(Field::getType).toArray();
        return all.stream()
                .filter(each -> Arrays.equals(each.getParameterTypes(), parameters))
                .findFirst()
                .map(each -> new FieldConstructor(each, fields))
                .or(() -> find(type));
    }

    private static boolean isAnnotated(Constructor<?> constructor) {
        return constructor.isAnnotationPresent(JsonCreator.class)
                || Stream.of(constructor.getParameters())
                        .anyMatch(each -> each.isAnnotationPresent(JsonProperty.class));
    }

    private static Optional<FieldConstructor> find(Class<?> type) {
        if (type.isRecord()
                || type.isEnum()
                || Modifier.isAbstract(type.getModifiers())
                || PayloadClasses.hasEmptyConstructor(type)
                || !PayloadClasses.isOpen(type)) {
            return Optional.empty();
        }
        return Stream.of(type.getDeclaredConstructors())
                .filter(constructor -> !constructor.isSynthetic())
                .sorted(Comparator.comparing(Constructor::toString))
                .flatMap(constructor -> match(constructor).stream())
                .max(Comparator.comparingInt(found -> found.fields.size()));
    }

    private static Optional<FieldConstructor> match(Constructor<?> constructor) {
        List<Field> left = new ArrayList<>(PayloadClasses.fields(constructor.getDeclaringClass()));
        List<Field> matched = new ArrayList<>();
        for (Parameter parameter : constructor.getParameters()) {
            Optional<Field> field = left.stream()
                    .filter(each -> parameter.isNamePresent()
                            ? each.getName().equals(parameter.getName())
                            : each.getType() == parameter.getType())
                    .min(Comparator.comparing(each ->
                            !typeName(each.getGenericType()).equals(typeName(parameter.getParameterizedType()))));
            if (field.isEmpty() || !field.get().trySetAccessible()) {
                return Optional.empty();
            }
            left.remove(field.get());
            matched.add(field.get());
        }
        return Optional.of(new FieldConstructor(constructor, matched));
    }

    /** Kotlin gives a parameter wildcards that its field lacks. */
    private static String typeName(Type type) {
        return type.getTypeName().replace("? extends ", "");
    }

    /** Corrects a wrong guess: if the constructor put the arguments in each other's fields, moves each to its own. */
    public Object corrected(Object created, @Nullable Object[] arguments) {
        List<@Nullable Object> held = new ArrayList<>();
        fields.forEach(field -> held.add(PayloadClasses.get(field, created)));
        if (held.equals(Arrays.asList(arguments)) || !Stream.of(arguments).allMatch(held::remove)) {
            return created;
        }
        try {
            for (int index = 0; index < arguments.length; index++) {
                fields.get(index).set(created, arguments[index]);
            }
            return created;
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
