package dev.cordon.json.mapping;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One field of the JSON of a class, as Jackson found it.
 *
 * @param settable whether it has a field, a setter or a constructor parameter, and not only a getter
 * @param explicit whether an annotation asks for it
 * @param inclusion when the application's own mapper would write it
 */
public record MappedProperty(
        String name,
        Class<?> type,
        @Nullable Field field,
        @Nullable Method getter,
        boolean settable,
        boolean explicit,
        Include inclusion,
        List<Annotation> annotations) {

    /** Whether the application's own mapper leaves it out for some values. */
    public boolean isOmissible() {
        return switch (inclusion) {
            case ALWAYS, USE_DEFAULTS -> false;
            case NON_NULL, NON_ABSENT, NON_EMPTY -> !type.isPrimitive();
            default -> true;
        };
    }

    /** The names that its {@code @JsonIgnoreProperties} leaves out of its value, such as a reference back to the owner. */
    public List<String> ignoredNames() {
        for (Annotation annotation : annotations) {
            if (annotation instanceof JsonIgnoreProperties ignored) {
                return List.of(ignored.value());
            }
        }
        return List.of();
    }

    /** Null unless its value's fields are written among those of its owner. */
    public @Nullable JsonUnwrapped unwrapped() {
        for (Annotation annotation : annotations) {
            if (annotation instanceof JsonUnwrapped unwrapped && unwrapped.enabled()) {
                return unwrapped;
            }
        }
        return null;
    }

    /** The value that Jackson writes. */
    public @Nullable Object valueIn(Object owner) throws ReflectiveOperationException {
        return getter != null ? getter.invoke(owner) : field != null ? field.get(owner) : null;
    }
}
