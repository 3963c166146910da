package dev.cordon;

import org.jspecify.annotations.Nullable;
import java.util.Objects;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
/**
 * A type with its type arguments, for a value that a {@link Class} cannot describe. Create it as an anonymous subclass:
 * {@code new TypeOf<List<Page>>() {}}.
 */
public abstract class TypeOf<T> {
    private final Type type;

    protected TypeOf() {
        if (!(getClass().getGenericSuperclass() instanceof ParameterizedType parent)) {
            throw new IllegalArgumentException("A TypeOf needs a type argument, as in new TypeOf<List<Page>>() {}.");
        }
        this.type = parent.getActualTypeArguments()[0];
    }

    private TypeOf(Type type) {
        this.type = type;
    }

    /** For a class that has no type arguments. */
    public static <T> TypeOf<T> of(Class<T> type) {
        return new TypeOf<T>(Objects.requireNonNull(type, "type")) {};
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
        return other instanceof TypeOf<?> that && type.equals(that.type);
    }

    @Override
    public final int hashCode() {
        return type.hashCode();
    }

    @Override
    public final String toString() {
        return type.getTypeName();
    }
}
