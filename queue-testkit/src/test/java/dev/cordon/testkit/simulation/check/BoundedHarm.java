package dev.cordon.testkit.simulation.check;

import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.OperatorAction;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks that a task that kills workers causes at most three deaths, or five if its isolation reaches the time limit,
 * and then one for each cool-down.
 */
final class BoundedHarm extends Checker {
    private final Map<SimulatedJob, KillHistory> histories = new HashMap<>();

    /** The deaths that a task or a schedule has caused since its last attempt. */
    private static final class KillHistory {
        final List<RunRecord> kills = new ArrayList<>();
        boolean capped;
        int quarantines;
        Duration quarantinedAt;
        boolean released;
    }

    BoundedHarm(GroundTruth truth) {
        super(truth, "Bounded harm");
    }

    @Override
    public void changed(Change change) {
        if (!change.isUpdate() || !change.task().job.killsWorker()) {
            return;
        }
        KillHistory history = historyOf(change.task().job);
        if (change.after().attempts() > change.before().attempts()) {
            histories.remove(change.task().job);
        } else if (isQuarantineByDeath(change)) {
            history.quarantines++;
            history.quarantinedAt = truth.now();
            history.released = false;
        } else if (change.caller() == null
                && change.death() == null
                && change.before().suspect()
                && !change.after().suspect()
                && change.after().endedAt().isEmpty()) {
            history.capped = true; // An interruption was forgiven.
        }
        history.released |=
                change.task().times(OperatorAction.RELEASE) + change.task().times(OperatorAction.RETRY) > 0;
    }

    @Override
    public void starting(RunRecord run) {
        KillHistory history = historyOf(run.task.job);
        require(
                history.quarantinedAt == null
                        || history.released
                        || run.worker.isGone()
                        || truth.since(history.quarantinedAt).compareTo(SimulatedJob.COOL_DOWN.minusMinutes(1)) >= 0,
                "%s runs during its cool-down.",
                run.task);
    }

    @Override
    public void finishing(RunRecord run) {
        SimulatedJob job = run.task.job;
        if (!job.killsWorker()) {
            return;
        }
        KillHistory history = historyOf(job);
        history.kills.add(run);
        history.capped |= truth.tasks.values().stream()
                .filter(task -> task.job.equals(job))
                .flatMap(task -> task.runs.stream())
                .anyMatch(earlier -> earlier.suspect && earlier.overlapped);
        long own =
                history.kills.stream().filter(kill -> !hasAnotherCulprit(kill)).count();
        require(own <= (history.capped ? 5 : 3) + history.quarantines, "%s has killed %s times.", run.task, own);
    }

    /** Such a death counts among the other task's three. */
    private boolean hasAnotherCulprit(RunRecord kill) {
        return kill.worker.death != null
                && current(kill.worker.death).culprit().stream()
                        .anyMatch(id -> !truth.tasks.get(id).job.equals(kill.task.job));
    }

    private KillHistory historyOf(SimulatedJob job) {
        return histories.computeIfAbsent(job, unused -> new KillHistory());
    }
}
