package dev.cordon.transition;

import dev.cordon.PoisonPolicy;
import dev.cordon.spi.task.TaskCounters;
import dev.cordon.spi.task.TaskCounters.Interruption;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Computes every change to a task's counters, except that of a success. */
public final class CounterUpdates {
    private static final int INTERRUPTIONS_KEPT = PoisonPolicy.MAX_INTERRUPTIONS + 2;

    private CounterUpdates() {}

    public static TaskCounters failed(TaskCounters old) {
        return new TaskCounters(
                increment(old.attempts()),
                increment(old.failures()),
                old.quarantines(),
                0,
                false,
                List.of(),
                old.snoozes());
    }

    /** A run that a live worker ends, by a snooze or after progress, shows that the task is not in a crash loop. */
    public static TaskCounters withoutInterruptions(TaskCounters old) {
        return new TaskCounters(old.attempts(), old.failures(), old.quarantines(), 0, false, List.of(), old.snoozes());
    }

    /** A task that was blamed, and has made progress since, starts a new row. */
    public static TaskCounters interrupted(TaskCounters before, Interruption interruption) {
        TaskCounters old = before.blamed() && interruption.progress() ? withoutInterruptions(before) : before;
        List<Interruption> evidence = Stream.concat(old.evidence().stream(), Stream.of(interruption))
                .skip(Math.max(0, old.evidence().size() + 1 - INTERRUPTIONS_KEPT))
                .toList();
        return new TaskCounters(
                old.attempts(),
                old.failures(),
                old.quarantines(),
                increment(old.interruptions()),
                old.blamed(),
                evidence,
                old.snoozes());
    }

    /** Removes the interruptions that another task explains. A task that has been blamed keeps all of its own. */
    public static TaskCounters cleared(TaskCounters old, Set<Long> epochs) {
        if (old.blamed()) {
            return old;
        }
        List<Interruption> left = old.evidence().stream()
                .filter(interruption -> !epochs.contains(interruption.epoch()))
                .toList();
        int interruptions = Math.max(0, old.interruptions() - (old.evidence().size() - left.size()));
        return new TaskCounters(
                old.attempts(), old.failures(), old.quarantines(), interruptions, false, left, old.snoozes());
    }

    public static TaskCounters blamed(TaskCounters old) {
        return new TaskCounters(
                old.attempts(),
                old.failures(),
                old.quarantines(),
                old.interruptions(),
                true,
                old.evidence(),
                old.snoozes());
    }

    static TaskCounters quarantined(TaskCounters old) {
        return new TaskCounters(
                old.attempts(),
                old.failures(),
                increment(old.quarantines()),
                old.interruptions(),
                old.blamed(),
                old.evidence(),
                old.snoozes());
    }

    public static TaskCounters snoozed(TaskCounters old) {
        return withoutInterruptions(old).withSnoozes(increment(old.snoozes()));
    }

    public static TaskCounters withFreshFailures(TaskCounters old) {
        return new TaskCounters(
                old.attempts(), 0, old.quarantines(), old.interruptions(), old.blamed(), old.evidence(), old.snoozes());
    }

    public static TaskCounters withFreshBudgets(TaskCounters old) {
        return new TaskCounters(old.attempts(), 0, 0, old.interruptions(), old.blamed(), old.evidence(), old.snoozes());
    }

    /** Adds one, without overflow. */
    public static int increment(int counter) {
        return counter == Integer.MAX_VALUE ? counter : counter + 1;
    }
}
