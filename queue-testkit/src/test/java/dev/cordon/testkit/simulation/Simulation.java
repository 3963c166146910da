package dev.cordon.testkit.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cordon.WorkQueue;
import dev.cordon.client.StoreQueue;
import dev.cordon.testkit.clock.SimulatedSystem;
import dev.cordon.testkit.simulation.check.Checker;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import dev.cordon.testkit.simulation.model.Violation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Runs one seed: several processes with real workers on the store in memory, first with faults and an operator, and
 * then with neither until all work has ended. The checkers run after every call to the store.
 */
final class Simulation {
    private static final int DAYS_TO_END = 60;

    private final long seed;
    private final SimulatedSystem system;
    private final GroundTruth truth;
    private final RandomChoices random;
    private final WorkQueue queue;
    private final WorkloadGenerator workload;
    private final ChangeObserver observer;
    private final SimulatedNetwork network;
    private final SimulatedSupervisor supervisor;

    Simulation(long seed, Sabotage sabotage) {
        this.seed = seed;
        system = new SimulatedSystem(Instant.parse("2030-01-01T00:00:00Z"), seed);
        truth = new GroundTruth(system);
        random = new RandomChoices(system.random());
        queue = new StoreQueue(system.store(), WorkerDefinitions.CODEC);
        workload = new WorkloadGenerator(truth, queue, random);
        observer = new ChangeObserver(truth, queue, Checker.all(truth));
        network = new SimulatedNetwork(truth, observer, sabotage.interceptor(truth));
        supervisor =
                new SimulatedSupervisor(truth, random, network, them -> new JobRunSimulator(workload, observer, them));
        system.observe(() -> observer.checkChanges(null, false));
    }

    /** Returns the violation or the exception that ended it, if any. */
    Optional<Throwable> run() {
        try {
            withFaults();
            withoutFaults();
            return Optional.empty();
        } catch (RuntimeException | Violation thrown) {
            // A worker's loop wraps what is thrown during one of its calls.
            Throwable cause = thrown;
            while (!(cause instanceof Violation) && cause.getCause() != null) {
                cause = cause.getCause();
            }
            return Optional.of(cause);
        }
    }

    GroundTruth facts() {
        return truth;
    }

    String report(Throwable failure) {
        return "Seed %s: %s%nReplay it, with its transcript: mvn verify -Dtest=SimulationTest -Dseed=%s"
                .formatted(seed, failure, seed);
    }

    private void withFaults() {
        Duration span = random.pick(List.of(ofSeconds(30), ofMinutes(3), ofMinutes(40)));
        workload.plan(span);
        for (int processes = random.between(1, 4); processes > 0; processes--) {
            supervisor.start();
        }
        FaultInjector faults = new FaultInjector(truth, random, supervisor, network);
        SimulatedOperator operator = new SimulatedOperator(truth, queue, random);
        for (int count = random.between(0, 8); count > 0; count--) {
            system.after(random.upTo(span), faults::injectOne);
        }
        for (int count = random.between(-2, 6); count > 0; count--) {
            system.after(random.upTo(span), operator::act);
        }
        for (int count = workload.planPipelines(span) * 5; count > 0; count--) {
            system.after(random.upTo(span), operator::actOnPipeline);
        }
        system.runFor(span);
        faults.cancelPending();
        operator.removeSchedules();
        observer.checkChanges(null, false);
    }

    private void withoutFaults() {
        truth.log("No more faults");
        for (int days = 0; days < DAYS_TO_END && !system.runUntil(observer::hasAllWorkEnded, ofDays(1)); days++) {
            new SimulatedOperator(truth, queue, random).unblockKeys();
            observer.checkChanges(null, false);
        }
        // The last quick tasks are enqueued by then.
        system.runFor(SimulatedJob.COOL_DOWN.plusMinutes(35));
        // The end of the batch may have brought its follow-up.
        system.runUntil(observer::hasAllWorkEnded, ofDays(1));
        observer.notifyCheckers(Checker::afterAllWork);
    }
}
