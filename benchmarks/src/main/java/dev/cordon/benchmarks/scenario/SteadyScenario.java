package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** Measures whether size and latency level off under a steady load. */
record SteadyScenario(ScenarioContext context) {
    private static final int SAMPLES = 20;
    private static final int GAP_MICROS = 10_000;
    private static final int CALLS_PER_SAMPLE = 3000;
    private static final int CALL_SIZE = 20;

    private record Reading(double sizeMib, double p50, double p99) {}

    void run() throws InterruptedException {
        int calls = Math.max(10, context.scaled(CALLS_PER_SAMPLE));
        double interval = calls * (GAP_MICROS / 1e6);
        Duration retention = context.scaled(Duration.ofMinutes(1), Duration.ofMillis(1));
        context.report()
                .note(String.format(
                        Locale.ROOT,
                        "%,d tasks/s in calls of %s for %.0f s, with history kept for %.1f s.",
                        CALL_SIZE * 1_000_000 / GAP_MICROS,
                        CALL_SIZE,
                        SAMPLES * interval,
                        retention.toMillis() / 1e3));
        List<Reading> readings = new ArrayList<>();
        try (AgentGroup agents = context.startAgents(LibraryId.CORDON, 1)) {
            agents.renew(retention);
            try (RunningWorkers running = new RunningWorkers(agents.worker())) {
                while (readings.size() < SAMPLES) {
                    agents.producer().call("pace", Work.PLAIN, calls, GAP_MICROS, CALL_SIZE);
                    // A reading needs one pickup. Waiting for them all would hide a worker that falls behind.
                    running.awaitHandled((long) readings.size() * calls * CALL_SIZE + 1);
                    readings.add(read(agents, String.format(Locale.ROOT, "at %.1f s", running.seconds())));
                }
            }
        }
        reportTargets("Schema size", 1.1, readings, Reading::sizeMib);
        reportTargets("Pickup p50", 1.25, readings, Reading::p50);
        reportTargets("Pickup p99", 1.5, readings, Reading::p99);
    }

    private Reading read(AgentGroup agents, String when) {
        Report report = context.report();
        Sample waits = Sample.ofMicros(agents.worker().call("waits"));
        return new Reading(
                report.figure("Schema size, MiB", when, agents.size() / 1024.0 / 1024),
                report.figure("Pickup p50, ms", when, waits.percentile(50)),
                report.figure("Pickup p99, ms", when, waits.percentile(99)));
    }

    /** The first half is left for history to fill and for autovacuum to reach a steady state. */
    private void reportTargets(String name, double bound, List<Reading> readings, ToDoubleFunction<Reading> measure) {
        double third = Sample.of(readings.subList(SAMPLES / 2, SAMPLES * 3 / 4), measure)
                .median();
        double last =
                Sample.of(readings.subList(SAMPLES * 3 / 4, SAMPLES), measure).median();
        context.report()
                .target(Target.atMost(
                        bound, name + " in the last quarter of a steady run / in the third", last / third));
    }
}
