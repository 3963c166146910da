package dev.cordon.testkit.simulation;

import dev.cordon.Death;
import dev.cordon.TaskState;
import dev.cordon.TaskStatus;
import dev.cordon.WorkQueue;
import dev.cordon.testkit.memory.Backstage;
import dev.cordon.testkit.simulation.Facts.Life;
import dev.cordon.testkit.simulation.Facts.Subject;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Consumer;

/** Finds what each call to the store has changed, through the public API, and shows it to the checkers. */
final class Inspector {
    private final Facts facts;
    private final WorkQueue queue;
    private final Backstage backstage;
    private final List<Checker> checkers;
    private long version;
    private int deaths;
    private int unfinished;

    Inspector(Facts facts, WorkQueue queue, List<Checker> checkers) {
        this.facts = facts;
        this.queue = queue;
        this.backstage = facts.stage.store().backstage();
        this.checkers = checkers;
    }

    void tell(Consumer<Checker> news) {
        checkers.forEach(news);
    }

    boolean hasAllWorkEnded() {
        return unfinished == 0;
    }

    /** Takes the worker in whose name a call was just made, if any, and whether that call judged a worker. */
    void look(Life caller, boolean recovered) {
        if (version == backstage.version()) {
            return;
        }
        version = backstage.version();
        Death death = recovered ? newDeath() : null;
        for (long id : backstage.takeChanged()) {
            Subject task = facts.tasks.computeIfAbsent(id, unused -> new Subject(id, jobOf(id)));
            Checker.Change change =
                    new Checker.Change(task, task.status, queue.find(id).orElse(null), caller, death);
            task.status = change.after();
            if (change.enters(TaskState.RUNNING)) {
                caller.machine.grants.put(id, new Machine.Grant(caller, task.status.suspect()));
            }
            unfinished += count(change.after()) - count(change.before());
            facts.log("  %s", change);
            tell(checker -> checker.changed(change));
        }
    }

    private Death newDeath() {
        Death death = facts.stage.store().queries().deaths(1).get(0);
        if (death.id() != ++deaths) {
            throw new Violation("Never silent", "Death %s is not in the log.", deaths);
        }
        Life worker = facts.worker(death.worker());
        worker.death = death;
        facts.log("%s is declared dead: %s", worker, death.cause());
        tell(checker -> checker.died(worker));
        return death;
    }

    private Job jobOf(long id) {
        String json = new String(backstage.payload(id).orElseThrow(), StandardCharsets.UTF_8);
        return facts.jobs.get(Integer.parseInt(json.replace('"', ' ').strip()));
    }

    private static int count(TaskStatus task) {
        return task != null && task.endedAt().isEmpty() ? 1 : 0;
    }
}
