package dev.cordon.json;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fails to read an object that has a field which its class does not know, and lacks one that the class has. That is what a
 * renamed field looks like, and its value would be lost.
 */
public final class RenamedFields {
    /** Set during a trial read. Trials inside a trial would multiply the work at each level of nesting. */
    private static final ThreadLocal<Boolean> IN_TRIAL = new ThreadLocal<>();

    private final Class<?> type;
    private final Layout layout;
    private final Map<String, List<String>> readable;
    private final Predicate<String> ignored;
    private final Comparator<String> nameOrder;
    private final Set<String> known;

    private RenamedFields(
            Class<?> type,
            Layout layout,
            Map<String, List<String>> readable,
            Predicate<String> ignored,
            boolean anyCase) {
        this.type = type;
        this.layout = layout;
        this.readable = readable;
        this.ignored = ignored;
        nameOrder = anyCase ? String.CASE_INSENSITIVE_ORDER : Comparator.naturalOrder();
        known = new TreeSet<>(nameOrder);
        known.addAll(readable.keySet());
        readable.values().forEach(known::addAll);
        layout.written.forEach(property -> known.add(property.name()));
    }

    /**
     * Returns null for a class that is not written field by field.
     *
     * @param readable the names that Jackson reads, each with its aliases
     * @param ignored the names that an annotation says to skip
     */
    public static @Nullable RenamedFields of(
            Class<?> type,
            Layouts layouts,
            Map<String, List<String>> readable,
            Predicate<String> ignored,
            boolean anyCase) {
        Layout layout = layouts.find(type);
        return layout == null ? null : new RenamedFields(type, layout, readable, ignored, anyCase);
    }

    /** Reads an object with a reader that takes a map from stored names to the names to read them as. */
    public Object read(StoredObject stored, ValueReader<Map<String, String>> reader) throws IOException {
        List<Property> absent = absentFrom(stored);
        Map<String, String> renames = new HashMap<>();
        Set<String> unknown = new LinkedHashSet<>();
        Set<String> missing = new LinkedHashSet<>();
        for (String name : stored.names()) {
            // A name with an @ is a type or an object id.
            if (known.contains(name) || ignored.test(name) || name.startsWith("@")) {
                continue;
            }
            Property getter = layout.computed.stream()
                    .filter(computed -> computed.name().equals(name))
                    .findFirst()
                    .orElse(null);
            for (Property field : absent) {
                Match match = getter == null ? match(stored, reader, name, field) : matchGetter(reader, getter, field);
                if (match == Match.CERTAIN) {
                    renames.put(name, field.name());
                } else if (match == Match.POSSIBLE) {
                    unknown.add(name);
                    missing.add(field.name());
                }
            }
        }
        unknown.removeAll(renames.keySet());
        missing.removeAll(renames.values());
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

    private List<Property> absentFrom(StoredObject stored) {
        Set<String> present = new TreeSet<>(nameOrder);
        present.addAll(stored.names());
        List<Property> absent = new ArrayList<>();
        for (Property property : layout.written) {
            List<String> aliases = readable.get(property.name());
            if (aliases != null
                    && !present.contains(property.name())
                    && aliases.stream().noneMatch(present::contains)) {
                absent.add(property);
            }
        }
        return absent;
    }

    /** A field that the application's mapper may have left out is suspected only if the value fits its type. */
    private static Match match(
            StoredObject stored, ValueReader<Map<String, String>> reader, String name, Property field)
            throws IOException {
        boolean possible = !field.isOmissible()
                || (field.type() == String.class
                        ? stored.text(name) != null
                        : tryToRead(reader, Map.of(name, field.name())) != null);
        return possible ? Match.POSSIBLE : Match.NO;
    }

    /**
     * The application's own mapper writes what getters compute. Such a value can be dropped if the getter computes it again.
     * If the getter returns it only once it is in a field of the same type, the getter was the old name of that field.
     */
    private static Match matchGetter(ValueReader<Map<String, String>> reader, Property getter, Property field) {
        Object moved = getter.type() == field.type() ? tryToRead(reader, Map.of(getter.name(), field.name())) : null;
        if (moved == null || computes(getter, tryToRead(reader, Map.of()), field, moved)) {
            return Match.NO;
        }
        return computes(getter, moved, field, moved) ? Match.CERTAIN : Match.POSSIBLE;
    }

    /** Whether a getter of one object returns what a field of another holds. */
    private static boolean computes(Property getter, @Nullable Object owner, Property field, Object other) {
        try {
            return owner != null && Objects.deepEquals(getter.valueIn(owner), field.valueIn(other));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    private static @Nullable Object tryToRead(ValueReader<Map<String, String>> reader, Map<String, String> renames) {
        if (IN_TRIAL.get() != null) {
            return null;
        }
        IN_TRIAL.set(true);
        try {
            return reader.read(renames);
        } catch (IOException | RuntimeException e) {
            return null;
        } finally {
            IN_TRIAL.remove();
        }
    }

    private PayloadException failure(Set<String> unknown, Set<String> missing) {
        String names = quoted(unknown);
        return new PayloadException(
                ("The JSON has %s, which %s does not have, and lacks %s. If a field was renamed, put "
                                + "@JsonAlias(\"%s\") on it. If one was removed, put @JsonIgnoreProperties(%s) on the class.")
                        .formatted(
                                names,
                                type.getSimpleName(),
                                quoted(missing),
                                unknown.iterator().next(),
                                unknown.size() == 1 ? names : "{" + names + "}"));
    }

    private static String quoted(Collection<String> names) {
        return names.stream().collect(Collectors.joining("\", \"", "\"", "\""));
    }
}
