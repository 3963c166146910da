package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.rig.Contender;
import dev.cordon.benchmarks.rig.Shift;
import dev.cordon.benchmarks.rig.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Whether the rate and the heap depend on what else is in the queue. */
record Depth(Bench bench) {
    private static final int TASKS = 300_000;
    private static final int DEEP = 5_000_000;
    private static final int UNHANDLED = 1_000_000;
    private static final int HEAP_MIB = 128;

    private record Round(double rate, double heapMib, long handled) {}

    void run() throws Exception {
        int deep = bench.scaled(DEEP);
        int unhandled = bench.scaled(UNHANDLED);
        bench.report()
                .note(String.format(
                        Locale.ROOT,
                        "From starting a worker at -Xmx%sm until its handler has run %,d tasks.",
                        HEAP_MIB,
                        bench.scaled(TASKS)));
        try (Team team = bench.team(Contender.CORDON, 1, "-Xmx" + HEAP_MIB + "m")) {
            team.renew();
            round(team);
            round(team);
            team.renew();
            List<Round> empty = measure(team, "nothing else");
            List<Round> all = new ArrayList<>(empty);

            team.renew();
            team.producer().call("load", deep);
            List<Round> waiting = compare(team, String.format(Locale.ROOT, "%,d waiting", deep), empty);
            all.addAll(waiting);

            // A worker runs on a little past the end of its round.
            long overrun = waiting.stream()
                    .mapToLong(round -> round.handled - bench.scaled(TASKS))
                    .sum();
            all.add(drain(team, deep - overrun));
            all.addAll(compare(team, String.format(Locale.ROOT, "%,d in history", deep), empty));

            team.renew();
            team.producer().call("load-delayed", deep);
            all.addAll(compare(team, String.format(Locale.ROOT, "%,d delayed", deep), empty));

            team.renew();
            team.producer().call("load-unhandled", unhandled);
            all.addAll(compare(team, String.format(Locale.ROOT, "%,d of another kind", unhandled), empty));

            double heap = Sample.of(all, Round::heapMib).max();
            bench.report()
                    .target(Target.below(1, "Largest heap after GC / %s MiB".formatted(HEAP_MIB), heap / HEAP_MIB));
        }
    }

    private List<Round> compare(Team team, String condition, List<Round> empty) throws Exception {
        List<Round> rounds = measure(team, condition);
        double ratio = Sample.of(rounds, Round::rate).median()
                / Sample.of(empty, Round::rate).median();
        bench.report().target(Target.atLeast(0.8, "Rate with %s / with nothing else".formatted(condition), ratio));
        return rounds;
    }

    private List<Round> measure(Team team, String condition) throws Exception {
        List<Round> rounds = bench.rounds(1, () -> round(team));
        bench.report().figure("Drained, tasks/s", condition, Sample.of(rounds, Round::rate));
        bench.report().figure("Heap after GC, MiB", condition, Sample.of(rounds, Round::heapMib));
        bench.report()
                .figure(
                        "Overview, ms",
                        condition,
                        new Sample(bench.rounds(3, () -> team.producer().number("overview") / 1e3)));
        return rounds;
    }

    /** Turns the waiting tasks into history. */
    private Round drain(Team team, long tasks) throws InterruptedException {
        try (Shift shift = new Shift(team.worker())) {
            double rate =
                    bench.report().figure("Drained, tasks/s", "all that were waiting", tasks / shift.awaitDone(tasks));
            return new Round(
                    rate, bench.report().figure("Heap after GC, MiB", "all that were waiting", heapMib(team)), tasks);
        }
    }

    /** The handler's count stops the clock, since here the database never shows an empty queue. */
    private Round round(Team team) throws InterruptedException {
        int tasks = bench.scaled(TASKS);
        team.preload(tasks);
        double rate;
        double heapMib;
        try (Shift shift = new Shift(team.worker())) {
            rate = shift.awaitHandled(tasks) / shift.seconds();
            heapMib = heapMib(team);
        }
        return new Round(rate, heapMib, team.worker().number("handled"));
    }

    private static double heapMib(Team team) {
        return team.worker().number("heap") / 1024.0 / 1024;
    }
}
