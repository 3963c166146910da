package dev.cordon.testkit.simulation;

import dev.cordon.Death;
import dev.cordon.StepStatus;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.TypeOf;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.memory.StoreTestHooks;
import dev.cordon.testkit.simulation.check.Checker;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.WorkerRecord;
import dev.cordon.testkit.simulation.model.ProcessRecord;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import dev.cordon.testkit.simulation.model.Violation;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds what each call to the store has changed, through the public API, and passes it to the checkers. */
final class ChangeObserver {
    private final GroundTruth truth;
    private final WorkQueue queue;
    private final StoreTestHooks hooks;
    private final List<Checker> checkers;
    private long version;
    private int deaths;
    private int unfinished;

    ChangeObserver(GroundTruth truth, WorkQueue queue, List<Checker> checkers) {
        this.truth = truth;
        this.queue = queue;
        this.hooks = truth.system.store().testHooks();
        this.checkers = checkers;
    }

    void notifyCheckers(Consumer<Checker> event) {
        checkers.forEach(event);
    }

    boolean hasAllWorkEnded() {
        return unfinished == 0;
    }

    /** Takes the worker in whose name a call was just made, if any, and whether that call may have declared a death. */
    void checkChanges(WorkerRecord caller, boolean recovered) {
        if (version == hooks.version()) {
            return;
        }
        version = hooks.version();
        Death death = recovered ? newDeath() : null;
        for (long id : hooks.takeChanged()) {
            TaskRecord task = truth.tasks.computeIfAbsent(id, this::newTask);
            Checker.Change change =
                    new Checker.Change(task, task.status, queue.find(id).orElse(null), caller, death);
            task.status = change.after();
            task.expired |= change.enters(TaskState.FAILED)
                    && change.before()
                            .deadline()
                            .filter(deadline -> !deadline.isAfter(truth.system.now()))
                            .isPresent();
            if (change.enters(TaskState.RUNNING)) {
                caller.machine.lastClaims.put(id, new ProcessRecord.LastClaim(caller, task.status.suspect()));
            }
            unfinished += count(change.after()) - count(change.before());
            truth.log("  %s", change);
            notifyCheckers(checker -> checker.changed(change));
            if (task.job.behaviour() == SimulatedJob.Behaviour.PIPELINE) {
                checkSteps(task);
            }
        }
        notifyCheckers(Checker::afterChanges);
    }

    private void checkSteps(TaskRecord task) {
        for (StepStatus step : queue.steps(task.id)) {
            if (step.state() == StepStatus.State.DONE && !task.finishedSteps.containsKey(step.name())) {
                Optional<Long> value = queue.stepValue(task.id, step.name(), TypeOf.of(Long.class));
                task.finishedSteps.put(step.name(), value);
                truth.log("  %s has finished %s: %s", task, step.name(), value);
                notifyCheckers(checker -> checker.stepFinished(task, step, value));
            }
        }
    }

    /** A clean-up task has the payload of the task that it is for, but not its behaviour. */
    private TaskRecord newTask(long id) {
        TaskStatus status = queue.find(id).orElseThrow();
        SimulatedJob job = jobOf(id);
        TaskRecord task = new TaskRecord(
                id,
                status.kind().equals(SimulatedJob.CLEAN_UP)
                        ? new SimulatedJob(
                                job.number(),
                                SimulatedJob.Behaviour.HEALTHY,
                                Duration.ofMillis(id),
                                WorkloadGenerator.CLEAN_UP,
                                job.padding())
                        : job);
        status.parent().map(truth.tasks::get).ifPresent(parent -> {
            task.parent = parent;
            parent.children.add(task);
        });
        return task;
    }

    private Death newDeath() {
        Death death = truth.system.store().queries().deaths(1).get(0);
        if (death.id() != ++deaths) {
            throw new Violation("Never silent", "Death %s is not in the log.", deaths);
        }
        WorkerRecord worker = truth.worker(death.worker());
        worker.death = death;
        truth.log("%s is declared dead: %s", worker, death.cause());
        notifyCheckers(checker -> checker.died(worker));
        return death;
    }

    private SimulatedJob jobOf(long id) {
        String json = new String(hooks.payload(id).orElseThrow(), StandardCharsets.UTF_8);
        return truth.jobs.get(Integer.parseInt(json.replace('"', ' ').strip()));
    }

    private static int count(TaskStatus task) {
        return task != null && task.endedAt().isEmpty() ? 1 : 0;
    }
}
