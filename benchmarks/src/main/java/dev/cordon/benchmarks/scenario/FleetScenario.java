package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.agent.Setting;
import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.AgentProcess;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Measures whether several worker processes slow each other down, and whether one claims more than its share of slow
 * tasks.
 */
record FleetScenario(ScenarioContext context) {
    private static final int WORKERS = 4;
    private static final int SLOTS = WORKERS * 24;
    private static final int TASKS = 200_000;
    private static final int BURST = 50_000;
    private static final int SLOW_MILLIS = 200;
    private static final int SLOW_TASKS_PER_SLOT = 10;

    /** Each worker's percentage of the slow tasks, and the time that they took. */
    private record Spread(List<Double> shares, double seconds) {}

    void run() throws Exception {
        Report report = context.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks, drained as in \"drain\"; each JVM first warms up alone. Then %,d tasks of %s ms, right after %,d empty ones.",
                context.scaled(TASKS),
                slowTasks(),
                SLOW_MILLIS,
                context.scaled(BURST)));
        try (AgentGroup agents = context.startAgents(LibraryId.CORDON, WORKERS)) {
            for (AgentProcess worker : agents.workers()) {
                drain(agents, List.of(worker));
            }
            double one = report.figure(
                    "Drained, tasks/s",
                    "one worker",
                    new Sample(context.rounds(3, () -> drain(agents, List.of(agents.worker())))));
            double four = report.figure(
                    "Drained, tasks/s",
                    "four workers",
                    new Sample(context.rounds(3, () -> drain(agents, agents.workers()))));
            report.target(Target.atLeast(0.8, "Rate of four workers / of one", four / one));
            reportTargets(context.rounds(3, () -> spread(agents)));
        }
    }

    private void reportTargets(List<Spread> rounds) {
        Report report = context.report();
        for (int i = 0; i < WORKERS; i++) {
            int worker = i;
            report.figure(
                    "Share of slow tasks, %",
                    "worker " + (worker + 1), Sample.of(rounds, round -> round.shares.get(worker)));
        }
        double largest = report.figure(
                "Share of slow tasks, %", "largest", Sample.of(rounds, round -> new Sample(round.shares).max()));
        double taken = report.figure("Time for slow tasks, s", "four workers", Sample.of(rounds, Spread::seconds));
        double ideal = report.figure("Time for slow tasks, s", "ideal", slowTasks() * (SLOW_MILLIS / 1e3) / SLOTS);
        report.target(Target.atMost(1.25, "Largest share of slow tasks / an even share", largest / (100.0 / WORKERS)));
        report.target(Target.atMost(1.25, "Time for slow tasks / the ideal", taken / ideal));
    }

    private double drain(AgentGroup agents, List<AgentProcess> workers) throws InterruptedException {
        int tasks = context.scaled(TASKS);
        agents.renew();
        agents.preload(tasks);
        try (RunningWorkers running = new RunningWorkers(workers)) {
            return tasks / running.awaitDone(tasks);
        }
    }

    /** The burst makes the workers prefetch this kind, just before its tasks become slow. */
    private Spread spread(AgentGroup agents) throws InterruptedException {
        int burst = context.scaled(BURST);
        agents.renew();
        agents.preload(burst);
        try (RunningWorkers running = new RunningWorkers(agents.workers())) {
            running.awaitHandled(burst);
            long[] before = running.shares();
            double enqueued = running.seconds();
            agents.producer().call("load", Work.of(Setting.SLEEP_MILLIS, SLOW_MILLIS), slowTasks());
            double seconds = running.awaitDone((long) burst + slowTasks()) - enqueued;
            long[] after = running.shares();
            List<Double> shares = new ArrayList<>();
            for (int i = 0; i < WORKERS; i++) {
                shares.add(100.0 * (after[i] - before[i]) / slowTasks());
            }
            return new Spread(shares, seconds);
        }
    }

    private int slowTasks() {
        return SLOTS * Math.max(2, context.scaled(SLOW_TASKS_PER_SLOT));
    }
}
