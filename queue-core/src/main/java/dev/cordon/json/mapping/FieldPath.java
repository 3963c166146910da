package dev.cordon.json.mapping;

import com.fasterxml.jackson.databind.type.TypeFactory;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes where in a value Jackson failed, without the keys of maps, which are part of the value. */
public final class FieldPath {
    /** A package or an enclosing class, with the number that the compiler gives to a local class. */
    private static final Pattern QUALIFIER = Pattern.compile("(?U)\\w+[.$]\\d*");

    private FieldPath() {}

    /** One step of the path in Jackson's exception: an object or its class, and the field or key in it. */
    public record Step(@Nullable Object owner, @Nullable String name) {}

    /** Such as {@code Order.lines[].product}. It stops where a field repeats, as in a cycle. */
    public static String describe(List<Step> steps, Type root) {
        StringBuilder path = new StringBuilder();
        Set<Step> seen = new HashSet<>();
        for (Step step : steps) {
            Object owner = step.owner();
            Class<?> type = owner == null
                    ? TypeFactory.rawClass(root)
                    : owner instanceof Class<?> given ? given : owner.getClass();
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
        return path.isEmpty() ? simpleName(root) : path.toString();
    }

    /** Such as {@code List<Page>}. */
    public static String simpleName(Type type) {
        return type instanceof Class<?> plain
                ? plain.getSimpleName()
                : QUALIFIER.matcher(type.getTypeName()).replaceAll("");
    }
}
