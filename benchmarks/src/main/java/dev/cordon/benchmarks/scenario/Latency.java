package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.rig.Contender;
import dev.cordon.benchmarks.rig.Shift;
import dev.cordon.benchmarks.rig.Team;
import java.util.List;

/** How long an idle worker takes to start a task that another process enqueues. */
record Latency(Bench bench) {
    private static final int TASKS = 600;
    private static final int GAP_MICROS = 30_000;

    // A round as slow as the measured one would leave the code uncompiled.
    private static final int WARM_UP_TASKS = 2000;
    private static final int WARM_UP_GAP_MICROS = 2000;

    private record Pickup(double p50, double p99) {}

    void run() throws Exception {
        Report report = bench.report();
        report.note(
                "%,d tasks 15 to 45 ms apart, from before the enqueue call to the handler. The warm-up is %,d, 2 ms apart."
                        .formatted(bench.scaled(TASKS), bench.scaled(WARM_UP_TASKS)));
        Pickup cordon = measure(Contender.CORDON);
        if (bench.withPeers()) {
            Pickup graphile = measure(Contender.GRAPHILE);
            report.target(Target.atMost(1, "Pickup p50 / graphile-worker's", cordon.p50 / graphile.p50));
            report.target(Target.atMost(1, "Pickup p99 / graphile-worker's", cordon.p99 / graphile.p99));
        }
    }

    private Pickup measure(Contender contender) throws Exception {
        try (Team team = bench.team(contender, 1)) {
            team.renew();
            try (Shift shift = new Shift(team.worker())) {
                round(team, shift, WARM_UP_TASKS, WARM_UP_GAP_MICROS);
                List<Sample> rounds = bench.rounds(1, () -> round(team, shift, TASKS, GAP_MICROS));
                return new Pickup(
                        bench.report()
                                .figure(
                                        "Pickup p50, ms",
                                        contender.label(),
                                        Sample.of(rounds, waits -> waits.percentile(50))),
                        bench.report()
                                .figure(
                                        "Pickup p99, ms",
                                        contender.label(),
                                        Sample.of(rounds, waits -> waits.percentile(99))));
            }
        }
    }

    private Sample round(Team team, Shift shift, int fullSize, int gapMicros) throws InterruptedException {
        int tasks = bench.scaled(fullSize);
        long before = shift.handled();
        team.producer().call("pace", tasks, gapMicros, 1);
        shift.awaitDone(before + tasks);
        return Sample.ofMicros(team.worker().call("waits"));
    }
}
