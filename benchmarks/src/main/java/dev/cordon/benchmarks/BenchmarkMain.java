package dev.cordon.benchmarks;

import dev.cordon.benchmarks.harness.AgentLauncher;
import dev.cordon.benchmarks.harness.Server;
import dev.cordon.benchmarks.harness.Stopwatch;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.scenario.Scenario;
import dev.cordon.benchmarks.scenario.ScenarioContext;
import java.nio.file.Path;
import java.util.Locale;

/** Runs the chosen scenarios on one server, and reports. */
public final class BenchmarkMain {
    private static final Path TARGET = Path.of(System.getProperty("benchmarks.target", "target"));

    private BenchmarkMain() {}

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
        if (options.listShapes()) {
            options.shapes().forEach(shape -> System.out.printf("%-24s %s%n", shape.name(), shape.title()));
            return;
        }
        AgentLauncher launcher = new AgentLauncher(TARGET, options.jvmOptions());
        unwindOnExit(launcher, Thread.currentThread());
        try (Server server = Server.open(options.url())) {
            run(options, server, launcher);
        } catch (Exception e) {
            if (!launcher.aborted()) {
                throw e;
            }
        }
    }

    private static void run(Options options, Server server, AgentLauncher launcher) throws Exception {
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
        ScenarioContext context = new ScenarioContext(
                server, launcher, report, options.shapes(), options.scale(), options.runs(), options.withPeers());
        for (Scenario scenario : options.scenarios()) {
            scenario.run(context);
            report.write(TARGET); // So that a later failure loses nothing.
        }
        report.printTargets();
        System.out.printf(Locale.ROOT, "%nTook %.0f s. The results are in %s.%n", clock.seconds(), TARGET);
    }

    /** Kills the agents at exit. The scenario then fails at its next step, which closes the server. */
    private static void unwindOnExit(AgentLauncher launcher, Thread main) {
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
