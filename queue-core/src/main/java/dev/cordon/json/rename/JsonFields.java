package dev.cordon.json.rename;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.util.NameTransformer;
import dev.cordon.json.mapping.ClassLayout;
import dev.cordon.json.mapping.MappedProperty;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that the JSON object of a class can have, with those of the objects that are unwrapped into it. */
final class JsonFields {
    /**
     * What one class declares.
     *
     * @param readable the names that Jackson reads, each with its aliases
     * @param ignored the names that an annotation says to skip
     * @param ignoredByOwner the names that an annotation on the field which holds the object says to skip
     */
    record Declared(
            ClassLayout layout,
            Map<String, List<String>> readable,
            Predicate<String> ignored,
            List<String> ignoredByOwner) {
        Declared ignoring(List<String> names) {
            return new Declared(layout, readable, ignored.or(names::contains), names);
        }
    }

    /** A property under its name in the JSON. {@code path} holds the unwrapped properties that lead to it. */
    record Field(
            String name,
            List<String> aliases,
            MappedProperty property,
            List<MappedProperty> path,
            NameTransformer names) {
        @Nullable
        Object valueIn(Object root) throws ReflectiveOperationException {
            Object owner = root;
            for (MappedProperty step : path) {
                owner = owner == null ? null : step.valueIn(owner);
            }
            return owner == null ? null : property.valueIn(owner);
        }
    }

    /** The fields that are both written and read. */
    final List<Field> stored = new ArrayList<>();

    final List<Field> computed = new ArrayList<>();

    private final boolean anyCase;
    private final Set<String> known;
    private final List<Predicate<String>> ignored = new ArrayList<>();

    /** {@code classes} returns null for a class whose names are not known. */
    JsonFields(Declared root, Function<Class<?>, @Nullable Declared> classes, boolean anyCase) {
        this.anyCase = anyCase;
        known = nameSet(List.of());
        add(root, List.of(), NameTransformer.NOP, classes);
    }

    private void add(
            Declared owner,
            List<MappedProperty> path,
            NameTransformer names,
            Function<Class<?>, @Nullable Declared> classes) {
        owner.readable().forEach((name, aliases) -> {
            known.add(names.transform(name));
            aliases.forEach(alias -> known.add(names.transform(alias)));
        });
        ignored.add(name -> {
            String declared = names.reverse(name);
            return owner.ignored().test(name)
                    || (declared != null && owner.ignored().test(declared));
        });
        owner.layout().computed.forEach(getter -> computed.add(field(getter, List.of(), path, names)));
        for (MappedProperty property : owner.layout().written) {
            JsonUnwrapped unwrapped = property.unwrapped();
            List<String> aliases = owner.readable().get(property.name());
            if (unwrapped == null) {
                known.add(names.transform(property.name()));
                if (aliases != null && !owner.ignoredByOwner().contains(property.name())) {
                    stored.add(field(property, aliases, path, names));
                }
                continue;
            }
            Declared part = classes.apply(property.type());
            if (part == null || path.contains(property)) {
                // Any name may belong to this value.
                ignored.add(name -> true);
            } else {
                NameTransformer inner = NameTransformer.simpleTransformer(unwrapped.prefix(), unwrapped.suffix());
                add(
                        part.ignoring(property.ignoredNames()),
                        Stream.concat(path.stream(), Stream.of(property)).toList(),
                        NameTransformer.chainedTransformer(names, inner),
                        classes);
            }
        }
    }

    private static Field field(
            MappedProperty property, List<String> aliases, List<MappedProperty> path, NameTransformer names) {
        return new Field(
                names.transform(property.name()),
                aliases.stream().map(names::transform).toList(),
                property,
                path,
                names);
    }

    /** A name with an @ is a type or an object id. */
    boolean isUnknown(String name) {
        return !known.contains(name)
                && !name.startsWith("@")
                && ignored.stream().noneMatch(each -> each.test(name));
    }

    /** A set that compares names as the mapper does. */
    Set<String> nameSet(Collection<String> names) {
        Set<String> set = anyCase ? new TreeSet<>(String.CASE_INSENSITIVE_ORDER) : new HashSet<>();
        set.addAll(names);
        return set;
    }
}
