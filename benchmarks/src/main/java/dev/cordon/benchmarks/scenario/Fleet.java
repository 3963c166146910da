package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.rig.Child;
import dev.cordon.benchmarks.rig.Contender;
import dev.cordon.benchmarks.rig.Shift;
import dev.cordon.benchmarks.rig.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Whether several worker processes get in each other's way, and whether one of them hoards slow tasks. */
record Fleet(Bench bench) {
    private static final int WORKERS = 4;
    private static final int SLOTS = WORKERS * 24;
    private static final int TASKS = 200_000;
    private static final int BURST = 50_000;
    private static final int SLOW_MILLIS = 200;
    private static final int SLOW_TASKS_PER_SLOT = 10;

    /** Each worker's percentage of the slow tasks, and the time that they took. */
    private record Spread(List<Double> shares, double seconds) {}

    void run() throws Exception {
        Report report = bench.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks, drained as in \"drain\"; each JVM first warms up alone. Then %,d tasks of %s ms, right after %,d empty ones.",
                bench.scaled(TASKS),
                slowTasks(),
                SLOW_MILLIS,
                bench.scaled(BURST)));
        try (Team team = bench.team(Contender.CORDON, WORKERS)) {
            for (Child worker : team.workers()) {
                drain(team, List.of(worker));
            }
            double one = report.figure(
                    "Drained, tasks/s",
                    "one worker",
                    new Sample(bench.rounds(3, () -> drain(team, List.of(team.worker())))));
            double four = report.figure(
                    "Drained, tasks/s", "four workers", new Sample(bench.rounds(3, () -> drain(team, team.workers()))));
            report.target(Target.atLeast(0.8, "Rate of four workers / of one", four / one));
            judge(bench.rounds(3, () -> spread(team)));
        }
    }

    private void judge(List<Spread> rounds) {
        Report report = bench.report();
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

    private double drain(Team team, List<Child> workers) throws InterruptedException {
        int tasks = bench.scaled(TASKS);
        team.renew();
        team.preload(tasks);
        try (Shift shift = new Shift(workers)) {
            return tasks / shift.awaitDone(tasks);
        }
    }

    /** The burst teaches a worker that fetches ahead that this kind is fast, just before it turns slow. */
    private Spread spread(Team team) throws InterruptedException {
        int burst = bench.scaled(BURST);
        team.renew();
        team.preload(burst);
        try (Shift shift = new Shift(team.workers())) {
            shift.awaitHandled(burst);
            long[] before = shift.shares();
            double enqueued = shift.seconds();
            team.producer().call("load-slow", slowTasks(), SLOW_MILLIS);
            double seconds = shift.awaitDone((long) burst + slowTasks()) - enqueued;
            long[] after = shift.shares();
            List<Double> shares = new ArrayList<>();
            for (int i = 0; i < WORKERS; i++) {
                shares.add(100.0 * (after[i] - before[i]) / slowTasks());
            }
            return new Spread(shares, seconds);
        }
    }

    private int slowTasks() {
        return SLOTS * Math.max(2, bench.scaled(SLOW_TASKS_PER_SLOT));
    }
}
