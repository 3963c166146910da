package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cordon.StoreException;
import dev.cordon.testkit.clock.RunSimulator;
import dev.cordon.testkit.clock.SteppedWorker;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import dev.cordon.worker.WorkerDefinition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Keeps a number of processes running, each with one or two workers of any size. */
final class SimulatedSupervisor {
    private final GroundTruth truth;
    private final RandomChoices random;
    private final SimulatedNetwork network;
    private final RunSimulator runSimulator;
    private final Set<ProcessRecord> replaced = new HashSet<>();

    /** Behind a connection pooler, no lock is freed by a death. */
    private final boolean pooled;

    SimulatedSupervisor(
            GroundTruth truth,
            RandomChoices random,
            SimulatedNetwork network,
            Function<SimulatedSupervisor, RunSimulator> director) {
        this.truth = truth;
        this.random = random;
        this.network = network;
        this.runSimulator = director.apply(this);
        this.pooled = random.oneIn(8);
    }

    void start() {
        ProcessRecord machine = new ProcessRecord(
                truth.system.spawn(runSimulator, random.oneIn(2) ? 1 : random.between(95, 105) / 100.0), truth.now());
        truth.machines.add(machine);
        truth.log("%s starts", machine);
        try {
            for (int workers = random.oneIn(6) ? 2 : 1; workers > 0; workers--) {
                ProcessRecord.Settings settings = new ProcessRecord.Settings(
                        random.pick(List.of(1, 2, 4, 8)),
                        random.oneIn(4) ? SimulatedJob.MAX_PADDING : 1 << 20,
                        ofMinutes(10));
                machine.process.start(definition(settings), false, network.interceptor(machine, settings));
            }
        } catch (StoreException e) {
            kill(machine);
        }
    }

    List<ProcessRecord> running() {
        return truth.machines.stream()
                .filter(machine -> !machine.process.isDead() && !machine.stopping)
                .toList();
    }

    void kill(ProcessRecord machine) {
        if (pooled) {
            loseHost(machine);
        } else {
            machine.process.kill();
            replace(machine);
        }
    }

    void loseHost(ProcessRecord machine) {
        machine.process.killWithoutDisconnecting();
        replace(machine);
    }

    /** As Kubernetes does it: a new process, and 30 seconds for the old one. */
    void deploy(ProcessRecord machine) {
        machine.stopping = true;
        machine.process.workers().forEach(SteppedWorker::beginClosing);
        truth.system.after(ofSeconds(30), () -> kill(machine));
        replace(machine);
    }

    private void replace(ProcessRecord machine) {
        if (replaced.add(machine)) {
            truth.system.after(ofMillis(200).plus(random.upToOneOf(ofSeconds(1), ofSeconds(10))), this::start);
        }
    }

    private static WorkerDefinition definition(ProcessRecord.Settings settings) {
        return WorkerDefinitions.of(worker -> {
            worker.handle(WorkloadGenerator.QUICK, (payload, run) -> {});
            WorkloadGenerator.KINDS.forEach(kind -> worker.handle(kind, (payload, run) -> {}));
            worker.handle(WorkloadGenerator.CLEAN_UP, (payload, run) -> {});
            worker.handle(WorkloadGenerator.PIPELINE, (payload, run) -> {});
            worker.handle(WorkloadGenerator.PART, (payload, run) -> Integer.parseInt(payload.strip()));
            worker.concurrency(settings.concurrency())
                    .maxHeldBytes(settings.maxHeldBytes())
                    .isolationLimit(settings.isolationLimit())
                    .lease(ofSeconds(30));
        });
    }
}
