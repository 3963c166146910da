package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.harness.Stopwatch;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Measures work that is not of one plain kind: many kinds in a queue, and unique keys. */
record ShapesScenario(ScenarioContext context) {
    private static final int TASKS = 100_000;
    private static final List<Integer> KINDS = List.of(1, 5, 20, 50, 1000);
    private static final int CAP_SECONDS = 8;

    void run() throws Exception {
        Report report = context.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks, of kinds in random order or with unique keys. A drain is cut off after %s s.",
                context.scaled(TASKS),
                CAP_SECONDS));
        Rates cordon = measure(LibraryId.CORDON);
        for (int kinds : List.of(5, 20, 50)) {
            report.target(Target.atLeast(
                    0.8, "Drain of " + kinds + " kinds / of one kind", cordon.drain(kinds) / cordon.drain(1)));
        }
        if (context.withPeers()) {
            Rates graphile = measure(LibraryId.GRAPHILE);
            for (int kinds : KINDS) {
                report.target(Target.atLeast(
                        kinds == 1 ? 2.5 : 2,
                        "Drain of " + kinds + " kinds / graphile-worker's",
                        cordon.drain(kinds) / graphile.drain(kinds)));
            }
            report.target(Target.atLeast(
                    2, "Bulk enqueue with unique keys / graphile-worker's", cordon.unique / graphile.unique));
        }
    }

    private record Rates(List<Double> drains, double unique) {
        double drain(int kinds) {
            return drains.get(KINDS.indexOf(kinds));
        }
    }

    private Rates measure(LibraryId library) throws Exception {
        try (AgentGroup agents = context.startAgents(library, 1)) {
            List<Double> drains = new ArrayList<>();
            for (int kinds : KINDS) {
                Callable<Double> round = () -> drain(agents, kinds);
                Sample rates = new Sample(kinds == 1 ? context.warmRounds(round) : context.rounds(3, round));
                drains.add(context.report().figure("Drained of " + kinds + " kinds, tasks/s", library.label(), rates));
            }
            Sample unique = new Sample(context.rounds(3, () -> enqueueUnique(agents)));
            return new Rates(
                    drains, context.report().figure("Bulk enqueue with unique keys, tasks/s", library.label(), unique));
        }
    }

    private double drain(AgentGroup agents, int kinds) throws InterruptedException {
        int tasks = context.scaled(TASKS);
        agents.renew();
        agents.preloadKinds(tasks, kinds);
        try (RunningWorkers running = RunningWorkers.ofKinds(agents.worker(), kinds)) {
            long done = Math.min(tasks, running.awaitHandled(tasks, CAP_SECONDS));
            return done / (done == tasks ? running.awaitDone(tasks) : running.seconds());
        }
    }

    private double enqueueUnique(AgentGroup agents) {
        int tasks = context.scaled(TASKS);
        agents.renew();
        agents.preload(1000);
        Stopwatch clock = new Stopwatch();
        agents.producer().call("load-unique", tasks);
        return tasks / clock.seconds();
    }
}
