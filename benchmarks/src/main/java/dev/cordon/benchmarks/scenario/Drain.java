package dev.cordon.benchmarks.scenario;

import dev.cordon.Retention;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import dev.cordon.benchmarks.rig.Contender;
import dev.cordon.benchmarks.rig.Shift;
import dev.cordon.benchmarks.rig.Team;
import java.util.List;
import java.util.Locale;

/** How fast one worker process empties a full queue, and how much WAL that takes. */
record Drain(Bench bench) {
    private static final int TASKS = 100_000;
    private static final int JOBRUNR_CAP_SECONDS = 8;

    private record Result(double rate, double walPerTask) {}

    void run() throws Exception {
        Report report = bench.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks, from starting the worker until the database shows them done. JobRunr is cut off after %s s.",
                bench.scaled(TASKS),
                JOBRUNR_CAP_SECONDS));
        Result cordon = measure(Contender.CORDON);
        Result bare = measure(Contender.CORDON, "Cordon, no history", Retention.none());
        if (bench.withPeers()) {
            Result graphile = measure(Contender.GRAPHILE);
            Result dbScheduler = measure(Contender.DB_SCHEDULER);
            measure(Contender.JOBRUNR);
            report.target(Target.atLeast(2, "Drain rate / graphile-worker's", cordon.rate / graphile.rate));
            report.target(Target.atLeast(8, "Drain rate / db-scheduler's", cordon.rate / dbScheduler.rate));
            report.target(
                    Target.below(1, "WAL with no history / graphile-worker's", bare.walPerTask / graphile.walPerTask));
            report.target(
                    Target.below(1, "WAL with no history / db-scheduler's", bare.walPerTask / dbScheduler.walPerTask));
        }
    }

    double rate(Contender contender) throws Exception {
        return measure(contender).rate;
    }

    private Result measure(Contender contender) throws Exception {
        return measure(contender, contender.label(), Retention.defaults());
    }

    private Result measure(Contender contender, String label, Retention retention) throws Exception {
        double cap = contender == Contender.JOBRUNR ? JOBRUNR_CAP_SECONDS : Double.POSITIVE_INFINITY;
        try (Team team = bench.team(contender, 1)) {
            List<Result> rounds = bench.warmRounds(() -> round(team, retention, cap));
            return new Result(
                    bench.report().figure("Drained, tasks/s", label, Sample.of(rounds, Result::rate)),
                    bench.report().figure("WAL per drained task, bytes", label, Sample.of(rounds, Result::walPerTask)));
        }
    }

    private Result round(Team team, Retention retention, double capSeconds) throws InterruptedException {
        int tasks = bench.scaled(TASKS);
        team.renew(retention.maxAge());
        team.preload(tasks);
        long walBefore = bench.server().walBytes();
        try (Shift shift = new Shift(team.worker())) {
            long done = Math.min(tasks, shift.awaitHandled(tasks, capSeconds));
            double rate = done / (done == tasks ? shift.awaitDone(tasks) : shift.seconds());
            return new Result(rate, (bench.server().walBytes() - walBefore) / (double) done);
        }
    }
}
