package dev.cordon.benchmarks.scenario;

import dev.cordon.benchmarks.agent.Setting;
import dev.cordon.benchmarks.agent.Work;
import dev.cordon.benchmarks.harness.AgentGroup;
import dev.cordon.benchmarks.harness.LibraryId;
import dev.cordon.benchmarks.harness.Stopwatch;
import dev.cordon.benchmarks.report.Report;
import dev.cordon.benchmarks.report.Target;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Measures how many statements an idle worker runs. */
record IdleScenario(ScenarioContext context) {
    private static final int A_FEW = 5;
    private static final Duration START_UP = Duration.ofSeconds(1);

    void run() throws InterruptedException {
        Report report = context.report();
        Optional<LongSupplier> counter = context.server().statementCounter();
        if (counter.isEmpty()) {
            report.note("Not measured: add pg_stat_statements to the server's shared_preload_libraries.");
            return;
        }
        report.note(String.format(
                Locale.ROOT,
                "Top-level calls in pg_stat_statements over %,d ms, from a second after the start.",
                window().toMillis()));
        try (AgentGroup agents = context.startAgents(LibraryId.CORDON, 1)) {
            double narrow = report.figure("Statements/s", "1 kind, 1 queue", measure(agents, counter.get(), 1, 1));
            double wide = report.figure("Statements/s", "50 kinds, 20 queues", measure(agents, counter.get(), 50, 20));
            report.target(Target.atMost(
                    1,
                    "Idle statements, the larger rate / %s a second".formatted(A_FEW),
                    Math.max(narrow, wide) / A_FEW));
            report.target(Target.atMost(1.25, "Idle statements with 50 kinds in 20 queues / with one", wide / narrow));
        }
    }

    private double measure(AgentGroup agents, LongSupplier statements, int kinds, int queues)
            throws InterruptedException {
        agents.renew();
        agents.worker().call("start", Work.of(Setting.KINDS, kinds).with(Setting.QUEUES, queues));
        Thread.sleep(START_UP.toMillis());
        long before = statements.getAsLong();
        Stopwatch clock = new Stopwatch();
        Thread.sleep(window().toMillis());
        double rate = (statements.getAsLong() - before) / clock.seconds();
        agents.worker().call("stop");
        return rate;
    }

    private Duration window() {
        return context.scaled(Duration.ofSeconds(10), Duration.ofSeconds(2));
    }
}
