package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.rig.Contender;
import dev.cordon.benchmarks.rig.Stopwatch;
import dev.cordon.benchmarks.rig.Team;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** How fast one producer process fills a queue, with no worker running. */
record Enqueue(Bench bench) {
    private static final int BULK_TASKS = 100_000;

    // An analyzed empty table would give some contenders plans that are bad once it has rows.
    private static final int SEED_TASKS = 1000;

    private record Rates(double single, double bulk) {}

    void run() throws Exception {
        Report report = bench.report();
        report.note(String.format(
                Locale.ROOT,
                "Single: 8 threads for %,d ms. Bulk: %,d tasks in calls of 1,000, from one thread.",
                singleMillis(),
                bench.scaled(BULK_TASKS)));
        Rates cordon = measure(Contender.CORDON);
        if (bench.withPeers()) {
            List<Rates> peers =
                    List.of(measure(Contender.GRAPHILE), measure(Contender.DB_SCHEDULER), measure(Contender.JOBRUNR));
            report.target(Target.atLeast(
                    1,
                    "Single enqueue / the best peer's",
                    cordon.single / Sample.of(peers, Rates::single).max()));
            report.target(Target.atLeast(
                    2,
                    "Bulk enqueue / the best peer's",
                    cordon.bulk / Sample.of(peers, Rates::bulk).max()));
        }
    }

    private Rates measure(Contender contender) throws Exception {
        try (Team team = bench.team(contender, 0)) {
            Sample single = new Sample(bench.warmRounds(() -> single(team)));
            Sample bulk = new Sample(bench.warmRounds(() -> bulk(team)));
            return new Rates(
                    bench.report().figure("Single enqueue, tasks/s", contender.label(), single),
                    bench.report().figure("Bulk enqueue, tasks/s", contender.label(), bulk));
        }
    }

    private double single(Team team) {
        Stopwatch clock = prepare(team);
        return team.producer().number("singles", singleMillis()) / clock.seconds();
    }

    private double bulk(Team team) {
        int tasks = bench.scaled(BULK_TASKS);
        Stopwatch clock = prepare(team);
        team.producer().call("load", tasks);
        return tasks / clock.seconds();
    }

    private long singleMillis() {
        return bench.scaled(Duration.ofSeconds(2), Duration.ofMillis(100)).toMillis();
    }

    private static Stopwatch prepare(Team team) {
        team.renew();
        team.preload(SEED_TASKS);
        return new Stopwatch();
    }
}
