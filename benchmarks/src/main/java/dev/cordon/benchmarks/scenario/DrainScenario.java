package dev.cordon.benchmarks.scenario;

import dev.cordon.Retention;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.util.List;
import java.util.Locale;

/** Measures how fast one worker process empties a full queue, and how much WAL that takes. */
record DrainScenario(ScenarioContext context) {
    private static final int TASKS = 100_000;
    private static final int JOBRUNR_CAP_SECONDS = 8;

    private record Result(double rate, double walPerTask) {}

    void run() throws Exception {
        Report report = context.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks, from starting the worker until the database shows them done. JobRunr is cut off after %s s.",
                context.scaled(TASKS),
                JOBRUNR_CAP_SECONDS));
        Result cordon = measure(LibraryId.CORDON);
        Result bare = measure(LibraryId.CORDON, "Cordon, no history", Retention.none());
        if (context.withPeers()) {
            Result graphile = measure(LibraryId.GRAPHILE);
            Result dbScheduler = measure(LibraryId.DB_SCHEDULER);
            measure(LibraryId.JOBRUNR);
            report.target(Target.atLeast(8, "Drain rate / db-scheduler's", cordon.rate / dbScheduler.rate));
            report.target(
                    Target.below(1, "WAL with no history / graphile-worker's", bare.walPerTask / graphile.walPerTask));
            report.target(
                    Target.below(1, "WAL with no history / db-scheduler's", bare.walPerTask / dbScheduler.walPerTask));
        }
    }

    double rate(LibraryId library) throws Exception {
        return measure(library).rate;
    }

    private Result measure(LibraryId library) throws Exception {
        return measure(library, library.label(), Retention.defaults());
    }

    private Result measure(LibraryId library, String label, Retention retention) throws Exception {
        double cap = library == LibraryId.JOBRUNR ? JOBRUNR_CAP_SECONDS : Double.POSITIVE_INFINITY;
        try (AgentGroup agents = context.startAgents(library, 1)) {
            List<Result> rounds = context.warmRounds(() -> round(agents, retention, cap));
            return new Result(
                    context.report().figure("Drained, tasks/s", label, Sample.of(rounds, Result::rate)),
                    context.report()
                            .figure("WAL per drained task, bytes", label, Sample.of(rounds, Result::walPerTask)));
        }
    }

    private Result round(AgentGroup agents, Retention retention, double capSeconds) throws InterruptedException {
        int tasks = context.scaled(TASKS);
        agents.renew(retention.maxAge());
        agents.preload(tasks);
        agents.worker().call("connect");
        long walBefore = context.server().walBytes();
        try (RunningWorkers running = new RunningWorkers(agents.worker())) {
            long done = Math.min(tasks, running.awaitHandled(tasks, capSeconds));
            double rate = done / (done == tasks ? running.awaitDone(tasks) : running.seconds());
            return new Result(rate, (context.server().walBytes() - walBefore) / (double) done);
        }
    }
}
