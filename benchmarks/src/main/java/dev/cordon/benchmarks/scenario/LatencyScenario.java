package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Measures how long an idle worker takes to start a task that another process enqueues. */
record LatencyScenario(ScenarioContext context) {
    private static final int TASKS = 1000;
    private static final int GAP_MICROS = 30_000;

    // A round as slow as the measured one would leave the code uncompiled.
    private static final int WARM_UP_TASKS = 2000;
    private static final int WARM_UP_GAP_MICROS = 2000;

    // A shared machine's wake-up times drift by more than the libraries differ, so they take short turns.
    private static final int TURNS = 40;

    private record Pickup(double p50, double p99) {}

    void run() throws Exception {
        Report report = context.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks 15 to 45 ms apart, in %s turns, from before the enqueue call to the handler. The warm-up is %,d, 2 ms apart.",
                TURNS * context.scaled(TASKS / TURNS),
                TURNS,
                context.scaled(WARM_UP_TASKS)));
        List<Pickup> pickups = measure(
                context.withPeers() ? List.of(LibraryId.CORDON, LibraryId.GRAPHILE) : List.of(LibraryId.CORDON));
        if (context.withPeers()) {
            Pickup cordon = pickups.get(0);
            Pickup graphile = pickups.get(1);
            report.target(Target.atMost(1, "Pickup p50 / graphile-worker's", cordon.p50 / graphile.p50));
            report.target(Target.atMost(1, "Pickup p99 / graphile-worker's", cordon.p99 / graphile.p99));
        }
    }

    private List<Pickup> measure(List<LibraryId> libraries) throws InterruptedException {
        List<RunningLibrary> started = new ArrayList<>();
        try {
            for (LibraryId library : libraries) {
                started.add(new RunningLibrary(library, context));
                started.get(started.size() - 1).pace(context.scaled(WARM_UP_TASKS), WARM_UP_GAP_MICROS);
            }
            for (int turn = 0; turn < TURNS; turn++) {
                for (RunningLibrary library : started) {
                    library.waits.addAll(library.pace(context.scaled(TASKS / TURNS), GAP_MICROS)
                            .values());
                }
            }
            return started.stream().map(this::pickup).toList();
        } finally {
            started.forEach(RunningLibrary::close);
        }
    }

    private Pickup pickup(RunningLibrary library) {
        Sample waits = new Sample(library.waits);
        return new Pickup(
                context.report().figure("Pickup p50, ms", library.label, waits.percentile(50)),
                context.report().figure("Pickup p99, ms", library.label, waits.percentile(99)));
    }

    /** A library whose worker runs, and is idle between its turns. */
    private static final class RunningLibrary {
        private final String label;
        private final AgentGroup agents;
        private final RunningWorkers running;
        private final List<Double> waits = new ArrayList<>();

        RunningLibrary(LibraryId library, ScenarioContext context) {
            label = library.label();
            agents = context.startAgents(library, 1);
            agents.renew();
            running = new RunningWorkers(agents.worker());
        }

        Sample pace(int tasks, int gapMicros) throws InterruptedException {
            long before = running.handled();
            agents.producer().call("pace", tasks, gapMicros, 1);
            running.awaitDone(before + tasks);
            return Sample.ofMicros(agents.worker().call("waits"));
        }

        void close() {
            try (agents) {
                running.close();
            }
        }
    }
}
