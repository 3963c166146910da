package dev.cordon.json.equality;

import dev.cordon.json.mapping.ClassLayout;
import dev.cordon.json.reflect.FieldConstructor;
import dev.cordon.json.reflect.PayloadClasses;
import dev.cordon.json.reflect.Setters;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs the code of a {@linkplain ClassLayout#plain plain} class that a value passes through on its way to a handler: its getters,
 * its constructor and its setters. Such code may change only some values, as one that trims or escapes does.
 */
final class AccessorCheck {
    /** {@code parameter} is the field's index among the constructor's parameters, or -1. */
    private record Access(
            Field field,
            @Nullable Method getter,
            int parameter,
            @Nullable Method setter) {}

    private final boolean isRecord;
    private final FieldConstructor creator;
    private final boolean mayNeedCorrection;
    private final List<Access> accesses;
    private final boolean hasCode;
    private final @Nullable RecordCheck recordCheck;

    private AccessorCheck(ClassLayout layout, FieldConstructor creator) {
        this.creator = creator;
        isRecord = layout.type.isRecord();
        mayNeedCorrection = FieldConstructor.guessed(creator.constructor()).isPresent();
        accesses = layout.fields.stream()
                .map(field -> new Access(
                        field,
                        Objects.requireNonNull(layout.propertyOf(field)).getter(),
                        creator.fields().indexOf(field),
                        Setters.find(field)))
                .toList();
        hasCode = accesses.stream().anyMatch(access -> access.parameter() >= 0 || access.setter() != null);
        recordCheck = RecordCheck.of(layout, creator);
    }

    /** Null if Jackson creates the class in a way that this does not repeat, as with a factory method. */
    static @Nullable AccessorCheck of(ClassLayout layout) {
        return FieldConstructor.creatorOf(layout.type)
                .filter(creator -> layout.fields.containsAll(creator.fields())
                        && creator.constructor().trySetAccessible())
                .map(creator -> new AccessorCheck(layout, creator))
                .orElse(null);
    }

    int fieldCount() {
        return accesses.size();
    }

    /** The values of an object's fields, or null if its code would change one of them, or cannot safely be run. */
    @Nullable
    Object @Nullable [] unchangedValues(Object owner) {
        try {
            @Nullable Object[] values = new Object[accesses.size()];
            for (int index = 0; index < values.length; index++) {
                Access access = accesses.get(index);
                values[index] = access.field().get(owner);
                if (recordCheck == null
                        && access.getter() != null
                        && !Objects.deepEquals(values[index], access.getter().invoke(owner))) {
                    return null;
                }
            }
            boolean unchanged = recordCheck != null ? recordCheck.passes(owner) : !hasCode || rebuildsEqual(values);
            return unchanged ? values : null;
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            return null;
        }
    }

    private boolean rebuildsEqual(@Nullable Object[] values) throws ReflectiveOperationException {
        @Nullable Object[] arguments = new Object[creator.fields().size()];
        for (int index = 0; index < values.length; index++) {
            int parameter = accesses.get(index).parameter();
            if (parameter >= 0) {
                if (!isRecord && !isShareable(values[index])) {
                    return false;
                }
                arguments[parameter] = copyOf(values[index]);
            }
        }
        Object rebuilt = creator.constructor().newInstance(arguments);
        if (mayNeedCorrection) {
            creator.corrected(rebuilt, arguments);
        }
        boolean[] given = new boolean[values.length];
        for (int index = 0; index < values.length; index++) {
            Access access = accesses.get(index);
            given[index] = access.parameter() >= 0;
            if (!given[index] && access.setter() != null && isShareable(values[index])) {
                access.setter().invoke(rebuilt, new Object[] {copyOf(values[index])});
                given[index] = true;
            }
        }
        for (int index = 0; index < values.length; index++) {
            if (given[index]
                    && !Objects.deepEquals(
                            values[index], accesses.get(index).field().get(rebuilt))) {
                return false;
            }
        }
        return true;
    }

    /** False for the caller's mutable objects. A constructor or setter may change those, as by setting their parent. */
    private static boolean isShareable(@Nullable Object value) {
        if (value instanceof Collection<?> collection) {
            return collection.stream().allMatch(AccessorCheck::isShareable);
        } else if (value instanceof Map<?, ?> map) {
            return isShareable(map.keySet()) && isShareable(map.values());
        } else if (value instanceof Optional<?> optional) {
            return isShareable(optional.orElse(null));
        } else if (value instanceof Object[]) {
            return isShareable(PayloadClasses.elements(value));
        }
        return value == null
                || value instanceof Enum
                || PayloadClasses.isJdk(value.getClass())
                || PayloadClasses.hasOnlyFinalFields(value.getClass());
    }

    /** Copies the usual mutable collections, which a constructor or setter may change in place. */
    static @Nullable Object copyOf(@Nullable Object value) {
        if (value instanceof ArrayList<?> list) {
            return list.clone();
        }
        return value instanceof HashSet<?> set ? set.clone() : value instanceof HashMap<?, ?> map ? map.clone() : value;
    }
}
