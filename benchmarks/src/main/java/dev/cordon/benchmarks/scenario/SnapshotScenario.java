package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.sql.Connection;
import java.util.List;
import java.util.Locale;

/**
 * Measures what an old snapshot costs, under which no dead row can be cleaned up, and whether a late commit is
 * overlooked.
 */
record SnapshotScenario(ScenarioContext context) {
    private static final int SLICE = 10_000;
    private static final int SLICES = 50;
    private static final int BACKLOG_SLICES = 10;
    private static final int COMMIT_AT_SLICE = 30;

    private record Commit(long ageMicros, long backlog) {}

    private record Pinned(double rate, Commit commit, double startMillis) {}

    void run() throws Exception {
        Report report = context.report();
        report.note(String.format(
                Locale.ROOT,
                "%,d tasks, with a producer topping the backlog up to %,d. The late task is enqueued before them all.",
                SLICES * slice(),
                BACKLOG_SLICES * slice()));
        try (AgentGroup agents = context.startAgents(LibraryId.CORDON, 1)) {
            unpinned(agents);
            double free = report.figure(
                    "Drained, tasks/s", "no snapshot", new Sample(context.rounds(1, () -> unpinned(agents))));
            List<Pinned> rounds = context.rounds(1, () -> pinned(agents));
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

    private double unpinned(AgentGroup agents) throws InterruptedException {
        agents.renew();
        agents.preload(BACKLOG_SLICES * slice());
        try (RunningWorkers running = new RunningWorkers(agents.worker())) {
            feed(agents, running, BACKLOG_SLICES, SLICES);
            return SLICES * slice() / running.awaitDone((long) SLICES * slice());
        }
    }

    private Pinned pinned(AgentGroup agents) throws Exception {
        agents.renew();
        try (Connection snapshot = context.server().holdSnapshot()) {
            agents.producer().call("hold");
            agents.preload(BACKLOG_SLICES * slice());
            try (RunningWorkers running = new RunningWorkers(agents.worker())) {
                feed(agents, running, BACKLOG_SLICES, COMMIT_AT_SLICE);
                long backlog = (long) COMMIT_AT_SLICE * slice() - running.handled();
                Commit commit = new Commit(agents.producer().number("commit"), backlog);
                feed(agents, running, COMMIT_AT_SLICE, SLICES);
                double rate = SLICES * slice() / running.awaitDone((long) SLICES * slice() + 1);
                return new Pinned(rate, commit, (agents.worker().number("waits") - commit.ageMicros) / 1e3);
            }
        }
    }

    /** Enqueues each slice once the worker has made room for it, so that the producer runs for most of the round. */
    private void feed(AgentGroup agents, RunningWorkers running, int from, int to) throws InterruptedException {
        for (long loaded = from; loaded < to; loaded++) {
            running.awaitHandled((loaded + 1 - BACKLOG_SLICES) * slice());
            agents.producer().call("load", Work.PLAIN, slice());
        }
    }

    private int slice() {
        return context.scaled(SLICE);
    }
}
