package dev.cordon.json.mapping;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.cordon.json.reflect.PayloadClasses;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names and finds the members of sealed types. A member is written with its name in {@link #TYPE_FIELD}, whatever type it
 * was declared as. An enum that is a member is written like any other enum.
 */
public final class SealedTypes {
    public static final String TYPE_FIELD = "@type";

    private static final ClassValue<List<Class<?>>> MEMBERS = new ClassValue<>() {
        @Override
        protected List<Class<?>> computeValue(Class<?> type) {
            Stream<Class<?>> permitted = type.isSealed() && !type.isEnum()
                    ? Stream.of(type.getPermittedSubclasses()).flatMap(each -> get(each).stream())
                    : Stream.empty();
            boolean concrete = type.isEnum() || !Modifier.isAbstract(type.getModifiers());
            return Stream.concat(concrete ? Stream.of(type) : Stream.empty(), permitted)
                    .distinct()
                    .toList();
        }
    };

    private SealedTypes() {}

    /** The name to write for a class. Empty if it is not a member, or if its annotations decide how it is written. */
    public static Optional<String> nameOf(Class<?> type, List<Annotation> annotations) {
        if (!isMember(type)
                || annotations.stream().anyMatch(each -> each instanceof JsonTypeInfo || each instanceof JsonFormat)) {
            return Optional.empty();
        }
        boolean ambiguous = sealedSupertypes(type)
                .flatMap(parent -> MEMBERS.get(parent).stream())
                .anyMatch(other -> other != type && shortName(other).equals(shortName(type)));
        return Optional.of(ambiguous ? type.getName() : shortName(type));
    }

    static boolean isMember(Class<?> type) {
        return sealedSupertypes(type).findAny().isPresent();
    }

    /** The member that a JSON object names. */
    public static Class<?> member(Class<?> parent, @Nullable String name) throws IOException {
        List<Class<?>> named = MEMBERS.get(parent).stream()
                .filter(member ->
                        shortName(member).equals(name) || member.getName().equals(name))
                .toList();
        if (named.size() != 1) {
            throw unnamed(parent);
        }
        return named.get(0);
    }

    /** Reads JSON that is not an object as the first enum, among the members, that has such a constant. */
    public static Object constant(Class<?> parent, ValueReader<Class<?>> reader) throws IOException {
        List<Exception> failures = new ArrayList<>();
        for (Class<?> member : MEMBERS.get(parent)) {
            try {
                if (member.isEnum()) {
                    return Objects.requireNonNull(reader.read(member));
                }
            } catch (IOException | RuntimeException e) {
                failures.add(e);
            }
        }
        PayloadException failure = unnamed(parent);
        failures.forEach(failure::addSuppressed);
        throw failure;
    }

    private static PayloadException unnamed(Class<?> parent) {
        return new PayloadException(("The JSON of a %s needs a \"%s\" that names exactly one of %s. If a class was "
                        + "renamed, put @JsonTypeName with its old name on it. A subclass of a member must be a member too.")
                .formatted(
                        parent.getSimpleName(),
                        TYPE_FIELD,
                        MEMBERS.get(parent).stream().map(SealedTypes::shortName).toList()));
    }

    private static Stream<Class<?>> sealedSupertypes(Class<?> type) {
        return Stream.concat(Stream.<@Nullable Class<?>>of(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .filter(Objects::nonNull)
                .filter(parent -> parent.isSealed() && !PayloadClasses.isJdk(parent))
                .flatMap(parent -> Stream.concat(Stream.of(parent), sealedSupertypes(parent)));
    }

    private static String shortName(Class<?> type) {
        JsonTypeName named = type.getAnnotation(JsonTypeName.class);
        return named == null || named.value().isEmpty() ? type.getSimpleName() : named.value();
    }
}
