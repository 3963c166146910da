package dev.cordon.testkit.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.cordon.PermanentFailure;
import dev.cordon.Snooze;
import dev.cordon.StoreException;
import dev.cordon.sandbox.SandboxCrashException;
import dev.cordon.testkit.clock.RunSimulator;
import dev.cordon.testkit.clock.SimulatedProcess;
import dev.cordon.testkit.clock.SteppedRun;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import dev.cordon.worker.step.WaitError;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** Simulates each run according to its job's behaviour. */
final class JobRunSimulator implements RunSimulator {
    private static final Duration BETWEEN_CHECKPOINTS = ofMinutes(11);

    /** The store in memory does not use a handler's connection. */
    private static final Connection TRANSACTION = (Connection) Proxy.newProxyInstance(
            JobRunSimulator.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (self, method, arguments) -> null);

    private final WorkloadGenerator workload;
    private final GroundTruth truth;
    private final RandomChoices random;
    private final ChangeObserver observer;
    private final SimulatedSupervisor supervisor;
    private final Map<SteppedRun, RunRecord> records = new HashMap<>();

    JobRunSimulator(WorkloadGenerator workload, ChangeObserver observer, SimulatedSupervisor supervisor) {
        this.workload = workload;
        this.truth = workload.truth();
        this.random = workload.random();
        this.observer = observer;
        this.supervisor = supervisor;
    }

    @Override
    public void started(SimulatedProcess process, SteppedRun run) {
        ProcessRecord machine = truth.machines.get((int) process.pid() - 1);
        GroundTruth.TaskRecord task = truth.tasks.get(run.run().taskId());
        ProcessRecord.LastClaim claim = machine.lastClaims.get(task.id);
        RunRecord record = new RunRecord(task, claim.worker(), truth.now(), claim.suspect());
        record.isolated = machine.isolatedTask == task.id;
        machine.isolatedTask = 0;
        truth.log("%s starts on %s", task, record.worker);
        observer.notifyCheckers(checker -> checker.starting(record));
        machine.running()
                .filter(other -> !truth.mayBeGivenUp(other))
                .forEach(other -> other.overlapped = record.overlapped = true);
        machine.runs.add(record);
        task.runs.add(record);
        records.put(run, record);

        if (task.job.behaviour() == SimulatedJob.Behaviour.CHECKPOINTING) {
            checkpointLater(run, record);
        }
        if (!isStuck(record)
                && (task.job.behaviour() != SimulatedJob.Behaviour.HANGING
                        || run.run().attempt() > 1)) {
            process.after(task.job.duration(), () -> finish(run, record));
        }
    }

    private static boolean isStuck(RunRecord record) {
        return record.task.job.behaviour() == SimulatedJob.Behaviour.STUCK
                && record.task.runs.get(0).equals(record);
    }

    /** Some handlers are slow to stop, and some return as if they were done. */
    @Override
    public void interrupted(SimulatedProcess process, SteppedRun run) {
        RunRecord record = records.get(run);
        record.stopped = true;
        // A stop from just before a blocked call is seen only after it.
        ProcessRecord machine = record.worker.machine;
        record.stoppedAt = truth.now().equals(machine.blockedUntil) ? machine.blockedFrom : truth.now();
        truth.log("%s is told to stop on %s", record.task, record.worker);
        Duration longest = random.oneIn(10) ? ofSeconds(45) : ofMillis(50);
        process.after(
                random.upTo(isStuck(record) ? Duration.ofHours(5) : longest),
                () -> end(run, record, random.oneIn(2) ? null : new InterruptedException()));
    }

    private void checkpointLater(SteppedRun run, RunRecord record) {
        record.worker.machine.process.after(BETWEEN_CHECKPOINTS, () -> {
            if (!record.ended) {
                try {
                    run.run().checkpoint(truth.now().toMillis());
                    checkpointLater(run, record);
                } catch (StoreException | CancellationException e) {
                    end(run, record, e);
                }
            }
        });
    }

    private void finish(SteppedRun run, RunRecord record) {
        if (record.ended || record.stopped) {
            return;
        }
        ProcessRecord machine = record.worker.machine;
        if (machine.process.hasLeaked()) {
            end(run, record, new OutOfMemoryError());
            return;
        }
        observer.notifyCheckers(checker -> checker.finishing(record));
        switch (record.task.job.behaviour()) {
            case HEALTHY, CHECKPOINTING, HANGING, STUCK -> end(run, record, null);
            case FLAKY -> end(run, record, run.run().attempt() > 2 ? null : new IOException());
            case HOPELESS -> end(run, record, new IOException());
            case REFUSED -> end(run, record, new PermanentFailure("refused"));
            case SNOOZING ->
                end(
                        run,
                        record,
                        record.task.runs.size() > 1 + record.task.job.number() % 8
                                ? null
                                : new Snooze(random.upTo(ofMinutes(1))));
            case SANDBOX_KILLER ->
                end(run, record, new SandboxCrashException(SandboxCrashException.Reason.EXITED, "It exited.", ""));
            case PIPELINE -> runPipeline(run, record);
            case KILLER -> kill(record);
            case KILLER_AFTER_COMPLETING -> completeAndKill(run, record);
            case GLUTTON -> end(run, record, new OutOfMemoryError());
            case LEAKER -> {
                machine.process.leak();
                // As a liveness probe would.
                truth.system.after(ofSeconds(90), () -> supervisor.kill(machine));
                end(run, record, new OutOfMemoryError());
            }
        }
    }

    private void runPipeline(SteppedRun run, RunRecord record) {
        try {
            new SimulatedPipeline(record, run.run(), workload, observer).handle(TRANSACTION);
            end(run, record, null);
        } catch (IOException | StoreException | CancellationException | WaitError e) {
            end(run, record, e);
        }
    }

    private void completeAndKill(SteppedRun run, RunRecord record) {
        record.succeeded = true;
        try {
            run.run().within(TRANSACTION).complete();
            kill(record);
        } catch (StoreException | CancellationException e) {
            end(run, record, e);
        }
    }

    private void kill(RunRecord record) {
        truth.log("%s kills %s", record.task, record.worker.machine);
        supervisor.kill(record.worker.machine);
    }

    private void end(SteppedRun run, RunRecord record, Throwable thrown) {
        if (record.ended) {
            return;
        }
        record.ended = true;
        record.succeeded = thrown == null && !run.isStopping();
        record.snoozed = thrown instanceof Snooze || thrown instanceof WaitError;
        record.failed = thrown != null
                && !(record.snoozed || thrown instanceof OutOfMemoryError || thrown instanceof SandboxCrashException);
        ProcessRecord machine = record.worker.machine;
        machine.isolatedUntil = record.isolated ? truth.now() : machine.isolatedUntil;
        if (thrown instanceof OutOfMemoryError) {
            // The other runs drain first, and may be slow to stop.
            machine.impairUntil(truth.now().plusSeconds(60));
        }
        truth.log(
                "%s ends on %s: %s",
                record.task,
                record.worker,
                thrown == null ? "returns" : thrown.getClass().getSimpleName());
        if (thrown == null) {
            run.handle();
        } else {
            run.fail(thrown);
        }
    }
}
