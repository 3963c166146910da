package dev.cordon.testkit.simulation;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cordon.Child;
import dev.cordon.Children;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.Steps;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import java.io.IOException;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The handler of a pipeline. It makes the real calls of a run, and tells the checkers what they return. */
record SimulatedPipeline(RunRecord record, Run run, WorkloadGenerator workload, ChangeObserver observer) {
    static final Signal<Long> SIGNAL = Signal.of("go", Long.class);
    static final String CHILDREN = "parts";

    /** In the order in which they are reached. */
    static final List<String> STEPS =
            List.of("first", "sleep", "signal 1", "signal 2", CHILDREN, "parts (1)", "parts (all)", "last");

    void handle(Connection transaction) throws IOException {
        RandomChoices random = workload.random();
        work(run, "first");
        run.sleep("sleep", random.upToOneOf(ofSeconds(1), ofMinutes(1)));
        for (String wait : List.of("signal 1", "signal 2")) {
            Optional<Long> value = run.await(wait, SIGNAL, random.upToOneOf(ofSeconds(5), ofMinutes(2), ofHours(1)));
            observer.notifyCheckers(checker -> checker.returned(record, wait, value));
        }
        Children children = run.start(CHILDREN, workload.partsOf(record.task));
        children.awaitAny();
        Duration before = workload.truth().now();
        List<Child> ended = children.awaitAll();
        // While a call is blocked, an operator may retry a child that the call has read.
        if (workload.truth().now().equals(before)) {
            observer.notifyCheckers(checker -> checker.awaited(record, ended));
        }
        work(run.within(transaction), "last");
    }

    private void work(Steps steps, String name) throws IOException {
        long value = steps.step(name, Long.class, () -> {
            observer.notifyCheckers(checker -> checker.working(record, name));
            if (workload.random().oneIn(4)) {
                throw new IOException();
            }
            return workload.random().generator().nextLong();
        });
        observer.notifyCheckers(checker -> checker.returned(record, name, Optional.of(value)));
    }
}
