package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.AgentLauncher;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.Server;
import dev.cordon.benchmarks.harness.Stopwatch;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.shape.WorkShape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;

/** The server, the report and the options that a scenario uses. */
public record ScenarioContext(
        Server server,
        AgentLauncher launcher,
        Report report,
        List<WorkShape> shapes,
        double scale,
        OptionalInt runs,
        boolean withPeers) {
    private static final int WARM_UP_SECONDS = 10;

    AgentGroup startAgents(LibraryId library, int workers, String... workerJvmOptions) {
        return new AgentGroup(server, launcher, library, workers, List.of(workerJvmOptions));
    }

    int scaled(int size) {
        return Math.toIntExact(Math.max(1, Math.round(size * scale)));
    }

    Duration scaled(Duration duration, Duration least) {
        return Duration.ofMillis(Math.max(least.toMillis(), Math.round(duration.toMillis() * scale)));
    }

    /**
     * Discards rounds for a fixed time, and at least one, since a short round ends before the JIT compiler has
     * finished. Then measures three.
     */
    <T> List<T> warmRounds(Callable<T> round) throws Exception {
        Stopwatch warming = new Stopwatch();
        do {
            round.call();
        } while (warming.seconds() < WARM_UP_SECONDS * scale);
        return rounds(3, round);
    }

    /** Measures the usual number of rounds, unless another was asked for. */
    <T> List<T> rounds(int usual, Callable<T> round) throws Exception {
        List<T> results = new ArrayList<>();
        while (results.size() < runs.orElse(usual)) {
            results.add(round.call());
        }
        return results;
    }
}
