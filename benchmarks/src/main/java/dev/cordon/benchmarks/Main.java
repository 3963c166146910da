package dev.cordon.benchmarks;

import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.rig.Launcher;
import dev.cordon.benchmarks.rig.Server;
import dev.cordon.benchmarks.rig.Stopwatch;
import dev.cordon.benchmarks.scenario.Bench;
import dev.cordon.benchmarks.scenario.Scenario;
import java.nio.file.Path;
import java.util.Locale;

/** Runs the chosen scenarios on one server, and reports. */
public final class Main {
    private static final Path TARGET = Path.of(System.getProperty("benchmarks.target", "target"));

    private Main() {}

    public static void main(String[] args) throws Exception {
        Locale.setDefault(Locale.ROOT);
        Options options;
        try {
            options = Options.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + " See --help.");
            System.exit(2);
            return;
        }
        Launcher launcher = new Launcher(TARGET.resolve("graphile/agent.mjs"), options.jvmOptions());
        unwindOnExit(launcher, Thread.currentThread());
        try (Server server = Server.open(options.url())) {
            run(options, server, launcher);
        } catch (Exception e) {
            if (!launcher.aborted()) {
                throw e;
            }
        }
    }

    private static void run(Options options, Server server, Launcher launcher) throws Exception {
        Stopwatch clock = new Stopwatch();
        Report report = new Report(System.out);
        report.note(server.describe());
        report.note("%s %s, %s cores, Java %s, scale %s"
                .formatted(
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.getRuntime().availableProcessors(),
                        Runtime.version(),
                        options.scale()));
        report.note(
                "Producers and workers are processes of their own. Each warms up alike, on rounds that are discarded; a figure is the median of the rounds after those.");
        if (!options.jvmOptions().isEmpty()) {
            report.note("JVM options: " + String.join(" ", options.jvmOptions()));
        }
        Bench bench = new Bench(server, launcher, report, options.scale(), options.runs(), options.withPeers());
        for (Scenario scenario : options.scenarios()) {
            scenario.run(bench);
            report.write(TARGET); // So that a later failure loses nothing.
        }
        report.printTargets();
        System.out.printf(Locale.ROOT, "%nTook %.0f s. The results are in %s.%n", clock.seconds(), TARGET);
    }

    /** Without its children a scenario fails at its next step, and closes the server on its way out. */
    private static void unwindOnExit(Launcher launcher, Thread main) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            launcher.abort();
            try {
                main.join(60_000);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }
}
