package dev.cordon.spring.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Matches the names of kinds, queues and schedules to the keys under which their properties were bound. */
public final class PropertyKeys {
    private static final Pattern PUNCTUATION = Pattern.compile("[^a-z0-9]");
    private static final Pattern PLAIN = Pattern.compile("[a-z0-9-]+");

    private PropertyKeys() {}

    /** An environment variable loses a name's case and punctuation: {@code send-mail} is bound as {@code sendmail}. */
    public static boolean matches(String key, String name) {
        return key.equals(name)
                || key.equals(PUNCTUATION.matcher(name.toLowerCase(Locale.ROOT)).replaceAll(""));
    }

    /** The keys that match, in the order in which to apply them: an environment variable's comes last, and so wins. */
    public static List<String> of(String name, Map<String, ?> properties) {
        return properties.keySet().stream()
                .filter(key -> matches(key, name))
                .sorted(Comparator.comparing(key -> !key.equals(name)))
                .toList();
    }

    /** The known names, and each key that matches none of them. */
    public static Set<String> names(Collection<String> known, Map<String, ?> properties) {
        Set<String> names = new TreeSet<>(known);
        properties.keySet().stream()
                .sorted(Comparator.comparing(String::length).reversed())
                .forEach(key -> {
                    if (names.stream().noneMatch(name -> matches(key, name))) {
                        names.add(key);
                    }
                });
        return names;
    }

    /** The full name of a key, as it is written in a properties file. */
    public static String path(String prefix, String key) {
        return prefix + (PLAIN.matcher(key).matches() ? "." + key : "[" + key + "]");
    }
}
