package dev.cordon.it.payloads;

import static dev.cordon.it.payloads.Shape.pick;
import static dev.cordon.it.payloads.Shape.pickFrom;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Generates payload classes from a seed, and compiles them without parameter names, as a plain build does. */
final class GeneratedClasses implements AutoCloseable {
    private static final String HEADER = """
            import java.math.*;
            import java.time.*;
            import java.util.*;
            public class Generated {
            public record Box<T>(T content, List<T> more) {}
            public record Sku(String code, int size) {}
            public enum Mode { PLAIN, SPECIAL { @Override public String toString() { return "special"; } } }
            """;

    private enum Style {
        RECORD,
        BEAN,
        PRIVATE_FIELDS,
        IMMUTABLE,
        IMMUTABLE_REVERSED
    }

    final List<Shape> payloads = new ArrayList<>();

    private final Random random;
    private final StringBuilder source = new StringBuilder(HEADER);
    private final URLClassLoader loader;
    private int classes;

    GeneratedClasses(long seed, int count, Path folder) throws IOException {
        random = new Random(seed);
        for (int index = 0; index < count; index++) {
            payloads.add(random.nextInt(6) == 0 ? sealedInterface(2) : newClass(2, ""));
        }
        Path file = Files.writeString(folder.resolve("Generated.java"), source + "}");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", "-cp", folder.toString(), file.toString());
        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
        loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
    }

    Class<?> load(String name) {
        try {
            return loader.loadClass("Generated$" + name);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }

    private Shape anyShape(int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 13)) {
            case 0 -> key();
            case 1, 2, 3 -> pickFrom(random, Shape.SCALARS);
            case 4, 5 -> newClass(depth - 1, "");
            case 6 -> sealedInterface(depth - 1);
            case 7 -> list(anyShape(depth - 1));
            case 8 -> set(anyShape(depth - 1));
            case 9 -> map(key(), anyShape(depth - 1));
            case 10 -> optional(random.nextBoolean() ? key() : newClass(depth - 1, ""));
            case 11 -> box(anyShape(depth - 1));
            default -> awkward();
        };
    }

    private Shape key() {
        return switch (random.nextInt(6)) {
            case 0 -> Shape.of("Mode", values -> pick(values, load("Mode").getEnumConstants()));
            case 1 -> Shape.of("Sku", values -> create("Sku", Shape.anyString(values), values.nextInt(3)));
            default -> pickFrom(random, Shape.KEYS);
        };
    }

    private static List<Object> several(Shape element, Random values) {
        return Stream.generate(() -> element.next(values))
                .limit(values.nextInt(4))
                .toList();
    }

    private static Shape list(Shape element) {
        return new Shape("List<" + element.source() + ">", element.ordinary(), values -> {
            List<Object> list = several(element, values);
            return pick(values, List.copyOf(list), new ArrayList<>(list), Collections.unmodifiableList(list));
        });
    }

    private static Shape set(Shape element) {
        return new Shape("Set<" + element.source() + ">", element.ordinary(), values -> {
            List<Object> list = several(element, values);
            return pick(values, Set.copyOf(list), new HashSet<>(list), new LinkedHashSet<>(list));
        });
    }

    private static Shape map(Shape key, Shape value) {
        return new Shape("Map<" + key.source() + ", " + value.source() + ">", value.ordinary(), values -> {
            Map<Object, Object> map = new LinkedHashMap<>();
            several(key, values).forEach(each -> map.put(each, value.next(values)));
            Map<Object, Object> sorted = new TreeMap<>(Comparator.comparing(String::valueOf));
            sorted.putAll(map);
            return pick(values, map, Map.copyOf(map), new HashMap<>(map), sorted);
        });
    }

    private static Shape optional(Shape content) {
        return new Shape(
                "Optional<" + content.source() + ">",
                content.ordinary(),
                values -> values.nextInt(3) == 0 ? Optional.empty() : Optional.of(content.next(values)));
    }

    private Shape box(Shape content) {
        return new Shape(
                "Box<" + content.source() + ">",
                content.ordinary(),
                values -> create("Box", content.next(values), several(content, values)));
    }

    private Shape sealedInterface(int depth) {
        String name = "Sealed" + classes++;
        source.append("public sealed interface %1$s {} public enum No%1$s implements %1$s { NONE }\n".formatted(name));
        List<Shape> members = List.of(
                newClass(depth, "implements " + name),
                newClass(depth, "implements " + name),
                Shape.of(name, values -> load("No" + name).getEnumConstants()[0]));
        return new Shape(
                name,
                members.stream().allMatch(Shape::ordinary),
                values -> pickFrom(values, members).next(values));
    }

    /** A subclass, or a class whose own code changes some values and not others. */
    private Shape awkward() {
        String name = "Awkward" + classes++;
        if (random.nextInt(3) == 0) {
            return pickFrom(random, Shape.AWKWARD);
        }
        String plainClass = """
                public static class %1$s {
                    String text;
                    public %1$s() {}
                    public %1$s(String text) { this.text = text; }
                    public boolean equals(Object other) { return other != null && other.getClass() == getClass() && text.equals(((%1$s) other).text); }
                    public int hashCode() { return text.hashCode(); }
                """;
        List<String> variants = List.of(
                plainClass
                        + "} public static class Sub%1$s extends %1$s { public Sub%1$s(String text) { super(text); } }",
                plainClass + "public String getText() { return text.trim(); } }",
                plainClass + "public void setText(String value) { text = value.trim(); } }",
                "public record %1$s(String text) { public %1$s { text = text.replace(\"&\", \"&amp;\"); } }");
        int variant = random.nextInt(variants.size());
        source.append(variants.get(variant).formatted(name)).append('\n');
        return new Shape(
                name,
                false,
                values ->
                        create(variant == 0 && values.nextInt(4) == 0 ? "Sub" + name : name, Shape.anyString(values)));
    }

    private Shape newClass(int depth, String parent) {
        String name = "Class" + classes++;
        List<Shape> fields = Stream.generate(
                        () -> random.nextInt(3) == 0 ? pickFrom(random, Shape.PRIMITIVES) : anyShape(depth))
                .limit(random.nextInt(5))
                .toList();
        Style style = fields.isEmpty() ? Style.RECORD : pick(random, Style.values());
        source.append(declaration(name, parent, style, fields));
        return new Shape(name, fields.stream().allMatch(Shape::ordinary), values -> {
            List<Object> arguments = new ArrayList<>();
            for (Shape field : fields) {
                boolean nullable = Character.isUpperCase(field.source().charAt(0))
                        && !field.source().startsWith("Optional");
                arguments.add(nullable && values.nextInt(6) == 0 ? null : field.next(values));
            }
            if (style == Style.IMMUTABLE_REVERSED) {
                Collections.reverse(arguments);
            }
            return create(name, arguments.toArray());
        });
    }

    private static String declaration(String name, String parent, Style style, List<Shape> fields) {
        int count = fields.size();
        IntFunction<String> variable = index -> fields.get(index).source() + " field" + index;
        String parameters = each(
                count, ", ", index -> variable.apply(style == Style.IMMUTABLE_REVERSED ? count - 1 - index : index));
        String common = """
                Object[] state() { return new Object[] {%2$s}; }
                public List<Object> getComputed() { return Arrays.asList(state()); }
                public boolean equals(Object other) { return other instanceof %1$s that && Arrays.deepEquals(state(), that.state()); }
                public int hashCode() { return Arrays.deepHashCode(state()); }
                public String toString() { return "%1$s" + Arrays.deepToString(state()); }
                }
                """.formatted(name, each(count, ", ", index -> "field" + index));
        if (style == Style.RECORD) {
            return "public record %s(%s) %s {\n%s".formatted(name, parameters, parent, common);
        }
        boolean mutable = style == Style.BEAN || style == Style.PRIVATE_FIELDS;
        String member = (mutable ? "private %1$s field%2$s;" : "private final %1$s field%2$s;")
                + (style == Style.PRIVATE_FIELDS ? "" : "public %1$s getField%2$s() { return field%2$s; }")
                + (style == Style.BEAN ? "public void setField%2$s(%1$s value) { field%2$s = value; }" : "");
        return "public static final class %1$s %2$s {\n%3$s\n%4$s public %1$s(%5$s) { %6$s }\n%7$s"
                .formatted(
                        name,
                        parent,
                        each(
                                count,
                                "\n",
                                index -> member.formatted(fields.get(index).source(), index)),
                        mutable ? name + "() {}" : "",
                        parameters,
                        each(count, " ", index -> "this.field%1$s = field%1$s;".formatted(index)),
                        common);
    }

    private static String each(int count, String separator, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(joining(separator));
    }

    private Object create(String name, Object... arguments) {
        try {
            for (Constructor<?> constructor : load(name).getConstructors()) {
                if (constructor.getParameterCount() == arguments.length) {
                    return constructor.newInstance(arguments);
                }
            }
            throw new NoSuchMethodException(name);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
