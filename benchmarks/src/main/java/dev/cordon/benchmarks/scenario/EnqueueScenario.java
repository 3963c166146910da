package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.Stopwatch;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Measures how fast one producer process fills a queue, with no worker running. */
record EnqueueScenario(ScenarioContext context) {
    private static final int BULK_TASKS = 100_000;

    private record Rates(double single, double bulk) {}

    void run() throws Exception {
        Report report = context.report();
        report.note(String.format(
                Locale.ROOT,
                "Single: 8 threads for %,d ms. Bulk: %,d tasks in calls of 1,000, from one thread.",
                singleMillis(),
                context.scaled(BULK_TASKS)));
        Rates cordon = measure(LibraryId.CORDON);
        if (context.withPeers()) {
            List<Rates> peers =
                    List.of(measure(LibraryId.GRAPHILE), measure(LibraryId.DB_SCHEDULER), measure(LibraryId.JOBRUNR));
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

    private Rates measure(LibraryId library) throws Exception {
        try (AgentGroup agents = context.startAgents(library, 0)) {
            Sample single = new Sample(context.warmRounds(() -> single(agents)));
            Sample bulk = new Sample(context.warmRounds(() -> bulk(agents)));
            return new Rates(
                    context.report().figure("Single enqueue, tasks/s", library.label(), single),
                    context.report().figure("Bulk enqueue, tasks/s", library.label(), bulk));
        }
    }

    private double single(AgentGroup agents) {
        Stopwatch clock = prepare(agents);
        return agents.producer().number("singles", Work.PLAIN, singleMillis()) / clock.seconds();
    }

    private double bulk(AgentGroup agents) {
        int tasks = context.scaled(BULK_TASKS);
        Stopwatch clock = prepare(agents);
        agents.producer().call("load", Work.PLAIN, tasks);
        return tasks / clock.seconds();
    }

    private long singleMillis() {
        return context.scaled(Duration.ofSeconds(2), Duration.ofMillis(100)).toMillis();
    }

    private static Stopwatch prepare(AgentGroup agents) {
        agents.renew();
        agents.seed();
        agents.producer().call("connect");
        return new Stopwatch();
    }
}
