package dev.cordon.json.equality;

import static java.lang.invoke.MethodType.methodType;

import dev.cordon.json.mapping.ClassLayout;
import dev.cordon.json.reflect.FieldConstructor;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Does the work of {@link AccessorCheck} for a record in one method handle. The JIT compiler removes most of that where the
 * accessors and the constructor only copy values, which it cannot do for reflection.
 */
final class RecordCheck {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodHandle COPY = findStatic(AccessorCheck.class, "copyOf", Object.class, Object.class);
    private static final MethodHandle EQUAL_LONGS =
            findStatic(RecordCheck.class, "equalLongs", boolean.class, long.class, long.class);
    private static final MethodHandle DEEP_EQUALS =
            findStatic(Objects.class, "deepEquals", boolean.class, Object.class, Object.class);

    private final MethodHandle check;

    private RecordCheck(MethodHandle check) {
        this.check = check;
    }

    /** Null for another class, and for a record that a method handle cannot create, such as one with too many fields. */
    static @Nullable RecordCheck of(ClassLayout layout, FieldConstructor creator) {
        if (!layout.type.isRecord() || !creator.fields().equals(layout.fields)) {
            return null;
        }
        try {
            return new RecordCheck(compose(layout, creator));
        } catch (ReflectiveOperationException | RuntimeException e) {
            return null;
        }
    }

    /** Whether the accessors return, and the constructor keeps, the value of each field. */
    boolean passes(Object record) {
        try {
            return (boolean) check.invokeExact(record);
        } catch (Throwable e) {
            // The record's own code threw. Reading the record back reports that.
            return false;
        }
    }

    private static MethodHandle compose(ClassLayout layout, FieldConstructor creator)
            throws ReflectiveOperationException {
        Class<?> type = layout.type;
        List<Field> fields = layout.fields;

        MethodHandle rebuild = LOOKUP.unreflectConstructor(creator.constructor());
        // Takes the rebuilt record and the original.
        MethodHandle kept = always(true, type);
        for (int index = 0; index < fields.size(); index++) {
            Field field = fields.get(index);
            MethodHandle value = LOOKUP.unreflectGetter(field);
            MethodHandle argument = field.getType().isPrimitive()
                    ? value
                    : MethodHandles.filterReturnValue(value, COPY.asType(methodType(Object.class, field.getType())));
            rebuild = MethodHandles.filterArguments(
                    rebuild, index, argument.asType(methodType(rebuild.type().parameterType(index), type)));
            kept = MethodHandles.guardWithTest(equal(value, value), kept, always(false, type));
            Method getter = Objects.requireNonNull(layout.propertyOf(field)).getter();
            if (getter != null) {
                kept = MethodHandles.guardWithTest(equal(value, LOOKUP.unreflect(getter)), kept, always(false, type));
            }
        }
        rebuild = MethodHandles.permuteArguments(rebuild, methodType(type, type), new int[fields.size()]);
        return MethodHandles.foldArguments(kept, rebuild).asType(methodType(boolean.class, Object.class));
    }

    private static MethodHandle always(boolean result, Class<?> type) {
        return MethodHandles.dropArguments(MethodHandles.constant(boolean.class, result), 0, type, type);
    }

    /** Compares what one handle returns for the first argument with what another returns for the second. */
    private static MethodHandle equal(MethodHandle first, MethodHandle second) {
        Class<?> one = first.type().returnType();
        Class<?> other = second.type().returnType();
        MethodHandle equal = one == other && (one == int.class || one == long.class) ? EQUAL_LONGS : DEEP_EQUALS;
        return MethodHandles.filterArguments(equal.asType(methodType(boolean.class, one, other)), 0, first, second);
    }

    /** Throws an error for a missing method, so that {@link #of} does not silently fall back to reflection. */
    private static MethodHandle findStatic(Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return LOOKUP.findStatic(owner, name, methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The method %s.%s is missing.".formatted(owner.getName(), name), e);
        }
    }

    /** Compares an int or a long without boxing it. */
    static boolean equalLongs(long one, long other) {
        return one == other;
    }
}
