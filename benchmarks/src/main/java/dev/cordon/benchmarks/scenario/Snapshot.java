package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.rig.Contender;
import dev.cordon.benchmarks.rig.Shift;
import dev.cordon.benchmarks.rig.Team;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;

/** What an old snapshot costs, under which no dead row can be cleaned up, and whether a late commit is overlooked. */
record Snapshot(Bench bench) {
    private static final int SLICE = 10_000;
    private static final int SLICES = 50;
    private static final int BACKLOG_SLICES = 10;
    private static final int COMMIT_AT_SLICE = 30;

    private record Commit(long ageMicros, long backlog) {}

    private record Pinned(double rate, Commit commit, double startMillis) {}

    void run() throws Exception {
        Report report = bench.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks, with a producer topping the backlog up to %,d. The late task is enqueued before them all.",
                SLICES * slice(),
                BACKLOG_SLICES * slice()));
        try (Team team = bench.team(Contender.CORDON, 1)) {
            unpinned(team);
            double free =
                    report.figure("Drained, tasks/s", "no snapshot", new Sample(bench.rounds(1, () -> unpinned(team))));
            List<Pinned> rounds = bench.rounds(1, () -> pinned(team));
            double held = report.figure("Drained, tasks/s", "old snapshot", Sample.of(rounds, Pinned::rate));
            report.figure(
                    "Enqueue to commit, ms", "late task", Sample.of(rounds, round -> round.commit.ageMicros / 1e3));
            report.figure(
                    "Backlog at commit, tasks", "late task", Sample.of(rounds, round -> (double) round.commit.backlog));
            Sample start = Sample.of(rounds, Pinned::startMillis);
            report.figure("Commit to start, ms", "late task", start);
            report.target(Target.atLeast(0.8, "Rate under an old snapshot / without", held / free));
            report.target(Target.atMost(1, "Longest commit to start of a late task / 1 s", start.max() / 1000));
        }
    }

    private double unpinned(Team team) throws InterruptedException {
        team.renew();
        team.preload(BACKLOG_SLICES * slice());
        try (Shift shift = new Shift(team.worker())) {
            feed(team, shift, BACKLOG_SLICES, SLICES);
            return SLICES * slice() / shift.awaitDone((long) SLICES * slice());
        }
    }

    private Pinned pinned(Team team) throws Exception {
        team.renew();
        try (Connection snapshot = bench.server().holdSnapshot()) {
            team.producer().call("hold");
            team.preload(BACKLOG_SLICES * slice());
            try (Shift shift = new Shift(team.worker())) {
                feed(team, shift, BACKLOG_SLICES, COMMIT_AT_SLICE);
                long backlog = (long) COMMIT_AT_SLICE * slice() - shift.handled();
                Commit commit = new Commit(team.producer().number("commit"), backlog);
                feed(team, shift, COMMIT_AT_SLICE, SLICES);
                double rate = SLICES * slice() / shift.awaitDone((long) SLICES * slice() + 1);
                return new Pinned(rate, commit, (team.worker().number("waits") - commit.ageMicros) / 1e3);
            }
        }
    }

    /** Enqueues each slice once the worker has made room for it, so that the producer runs for most of the round. */
    private void feed(Team team, Shift shift, int from, int to) throws InterruptedException {
        for (long loaded = from; loaded < to; loaded++) {
            shift.awaitHandled((loaded + 1 - BACKLOG_SLICES) * slice());
            team.producer().call("load", slice());
        }
    }

    private int slice() {
        return bench.scaled(SLICE);
    }
}
