package dev.cordon.testkit.simulation;

import dev.cordon.testkit.simulation.Facts.Turn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A killer costs three deaths, five where isolation reaches a cap, and then one for each cool-down. */
final class BoundedHarm extends Checker {
    private final Map<Job, Charges> charges = new HashMap<>();

    /** Against a task or a schedule, since its last attempt. */
    private static final class Charges {
        final List<Turn> kills = new ArrayList<>();
        boolean capped;
        int convictions;
        Duration convictedAt;
        boolean released;
    }

    BoundedHarm(Facts facts) {
        super(facts, "Bounded harm");
    }

    @Override
    void changed(Change change) {
        if (!change.isUpdate() || !change.task().job.isLethal()) {
            return;
        }
        Charges against = against(change.task().job);
        if (change.after().attempts() > change.before().attempts()) {
            charges.remove(change.task().job);
        } else if (isConviction(change)) {
            against.convictions++;
            against.convictedAt = facts.now();
            against.released = false;
        } else if (change.caller() == null
                && change.death() == null
                && change.before().suspect()
                && !change.after().suspect()
                && change.after().endedAt().isEmpty()) {
            against.capped = true; // It was pardoned.
        }
        against.released |=
                change.task().times(Operator.Action.RELEASE) + change.task().times(Operator.Action.RETRY) > 0;
    }

    @Override
    void starting(Turn run) {
        Charges against = against(run.task.job);
        require(
                against.convictedAt == null
                        || against.released
                        || run.worker.isGone()
                        || facts.since(against.convictedAt).compareTo(Workload.COOL_DOWN.minusMinutes(1)) >= 0,
                "%s runs during its cool-down.",
                run.task);
    }

    @Override
    void finishing(Turn run) {
        Job job = run.task.job;
        if (!job.isLethal()) {
            return;
        }
        Charges against = against(job);
        against.kills.add(run);
        against.capped |= facts.tasks.values().stream()
                .filter(task -> task.job.equals(job))
                .flatMap(task -> task.runs.stream())
                .anyMatch(earlier -> earlier.suspect && earlier.hadCompany);
        long own =
                against.kills.stream().filter(kill -> !isPutDownToAnother(kill)).count();
        require(own <= (against.capped ? 5 : 3) + against.convictions, "%s has killed %s times.", run.task, own);
    }

    /** Such a death is part of the other task's three. */
    private boolean isPutDownToAnother(Turn kill) {
        return kill.worker.death != null
                && current(kill.worker.death).culprit().stream()
                        .anyMatch(id -> !facts.tasks.get(id).job.equals(kill.task.job));
    }

    private Charges against(Job job) {
        return charges.computeIfAbsent(job, unused -> new Charges());
    }
}
