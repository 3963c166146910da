package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.rig.Contender;
import dev.cordon.benchmarks.rig.Shift;
import dev.cordon.benchmarks.rig.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How long an idle worker takes to start a task that another process enqueues. */
record Latency(Bench bench) {
    private static final int TASKS = 1000;
    private static final int GAP_MICROS = 30_000;

    // A round as slow as the measured one would leave the code uncompiled.
    private static final int WARM_UP_TASKS = 2000;
    private static final int WARM_UP_GAP_MICROS = 2000;

    // A shared machine's wake-up times drift by more than the contenders differ, so they take short turns.
    private static final int TURNS = 40;

    private record Pickup(double p50, double p99) {}

    void run() throws Exception {
        Report report = bench.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks 15 to 45 ms apart, in %s turns, from before the enqueue call to the handler. The warm-up is %,d, 2 ms apart.",
                TURNS * bench.scaled(TASKS / TURNS),
                TURNS,
                bench.scaled(WARM_UP_TASKS)));
        List<Pickup> pickups =
                measure(bench.withPeers() ? List.of(Contender.CORDON, Contender.GRAPHILE) : List.of(Contender.CORDON));
        if (bench.withPeers()) {
            Pickup cordon = pickups.get(0);
            Pickup graphile = pickups.get(1);
            report.target(Target.atMost(1, "Pickup p50 / graphile-worker's", cordon.p50 / graphile.p50));
            report.target(Target.atMost(1, "Pickup p99 / graphile-worker's", cordon.p99 / graphile.p99));
        }
    }

    private List<Pickup> measure(List<Contender> contenders) throws InterruptedException {
        List<Player> players = new ArrayList<>();
        try {
            for (Contender contender : contenders) {
                players.add(new Player(contender, bench));
                players.get(players.size() - 1).pace(bench.scaled(WARM_UP_TASKS), WARM_UP_GAP_MICROS);
            }
            for (int turn = 0; turn < TURNS; turn++) {
                for (Player player : players) {
                    player.waits.addAll(
                            player.pace(bench.scaled(TASKS / TURNS), GAP_MICROS).values());
                }
            }
            return players.stream().map(this::pickup).toList();
        } finally {
            players.forEach(Player::close);
        }
    }

    private Pickup pickup(Player player) {
        Sample waits = new Sample(player.waits);
        return new Pickup(
                bench.report().figure("Pickup p50, ms", player.label, waits.percentile(50)),
                bench.report().figure("Pickup p99, ms", player.label, waits.percentile(99)));
    }

    /** A contender whose worker runs, and is idle between its turns. */
    private static final class Player {
        private final String label;
        private final Team team;
        private final Shift shift;
        private final List<Double> waits = new ArrayList<>();

        Player(Contender contender, Bench bench) {
            label = contender.label();
            team = bench.team(contender, 1);
            team.renew();
            shift = new Shift(team.worker());
        }

        Sample pace(int tasks, int gapMicros) throws InterruptedException {
            long before = shift.handled();
            team.producer().call("pace", tasks, gapMicros, 1);
            shift.awaitDone(before + tasks);
            return Sample.ofMicros(team.worker().call("waits"));
        }

        void close() {
            try (team) {
                shift.close();
            }
        }
    }
}
