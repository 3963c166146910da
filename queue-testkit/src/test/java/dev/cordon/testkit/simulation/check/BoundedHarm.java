package dev.cordon.testkit.simulation.check;

import dev.cordon.TaskState;
import dev.cordon.testkit.simulation.model.GroundTruth;
import dev.cordon.testkit.simulation.model.GroundTruth.RunRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.TaskRecord;
import dev.cordon.testkit.simulation.model.GroundTruth.WorkerRecord;
import dev.cordon.testkit.simulation.model.OperatorAction;
import dev.cordon.testkit.simulation.model.SimulatedJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks that a task that kills workers causes at most three deaths, or five if others have joined it, and then one for each
 * cool-down. Where workers have died of other causes it may take more, since the deaths must be too many for chance.
 */
final class BoundedHarm extends Checker {
    private static final int MOST_IN_A_NOISY_FLEET = 30;

    private final Map<SimulatedJob, KillHistory> histories = new HashMap<>();

    /** The deaths that a task or a schedule has caused since its last attempt. */
    private static final class KillHistory {
        final List<RunRecord> kills = new ArrayList<>();
        boolean capped;
        boolean noisy;
        int quarantines;
        Duration quarantinedAt;
        boolean released;
    }

    BoundedHarm(GroundTruth truth) {
        super(truth, "Bounded harm");
    }

    @Override
    public void changed(Change change) {
        if (truth.replacing.contains(change.task().job) && isLastOfItsKey(change)) {
            histories.remove(change.task().job);
            return;
        }
        if (change.task().job.behaviour() == SimulatedJob.Behaviour.SANDBOX_KILLER
                && change.isUpdate()
                && change.caller() != null) {
            require(
                    change.after().interruptions() <= change.before().interruptions()
                            || change.after().interruptions() < 3
                            || change.after().state() == TaskState.QUARANTINED
                            || change.after().endedAt().isPresent(),
                    "%s goes on after three crashes.",
                    change.task());
        }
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

    /** Counters follow a key only while it has an unfinished task, and an operator has removed none. */
    private boolean isLastOfItsKey(Change change) {
        TaskRecord task = change.task();
        return (change.after() == null || change.after().endedAt().isPresent())
                && (task.times(OperatorAction.CANCEL) + task.times(OperatorAction.DELETE) > 0
                        || truth.tasks.values().stream()
                                .noneMatch(other -> other.job.equals(task.job)
                                        && other.status != null
                                        && other.status.endedAt().isEmpty()));
    }

    @Override
    public void died(WorkerRecord worker) {
        histories.values().forEach(this::checkNoise);
    }

    private void checkNoise(KillHistory history) {
        history.noisy = history.noisy
                || truth.workers.values().stream()
                                .filter(worker -> worker.death != null
                                        && history.kills.stream().noneMatch(kill -> kill.worker.equals(worker)))
                                .filter(worker ->
                                        current(worker.death).culprit().isEmpty())
                                .count()
                        >= 2;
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
        checkNoise(history);
        history.capped |= job.behaviour() == SimulatedJob.Behaviour.LEAKER
                || truth.tasks.values().stream()
                        .filter(task -> task.job.equals(job))
                        .flatMap(task -> task.runs.stream())
                        .anyMatch(earlier -> earlier.suspect && earlier.overlapped);
        long own =
                history.kills.stream().filter(kill -> !hasAnotherCulprit(kill)).count();
        int inQuietFleet = history.capped ? 5 : 3;
        require(
                own <= (history.noisy ? MOST_IN_A_NOISY_FLEET : inQuietFleet) + history.quarantines,
                "%s has killed %s times.",
                run.task,
                own);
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
