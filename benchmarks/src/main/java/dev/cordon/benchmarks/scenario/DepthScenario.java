package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.agent.Setting;
import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Measures whether the rate and the heap depend on what else is in the queue. */
record DepthScenario(ScenarioContext context) {
    private static final int TASKS = 300_000;
    private static final int DEEP = 5_000_000;
    private static final int UNHANDLED = 1_000_000;
    private static final int DAY_MILLIS = 86_400_000;
    private static final int HEAP_MIB = 128;

    private record Round(double rate, double heapMib, long handled) {}

    void run() throws Exception {
        int deep = context.scaled(DEEP);
        int unhandled = context.scaled(UNHANDLED);
        context.report()
                .note(String.format(
                        Locale.ROOT,
                        "From starting a worker at -Xmx%sm until its handler has run %,d tasks.",
                        HEAP_MIB,
                        context.scaled(TASKS)));
        try (AgentGroup agents = context.startAgents(LibraryId.CORDON, 1, "-Xmx" + HEAP_MIB + "m")) {
            agents.renew();
            round(agents);
            round(agents);
            agents.renew();
            List<Round> empty = measure(agents, "nothing else");
            List<Round> all = new ArrayList<>(empty);

            agents.renew();
            agents.producer().call("load", Work.PLAIN, deep);
            List<Round> waiting = compare(agents, String.format(Locale.ROOT, "%,d waiting", deep), empty);
            all.addAll(waiting);

            // A worker runs on a little past the end of its round.
            long overrun = waiting.stream()
                    .mapToLong(round -> round.handled - context.scaled(TASKS))
                    .sum();
            all.add(drain(agents, deep - overrun));
            all.addAll(compare(agents, String.format(Locale.ROOT, "%,d in history", deep), empty));

            agents.renew();
            agents.producer().call("load", Work.of(Setting.DELAY_MILLIS, DAY_MILLIS), deep);
            all.addAll(compare(agents, String.format(Locale.ROOT, "%,d delayed", deep), empty));

            agents.renew();
            agents.producer().call("load", Work.of(Setting.UNHANDLED), unhandled);
            all.addAll(compare(agents, String.format(Locale.ROOT, "%,d of another kind", unhandled), empty));

            double heap = Sample.of(all, Round::heapMib).max();
            context.report()
                    .target(Target.below(1, "Largest heap after GC / %s MiB".formatted(HEAP_MIB), heap / HEAP_MIB));
        }
    }

    private List<Round> compare(AgentGroup agents, String condition, List<Round> empty) throws Exception {
        List<Round> rounds = measure(agents, condition);
        double ratio = Sample.of(rounds, Round::rate).median()
                / Sample.of(empty, Round::rate).median();
        context.report().target(Target.atLeast(0.8, "Rate with %s / with nothing else".formatted(condition), ratio));
        return rounds;
    }

    private List<Round> measure(AgentGroup agents, String condition) throws Exception {
        List<Round> rounds = context.rounds(1, () -> round(agents));
        context.report().figure("Drained, tasks/s", condition, Sample.of(rounds, Round::rate));
        context.report().figure("Heap after GC, MiB", condition, Sample.of(rounds, Round::heapMib));
        context.report()
                .figure(
                        "Overview, ms",
                        condition,
                        new Sample(context.rounds(3, () -> agents.producer().number("overview") / 1e3)));
        return rounds;
    }

    /** Turns the waiting tasks into history. */
    private Round drain(AgentGroup agents, long tasks) throws InterruptedException {
        try (RunningWorkers running = new RunningWorkers(agents.worker())) {
            double rate = context.report()
                    .figure("Drained, tasks/s", "all that were waiting", tasks / running.awaitDone(tasks));
            return new Round(
                    rate,
                    context.report().figure("Heap after GC, MiB", "all that were waiting", heapMib(agents)),
                    tasks);
        }
    }

    /** The handler's count stops the clock, since here the database never shows an empty queue. */
    private Round round(AgentGroup agents) throws InterruptedException {
        int tasks = context.scaled(TASKS);
        agents.preload(tasks);
        double rate;
        double heapMib;
        try (RunningWorkers running = new RunningWorkers(agents.worker())) {
            rate = running.awaitHandled(tasks) / running.seconds();
            heapMib = heapMib(agents);
        }
        return new Round(rate, heapMib, agents.worker().number("handled"));
    }

    private static double heapMib(AgentGroup agents) {
        return agents.worker().number("heap") / 1024.0 / 1024;
    }
}
