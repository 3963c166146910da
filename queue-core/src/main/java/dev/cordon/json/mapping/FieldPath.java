package dev.cordon.json.mapping;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes where in a value Jackson failed, without the keys of maps, which are part of the value. */
public final class FieldPath {
    private FieldPath() {}

    /** One step of the path in Jackson's exception: an object or its class, and the field or key in it. */
    public record Step(@Nullable Object owner, @Nullable String name) {}

    /** Such as {@code Order.lines[].product}. It stops where a field repeats, as in a cycle. */
    public static String describe(List<Step> steps, Class<?> root) {
        StringBuilder path = new StringBuilder();
        Set<Step> seen = new HashSet<>();
        for (Step step : steps) {
            Object owner = step.owner();
            Class<?> type = owner == null ? root : owner instanceof Class<?> given ? given : owner.getClass();
            if (step.name() == null || Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type)) {
                path.append(path.isEmpty() ? "" : "[]");
            } else if (seen.add(new Step(type, step.name()))) {
                path.append(path.isEmpty() ? type.getSimpleName() : "")
                        .append('.')
                        .append(step.name());
            } else {
                break;
            }
        }
        return path.isEmpty() ? root.getSimpleName() : path.toString();
    }
}
