package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.agent.Setting;
import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.report.Target;
import java.util.List;
import java.util.Locale;

/** Measures what limits per key cost, and whether a key that is at its limit slows the others. */
record FlowScenario(ScenarioContext context) {
    private static final int TASKS = 1_000_000;
    private static final int KEYS = 10_000;
    private static final int OTHER_TASKS = 100_000;
    private static final int OTHER_KEYS = 1000;
    private static final int SLOW_MILLIS = 50;

    void run() throws Exception {
        int tasks = context.scaled(TASKS);
        int keys = context.scaled(KEYS);
        context.report()
                .note("At most two tasks of a key run at once. The saturated key's tasks take %s ms each."
                        .formatted(SLOW_MILLIS));
        double keyed;
        try (AgentGroup agents = context.startAgents(LibraryId.CORDON, 1)) {
            agents.renew();
            double free = figure(
                    String.format(Locale.ROOT, "over %,d keys", OTHER_KEYS),
                    context.warmRounds(() -> otherWork(agents)));

            agents.renew();
            agents.producer().call("load", overKeys(1).with(Setting.SLEEP_MILLIS, SLOW_MILLIS), tasks);
            double behind = figure(
                    String.format(Locale.ROOT, "the same, behind %,d of one key", tasks),
                    context.rounds(3, () -> otherWork(agents)));
            context.report().target(Target.atLeast(0.8, "Rate behind a saturated key / without it", behind / free));

            keyed = figure(
                    String.format(Locale.ROOT, "%,d over %,d keys", tasks, keys),
                    context.rounds(1, () -> drain(agents, tasks, keys)));
        }
        if (context.withPeers()) {
            double peer = new DrainScenario(context).rate(LibraryId.DB_SCHEDULER);
            context.report().target(Target.atLeast(1, "Rate over keys / db-scheduler's with no limits", keyed / peer));
        }
    }

    /** The handler's count stops the clock. The few tasks of the saturated key that it includes are negligible. */
    private double otherWork(AgentGroup agents) throws InterruptedException {
        int tasks = context.scaled(OTHER_TASKS);
        agents.preload(tasks, overKeys(OTHER_KEYS));
        try (RunningWorkers running = new RunningWorkers(agents.worker(), overKeys(OTHER_KEYS))) {
            return running.awaitHandled(tasks) / running.seconds();
        }
    }

    private static double drain(AgentGroup agents, int tasks, int keys) throws InterruptedException {
        agents.renew();
        agents.preload(tasks, overKeys(keys));
        try (RunningWorkers running = new RunningWorkers(agents.worker(), overKeys(keys))) {
            return tasks / running.awaitDone(tasks);
        }
    }

    private static Work overKeys(int keys) {
        return Work.of(Setting.FLOW_KEYS, keys).with(Setting.MAX_RUNNING_PER_KEY, 2);
    }

    private double figure(String condition, List<Double> rates) {
        return context.report().figure("Drained, tasks/s", condition, Sample.of(rates, rate -> rate));
    }
}
