package dev.cordon.transition;

import dev.cordon.PoisonPolicy;
import dev.cordon.spi.task.StoredTask;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.TaskCounters.Interruption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Every change to a task's counters, success aside. */
public final class CounterUpdates {
    /** How many interruptions past its budget a suspect is allowed when it could not be kept alone. */
    public static final int EXTRA_INTERRUPTIONS_IF_NOT_ALONE = 2;

    private static final int INTERRUPTIONS_KEPT = PoisonPolicy.MAX_INTERRUPTIONS + EXTRA_INTERRUPTIONS_IF_NOT_ALONE;

    private CounterUpdates() {}

    public static TaskCounters failed(TaskCounters s) {
        return new TaskCounters(next(s.attempts()), next(s.failures()), s.quarantines(), 0, false, List.of());
    }

    /** A task's standing as its run ends. Work that gets somewhere is in no loop, however often it is cut off. */
    public static TaskCounters of(StoredTask task) {
        TaskCounters s = task.counters();
        return task.madeProgress()
                ? new TaskCounters(s.attempts(), s.failures(), s.quarantines(), 0, false, List.of())
                : s;
    }

    public static TaskCounters interrupted(TaskCounters s, Interruption interruption) {
        List<Interruption> strikes = Stream.concat(s.evidence().stream(), Stream.of(interruption))
                .skip(Math.max(0, s.evidence().size() + 1 - INTERRUPTIONS_KEPT))
                .toList();
        return new TaskCounters(
                s.attempts(), s.failures(), s.quarantines(), next(s.interruptions()), s.blamed(), strikes);
    }

    /** Strikes out the deaths that another task explains. A conviction stands. */
    public static TaskCounters cleared(TaskCounters s, Set<Long> eras) {
        if (s.blamed()) {
            return s;
        }
        List<Interruption> left = s.evidence().stream()
                .filter(interruption -> !eras.contains(interruption.epoch()))
                .toList();
        return withEvidence(s, left);
    }

    /** Stops counting the oldest strike. */
    public static TaskCounters forgiven(TaskCounters s) {
        List<Interruption> strikes = new ArrayList<>(s.evidence());
        Interruption oldest = strikes.get(0);
        strikes.set(0, new Interruption(oldest.epoch(), oldest.age(), oldest.alone(), oldest.ownThread(), true));
        return withEvidence(s, strikes);
    }

    private static TaskCounters withEvidence(TaskCounters s, List<Interruption> strikes) {
        int counted = (int) strikes.stream()
                .filter(interruption -> !interruption.forgiven())
                .count();
        return new TaskCounters(s.attempts(), s.failures(), s.quarantines(), counted, false, strikes);
    }

    public static TaskCounters blamed(TaskCounters s) {
        return new TaskCounters(s.attempts(), s.failures(), s.quarantines(), s.interruptions(), true, s.evidence());
    }

    static TaskCounters quarantined(TaskCounters s) {
        return new TaskCounters(
                s.attempts(), s.failures(), next(s.quarantines()), s.interruptions(), s.blamed(), s.evidence());
    }

    public static TaskCounters withFreshFailures(TaskCounters s) {
        return new TaskCounters(s.attempts(), 0, s.quarantines(), s.interruptions(), s.blamed(), s.evidence());
    }

    public static TaskCounters withFreshBudgets(TaskCounters s) {
        return new TaskCounters(s.attempts(), 0, 0, s.interruptions(), s.blamed(), s.evidence());
    }

    /** Counters saturate. */
    public static int next(int counter) {
        return counter == Integer.MAX_VALUE ? counter : counter + 1;
    }
}
