package dev.cordon.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints results as they come, and keeps them for the files. */
public final class Report {
    private static final Set<String> CHARTED = Set.of("drain", "enqueue");
    private static final String CHARTED_SHAPE = "pickup at ";

    private final PrintStream out;
    private final List<String> notes = new ArrayList<>();
    private final List<Figure> figures = new ArrayList<>();
    private final List<Target> targets = new ArrayList<>();
    private final List<ShapeTable.Row> shapes = new ArrayList<>();
    private String scenario = "";

    public Report(PrintStream out) {
        this.out = out;
    }

    public void begin(String scenario) {
        this.scenario = scenario;
        out.printf("%n== %s%n", scenario);
    }

    /** States a condition or a method. */
    public void note(String text) {
        notes.add(scenario.isEmpty() ? text : scenario + ": " + text);
        out.println(text);
    }

    /** Records the median of the rounds, and returns it. */
    public double figure(String measure, String subject, Sample rounds) {
        Figure figure = new Figure(scenario, measure, subject, rounds.median(), rounds.values());
        figures.add(figure);
        out.println(figure.line());
        return figure.value();
    }

    public double figure(String measure, String subject, double value) {
        return figure(measure, subject, Sample.of(value));
    }

    public void target(Target target) {
        targets.add(target);
    }

    public void row(ShapeTable.Row row) {
        shapes.add(row);
    }

    public void printTargets() {
        if (!targets.isEmpty()) {
            out.printf(
                    "%n== targets: %s of %s met%n",
                    targets.stream().filter(Target::isMet).count(), targets.size());
            targets.forEach(target -> out.println(target.line()));
        }
        if (!shapes.isEmpty()) {
            out.printf("%n== shapes, furthest from the target first%n%n%s", ShapeTable.markdown(shapes));
        }
    }

    /** Writes results.json, shapes.md if any shape was measured, and results.svg if a scenario of the comparison ran. */
    public void write(Path directory) throws IOException {
        record Results(List<String> notes, List<Figure> figures, List<Target> targets, List<ShapeTable.Row> shapes) {}
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(directory.resolve("results.json").toFile(), new Results(notes, figures, targets, shapes));
        List<Figure> charted = figures.stream()
                .filter(figure ->
                        CHARTED.contains(figure.scenario()) || figure.measure().startsWith(CHARTED_SHAPE))
                .toList();
        writeOrDelete(directory.resolve("results.svg"), charted.isEmpty() ? null : Chart.svg(charted));
        writeOrDelete(directory.resolve("shapes.md"), shapes.isEmpty() ? null : ShapeTable.markdown(shapes));
    }

    private static void writeOrDelete(Path file, @Nullable String text) throws IOException {
        if (text == null) {
            Files.deleteIfExists(file);
        } else {
            Files.writeString(file, text);
        }
    }
}
