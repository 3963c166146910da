package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cordon.StoreException;
import dev.cordon.testkit.stage.Director;
import dev.cordon.worker.SteppedWorker;
import dev.cordon.worker.WorkerDefinition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Keeps a number of processes running, each with one or two workers of any size. */
final class Supervisors {
    private final Facts facts;
    private final Dice dice;
    private final Network network;
    private final Director director;
    private final Set<Machine> replaced = new HashSet<>();

    /** Behind a pooler no lock is freed by a death. */
    private final boolean pooled;

    Supervisors(Facts facts, Dice dice, Network network, Function<Supervisors, Director> director) {
        this.facts = facts;
        this.dice = dice;
        this.network = network;
        this.director = director.apply(this);
        this.pooled = dice.oneIn(8);
    }

    void start() {
        Machine machine = new Machine(facts.stage.spawn(director, dice.oneIn(2) ? 1 : dice.between(95, 105) / 100.0));
        facts.machines.add(machine);
        facts.log("%s starts", machine);
        try {
            for (int workers = dice.oneIn(6) ? 2 : 1; workers > 0; workers--) {
                Machine.Settings settings = new Machine.Settings(
                        dice.pick(List.of(1, 2, 4, 8)), dice.oneIn(4) ? Workload.MAX_PADDING : 1 << 20, ofMinutes(10));
                machine.process.start(blueprint(settings), false, network.wire(machine, settings));
            }
        } catch (StoreException e) {
            kill(machine);
        }
    }

    List<Machine> running() {
        return facts.machines.stream()
                .filter(machine -> !machine.process.isDead() && !machine.stopping)
                .toList();
    }

    void kill(Machine machine) {
        if (pooled) {
            lose(machine);
        } else {
            machine.process.kill();
            replace(machine);
        }
    }

    void lose(Machine machine) {
        machine.process.vanish();
        replace(machine);
    }

    /** As Kubernetes does it: a new process, and 30 seconds for the old one. */
    void deploy(Machine machine) {
        machine.stopping = true;
        machine.process.workers().forEach(SteppedWorker::beginClosing);
        facts.stage.after(ofSeconds(30), () -> kill(machine));
        replace(machine);
    }

    private void replace(Machine machine) {
        if (replaced.add(machine)) {
            facts.stage.after(ofMillis(200).plus(dice.upToOneOf(ofSeconds(1), ofSeconds(10))), this::start);
        }
    }

    private static WorkerDefinition blueprint(Machine.Settings settings) {
        return Blueprints.of(worker -> {
            Workload.KINDS.forEach(kind -> worker.handle(kind, (payload, run) -> {}));
            worker.concurrency(settings.concurrency())
                    .maxHeldBytes(settings.maxHeldBytes())
                    .isolationLimit(settings.isolationLimit())
                    .lease(ofSeconds(30));
        });
    }
}
