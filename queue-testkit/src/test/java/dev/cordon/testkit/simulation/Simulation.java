package dev.cordon.testkit.simulation;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cordon.WorkQueue;
import dev.cordon.client.StoreQueue;
import dev.cordon.testkit.stage.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One seed's history: several processes with real workers on the store in memory, under faults and an operator, and then
 * with neither until all work has ended. Every call to the store is followed by the checkers.
 */
final class Simulation {
    private static final int DAYS_TO_END = 60;

    private final long seed;
    private final Stage stage;
    private final Facts facts;
    private final Dice dice;
    private final WorkQueue queue;
    private final Inspector inspector;
    private final Network network;
    private final Supervisors supervisors;

    Simulation(long seed, Sabotage sabotage) {
        this.seed = seed;
        stage = new Stage(Instant.parse("2030-01-01T00:00:00Z"), seed);
        facts = new Facts(stage);
        dice = new Dice(stage.random());
        queue = new StoreQueue(stage.store(), Blueprints.CODEC);
        inspector = new Inspector(
                facts,
                queue,
                List.of(
                        new OneOwner(facts),
                        new NothingIsLost(facts),
                        new TwoCounters(facts),
                        new BoundedHarm(facts),
                        new NoCollateral(facts),
                        new BoundedMemory(facts),
                        new NeverSilent(facts),
                        new OneTickAtATime(facts),
                        new WithinLimits(facts),
                        new InOrder(facts),
                        new BatchesAddUp(facts)));
        network = new Network(facts, inspector, sabotage.wire(facts));
        supervisors = new Supervisors(facts, dice, network, them -> new Actors(facts, dice, inspector, them));
        stage.observe(() -> inspector.look(null, false));
    }

    /** Returns what was broken, if anything was. */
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

    Facts facts() {
        return facts;
    }

    String report(Throwable failure) {
        return "Seed %s: %s%nReplay it, with its transcript: mvn verify -Dtest=SimulationTest -Dseed=%s"
                .formatted(seed, failure, seed);
    }

    private void withFaults() {
        Duration span = dice.pick(List.of(ofSeconds(30), ofMinutes(3), ofMinutes(40)));
        new Workload(facts, queue, dice).plan(span);
        for (int processes = dice.between(1, 4); processes > 0; processes--) {
            supervisors.start();
        }
        Faults faults = new Faults(facts, dice, supervisors, network);
        Operator operator = new Operator(facts, queue, dice);
        for (int count = dice.between(0, 8); count > 0; count--) {
            stage.after(dice.upTo(span), faults::strike);
        }
        for (int count = dice.between(-2, 6); count > 0; count--) {
            stage.after(dice.upTo(span), operator::act);
        }
        stage.runFor(span);
        faults.disarm();
        operator.removeSchedules();
        inspector.look(null, false);
    }

    private void withoutFaults() {
        facts.log("No more faults");
        for (int days = 0; days < DAYS_TO_END && !stage.runUntil(inspector::hasAllWorkEnded, ofDays(1)); days++) {
            new Operator(facts, queue, dice).unblockKeys();
            inspector.look(null, false);
        }
        stage.runFor(ofMinutes(5));
        // The end of the batch may have brought its follow-up.
        stage.runUntil(inspector::hasAllWorkEnded, ofDays(1));
        inspector.tell(Checker::atRest);
    }
}
