package dev.cordon.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Prints results as they come, and keeps them for the files. */
public final class Report {
    private static final Set<String> CHARTED = Set.of("drain", "enqueue", "latency");

    private final PrintStream out;
    private final List<String> notes = new ArrayList<>();
    private final List<Figure> figures = new ArrayList<>();
    private final List<Target> targets = new ArrayList<>();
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

    public void printTargets() {
        if (!targets.isEmpty()) {
            out.printf(
                    "%n== targets: %s of %s met%n",
                    targets.stream().filter(Target::isMet).count(), targets.size());
            targets.forEach(target -> out.println(target.line()));
        }
    }

    /** Writes results.json, and results.svg if a scenario of the comparison ran. */
    public void write(Path directory) throws IOException {
        record Results(List<String> notes, List<Figure> figures, List<Target> targets) {}
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(directory.resolve("results.json").toFile(), new Results(notes, figures, targets));
        List<Figure> charted = figures.stream()
                .filter(figure -> CHARTED.contains(figure.scenario()))
                .toList();
        if (charted.isEmpty()) {
            Files.deleteIfExists(directory.resolve("results.svg"));
        } else {
            Files.writeString(directory.resolve("results.svg"), Chart.svg(charted));
        }
    }
}
