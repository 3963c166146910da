package dev.cordon.json.rename;

import dev.cordon.json.mapping.ClassLayout;
import dev.cordon.json.mapping.ClassLayouts;
import dev.cordon.json.mapping.PayloadException;
import dev.cordon.json.mapping.ValueReader;
import dev.cordon.json.rename.JsonFields.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fails to read an object that has a field which its class does not know, and lacks one that the class has. That is what a
 * renamed field looks like, and its value would be lost.
 */
public final class RenameCheck {
    /** Set during {@link #tryToRead}. Nested calls of it would multiply the work at each level of nesting. */
    private static final ThreadLocal<Boolean> IN_TEST_READ = new ThreadLocal<>();

    private final Class<?> type;
    private final JsonFields.Declared declared;
    private final Map<Class<?>, RenameCheck> others;
    private final boolean anyCase;

    /** Set at the first read, since Jackson inspects an unwrapped class after its owner. */
    private volatile @Nullable JsonFields fields;

    private RenameCheck(
            Class<?> type, JsonFields.Declared declared, Map<Class<?>, RenameCheck> others, boolean anyCase) {
        this.type = type;
        this.declared = declared;
        this.others = others;
        this.anyCase = anyCase;
    }

    /**
     * Returns null for a class that is not written field by field.
     *
     * @param readable the names that Jackson reads, each with its aliases
     * @param ignored the names that an annotation says to skip
     * @param others the checks of the mapper's other classes
     */
    public static @Nullable RenameCheck of(
            Class<?> type,
            ClassLayouts layouts,
            Map<String, List<String>> readable,
            Predicate<String> ignored,
            Map<Class<?>, RenameCheck> others,
            boolean anyCase) {
        ClassLayout layout = layouts.find(type);
        return layout == null
                ? null
                : new RenameCheck(type, new JsonFields.Declared(layout, readable, ignored, List.of()), others, anyCase);
    }

    /** The check for the value of a field whose {@code @JsonIgnoreProperties} has these names. */
    public RenameCheck ignoring(List<String> names) {
        return new RenameCheck(type, declared.ignoring(names), others, anyCase);
    }

    /**
     * Jackson may not report an unknown field of a class that has an unwrapped one, so even a strict read needs this
     * check.
     */
    public boolean hasUnwrapped() {
        return declared.layout().written.stream().anyMatch(property -> property.unwrapped() != null);
    }

    private JsonFields fields() {
        JsonFields found = fields;
        if (found == null) {
            found = new JsonFields(declared, this::declaredBy, anyCase);
            fields = found;
        }
        return found;
    }

    private JsonFields.@Nullable Declared declaredBy(Class<?> other) {
        RenameCheck check = others.get(other);
        return check == null ? null : check.declared;
    }

    /** Reads an object with a reader that takes a map from stored names to the names to read them as. */
    public Object read(BufferedObject stored, ValueReader<Map<String, String>> reader) throws IOException {
        Map<String, String> renames = new HashMap<>();
        List<Field> absent = absentFrom(stored, renames);
        if (absent.isEmpty()) {
            return reader.read(renames);
        }
        Set<String> unknown = new LinkedHashSet<>();
        List<Field> missing = new ArrayList<>();
        for (String name : stored.names()) {
            if (!fields().isUnknown(name)) {
                continue;
            }
            Field getter = fields().computed.stream()
                    .filter(computed -> computed.name().equals(name))
                    .findFirst()
                    .orElse(null);
            for (Field field : absent) {
                Match match = getter == null ? match(stored, reader, name, field) : matchGetter(reader, getter, field);
                if (match == Match.CERTAIN) {
                    renames.put(name, field.name());
                } else if (match == Match.POSSIBLE) {
                    unknown.add(name);
                    missing.add(field);
                }
            }
        }
        unknown.removeAll(renames.keySet());
        missing.removeIf(field -> renames.containsValue(field.name()));
        if (!unknown.isEmpty() && !missing.isEmpty()) {
            throw failure(unknown, missing);
        }
        return reader.read(renames);
    }

    /** Whether a stored value belongs in a field that the JSON lacks. */
    private enum Match {
        NO,
        POSSIBLE,
        CERTAIN
    }

    /**
     * Adds the aliases of unwrapped fields to {@code renames}, since Jackson does not give an alias the prefix or
     * suffix.
     */
    private List<Field> absentFrom(BufferedObject stored, Map<String, String> renames) {
        Set<String> present = anyCase ? fields().nameSet(stored.names()) : stored.names();
        List<Field> absent = new ArrayList<>();
        for (Field field : fields().stored) {
            if (present.contains(field.name())) {
                continue;
            }
            Optional<String> alias =
                    field.aliases().stream().filter(present::contains).findFirst();
            if (alias.isEmpty()) {
                absent.add(field);
            } else if (!field.path().isEmpty()) {
                renames.put(alias.get(), field.name());
            }
        }
        return absent;
    }

    /** A field that the application's mapper may have left out counts as renamed only if the value fits its type. */
    private static Match match(BufferedObject stored, ValueReader<Map<String, String>> reader, String name, Field field)
            throws IOException {
        boolean possible = !field.property().isOmissible()
                || (field.property().type() == String.class
                        ? stored.text(name) != null
                        : tryToRead(reader, Map.of(name, field.name())) != null);
        return possible ? Match.POSSIBLE : Match.NO;
    }

    /**
     * The application's own mapper writes what getters compute. Such a value can be dropped if the getter computes it again.
     * If the getter returns it only once it is in a field of the same type, the getter was the old name of that field.
     */
    private static Match matchGetter(ValueReader<Map<String, String>> reader, Field getter, Field field) {
        Object moved = getter.property().type() == field.property().type()
                ? tryToRead(reader, Map.of(getter.name(), field.name()))
                : null;
        if (moved == null || computes(getter, tryToRead(reader, Map.of()), field, moved)) {
            return Match.NO;
        }
        return computes(getter, moved, field, moved) ? Match.CERTAIN : Match.POSSIBLE;
    }

    /** Whether a getter of one object returns what a field of another holds. */
    private static boolean computes(Field getter, @Nullable Object owner, Field field, Object other) {
        try {
            return owner != null && Objects.deepEquals(getter.valueIn(owner), field.valueIn(other));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    private static @Nullable Object tryToRead(ValueReader<Map<String, String>> reader, Map<String, String> renames) {
        if (IN_TEST_READ.get() != null) {
            return null;
        }
        IN_TEST_READ.set(true);
        try {
            return reader.read(renames);
        } catch (IOException | RuntimeException e) {
            return null;
        } finally {
            IN_TEST_READ.remove();
        }
    }

    private PayloadException failure(Set<String> unknown, List<Field> missing) {
        String first = unknown.iterator().next();
        String names = quoted(unknown);
        return new PayloadException(
                ("The JSON has %s, which %s does not have, and lacks %s. If a field was renamed, put "
                                + "@JsonAlias(\"%s\") on it. If one was removed, put @JsonIgnoreProperties(%s) on the class.")
                        .formatted(
                                names,
                                type.getSimpleName(),
                                quoted(missing.stream()
                                        .map(Field::name)
                                        .distinct()
                                        .toList()),
                                Objects.requireNonNullElse(
                                        missing.get(0).names().reverse(first), first),
                                unknown.size() == 1 ? names : "{" + names + "}"));
    }

    private static String quoted(Collection<String> names) {
        return names.stream().collect(Collectors.joining("\", \"", "\"", "\""));
    }
}
