package dev.cordon.benchmarks.scenario;

import dev.cordon.Retention;
import dev.cordon.benchmarks.agent.Setting;
import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.harness.Stopwatch;
import dev.cordon.benchmarks.report.Sample;
import dev.cordon.benchmarks.shape.Measure;
import dev.cordon.benchmarks.shape.Shapes;
import dev.cordon.benchmarks.shape.Trial;
import dev.cordon.benchmarks.shape.Trial.Condition;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs rounds of trials. Each round has a new schema, and each library's processes serve all of its rounds. */
final class TrialRunner implements AutoCloseable {
    private static final int WARM_UP_SECONDS = 8;
    private static final int WARM_UP_DIVISOR = 4;

    /** Cordon warms up on plain tasks, which run none of the code for these. A peer warms up on its first trial. */
    private static final List<Setting> NEED_WARM_UP = List.of(Setting.SANDBOXED, Setting.STEPS);

    private static final Duration SHORTEST_CAP = Duration.ofMillis(200);

    /** How many tasks a producer enqueues between two looks at the clock. */
    private static final int SLICE = 2000;

    private static final int SHARING_WORKERS = 4;
    private static final int PICKUP_GAP_MICROS = 30_000;

    // Tasks as far apart as the measured ones would leave the code uncompiled.
    private static final int PICKUP_WARM_UP_TASKS = 200;
    private static final int PICKUP_WARM_UP_GAP_MICROS = 2000;

    private final ScenarioContext context;
    private final Map<Processes, AgentGroup> started = new HashMap<>();
    private final Set<Trial> warm = new HashSet<>();

    private record Processes(LibraryId library, int workers) {
        static Processes of(Trial trial) {
            return new Processes(trial.library(), trial.measure() == Measure.LARGEST_SHARE ? SHARING_WORKERS : 1);
        }
    }

    TrialRunner(ScenarioContext context) {
        this.context = context;
    }

    /**
     * Measures one round, which gives a value for each task of a pickup, and otherwise one. Before a trial's first, it
     * discards a shorter one.
     */
    Sample measure(Trial trial) throws InterruptedException, SQLException {
        AgentGroup agents = agents(trial);
        for (Setting setting : NEED_WARM_UP) {
            if (trial.library() == LibraryId.CORDON
                    && trial.work().has(setting)
                    && warm.stream()
                            .noneMatch(other -> other.library() == LibraryId.CORDON
                                    && other.work().has(setting))) {
                warmUp(agents, trial);
            }
        }
        if (warm.add(trial)) {
            round(agents, scaled(trial, WARM_UP_DIVISOR));
        }
        return round(agents, scaled(trial, 1));
    }

    @Override
    public void close() {
        started.values().forEach(AgentGroup::close);
    }

    private AgentGroup agents(Trial trial) throws InterruptedException, SQLException {
        Processes processes = Processes.of(trial);
        AgentGroup agents = started.get(processes);
        if (agents == null) {
            agents = context.startAgents(processes.library(), processes.workers());
            started.put(processes, agents);
            warmUp(agents, processes.equals(Processes.of(Shapes.PLAIN_DRAIN)) ? Shapes.PLAIN_DRAIN : trial);
        }
        return agents;
    }

    /** New processes discard rounds for a fixed time, since a short round ends before the JIT compiler has finished. */
    private void warmUp(AgentGroup agents, Trial trial) throws InterruptedException, SQLException {
        Stopwatch warming = new Stopwatch();
        do {
            round(agents, scaled(trial, 1));
        } while (warming.seconds() < WARM_UP_SECONDS * context.scale());
        warm.add(trial);
    }

    private Trial scaled(Trial trial, int divisor) {
        return trial.withTasks(context.scaled(trial.tasks() / divisor))
                .withCap(context.scaled(trial.cap().dividedBy(divisor), SHORTEST_CAP));
    }

    private Sample round(AgentGroup agents, Trial trial) throws InterruptedException, SQLException {
        agents.renew(Retention.defaults().maxAge(), trial.has(Condition.RELAY), trial.has(Condition.OWN_POOL));
        Sample values;
        try (Connection snapshot =
                trial.has(Condition.OLD_SNAPSHOT) ? context.server().holdSnapshot() : null) {
            values = switch (trial.measure()) {
                case DRAIN -> Sample.of(drain(agents, trial, trial.tasks()));
                case DRAIN_WHILE_ENQUEUEING -> Sample.of(drain(agents, trial, trial.tasks() / 5));
                case DIRECT_CALLS -> Sample.of(directCalls(agents, trial));
                case SIGNAL -> Sample.of(signal(agents, trial));
                case BULK_ENQUEUE -> Sample.of(bulkEnqueue(agents, trial));
                case SINGLE_ENQUEUE -> Sample.of(singleEnqueue(agents, trial));
                case CANCEL -> Sample.of(cancel(agents, trial));
                case BARE_TRANSACTIONS -> Sample.of(bareTransactions(agents, trial));
                case PICKUP -> pickup(agents, trial);
                case SANDBOX_CALL -> medianTime(agents, "calls", trial);
                case CHILD_REPLACEMENT -> medianTime(agents, "replacements", trial);
                case LARGEST_SHARE -> Sample.of(largestShare(agents, trial));
            };
        }
        // Vacuum would otherwise work on this schema during another library's round.
        agents.release();
        return values;
    }

    /**
     * The worker's own clock gives the rate, so that neither its start nor a query for unfinished tasks is part of it.
     * That query comes afterwards, as a check.
     */
    private static double drain(AgentGroup agents, Trial trial, int backlog) throws InterruptedException {
        agents.preload(backlog, trial.work());
        if (trial.work().borrowsConnections()) {
            agents.worker().call("connect");
        }
        try (RunningWorkers running = new RunningWorkers(agents.worker(), trial.work())) {
            running.awaitFirstRun();
            double cap = running.seconds() + capSeconds(trial);
            long tasks = backlog + load(agents, trial, trial.tasks() - backlog);
            boolean all = running.awaitHandled(tasks, cap) >= tasks;
            double rate = running.rate();
            if (all) {
                running.awaitDone(tasks);
            }
            return rate;
        }
    }

    private static double directCalls(AgentGroup agents, Trial trial) throws InterruptedException {
        try (RunningWorkers running = new RunningWorkers(agents.worker(), trial.work())) {
            long calls =
                    agents.worker().number("direct", trial.work(), trial.cap().toMillis());
            double rate = running.rate();
            running.awaitDone(calls);
            return rate;
        }
    }

    private static double signal(AgentGroup agents, Trial trial) throws InterruptedException {
        agents.preload(trial.tasks(), trial.work());
        agents.producer().call("connect");
        agents.worker().call("connect");
        try (RunningWorkers running = new RunningWorkers(agents.worker(), trial.work())) {
            running.awaitWaiting(trial.tasks(), agents.producer());
            agents.vacuumAndCheckpoint();
            double began = running.seconds();
            long signals = agents.producer().number("signal");
            return signals / (running.awaitDone(2L * trial.tasks()) - began);
        }
    }

    private static double bulkEnqueue(AgentGroup agents, Trial trial) {
        agents.seed();
        Stopwatch clock = new Stopwatch();
        return load(agents, trial, trial.tasks()) / clock.seconds();
    }

    private static double singleEnqueue(AgentGroup agents, Trial trial) {
        agents.seed();
        agents.producer().call("connect");
        Stopwatch clock = new Stopwatch();
        return agents.producer().number("singles", trial.work(), trial.cap().toMillis()) / clock.seconds();
    }

    private static double cancel(AgentGroup agents, Trial trial) {
        agents.preload(trial.tasks(), trial.work());
        Stopwatch clock = new Stopwatch();
        return agents.producer().number("cancel", trial.work()) / clock.seconds();
    }

    private static double bareTransactions(AgentGroup agents, Trial trial) {
        agents.worker().call("connect");
        Stopwatch clock = new Stopwatch();
        return agents.worker().number("transactions", trial.cap().toMillis()) / clock.seconds();
    }

    private static Sample medianTime(AgentGroup agents, String command, Trial trial) {
        return Sample.of(
                Sample.ofMicros(agents.worker().call(command, trial.tasks())).median());
    }

    private Sample pickup(AgentGroup agents, Trial trial) throws InterruptedException {
        try (RunningWorkers running = new RunningWorkers(agents.worker(), trial.work())) {
            pace(agents, running, trial.work(), context.scaled(PICKUP_WARM_UP_TASKS), PICKUP_WARM_UP_GAP_MICROS);
            return pace(agents, running, trial.work(), trial.tasks(), PICKUP_GAP_MICROS);
        }
    }

    private static Sample pace(AgentGroup agents, RunningWorkers running, Work work, int tasks, int gapMicros)
            throws InterruptedException {
        long before = running.handled();
        agents.producer().call("pace", work, tasks, gapMicros, 1);
        running.awaitDone(before + tasks);
        return Sample.ofMicros(agents.worker().call("waits"));
    }

    /** The first burst lets every worker start, and learn how long the tasks take. The second is measured. */
    private static double largestShare(AgentGroup agents, Trial trial) throws InterruptedException {
        try (RunningWorkers running = new RunningWorkers(agents.workers(), trial.work())) {
            agents.producer().call("load", trial.work(), trial.tasks());
            running.awaitDone(trial.tasks());
            long[] before = running.shares();
            agents.producer().call("load", trial.work(), trial.tasks());
            running.awaitHandled(2L * trial.tasks());
            long[] after = running.shares();
            return IntStream.range(0, after.length)
                    .mapToDouble(i -> 100.0 * (after[i] - before[i]) / trial.tasks())
                    .max()
                    .orElseThrow();
        }
    }

    /** Enqueues this many tasks, or as many as the trial's cap allows, and returns how many. */
    private static long load(AgentGroup agents, Trial trial, int tasks) {
        Stopwatch clock = new Stopwatch();
        long loaded = 0;
        while (loaded < tasks && clock.seconds() < capSeconds(trial)) {
            long slice = Math.min(SLICE, tasks - loaded);
            agents.producer().call("load", trial.work(), slice);
            loaded += slice;
        }
        return loaded;
    }

    private static double capSeconds(Trial trial) {
        return trial.cap().toMillis() / 1e3;
    }
}
