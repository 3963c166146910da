package dev.cordon.transition;

import dev.cordon.PoisonPolicy;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.TaskCounters.Interruption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Computes every change to a task's counters, except that of a success. */
public final class CounterUpdates {
    /** How many interruptions past its budget a suspect is allowed when it could not be kept alone. */
    public static final int EXTRA_INTERRUPTIONS_IF_NOT_ALONE = 2;

    private static final int INTERRUPTIONS_KEPT = PoisonPolicy.MAX_INTERRUPTIONS + EXTRA_INTERRUPTIONS_IF_NOT_ALONE;

    private CounterUpdates() {}

    public static TaskCounters failed(TaskCounters old) {
        return new TaskCounters(
                increment(old.attempts()), increment(old.failures()), old.quarantines(), 0, false, List.of());
    }

    /**
     * A task's counters as its run ends. Progress resets its interruptions, since a task that advances is not in a
     * crash loop.
     */
    public static TaskCounters atEndOfRun(StoredTask task) {
        TaskCounters old = task.counters();
        return task.madeProgress()
                ? new TaskCounters(old.attempts(), old.failures(), old.quarantines(), 0, false, List.of())
                : old;
    }

    public static TaskCounters interrupted(TaskCounters old, Interruption interruption) {
        List<Interruption> evidence = Stream.concat(old.evidence().stream(), Stream.of(interruption))
                .skip(Math.max(0, old.evidence().size() + 1 - INTERRUPTIONS_KEPT))
                .toList();
        return new TaskCounters(
                old.attempts(),
                old.failures(),
                old.quarantines(),
                increment(old.interruptions()),
                old.blamed(),
                evidence);
    }

    /** Removes the interruptions that another task explains. A task that has been blamed keeps all of its own. */
    public static TaskCounters cleared(TaskCounters old, Set<Long> epochs) {
        if (old.blamed()) {
            return old;
        }
        List<Interruption> left = old.evidence().stream()
                .filter(interruption -> !epochs.contains(interruption.epoch()))
                .toList();
        return withEvidence(old, left);
    }

    /** Stops counting the oldest interruption. */
    public static TaskCounters forgiven(TaskCounters old) {
        List<Interruption> evidence = new ArrayList<>(old.evidence());
        Interruption oldest = evidence.get(0);
        evidence.set(0, new Interruption(oldest.epoch(), oldest.age(), oldest.alone(), oldest.ownThread(), true));
        return withEvidence(old, evidence);
    }

    private static TaskCounters withEvidence(TaskCounters old, List<Interruption> evidence) {
        int counted = (int) evidence.stream()
                .filter(interruption -> !interruption.forgiven())
                .count();
        return new TaskCounters(old.attempts(), old.failures(), old.quarantines(), counted, false, evidence);
    }

    public static TaskCounters blamed(TaskCounters old) {
        return new TaskCounters(
                old.attempts(), old.failures(), old.quarantines(), old.interruptions(), true, old.evidence());
    }

    static TaskCounters quarantined(TaskCounters old) {
        return new TaskCounters(
                old.attempts(),
                old.failures(),
                increment(old.quarantines()),
                old.interruptions(),
                old.blamed(),
                old.evidence());
    }

    public static TaskCounters withFreshFailures(TaskCounters old) {
        return new TaskCounters(
                old.attempts(), 0, old.quarantines(), old.interruptions(), old.blamed(), old.evidence());
    }

    public static TaskCounters withFreshBudgets(TaskCounters old) {
        return new TaskCounters(old.attempts(), 0, 0, old.interruptions(), old.blamed(), old.evidence());
    }

    /** Adds one, without overflow. */
    public static int increment(int counter) {
        return counter == Integer.MAX_VALUE ? counter : counter + 1;
    }
}
