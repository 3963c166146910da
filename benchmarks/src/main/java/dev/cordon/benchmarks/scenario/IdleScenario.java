package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.agent.Setting;
import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.RunningWorkers;
import dev.cordon.benchmarks.harness.Server.Usage;
import dev.cordon.benchmarks.harness.Stopwatch;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Target;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Measures how many statements an idle worker runs, and what tasks that wait for a signal add to its cost. */
record IdleScenario(ScenarioContext context) {
    private static final int A_FEW = 5;
    private static final int FEW_WAITING = 10;
    private static final int MANY_WAITING = 1_000_000;
    private static final Duration START_UP = Duration.ofSeconds(1);

    void run() throws InterruptedException {
        Report report = context.report();
        Optional<Supplier<Usage>> counter = context.server().usageCounter();
        if (counter.isEmpty()) {
            report.note("Not measured: add pg_stat_statements to the server's shared_preload_libraries.");
            return;
        }
        report.note(String.format(
                Locale.ROOT,
                "Top-level calls in pg_stat_statements over %,d ms, from a second after the start.",
                window().toMillis()));
        try (AgentGroup agents = context.startAgents(LibraryId.CORDON, 1)) {
            compareKinds(agents, counter.get());
            compareWaiting(agents, counter.get());
        }
    }

    private void compareKinds(AgentGroup agents, Supplier<Usage> counter) throws InterruptedException {
        Report report = context.report();
        double narrow = report.figure("Statements/s", "1 kind, 1 queue", withKinds(agents, counter, 1, 1));
        double wide = report.figure("Statements/s", "50 kinds, 20 queues", withKinds(agents, counter, 50, 20));
        report.target(Target.atMost(
                1, "Idle statements, the larger rate / %s a second".formatted(A_FEW), Math.max(narrow, wide) / A_FEW));
        report.target(Target.atMost(1.25, "Idle statements with 50 kinds in 20 queues / with one", wide / narrow));
    }

    private void compareWaiting(AgentGroup agents, Supplier<Usage> counter) throws InterruptedException {
        int tasks = context.scaled(MANY_WAITING);
        Usage few = besideWaiting(agents, counter, FEW_WAITING);
        Usage many = besideWaiting(agents, counter, tasks);
        String ratio = String.format(Locale.ROOT, " beside %,d waiting tasks / beside %d", tasks, FEW_WAITING);
        context.report().target(Target.atMost(1.25, "Idle statements" + ratio, many.statements() / few.statements()));
        context.report().target(Target.atMost(1.25, "Their execution time" + ratio, many.millis() / few.millis()));
    }

    private double withKinds(AgentGroup agents, Supplier<Usage> counter, int kinds, int queues)
            throws InterruptedException {
        agents.renew();
        return usagePerSecond(agents, counter, Work.of(Setting.KINDS, kinds).with(Setting.QUEUES, queues))
                .statements();
    }

    private Usage besideWaiting(AgentGroup agents, Supplier<Usage> counter, int tasks) throws InterruptedException {
        Work work = Work.of(Setting.AWAITS_SIGNAL);
        agents.renew();
        agents.preload(tasks, work);
        try (RunningWorkers running = new RunningWorkers(agents.worker(), work)) {
            running.awaitWaiting(tasks, agents.producer());
        }
        agents.vacuumAndCheckpoint();
        Usage usage = usagePerSecond(agents, counter, work);
        String subject = String.format(Locale.ROOT, "%,d tasks wait for a signal", tasks);
        context.report().figure("Statements/s", subject, usage.statements());
        context.report().figure("Execution time, ms/s", subject, usage.millis());
        return usage;
    }

    private Usage usagePerSecond(AgentGroup agents, Supplier<Usage> counter, Work work) throws InterruptedException {
        agents.worker().call("start", work);
        Thread.sleep(START_UP.toMillis());
        Usage before = counter.get();
        Stopwatch clock = new Stopwatch();
        Thread.sleep(window().toMillis());
        Usage after = counter.get();
        double seconds = clock.seconds();
        agents.worker().call("stop");
        return new Usage(
                (after.statements() - before.statements()) / seconds, (after.millis() - before.millis()) / seconds);
    }

    private Duration window() {
        return context.scaled(Duration.ofSeconds(10), Duration.ofSeconds(2));
    }
}
