package dev.cordon.testkit.simulation;

import dev.cordon.Death;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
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
import java.util.List;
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
            TaskRecord task = truth.tasks.computeIfAbsent(id, unused -> new TaskRecord(id, jobOf(id)));
            Checker.Change change =
                    new Checker.Change(task, task.status, queue.find(id).orElse(null), caller, death);
            task.status = change.after();
            if (change.enters(TaskState.RUNNING)) {
                caller.machine.lastClaims.put(id, new ProcessRecord.LastClaim(caller, task.status.suspect()));
            }
            unfinished += count(change.after()) - count(change.before());
            truth.log("  %s", change);
            notifyCheckers(checker -> checker.changed(change));
        }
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
