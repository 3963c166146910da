package dev.cordon;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type with its type arguments, for a value that a {@link Class} cannot describe. Create it as an anonymous subclass:
 * {@code new TypeOf<List<Page>>() {}}. A type that contains a type variable, such as {@code List<T>}, is refused with an
 * {@link IllegalArgumentException}.
 */
public abstract class TypeOf<T> {
    private final Type type;

    /** What {@link #equals} compares. Libraries have their own classes for types, which need not equal the JDK's. */
    private final Object structure;

    protected TypeOf() {
        Class<?> subclass = getClass();
        while (subclass.getSuperclass() != TypeOf.class) {
            subclass = Objects.requireNonNull(subclass.getSuperclass());
        }
        if (!(subclass.getGenericSuperclass() instanceof ParameterizedType parent)) {
            throw new IllegalArgumentException("A TypeOf needs a type argument, as in new TypeOf<List<Page>>() {}.");
        }
        this.type = parent.getActualTypeArguments()[0];
        this.structure = structureOf(type);
    }

    private TypeOf(Type type) {
        this.type = type;
        this.structure = structureOf(type);
    }

    private Object structureOf(Type part) {
        if (part instanceof TypeVariable<?>) {
            throw new IllegalArgumentException(
                    ("%s is a type variable, so the class that it stands for in TypeOf<%s> is not known at run time. Name "
                                    + "the class, as in new TypeOf<List<Page>>() {}, or take the TypeOf as a parameter.")
                            .formatted(part.getTypeName(), type.getTypeName()));
        } else if (part instanceof ParameterizedType generic) {
            return List.of(
                    generic.getOwnerType() instanceof ParameterizedType owner ? structureOf(owner) : List.of(),
                    generic.getRawType(),
                    structuresOf(generic.getActualTypeArguments()));
        } else if (part instanceof WildcardType wildcard) {
            return List.of(structuresOf(wildcard.getUpperBounds()), structuresOf(wildcard.getLowerBounds()));
        }
        return part instanceof GenericArrayType array ? structuresOf(array.getGenericComponentType()) : part;
    }

    private List<Object> structuresOf(Type... parts) {
        return Stream.of(parts).map(this::structureOf).toList();
    }

    /** For a class that has no type arguments. */
    public static <T> TypeOf<T> of(Class<T> type) {
        if (Objects.requireNonNull(type, "type").getTypeParameters().length > 0) {
            throw new IllegalArgumentException(
                    "%s.class does not say what a %<s contains, so its contents could not be read back. Pass a TypeOf, as in new TypeOf<List<Page>>() {}."
                            .formatted(type.getSimpleName()));
        }
        return new TypeOf<T>(type) {};
    }

    /** For a type that was found by reflection. */
    public static TypeOf<?> reflected(Type type) {
        return new TypeOf<Object>(Objects.requireNonNull(type, "type")) {};
    }

    public final Type type() {
        return type;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof TypeOf<?> that && structure.equals(that.structure);
    }

    @Override
    public final int hashCode() {
        return structure.hashCode();
    }

    @Override
    public final String toString() {
        return type.getTypeName();
    }
}
