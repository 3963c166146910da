package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.rig.Contender;
import dev.cordon.benchmarks.rig.Shift;
import dev.cordon.benchmarks.rig.Team;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;

/** What limits per key cost, and whether a key that is at its limit slows the others. */
record Flow(Bench bench) {
    private static final int TASKS = 1_000_000;
    private static final int KEYS = 10_000;
    private static final int OTHER_TASKS = 100_000;
    private static final int OTHER_KEYS = 1000;
    private static final int SLOW_MILLIS = 50;

    void run() throws Exception {
        int tasks = bench.scaled(TASKS);
        int keys = bench.scaled(KEYS);
        bench.report()
                .note("At most two tasks of a key run at once. The saturated key's tasks take %s ms each."
                        .formatted(SLOW_MILLIS));
        double keyed;
        try (Team team = bench.team(Contender.CORDON, 1)) {
            team.renew();
            double free = figure(
                    String.format(Locale.ROOT, "over %,d keys", OTHER_KEYS), bench.warmRounds(() -> otherWork(team)));

            team.renew();
            try (Connection snapshot = bench.server().holdSnapshot()) {
                figure("the same, under an old snapshot", bench.rounds(3, () -> otherWork(team)));
            }

            team.renew();
            team.producer().call("load-keyed", tasks, 1, SLOW_MILLIS);
            double behind = figure(
                    String.format(Locale.ROOT, "the same, behind %,d of one key", tasks),
                    bench.rounds(3, () -> otherWork(team)));
            bench.report().target(Target.atLeast(0.8, "Rate behind a saturated key / without it", behind / free));

            keyed = figure(
                    String.format(Locale.ROOT, "%,d over %,d keys", tasks, keys),
                    bench.rounds(1, () -> drain(team, tasks, keys)));
        }
        if (bench.withPeers()) {
            double peer = new Drain(bench).rate(Contender.DB_SCHEDULER);
            bench.report().target(Target.atLeast(1, "Rate over keys / db-scheduler's with no limits", keyed / peer));
        }
    }

    /** The handler's count stops the clock. The few tasks of the saturated key that are in it make no odds. */
    private double otherWork(Team team) throws InterruptedException {
        int tasks = bench.scaled(OTHER_TASKS);
        team.preloadKeyed(tasks, OTHER_KEYS);
        try (Shift shift = Shift.limited(team.worker())) {
            return shift.awaitHandled(tasks) / shift.seconds();
        }
    }

    private static double drain(Team team, int tasks, int keys) throws InterruptedException {
        team.renew();
        team.preloadKeyed(tasks, keys);
        try (Shift shift = Shift.limited(team.worker())) {
            return tasks / shift.awaitDone(tasks);
        }
    }

    private double figure(String condition, List<Double> rates) {
        return bench.report().figure("Drained, tasks/s", condition, Sample.of(rates, rate -> rate));
    }
}
