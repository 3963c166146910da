package dev.cordon.benchmarks;

import dev.cordon.benchmarks.scenario.Scenario;
import dev.cordon.benchmarks.shape.Shapes;
import dev.cordon.benchmarks.shape.WorkShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The command line, which {@code benchmarks/run --help} describes. */
record Options(
        Set<Scenario> scenarios,
        List<WorkShape> shapes,
        Optional<String> url,
        double scale,
        OptionalInt runs,
        boolean withPeers,
        List<String> jvmOptions,
        boolean listShapes) {
    private static final double QUICK_SCALE = 0.5;

    static Options parse(String... args) {
        Set<Scenario> scenarios = EnumSet.noneOf(Scenario.class);
        Optional<String> url = Optional.empty();
        Set<WorkShape> shapes = new LinkedHashSet<>();
        boolean quick = List.of(args).contains("--quick");
        double scale = quick ? QUICK_SCALE : 1;
        OptionalInt runs = quick ? OptionalInt.of(1) : OptionalInt.empty();
        boolean withPeers = !quick;
        boolean listShapes = false;
        List<String> jvmOptions = new ArrayList<>();
        for (Iterator<String> words = List.of(args).iterator(); words.hasNext(); ) {
            String word = words.next();
            switch (word) {
                case "--url" ->
                    url = Optional.of(value(
                            word, words, "jdbc:postgresql://.+", "jdbc:postgresql://host:port/database?user=name"));
                case "--scale" ->
                    scale = Double.parseDouble(
                            value(word, words, "(?=.*[1-9])\\d{1,2}(\\.\\d+)?", "a number above 0 and below 100"));
                case "--runs" ->
                    runs = OptionalInt.of(
                            Integer.parseInt(value(word, words, "[1-9]\\d?", "a whole number from 1 to 99")));
                case "--only" -> {
                    value(word, words, "cordon", "\"cordon\"");
                    withPeers = false;
                }
                case "--jvm" -> jvmOptions.add(value(word, words, "-.+", "an option of the JVM"));
                case "--quick" -> {
                    // It has changed the defaults above, wherever it stands.
                }
                case "--list" -> listShapes = true;
                case "shapes" -> shapes.addAll(Shapes.ALL);
                default -> {
                    if (Shapes.named(word).isEmpty()) {
                        scenarios.add(scenario(word));
                    }
                    shapes.addAll(Shapes.named(word));
                }
            }
        }
        if (scenarios.isEmpty() && shapes.isEmpty()) {
            shapes.addAll(Shapes.ALL);
            if (!quick) {
                scenarios.addAll(EnumSet.complementOf(EnumSet.of(Scenario.STEADY)));
            }
        }
        if (!shapes.isEmpty()) {
            scenarios.add(Scenario.SHAPES);
        }
        return new Options(scenarios, List.copyOf(shapes), url, scale, runs, withPeers, jvmOptions, listShapes);
    }

    private static String value(String option, Iterator<String> words, String pattern, String expected) {
        String value = words.hasNext() ? words.next() : "";
        if (!value.matches(pattern)) {
            // The value is left out, since a URL may hold a password.
            throw new IllegalArgumentException("%s takes %s.".formatted(option, expected));
        }
        return value;
    }

    private static Scenario scenario(String word) {
        return Arrays.stream(Scenario.values())
                .filter(scenario -> scenario.word().equals(word))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Unknown argument \"%s\".".formatted(word.replaceAll("=.*", "=..."))));
    }
}
